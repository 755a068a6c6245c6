"""A step eliminates one part of the random effects from the cross-products.

Eliminating a part s, with cross-products A and any ΛΛ' = I ⊗ G, leaves the later parts r with

    A_rr − A_rs Λ C⁻¹ Λ' A_sr,    where  C = I + S  and  S = Λ'A_ss Λ,

and adds log|C| to log|V|. The gradient goes back through the steps. If H is the conditional
covariance of all later effects, relative to σ², then

    Λ' Z_s'V⁻¹Z_s Λ = C⁻¹S − W H W',    where  W = C⁻¹Λ'A_sr.

Each entry on the right is proportional to the lengths of its two columns of Λ, and keeps its
precision however short they are. So Λ can be divided out, even where a variance is all but zero.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from readscale.stats.mixed.arrow import Arrow, blockwise
from readscale.stats.mixed.columns import Floats

# A triangular matrix with more columns than this is inverted by halves.
SMALL_TRIANGLE = 32


class Step(ABC):
    """This holds the factorisation of a part's blocks, and substitutes through it."""

    rest: Any  # what remains of the later parts' cross-products

    def __init__(self, gram: Arrow, root: Floats) -> None:
        self.gram, self.root = gram, root
        self.scaled = _left(root.T, _right(gram.blocks, root))  # S
        factor = np.linalg.cholesky(self.scaled + np.eye(gram.blocks.shape[1]))
        self.logdet = 2 * float(np.log(np.linalg.diagonal(factor)).sum())
        self.inverse = _inverted(factor)
        self.half = _right(self.inverse, root.T)  # F, with F'F = ΛC⁻¹Λ'

    def forward(self, wu: Floats) -> tuple[Floats, Floats]:
        """Given W'u for this part and the later ones, give F Z_s'u and what remains for those."""
        own, later = np.split(wu, [self.gram.coupling.shape[0]])
        half = blockwise(self.half, own)
        return half, later - self.gram.coupling.T @ blockwise(self.half.mT, half)

    def backward(self, half: Floats, later: Floats) -> Floats:
        """Put this part's conditional modes before the later parts' solution."""
        unexplained = half - blockwise(self.half, self.gram.coupling @ later)
        return np.concatenate([blockwise(self.half.mT, unexplained), later])

    @abstractmethod
    def trace(self, later: Any, is_first: bool) -> tuple[Floats, Arrow | None]:
        """Given H, give the sum over levels of Z_l'V⁻¹Z_l, and the H of the step before."""

    def trace_and_covariance(self, whw: Floats) -> tuple[Floats, Floats]:
        """Given the blocks of W H W', give the trace and this part's own blocks of H."""
        inverse = self.inverse.mT @ self.inverse
        trace = self.unscaled(inverse, self.summed(whw))
        return trace, _left(self.root, _right(inverse + whw, self.root.T))

    def summed(self, blocks: Floats) -> Floats:
        """Add up the levels' own small blocks."""
        by_level = (blocks.shape[1] // len(self.root), len(self.root))
        return np.einsum("blilj->ij", blocks.reshape(-1, *by_level, *by_level))

    def unscaled(self, inverse: Floats, through_later: Floats) -> Floats:
        """Finish the trace, from C⁻¹ and the sum over levels of W H W'."""
        by_level = (-1, len(self.root), inverse.shape[2])
        own = (inverse.reshape(by_level) @ self.scaled.reshape(by_level).mT).sum(axis=0)
        unscale = np.linalg.inv(self.root)
        trace = unscale.T @ (own - through_later) @ unscale
        return (trace + trace.T) / 2


class DenseStep(Step):
    """This step treats a part's cross-products with the later ones as a dense matrix."""

    def __init__(self, gram: Arrow, root: Floats) -> None:
        super().__init__(gram, root)
        self.coupling = blockwise(self.half, gram.coupling)
        explained = self.coupling.T @ self.coupling
        self.rest = np.subtract(gram.rest, explained, out=explained)

    def trace(self, later: Floats, is_first: bool) -> tuple[Floats, Arrow | None]:
        w = blockwise(self.inverse.mT, self.coupling)
        wh = (w @ later).reshape(*self.inverse.shape[:2], len(later))
        whw = wh @ w.reshape(wh.shape).mT
        if is_first:
            return self.unscaled(self.inverse.mT @ self.inverse, self.summed(whw)), None
        trace, own = self.trace_and_covariance(whw)
        return trace, Arrow(own, _left(-self.root, wh).reshape(w.shape), later)


def _left(small: Floats, blocks: Floats) -> Floats:
    """Multiply each block from the left by I ⊗ small."""
    if len(small) == 1:
        return small * blocks
    count, rows, columns = blocks.shape
    by_level = blocks.reshape(count * rows // len(small), len(small), columns)
    return (small @ by_level).reshape(blocks.shape)


def _right(blocks: Floats, small: Floats) -> Floats:
    """Multiply each block from the right by I ⊗ small."""
    if len(small) == 1:
        return blocks * small
    return (blocks.reshape(-1, len(small)) @ small).reshape(blocks.shape)


def _inverted(lower: Floats) -> Floats:
    """Invert stacked lower triangular matrices.

    SciPy could do it, but it has a BLAS of its own, whose waiting threads would slow NumPy's.
    """
    size = lower.shape[1]
    if size <= SMALL_TRIANGLE:
        return np.linalg.inv(lower.mT).mT  # an upper triangle needs no exchange of rows
    top, bottom, inverse = slice(size // 2), slice(size // 2, size), np.zeros_like(lower)
    inverse[:, top, top] = first = _inverted(lower[:, top, top])
    inverse[:, bottom, bottom] = second = _inverted(lower[:, bottom, bottom])
    inverse[:, bottom, top] = -second @ lower[:, bottom, top] @ first
    return inverse
