"""This module chooses the smoothing parameters λ by Newton's method on their logarithms."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from readscale.stats.additive.criteria import Score
from readscale.stats.additive.design import Design
from readscale.stats.additive.solution import Solution
from readscale.stats.mixed.columns import Floats

STEPS, HALVINGS, LONGEST_STEP = 100, 20, 3.0
FLAT = 1e-3  # the search ends when every slope is below this, in deviance per unit of log λ
REACH = 14.0  # this far beyond its turning points, a penalty is as good as zero or infinite


def minimise(
    design: Design, criterion: Callable[[Solution], Score], start: Floats
) -> tuple[Solution, bool]:
    """Minimise a criterion, and return the best solution and whether the search converged.

    `start` has a first value for each log λ, or NaN where none is known.
    """
    first, last = _turning_points(design)
    lowest, highest = first - REACH, last + REACH
    # The criterion is flat at extreme λ, so a term that starts as a straight line would stay one.
    # Where there are several minima, starting with light smoothing most often leads to mgcv's.
    fit = Solution(design, np.where(np.isnan(start), first, start.clip(first - 5, last)))
    score = criterion(fit)
    for _ in range(STEPS):
        here = fit.log_smoothing
        free = np.where(score.gradient > 0, here > lowest, here < highest)
        if (np.abs(score.gradient[free]) < FLAT).all():
            return fit, True
        step = _downhill(score, free & (np.abs(score.gradient) > FLAT / 10))
        for halvings in range(HALVINGS):
            trial = Solution(design, (here + step / 2**halvings).clip(lowest, highest))
            if (outcome := criterion(trial)).value < score.value:
                fit, score = trial, outcome
                break
        else:
            break
    return fit, False


def _turning_points(design: Design) -> Floats:
    """Find each penalty's least and greatest log λ at which it halves one of its coefficients."""
    information = np.r_[np.diag(design.xx), np.einsum("gii->i", design.zz) / len(design.levels)]
    information = information.clip(np.finfo(float).tiny)
    points = [np.log(information[row > 0] / row[row > 0]) for row in design.penalties]
    return np.reshape([(own.min(), own.max()) for own in points], (-1, 2)).T


def _downhill(score: Score, free: NDArray[np.bool_]) -> Floats:
    curvatures, directions = np.linalg.eigh(score.hessian[np.ix_(free, free)])
    lengths = -score.gradient[free] @ directions / np.abs(curvatures).clip(1e-10)
    step = np.zeros(len(free))
    step[free] = directions @ lengths.clip(-LONGEST_STEP, LONGEST_STEP)
    return step
