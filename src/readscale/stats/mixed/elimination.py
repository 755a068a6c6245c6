"""Factorises V for given covariances, by block elimination of the first, rare and core effects.

Eliminating a part s, with cross-products A and any ΛΛ' = I ⊗ G, leaves the later parts r with

    A_rr − A_rs K A_sr,    where  K = Λ (I + Λ'A_ss Λ)⁻¹ Λ',

and adds log|I + Λ'A_ss Λ| to log|V|. X is eliminated last, like effects of infinite variance.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy import linalg, sparse

from readscale.stats.mixed.columns import Floats, Ints
from readscale.stats.mixed.crossproducts import (
    Blocks,
    Crossproducts,
    Sparse,
    gather_blocks,
    scatter_blocks,
)


class Elimination:
    def __init__(self, cross: Crossproducts, covariances: Sequence[Floats]) -> None:
        self.cross = cross
        self.random = cross.core.stop - cross.core.start - cross.fixed  # effects in the core
        fixed = np.arange(cross.size - cross.fixed, cross.size)[:, None]
        roots = [*map(square_root, covariances), np.ones((1, 1))]
        root = scatter_blocks([*cross.columns, fixed], roots, cross.size)

        half, first_logdet = _half_of_k(
            cross.first_blocks, cross.first_first, root[cross.first, cross.first]
        )
        self.first_k = half @ half.T
        rare, core = half.T @ cross.first_rare, half.T @ cross.first_core
        self.rare_rare = cross.rare_rare - rare.T @ rare
        self.rare_core = cross.rare_core - _product(rare, core)
        self.core_core = cross.core_core - _product(core, core)

        half, rare_logdet = _half_of_k(
            cross.rare_blocks, self.rare_rare, root[cross.rare, cross.rare]
        )
        self.rare_k = half @ half.T
        coupling = half.T @ self.rare_core
        self.core_core -= coupling.T @ coupling

        self.core_root = root[cross.core, cross.core]
        system = _sandwich(self.core_root.T, self.core_core)
        system[np.diag_indices(self.random)] += 1
        self.cholesky = linalg.cholesky(system, lower=True, overwrite_a=True, check_finite=False)
        logs = 2 * np.log(np.diag(self.cholesky))
        self.logdet_v = first_logdet + rare_logdet + logs[: self.random].sum()
        self.logdet_information = logs[self.random :].sum()  # log|X'V⁻¹X|

    def solve(self, wu: Floats) -> Floats:
        """Given W'u, the conditional modes and fixed effects that fit u."""
        cross = self.cross
        absorbed = self.first_k @ wu[cross.first]
        for_rare = wu[cross.rare] - cross.first_rare.T @ absorbed
        for_core = wu[cross.core] - cross.first_core.T @ absorbed
        for_core -= self.rare_core.T @ (self.rare_k @ for_rare)

        scaled = self.core_root.T @ for_core
        core = self.core_root @ linalg.cho_solve((self.cholesky, True), scaled, check_finite=False)
        rare = self.rare_k @ (for_rare - self.rare_core @ core)
        first = absorbed - self.first_k @ (cross.first_rare @ rare + cross.first_core @ core)
        return np.concatenate([first, rare, core])

    def fixed_covariance(self) -> Floats:
        """(X'V⁻¹X)⁻¹."""
        corner = self.cholesky[self.random :, self.random :]
        return np.linalg.inv(corner @ corner.T)

    def traces(self, reml: bool) -> list[Floats]:
        """For each term, the sum over levels of Z_l'V⁻¹Z_l, or under REML of Z_l'PZ_l.

        These are the derivatives of the log-determinants with respect to G. A part's Z'V⁻¹Z is
        J A_ss − (J A_sr) H (J A_sr)', where J = I − A_ss K, and H is the K of all later parts
        together. H is needed only in the blocks where it meets something other than zero.
        """
        cross = self.cross
        core_k = self._core_k(reml)
        core_through = self.core_core @ core_k
        rare_through = self.rare_core @ core_k
        via_core = cross.rare_blocks.scatter(
            [
                rare_through[s] @ self.rare_core[s].transpose(0, 2, 1)
                for s in cross.rare_blocks.stacks
            ]
        )
        rare_j = _residualiser(self.rare_rare, self.rare_k)
        rare_q = (rare_j @ self.rare_rare - rare_j @ via_core @ rare_j.T).tocsr()
        h = (
            self.rare_k + self.rare_k @ via_core @ self.rare_k,
            -(self.rare_k @ rare_through),
            core_k,
        )

        traces = []
        for columns in cross.columns:
            first, rare, core = (_within(columns, p) for p in (cross.first, cross.rare, cross.core))
            trace = gather_blocks(rare_q, rare).sum(axis=0)
            trace += gather_blocks(self.core_core, core).sum(axis=0)
            trace -= np.einsum("lik,ljk->ij", core_through[core], self.core_core[core])
            traces.append(trace + self._first_trace(first, h) if len(first) else trace)
        return traces

    def _core_k(self, reml: bool) -> Floats:
        size = len(self.cholesky) if reml else self.random
        inverse = np.zeros(self.cholesky.shape)
        if size:
            lower, _ = linalg.lapack.dpotri(self.cholesky[:size, :size], lower=True)
            inverse[:size, :size] = lower + np.tril(lower, -1).T
        return _sandwich(self.core_root, inverse)

    def _first_trace(self, columns: Ints, h: tuple[Sparse, Floats, Floats]) -> Floats:
        cross, (h_rare, h_between, h_core) = self.cross, h
        j = _residualiser(cross.first_first, self.first_k)
        trace = gather_blocks((j @ cross.first_first).tocsr(), columns).sum(axis=0)
        rare = [j[own] @ cross.first_rare for own in columns.T]
        core = [j[own] @ cross.first_core for own in columns.T]
        for a, b in combinations_with_replacement(range(len(trace)), 2):
            between = np.vdot(h_between, _product(rare[a], core[b]))
            between += between if a == b else np.vdot(h_between, _product(rare[b], core[a]))
            within = (h_rare * (rare[a].T @ rare[b])).sum() + np.vdot(
                h_core, _product(core[a], core[b])
            )
            trace[a, b] = trace[b, a] = trace[a, b] - within - between
        return trace


