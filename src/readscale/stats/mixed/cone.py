"""Symmetric matrices as one vector, and quadratic steps that keep them positive semidefinite."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.linalg import block_diag

from readscale.stats.mixed.columns import Floats

FINAL_BARRIER = 1e-10
# The barrier leaves an eigenvalue that belongs on the boundary at about this size or less.
NEGLIGIBLE = 1e-9
MOST_NEWTON_STEPS = 2000


@cache
def basis(size: int) -> Floats:
    """An orthonormal basis of the symmetric matrices."""
    rows, columns = np.tril_indices(size)
    matrices = np.zeros((len(rows), size, size))
    weights = np.where(rows == columns, 1, np.sqrt(0.5))
    matrices[range(len(rows)), rows, columns] = matrices[range(len(rows)), columns, rows] = weights
    return matrices


def to_vector(matrices: Sequence[Floats]) -> Floats:
    return np.concatenate([np.tensordot(basis(len(matrix)), matrix) for matrix in matrices])


def to_matrices(vector: Floats, sizes: Sequence[int]) -> list[Floats]:
    parts = np.split(vector, np.cumsum([len(basis(size)) for size in sizes])[:-1])
    return [np.tensordot(part, basis(size), 1) for part, size in zip(parts, sizes, strict=True)]


def congruence(matrix: Floats) -> Floats:
    """The map E → M E M', in the basis."""
    elements = basis(len(matrix))
    return np.tensordot(elements, matrix @ elements @ matrix.T, ((1, 2), (1, 2)))


def constrained_step(current: Sequence[Floats], gradient: Floats, curvature: Floats) -> Floats:
    """The d that minimises gradient'd + ½ d'Hd while current + d stays in the cone."""
    sizes, origin = [len(matrix) for matrix in current], to_vector(current)
    free = -np.linalg.solve(curvature, gradient)
    if all(np.linalg.eigvalsh(matrix)[0] >= 0 for matrix in to_matrices(origin + free, sizes)):
        return free

    # Follow the barrier −μ log det. Stepping from RR' to R(I + E)R' makes the barrier's own
    # curvature the identity, so the equations stay well conditioned at the boundary.
    identity = to_vector([np.eye(size) for size in sizes])
    roots = [np.linalg.cholesky(matrix + 1e-3 * np.eye(len(matrix))) for matrix in current]
    barrier = None
    for _ in range(MOST_NEWTON_STEPS):
        local = block_diag(*map(congruence, roots))
        slope = local.T @ (gradient + curvature @ (local @ identity - origin))
        barrier = barrier or max(float(np.linalg.norm(slope)), FINAL_BARRIER)
        downhill = identity - slope / barrier
        system = local.T @ curvature @ local / barrier + np.eye(len(origin))
        step = np.linalg.solve(system, downhill)
        decrement = np.sqrt(abs(step @ downhill))
        moves = to_matrices(identity + step / (1 + decrement), sizes)
        roots = [root @ np.linalg.cholesky(move) for root, move in zip(roots, moves, strict=True)]
        if decrement < 0.25:
            if barrier <= FINAL_BARRIER:
                break
            barrier /= 10
    return to_vector([_onto_boundary(root @ root.T) for root in roots]) - origin


def _onto_boundary(matrix: Floats) -> Floats:
    values, axes = np.linalg.eigh(matrix)
    return (axes * np.where(values < NEGLIGIBLE, 0, values)) @ axes.T
