"""An arrow is a symmetric matrix whose leading part is block diagonal, as cross-products are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from readscale.stats.mixed.columns import Floats

Sparse = Any


@dataclass(frozen=True)
class Arrow:
    """This is the matrix [[blocks, coupling], [coupling', rest]]."""

    blocks: Floats  # the diagonal blocks, stacked
    coupling: Any  # dense or sparse
    rest: Any  # another arrow if the coupling is sparse, and otherwise a dense matrix

    @classmethod
    def split(cls, matrix: Floats, size: int) -> "Arrow":
        """Take the first columns of a dense matrix as one block."""
        return cls(matrix[None, :size, :size], matrix[:size, size:], matrix[size:, size:])

    def joined(self) -> Floats:
        """Undo `split`."""
        return np.block([[self.blocks[0], self.coupling], [self.coupling.T, self.rest]])

    def diagonal(self) -> Floats:
        return np.concatenate([np.diagonal(self.blocks, 0, 1, 2).ravel(), self.rest.diagonal()])

    def __matmul__(self, columns: Floats) -> Floats:
        own, later = np.split(columns, [self.coupling.shape[0]])
        top = blockwise(self.blocks, own) + self.coupling @ later
        return np.concatenate([top, self.coupling.T @ own + self.rest @ later])


def blockwise(blocks: Floats, columns: Floats) -> Floats:
    """Multiply a vector or a dense matrix by a block-diagonal matrix."""
    stacked = columns.reshape(*blocks.shape[:2], *(columns.shape[1:] or [1]))
    return (blocks * stacked if blocks.shape[1] == 1 else blocks @ stacked).reshape(columns.shape)


def block_diagonal(blocks: Floats) -> Sparse:
    """Give stacked blocks, which need not be square, as a sparse matrix."""
    count, rows, columns = blocks.shape
    places = np.arange(count + 1, dtype=np.int32)
    shape = (count * rows, count * columns)
    return sparse.bsr_array((blocks, places[:-1], places), shape=shape).tocsr()


def diagonal_blocks(matrix: Sparse, size: int) -> Floats:
    """Stack the blocks of a sparse matrix that has nothing outside them."""
    matrix = matrix.tocsr()
    folded = (matrix.data, matrix.indices % size, matrix.indptr)
    return sparse.csr_array(folded, (matrix.shape[0], size)).toarray().reshape(-1, size, size)
