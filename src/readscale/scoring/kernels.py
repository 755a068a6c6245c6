"""Faster CPU kernels for the same float32 arithmetic.

torch sends matrix products to MKL, which on AMD processors runs at under half the rate of oneDNN,
which torch also ships.
"""

import ctypes
import platform

import torch
from torch import Tensor, nn
from transformers.activations import FastGELUActivation, NewGELUActivation
from transformers.pytorch_utils import Conv1D

TYPICAL_ROWS = 1024


def suits_onednn(weight: Tensor) -> bool:
    return (
        weight.device.type == "cpu"
        and weight.dtype == torch.float32
        and platform.machine().lower() in ("x86_64", "amd64")
        and torch.backends.mkldnn.is_available()
    )


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if suits_onednn(weight):
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return nn.functional.linear(inputs, weight, bias)


class PackedLinear(nn.Module):
    """A linear layer whose weight is laid out once in the order that oneDNN reads it."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)
        self.offset = None if bias is None else bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.packed, self.offset)


def release_freed_memory() -> None:
    """glibc holds on to freed weights, which would double a model's footprint."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def use_fast_kernels(body: nn.Module) -> None:
    """Replace layers in place, one at a time, so that the weights are never held twice."""
    for name, layer in body.named_children():
        if type(layer) in (NewGELUActivation, FastGELUActivation):
            setattr(body, name, nn.GELU(approximate="tanh"))
        elif type(layer) in (nn.Linear, Conv1D):
            weight, bias = layer.get_parameter("weight").detach(), getattr(layer, "bias", None)
            if suits_onednn(weight):
                setattr(
                    body, name, PackedLinear(weight.T if type(layer) is Conv1D else weight, bias)
                )
                del layer.weight, weight
                release_freed_memory()
        else:
            use_fast_kernels(layer)