def square_root(covariance: Floats) -> Floats:
    """Λ with ΛΛ' = G. Unlike a Cholesky factor, it exists when G is singular."""
    variances, axes = np.linalg.eigh(covariance)
    return axes * np.sqrt(variances.clip(0))


def _half_of_k(blocks: Blocks, gram: Sparse, root: Sparse) -> tuple[Sparse, float]:
    """F with FF' = K for a block-diagonal part, and what the part adds to log|V|."""
    stacks = blocks.gather((root.T @ gram @ root).tocsr())
    factors = [np.linalg.cholesky(stack + np.eye(stack.shape[1])) for stack in stacks]
    logdet = sum(2 * np.log(np.linalg.diagonal(factor)).sum() for factor in factors)
    return root @ blocks.scatter([np.linalg.inv(factor) for factor in factors]).T, logdet


def _residualiser(gram: Sparse, k: Sparse) -> Sparse:
    return (sparse.eye_array(gram.shape[0]) - gram @ k).tocsr()


def _product(left: Sparse, right: Sparse) -> Floats:
    """left' right, dense. Crowded rows, such as those of frequent words, go through BLAS."""
    left, right = left.tocsr(), right.tocsr()
    work = np.diff(left.indptr).astype(float) * np.diff(right.indptr)
    crowded = work > max(2500, left.shape[1] * right.shape[1] / 600)
    if not crowded.any():
        return (left.T.tocsr() @ right).toarray()
    light = (left[~crowded].T.tocsr() @ right[~crowded]).toarray()
    return light + left[crowded].toarray().T @ right[crowded].toarray()


def _sandwich(bread: Sparse, symmetric: Floats) -> Floats:
    return bread @ (bread @ symmetric).T


def _within(columns: Ints, part: slice) -> Ints:
    """The levels whose effects lie in a part, with columns counted from its start."""
    return columns[(part.start <= columns[:, 0]) & (columns[:, 0] < part.stop)] - part.start
