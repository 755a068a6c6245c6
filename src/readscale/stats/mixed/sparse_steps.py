"""These two steps begin the elimination of a large design, and skip the zeros in their coupling."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, pairwise

import numpy as np
from scipy import sparse

from readscale.stats.mixed.arrow import Arrow, Sparse, block_diagonal, blockwise, diagonal_blocks
from readscale.stats.mixed.columns import Floats, Ints
from readscale.stats.mixed.steps import Step


class FirstStep(Step):
    """This step is for a first part whose levels each meet few of the later ones.

    `pieces` are the coupling's columns: the rare ones, and then the core's, a part at a time.
    """

    def __init__(self, gram: Arrow, root: Floats, pieces: Sequence[Sparse | Floats]) -> None:
        super().__init__(gram, root)
        self.pieces, own = pieces, _times(self.half, pieces)
        rest = gram.rest
        blocks = rest.blocks - diagonal_blocks(own[0].T @ own[0], rest.blocks.shape[1])
        self.rest = Arrow(blocks, np.empty_like(rest.coupling), np.empty_like(rest.rest))
        for i, j in self._pairs():
            view = self._view(self.rest, i, j)
            np.subtract(self._view(rest, i, j), _product(own[i], own[j]), out=view)
            if 0 < i < j:
                self._view(self.rest, j, i)[:] = view.T

    def trace(self, later: Arrow, is_first: bool) -> tuple[Floats, None]:
        width, weights = len(self.root), self.inverse.mT @ self.half
        w = [_times(weights[:, [effect]], self.pieces) for effect in range(width)]
        whw = np.zeros((width, width))
        for a, b in np.ndindex(width, width):
            if a <= b:
                blocks = diagonal_blocks(w[a][0].T @ w[b][0], later.blocks.shape[1])
                whw[a, b] += np.vdot(later.blocks, blocks) * (1 if a == b else 2)
            # What lies above the diagonal counts twice, as the trace is made symmetric afterwards.
            for i, j in self._pairs():
                if i < j or a <= b:
                    inner = np.einsum("ij,ij", self._view(later, i, j), _product(w[a][i], w[b][j]))
                    whw[a, b] += inner * (1 if (i, a) == (j, b) else 2)
        return self.unscaled(self.inverse.mT @ self.inverse, whw), None

    def _pairs(self) -> Iterator[tuple[int, int]]:
        """Give each pair of pieces once, but for the rare piece with itself."""
        return (ij for ij in combinations_with_replacement(range(len(self.pieces)), 2) if any(ij))

    def _view(self, later: Arrow, i: int, j: int) -> Floats:
        """Give the rows of one piece and the columns of another, in a matrix over later parts."""
        edges = np.cumsum([0, *(piece.shape[1] for piece in self.pieces[1:])])
        core = [slice(*ends) for ends in pairwise(edges)]
        return later.rest[core[i - 1], core[j - 1]] if i else later.coupling[:, core[j - 1]]


class RareStep(Step):
    """This step is for rare levels, where a block meets few of its own factor's common ones.

    Those are the first `common` later columns, and `neighbours` lists the ones that a block meets.
    """

    def __init__(self, gram: Arrow, root: Floats, neighbours: Sequence[Ints], common: int) -> None:
        super().__init__(gram, root)
        self.neighbours, self.others = neighbours, slice(common, None)
        coupling, others = gram.coupling.reshape(*self.half.shape[:2], -1), self.others
        self.near = [
            f @ a[:, met] for f, a, met in zip(self.half, coupling, neighbours, strict=True)
        ]
        far = blockwise(self.half, gram.coupling[:, others])
        self.far = far.reshape(*self.half.shape[:2], -1)
        self.rest = gram.rest.copy()
        self.rest[others, others] -= far.T @ far
        for met, near, far in zip(neighbours, self.near, self.far, strict=True):
            self.rest[np.ix_(met, met)] -= near.T @ near
            self.rest[met, others] -= near.T @ far
        self.rest[others, :common] = self.rest[:common, others].T

    def trace(self, later: Floats, is_first: bool) -> tuple[Floats, Arrow]:
        """The H that this gives is filled in only where the first step will look."""
        others, (blocks, size, columns) = self.others, self.far.shape
        far_h = self.far.reshape(blocks * size, columns) @ later[others, others]
        far_h = far_h.reshape(self.far.shape)
        through, between = np.empty_like(self.half), np.zeros((blocks, size, len(later)))
        for block, met in enumerate(self.neighbours):
            near, far, h = self.near[block], self.far[block], later[met]
            far_h[block] += near @ h[:, others]
            near_h = near @ h[:, met] + far @ h[:, others].T
            through[block] = near_h @ near.T + far_h[block] @ far.T
            between[block][:, met] = -self.half[block].T @ near_h
        np.matmul(-self.half.mT, far_h, out=between[:, :, others])
        trace, own = self.trace_and_covariance(self.inverse.mT @ through @ self.inverse)
        return trace, Arrow(own, between.reshape(self.gram.coupling.shape), later)


def _times(blocks: Floats, pieces: Sequence[Sparse | Floats]) -> list[Sparse | Floats]:
    matrix = block_diagonal(blocks)
    return [matrix @ piece for piece in pieces]


def _product(left: Sparse, right: Sparse) -> Floats:
    """Give left' right, dense. Crowded rows, such as those of frequent words, go through BLAS."""
    if not sparse.issparse(right):
        return left.T @ right
    work = np.diff(left.indptr).astype(float) * np.diff(right.indptr)
    crowded = work > max(2500, left.shape[1] * right.shape[1] / 600)
    if not crowded.any():
        return (left.T.tocsr() @ right).toarray()
    light = (left[~crowded].T.tocsr() @ right[~crowded]).toarray()
    heavy = left[crowded].toarray()
    return light + heavy.T @ (heavy if right is left else right[crowded].toarray())
