"""Reduces the rows, once, to the cross-products of W = [Z, X] in the order of elimination.

    first   the grouping factor with the most effects, whose levels share no row
    rare    levels of the next factor that the first links only into small clusters
    core    every other effect, and then X

The first two parts are block diagonal when their turn comes, so only the core is factorised as a
dense matrix. In Natural Stories that leaves about 1,300 of 25,000 columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from readscale.stats.mixed.columns import Floats, Ints

LARGEST_CLUSTER = 32

Sparse = Any


@dataclass(frozen=True)
class Effects:
    """A random term as numbers: row i adds `values[i]` times the effects of level `codes[i]`."""

    group: str
    codes: Ints
    values: Floats

    @property
    def levels(self) -> int:
        return int(self.codes.max()) + 1


class Blocks:
    """The pattern of a block-diagonal matrix, with blocks of one size stacked for NumPy."""

    def __init__(self, labels: Ints) -> None:
        self.size = len(labels)
        members = np.argsort(labels, kind="stable")
        sizes = np.bincount(labels)[labels[members]]
        self.stacks = [members[sizes == size].reshape(-1, size) for size in np.unique(sizes)]

    def gather(self, matrix: Sparse) -> list[Floats]:
        return [gather_blocks(matrix, stack) for stack in self.stacks]

    def scatter(self, blocks: Sequence[Floats]) -> Sparse:
        return scatter_blocks(self.stacks, blocks, self.size)


def gather_blocks(matrix: Sparse, stack: Ints) -> Floats:
    rows, columns = np.broadcast_arrays(stack[:, :, None], stack[:, None, :])
    return matrix[rows.ravel(), columns.ravel()].reshape(rows.shape) if stack.size else rows * 0.0


def scatter_blocks(stacks: Sequence[Ints], blocks: Sequence[Floats], size: int) -> Sparse:
    if not stacks:
        return sparse.csr_array((size, size))
    triples = [
        np.broadcast_arrays(block, stack[:, :, None], stack[:, None, :])
        for stack, block in zip(stacks, blocks, strict=True)
    ]
    values, rows, columns = (np.concatenate(part, axis=None) for part in zip(*triples, strict=True))
    return sparse.csr_array((values, (rows, columns)), shape=(size, size))


class Crossproducts:
    def __init__(self, terms: Sequence[Effects], x: Floats, y: Floats) -> None:
        self.rows, self.fixed = x.shape
        first, rare = _choose_blocks(terms)
        # Lay the effects out term by term, label those of the first two parts, and sort by part.
        widths = [term.values.shape[1] for term in terms]
        first_labels, rare_labels = (
            np.concatenate([*map(np.repeat, labels, widths), np.full(self.fixed, -1)])
            for labels in (first, rare)
        )
        part = np.select([first_labels >= 0, rare_labels >= 0], [0, 1], 2)
        place = np.argsort(np.argsort(part, kind="stable"))
        ends = np.cumsum([term.levels * width for term, width in zip(terms, widths, strict=True)])
        # For each term, the column of each level's effects.
        self.columns: list[Ints] = [
            places.reshape(-1, width)
            for places, width in zip(np.split(place, ends.astype(int)), widths, strict=False)
        ]
        self.size = len(place)
        self.first_blocks = Blocks(first_labels[part == 0])
        self.rare_blocks = Blocks(rare_labels[part == 1])
        core_start = self.first_blocks.size + self.rare_blocks.size
        self.first = slice(0, self.first_blocks.size)
        self.rare = slice(self.first_blocks.size, core_start)
        self.core = slice(core_start, self.size)

        z = self._random_matrix(terms)
        zx = z.T @ x
        self.gram = sparse.block_array([[z.T @ z, zx], [zx.T, sparse.csr_array(x.T @ x)]]).tocsr()
        self.wy, self.yy = np.concatenate([z.T @ y, x.T @ y]), float(y @ y)
        top, middle = self.gram[self.first], self.gram[self.rare]
        self.first_first, self.first_rare = top[:, self.first], top[:, self.rare]
        self.first_core, self.rare_rare = top[:, self.core], middle[:, self.rare]
        self.rare_core = middle[:, self.core].toarray()
        self.core_core = self.gram[self.core, self.core].toarray()

    def _random_matrix(self, terms: Sequence[Effects]) -> Sparse:
        shape = (self.rows, self.size - self.fixed)
        if not terms:
            return sparse.csr_array(shape)
        values = np.hstack([term.values for term in terms])
        places = np.hstack([own[term.codes] for term, own in zip(terms, self.columns, strict=True)])
        starts = np.arange(0, values.size + 1, values.shape[1])
        return sparse.csr_array((values.ravel(), places.ravel(), starts), shape=shape)


def _choose_blocks(terms: Sequence[Effects]) -> tuple[list[Ints], list[Ints]]:
    """For each term and level, its block in the first part and in the rare part, or -1."""
    effects: dict[str, int] = {}
    for term in terms:
        effects[term.group] = effects.get(term.group, 0) + term.levels * term.values.shape[1]
    example = {term.group: term for term in terms}
    ranked = [example[group] for group in sorted(effects, key=lambda group: -effects[group])]
    first = {term.group: np.arange(term.levels) for term in ranked[:1]}
    rare = {term.group: _small_clusters(ranked[0], term) for term in ranked[1:2]}

    def labels(chosen: dict[str, Ints]) -> list[Ints]:
        return [chosen.get(term.group, np.full(term.levels, -1)) for term in terms]

    return labels(first), labels(rare)


def _small_clusters(first: Effects, second: Effects) -> Ints:
    """Admit levels of `second`, the least linked first, while their clusters stay small."""
    meets = sparse.csr_array((np.ones(len(first.codes)), (first.codes, second.codes)))
    links = (meets.T @ meets).tocsr()
    cluster = np.full(second.levels, -1)
    members: dict[int, list[int]] = {}
    for level in np.argsort(np.diff(links.indptr), kind="stable"):
        neighbours = links.indices[links.indptr[level] : links.indptr[level + 1]]
        joined = set(cluster[neighbours].tolist()) - {-1}
        if sum(len(members[label]) for label in joined) < LARGEST_CLUSTER:
            members[level] = [level, *(other for label in joined for other in members.pop(label))]
            cluster[members[level]] = level
    return cluster
