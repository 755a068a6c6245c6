"""Minimises the deviance by Fisher scoring within the positive semidefinite cone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from readscale.stats.mixed import cone
from readscale.stats.mixed.columns import Floats
from readscale.stats.mixed.crossproducts import Crossproducts
from readscale.stats.mixed.deviance import Deviance

# Stop when the quadratic model promises less than this. It is in units of deviance, and means
# the same on the boundary as inside.
TOLERANCE = 1e-5
MOST_ITERATIONS = 200
# Steps that promise less than this are near enough to each other to measure the curvature.
NEARBY = 20


@dataclass(frozen=True)
class Convergence:
    converged: bool
    message: str
    evaluations: int


def minimise(
    cross: Crossproducts, start: Sequence[Floats], reml: bool
) -> tuple[Deviance, Convergence]:
    point, evaluations = Deviance(cross, start, reml), 1
    if not start:
        return point, Convergence(True, "there is no variance to estimate", evaluations)

    sizes = [len(matrix) for matrix in start]
    history: list[tuple[Floats, Floats]] = []
    for _ in range(MOST_ITERATIONS):
        position = cone.to_vector(point.covariances)
        gradient, curvature = point.derivatives()
        history.append((position, gradient))
        curvature = _with_secants(curvature, history[-len(position) - 2 :])
        step = cone.constrained_step(point.covariances, gradient, curvature)
        promised = float(-(gradient @ step + step @ curvature @ step / 2))
        if promised < TOLERANCE:
            return point, Convergence(True, "converged", evaluations)
        if promised > NEARBY:
            history.clear()

        # The cone is convex, so every point along the step is feasible.
        for length in 0.5 ** np.arange(30):
            evaluations += 1
            trial = _try(cross, cone.to_matrices(position + length * step, sizes), reml)
            if trial and trial.value <= point.value + 1e-4 * length * (gradient @ step):
                point = trial
                break
        else:
            return point, Convergence(False, "no step lowers the deviance", evaluations)
    return point, Convergence(False, "the iterations ran out", evaluations)


def _try(cross: Crossproducts, covariances: Sequence[Floats], reml: bool) -> Deviance | None:
    try:
        return Deviance(cross, covariances, reml)
    except np.linalg.LinAlgError:  # a step so long that rounding swamps the factorisation
        return None


def _with_secants(curvature: Floats, history: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Correct expected towards observed curvature, by damped BFGS updates from recent steps."""
    for (before, old_slope), (after, new_slope) in pairwise(history):
        step, change = after - before, new_slope - old_slope
        predicted = curvature @ step
        expected, observed = step @ predicted, step @ change
        if observed < 0.2 * expected:  # Powell's damping keeps the result definite
            share = 0.8 * expected / (expected - observed)
            change = share * change + (1 - share) * predicted
        curvature = (
            curvature
            + np.outer(change, change) / (step @ change)
            - np.outer(predicted, predicted) / expected
        )
    return curvature
