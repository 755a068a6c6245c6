"""How fast this machine multiplies matrices."""

from functools import partial

import numpy as np
import torch
from verdicts import seconds

from readscale.models import onednn
from readscale.scoring import kernels


def best_product_rate(dtype: torch.dtype = torch.float32, device: str = "cpu") -> float:
    """Return the best GFLOP/s that torch's two libraries or NumPy reach, over a few shapes."""
    if device != "cpu":
        square = torch.randn(8192, 8192, dtype=dtype, device=device)
        # Reading a value waits for the product.
        return (
            2e-9 * 8192**3 / min(seconds(lambda: (square @ square)[0, 0].item()) for _ in range(30))
        )
    rates = []
    for rows, inner, columns in ((1024, 768, 3072), (2048, 2048, 2048), (512, 1024, 1024)):
        x, weight = torch.randn(rows, inner), torch.randn(columns, inner)
        products = [partial(torch.mm, x, weight.T), partial(np.matmul, x.numpy(), weight.numpy().T)]
        if onednn.suits(weight):
            products.insert(0, partial(kernels.PackedLinear(weight, None), x))
        if dtype != torch.float32:
            products = [partial(torch.mm, x.to(dtype), weight.to(dtype).T)]
        for product in products:
            fastest = min(seconds(product) for _ in range(30))
            rates.append(2 * rows * inner * columns / fastest / 1e9)
    return max(rates)
