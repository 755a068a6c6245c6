"""Summarises next-token distributions from chunks of logits, never holding a whole one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from readscale.scoring.vocabulary import CONTINUES_WORD, ENDS_TEXT, STARTS_WORD

# Columns of a summary, all in bits: the target's surprisal, the surprisal of a word boundary and
# of there being no space, then an entropy for each order.
TARGET, BOUNDARY, NO_SPACE, FIRST_ENTROPY = range(4)


@dataclass(frozen=True)
class Request:
    layers: Sequence[int | str]
    temperatures: Sequence[float]
    orders: Sequence[float]


def summarise(
    chunks: Iterable[Tensor], rows: Tensor, targets: Tensor, classes: Tensor, request: Request
) -> Tensor:
    """Temperatures × reads × columns, where read i asks row `rows[i]` about `targets[i]`.

    `chunks` are consecutive column blocks of one matrix of logits, and are overwritten.
    """
    sums = [_Sums(temperature, request.orders) for temperature in request.temperatures]
    peaks, target_logits, offset = [], torch.zeros(len(rows), device=rows.device), 0
    for logits in chunks:
        width = logits.shape[1]
        picked = logits[rows, (targets - offset).clamp(0, width - 1)]
        target_logits = torch.where(targets >= offset, picked, target_logits)
        peaks.append(logits.amax(dim=1))
        logits -= peaks[-1][:, None]
        for running in sums:
            running.add(logits, classes[offset : offset + width])
        offset += width

    chunk_peaks = torch.stack(peaks).cpu().double()
    peak = chunk_peaks.amax(dim=0)
    rows = rows.cpu()
    below_peak = target_logits.cpu().double() - peak[rows]
    nats = [running.finish(chunk_peaks - peak, rows, below_peak) for running in sums]
    return torch.stack(nats) / math.log(2)


class _Sums:
    """Sums of exponentials at one temperature, each chunk's relative to that chunk's peak."""

    def __init__(self, temperature: float, orders: Sequence[float]) -> None:
        self.temperature = temperature
        self.orders = orders
        self.totals: list[Tensor] = []
        self.by_class: list[Tensor] = []
        self.by_order: dict[float, list[Tensor]] = {o: [] for o in orders if o != math.inf}

    def add(self, logits: Tensor, classes: Tensor) -> None:
        scaled = logits if self.temperature == 1 else logits / self.temperature
        weights = scaled.exp()
        self.totals.append(weights.sum(dim=1))
        self.by_class.append(weights @ classes)
        for order, parts in self.by_order.items():
            terms = weights * scaled if order == 1 else (order * scaled).exp_()
            parts.append(terms.sum(dim=1))

    def finish(self, chunk_peaks: Tensor, rows: Tensor, target_logits: Tensor) -> Tensor:
        shifts = chunk_peaks / self.temperature
        scales = shifts.exp()
        totals = _stack(self.totals) * scales
        total = totals.sum(dim=0)
        log_total = total.log()
        mass = (_stack(self.by_class) * scales[..., None]).sum(dim=0)
        columns = [
            log_total - (mass[:, STARTS_WORD] + mass[:, ENDS_TEXT]).log(),
            log_total - (mass[:, CONTINUES_WORD] + mass[:, ENDS_TEXT]).log(),
        ]
        for order in self.orders:
            if order == math.inf:
                columns.append(log_total)
            elif order == 1:
                weighted = _stack(self.by_order[1]) * scales + totals * shifts
                columns.append(log_total - weighted.sum(dim=0) / total)
            else:
                powers = (_stack(self.by_order[order]) * (order * shifts).exp()).sum(dim=0)
                columns.append((powers.log() - order * log_total) / (1 - order))
        surprisal = log_total[rows] - target_logits / self.temperature
        return torch.stack([surprisal, *(column[rows] for column in columns)], dim=1)


def _stack(parts: list[Tensor]) -> Tensor:
    return torch.stack(parts).cpu().double()
