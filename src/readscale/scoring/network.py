"""Running a model over rows of tokens, with logits only where they are needed.

A slot is the place of one token in a row.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from readscale.models import onednn
from readscale.scoring.packing import Row
from readscale.scoring.settings import LAST_LAYER
from readscale.scoring.tensor_cores import SplitLinear

# On a CPU a chunk of logits stays in the processor's cache. A GPU waits for each chunk's launch.
VOCABULARY_CHUNK, ACCELERATOR_CHUNK = 1024, 8192


@dataclass(frozen=True)
class Lens:
    """The parts of a model that the logit lens needs.

    `blocks` are the model's layers. `closing_steps` are the modules between the last layer and the
    output layer, such as a final layer norm.
    """

    blocks: Sequence[nn.Module]
    closing_steps: Sequence[nn.Module]


@dataclass(frozen=True)
class Network:
    model: Any
    fast: bool = False
    tree_size: int = 0  # the most slots in a row that branches
    lens: Lens | None = None

    @property
    def device(self) -> torch.device:
        """The device on which the logits are summarised."""
        weight = self.model.get_output_embeddings().weight
        return torch.device("cpu") if weight.is_meta else weight.device

    @property
    def input_device(self) -> torch.device:
        """The device of the first layer. Weights that are offloaded show as `meta`."""
        return torch.device("cpu") if self.model.device.type == "meta" else self.model.device

    def logits(
        self, rows: Sequence[Row], slots: Tensor, layers: Sequence[int | str]
    ) -> list[Iterator[Tensor]]:
        """Return each layer's float32 logits at `slots`, in chunks of the vocabulary.

        `slots` are positions in the padded batch, counted as if its rows were joined end to end.
        """
        inputs = self._inputs(rows)
        if not self.fast:
            whole = pick(self.model(**inputs).logits, slots).float()
            return [iter(whole.split(VOCABULARY_CHUNK, dim=1))]

        states: dict[int | str, Tensor] = {}
        with ExitStack() as hooks:
            for layer in layers:
                if self.lens and isinstance(layer, int):
                    hook = _lens_hook(self.lens, layer, slots, states)
                    hooks.enter_context(self.lens.blocks[layer - 1].register_forward_hook(hook))
            states[LAST_LAYER] = pick(self.model.base_model(**inputs).last_hidden_state, slots)
        return [self._output_layer(states[layer]) for layer in layers]

    def _inputs(self, rows: Sequence[Row]) -> dict[str, Any]:
        inputs = {"input_ids": padded([row.ids for row in rows])}
        if any(row.branches for row in rows):
            slot = torch.arange(inputs["input_ids"].shape[1])
            ends = padded([row.ends for row in rows]).maximum(slot + 1)  # padding sees itself
            visible = (slot <= slot[:, None]) & (slot[:, None] < ends[:, None, :])
            mask = torch.zeros(visible.shape, dtype=self.model.dtype)
            inputs["attention_mask"] = mask.masked_fill_(~visible, -torch.inf)[:, None]
            inputs["position_ids"] = padded([row.depths for row in rows])
        placed = {name: value.to(self.input_device) for name, value in inputs.items()}
        return placed | {"use_cache": False}

    def _output_layer(self, states: Tensor) -> Iterator[Tensor]:
        head = self.model.get_output_embeddings()
        cap = getattr(self.model.config.get_text_config(), "final_logit_softcapping", None)
        states = states.to(head.weight.device, torch.float32)
        in_chunks = head.in_chunks if isinstance(head, SplitLinear) else partial(_in_chunks, head)
        for logits in in_chunks(states, VOCABULARY_CHUNK if states.is_cpu else ACCELERATOR_CHUNK):
            yield logits.div_(cap).tanh_().mul_(cap) if cap else logits


def _in_chunks(head: Any, states: Tensor, size: int) -> Iterator[Tensor]:
    for start in range(0, len(head.weight), size):
        chunk = slice(start, start + size)
        bias = None if head.bias is None else head.bias[chunk].float()
        yield onednn.linear(states, head.weight[chunk].float(), bias)


def padded(rows: Sequence[list[int]]) -> Tensor:
    """Pad rows to the same length, and return them as a tensor.

    The padding goes on the right, where no real token of a causal model can see it.
    """
    width = max(map(len, rows))
    return torch.tensor([[*row, *[0] * (width - len(row))] for row in rows])


def pick(batch: Tensor, slots: Tensor) -> Tensor:
    return batch.flatten(0, 1)[slots.to(batch.device)]


def _lens_hook(
    lens: Lens, layer: int, slots: Tensor, states: dict[int | str, Tensor]
) -> Callable[..., None]:
    def keep(_block: nn.Module, _inputs: Any, output: Any) -> None:
        state = pick(output[0] if isinstance(output, tuple) else output, slots)
        for step in lens.closing_steps:
            state = step(state)
        states[layer] = state

    return keep
