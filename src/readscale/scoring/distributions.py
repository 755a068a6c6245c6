"""Surprisal and entropy from a model's logits.

The logits come in chunks of the vocabulary, so a whole distribution is never held in memory.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from readscale.models import onednn
from readscale.scoring.tokenizer import CLASSES, ENDS_TEXT, OTHER_WHITE_SPACE, SPACE

# Columns of a summary, all in bits: the target's surprisal, the surprisal of a word boundary and
# of each class of tokens, then an entropy for each order. The end of the text counts as a boundary,
# and as a member of every class.
TARGET, BOUNDARY, FIRST_CLASS = range(3)
FIRST_ENTROPY = FIRST_CLASS + len(CLASSES)


@dataclass(frozen=True)
class Request:
    layers: Sequence[int | str]
    temperatures: Sequence[float]
    orders: Sequence[float]


def summarise(
    chunks: Iterable[Tensor], rows: Tensor, targets: Tensor, classes: Tensor, request: Request
) -> Tensor:
    """Summarise next-token distributions, as an array of temperatures × reads × columns.

    Read i is the prediction of the token `targets[i]` by row `rows[i]` of the logits. `chunks` are
    consecutive blocks of columns of those logits, and are overwritten.
    """
    sums = [_Sums(temperature, request.orders) for temperature in request.temperatures]
    peak, target_logits, offset = None, torch.zeros(len(rows), device=rows.device), 0
    for logits in chunks:
        width = logits.shape[1]
        picked = logits[rows, (targets - offset).clamp(0, width - 1)]
        target_logits = torch.where(targets >= offset, picked, target_logits)
        highest = logits.amax(dim=1)
        earlier_peak = highest if peak is None else peak
        peak = earlier_peak.maximum(highest)
        logits -= peak[:, None]
        members = classes[offset : offset + width].T.contiguous()
        for running in sums:
            running.add(logits, earlier_peak - peak, members)
        offset += width

    assert peak is not None
    nats = [running.finish(rows, target_logits - peak[rows]) for running in sums]
    return torch.stack(nats).cpu().double() / math.log(2)


class _Sums:
    """Running sums over the vocabulary, at one temperature.

    They are kept relative to the highest logit so far, so that they cannot overflow.
    """

    def __init__(self, temperature: float, orders: Sequence[float]) -> None:
        self.temperature = temperature
        self.total = self.by_class = torch.tensor(0.0)
        self.by_order = dict.fromkeys(orders, self.total)

    def add(self, logits: Tensor, peak_shift: Tensor, members: Tensor) -> None:
        scaled = logits if self.temperature == 1 else logits / self.temperature
        shift = peak_shift / self.temperature
        weights, rescale = scaled.exp(), shift.exp()
        for order, so_far in self.by_order.items():
            if order == 1:
                earlier = (so_far + shift * self.total) * rescale
                self.by_order[order] = earlier + (weights * scaled).sum(dim=1)
            elif order != math.inf:
                earlier = so_far * (order * shift).exp()
                self.by_order[order] = earlier + (order * scaled).exp_().sum(dim=1)
        self.total = self.total * rescale + weights.sum(dim=1)
        self.by_class = self.by_class * rescale[:, None] + onednn.linear(weights, members)

    def finish(self, rows: Tensor, target_logits: Tensor) -> Tensor:
        log_total, mass = self.total.log(), self.by_class
        events = [{SPACE, OTHER_WHITE_SPACE, ENDS_TEXT}, *({kind, ENDS_TEXT} for kind in CLASSES)]
        columns = [log_total - mass[:, sorted(event)].sum(dim=1).log() for event in events]
        for order, summed in self.by_order.items():
            if order == math.inf:
                columns.append(log_total)
            elif order == 1:
                columns.append(log_total - summed / self.total)
            else:
                columns.append((summed.log() - order * log_total) / (1 - order))
        surprisal = log_total[rows] - target_logits / self.temperature
        return torch.stack([surprisal, *(column[rows] for column in columns)], dim=1)
