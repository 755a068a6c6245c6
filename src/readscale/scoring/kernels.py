"""Replacements for a model's layers that do the same in less time or memory."""

import ctypes
import mmap
import os
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import FastGELUActivation, NewGELUActivation
from transformers.pytorch_utils import Conv1D

from readscale.models import onednn
from readscale.scoring.last_model import HAS_GLIBC

TYPICAL_ROWS = 1024

# oneDNN and torch each keep compiled code for the last 1,024 shapes. Nearly every batch has new
# ones, so memory would grow with the text. Both read their limit on first use.
for _limit in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_limit, "32")


class PackedLinear(nn.Module):
    """A linear layer whose weight is rearranged once, into the order that oneDNN reads."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)
        self.offset = None if bias is None else bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        return onednn.linear(inputs, self.packed, self.offset)


class FusedAttention(nn.Module):
    """XGLM's attention through torch's fused kernel, to save memory.

    XGLM's own attention holds several matrices of heads × window², about 2 GB at full length.
    """

    def __init__(self, eager: nn.Module) -> None:
        super().__init__()
        self.eager: Any = eager

    def forward(self, states: Tensor, attention_mask: Tensor, **_: Any) -> tuple[Tensor, None]:
        eager = self.eager
        queries, keys, values = (
            project(states).unflatten(2, (eager.num_heads, -1)).transpose(1, 2)
            for project in (eager.q_proj, eager.k_proj, eager.v_proj)
        )
        mixed = nn.functional.scaled_dot_product_attention(queries, keys, values, attention_mask)
        return eager.out_proj(mixed.transpose(1, 2).flatten(2)), None


def _transposed(weight: Tensor) -> Tensor:
    """Transpose a matrix a strip at a time, which is several times faster than `T.contiguous()`."""
    return torch.cat([strip.T for strip in weight.split(32)], dim=1)


def use_fast_kernels(body: nn.Module) -> None:
    """Replace layers in place, one at a time, so that the weights are never held twice."""
    for name, layer in body.named_children():
        use_fast_kernels(layer)
        if type(layer) in (NewGELUActivation, FastGELUActivation):
            setattr(body, name, nn.GELU(approximate="tanh"))
        elif type(layer).__name__ == "XGLMAttention":
            setattr(body, name, FusedAttention(layer))
        elif type(layer) in (nn.Linear, Conv1D):
            weight, bias = layer.get_parameter("weight").detach(), getattr(layer, "bias", None)
            if onednn.suits(weight):
                by_output = _transposed(weight) if type(layer) is Conv1D else weight
                setattr(body, name, PackedLinear(by_output, bias))
                _discard(weight)


def _discard(weight: Tensor) -> None:
    """Release the memory pages of a tensor that will not be read again.

    Deleting it is not enough: it is usually part of a mapped file that other tensors keep open.
    """
    if HAS_GLIBC and weight.is_contiguous():
        page = mmap.PAGESIZE
        first, end = -(-weight.data_ptr() // page), (weight.data_ptr() + weight.nbytes) // page
        if end > first:
            start, length = ctypes.c_void_p(first * page), ctypes.c_size_t((end - first) * page)
            ctypes.CDLL(None).madvise(start, length, mmap.MADV_DONTNEED)
