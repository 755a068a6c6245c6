"""A step eliminates one part of the random effects from the cross-products.

Eliminating a part s, with cross-products A and any ΛΛ' = I ⊗ G, leaves the later parts r with

    A_rr − A_rs Λ C⁻¹ Λ' A_sr,    where  C = I + S  and  S = Λ'A_ss Λ,

and adds log|C| to log|V|. The gradient goes back through the steps. If H is the conditional
covariance of all later effects, relative to σ², then

    Λ' Z_s'V⁻¹Z_s Λ = C⁻¹S − W H W',    where  W = C⁻¹Λ'A_sr.

Each entry on the right is proportional to the lengths of its two columns of Λ, and keeps its
precision however short they are. So Λ can be divided out, even where a variance is all but zero.
"""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy import sparse

from readscale.stats.mixed.arrow import Arrow, Sparse, block_diagonal, blockwise, diagonal_blocks
from readscale.stats.mixed.columns import Floats

# A triangular matrix with more columns than this is inverted by halves.
SMALL_TRIANGLE = 32


class Step:
    """This holds the factorisation of a part's blocks, and substitutes through it."""

    def __init__(self, gram: Arrow, root: Floats) -> None:
        self.gram, self.root = gram, root
        self.scaled = _left(root.T, _right(gram.blocks, root))  # S
        factor = np.linalg.cholesky(self.scaled + np.eye(gram.blocks.shape[1]))
        self.logdet = 2 * float(np.log(np.linalg.diagonal(factor)).sum())
        self.inverse = _inverted(factor)
        self.half = _right(self.inverse, root.T)  # F, with F'F = ΛC⁻¹Λ'
        self.rest = self._remainder()

    def forward(self, wu: Floats) -> tuple[Floats, Floats]:
        """Given W'u for this part and the later ones, give F Z_s'u and what remains for those."""
        own, later = np.split(wu, [self.gram.coupling.shape[0]])
        half = blockwise(self.half, own)
        return half, later - self.gram.coupling.T @ blockwise(self.half.mT, half)

    def backward(self, half: Floats, later: Floats) -> Floats:
        """Put this part's conditional modes before the later parts' solution."""
        unexplained = half - blockwise(self.half, self.gram.coupling @ later)
        return np.concatenate([blockwise(self.half.mT, unexplained), later])

    def trace(self, later: Any, is_first: bool) -> tuple[Floats, Arrow | None]:
        """Given H, give the sum over levels of Z_l'V⁻¹Z_l, and the H of the step before."""
        raise NotImplementedError

    def _remainder(self) -> Any:
        raise NotImplementedError

    def _unscaled(self, inverse: Floats, through_later: Floats) -> Floats:
        """Finish the trace, from C⁻¹ and the sum over levels of W H W'."""
        by_level = (-1, len(self.root), inverse.shape[2])
        own = (inverse.reshape(by_level) @ self.scaled.reshape(by_level).mT).sum(axis=0)
        unscale = np.linalg.inv(self.root)
        trace = unscale.T @ (own - through_later) @ unscale
        return (trace + trace.T) / 2


class DenseStep(Step):
    """This step is for a part whose cross-products with the later ones are a dense matrix."""

    def _remainder(self) -> Floats:
        self.coupling = blockwise(self.half, self.gram.coupling)
        explained = self.coupling.T @ self.coupling
        return np.subtract(self.gram.rest, explained, out=explained)

    def trace(self, later: Floats, is_first: bool) -> tuple[Floats, Arrow | None]:
        (blocks, size, _), width = self.inverse.shape, len(self.root)
        inverse, w = self.inverse.mT @ self.inverse, blockwise(self.inverse.mT, self.coupling)
        wh = (w @ later).reshape(blocks, size, len(later))
        whw = wh @ w.reshape(wh.shape).mT
        by_level = whw.reshape(blocks, size // width, width, size // width, width)
        trace = self._unscaled(inverse, np.einsum("blilj->ij", by_level))
        if is_first:
            return trace, None
        own = _left(self.root, _right(inverse + whw, self.root.T))
        return trace, Arrow(own, _left(-self.root, wh).reshape(w.shape), later)


class SparseStep(Step):
    """This step is for a first part whose levels each meet few of the later ones."""

    def _remainder(self) -> Arrow:
        rest = self.gram.rest
        rare, core = self._times_coupling(self.half)
        blocks = rest.blocks - diagonal_blocks(rare.T @ rare, rest.blocks.shape[1])
        return Arrow(blocks, rest.coupling - _product(rare, core), rest.rest - _product(core, core))

    def trace(self, later: Arrow, is_first: bool) -> tuple[Floats, None]:
        width, weights = len(self.root), self.inverse.mT @ self.half
        rare, core = zip(
            *(self._times_coupling(weights[:, [a]]) for a in range(width)), strict=True
        )
        whw = np.empty((width, width))
        for a, b in combinations_with_replacement(range(width), 2):
            between = np.vdot(later.coupling, _product(rare[a], core[b]))
            between += between if a == b else np.vdot(later.coupling, _product(rare[b], core[a]))
            blocks = diagonal_blocks(rare[a].T @ rare[b], later.blocks.shape[1])
            within = np.vdot(later.blocks, blocks) + np.vdot(later.rest, _product(core[a], core[b]))
            whw[a, b] = whw[b, a] = within + between
        return self._unscaled(self.inverse.mT @ self.inverse, whw), None

    def _times_coupling(self, blocks: Floats) -> tuple[Sparse, Sparse]:
        """Multiply A_sr by a block-diagonal matrix, and give the rare and the core columns."""
        product, rare = block_diagonal(blocks) @ self.gram.coupling, len(self.gram.rest.coupling)
        return product[:, :rare], product[:, rare:]


def eliminate(gram: Arrow, root: Floats) -> Step:
    """Eliminate an arrow's leading part, whose G is root root'."""
    return (SparseStep if sparse.issparse(gram.coupling) else DenseStep)(gram, root)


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


def _product(left: Sparse, right: Sparse) -> Floats:
    """Give left' right, dense. Crowded rows, such as those of frequent words, go through BLAS."""
    work = np.diff(left.indptr).astype(float) * np.diff(right.indptr)
    crowded = work > max(2500, left.shape[1] * right.shape[1] / 600)
    if not crowded.any():
        return (left.T.tocsr() @ right).toarray()
    light = (left[~crowded].T.tocsr() @ right[~crowded]).toarray()
    heavy = left[crowded].toarray()
    return light + heavy.T @ (heavy if right is left else right[crowded].toarray())
