"""This module computes REML and GCV, the criteria by which the smoothing is chosen.

Each is on the scale of a deviance, and comes with its first two derivatives in log λ.
"""

from typing import NamedTuple

import numpy as np

from readscale.stats.additive.solution import Solution
from readscale.stats.mixed.columns import Floats


class Score(NamedTuple):
    value: float
    gradient: Floats
    hessian: Floats


def reml(fit: Solution) -> Score:
    """Compute the REML criterion and its derivatives.

    It is (rows - unpenalised) log(|e|² + θ'Dθ) + log|H| - log|D|, where log|D| is taken over the
    positive entries of D.
    """
    design, penalties = fit.design, fit.penalties
    fixed, random = np.hsplit(penalties, [design.fixed])
    pulls = (fixed * fit.beta).T, fit.modes[..., None] * random.T  # each λPθ
    moves = fit.solve(*pulls)
    slope = penalties @ np.r_[fit.beta**2, (fit.modes**2).sum(axis=0)]
    coupling = pulls[0].T @ moves[0] + np.tensordot(pulls[1], moves[1], ([0, 1], [0, 1]))
    squares = Score(fit.penalised_squares, slope, np.diag(slope) - 2 * coupling)

    positive, copies = fit.penalty[design.penalised], design.copies[design.penalised]
    shares = penalties[:, design.penalised] / positive
    slope = penalties @ fit.variances - shares @ copies
    coupling = penalties @ fit.squared_covariances() @ penalties.T - shares * copies @ shares.T
    determinants = Score(fit.logdet - copies @ np.log(positive), slope, np.diag(slope) - coupling)

    unpenalised = (~design.penalised).sum() - design.aliases.shape[1]
    return _sum(_log(squares, design.rows - unpenalised), determinants)


def gcv(fit: Solution) -> Score:
    """Compute the GCV criterion and its derivatives, for a design without random effects.

    It is rows × log(|e|² / (rows - edf)²).
    """
    design, penalties, v = fit.design, fit.penalties, fit.covariance
    pull, moves = fit.penalty * fit.beta, (penalties * fit.beta) @ v  # each is -dβ / d log λ
    slope, coupling = 2 * moves @ pull, (penalties * (v @ pull)) @ moves.T
    curvature = np.diag(slope) + 2 * (moves @ design.xx @ moves.T - coupling - coupling.T)
    squares = Score(fit.penalised_squares - pull @ fit.beta, slope, curvature)

    vxxv = v - v * fit.penalty @ v
    slope = penalties @ np.diag(vxxv)
    curvature = np.diag(slope) - 2 * penalties @ (v * vxxv) @ penalties.T
    freedom = Score(design.rows - fit.edf, slope, curvature)
    return _sum(_log(squares, design.rows), _log(freedom, -2 * design.rows))


def _log(score: Score, weight: float) -> Score:
    slope = score.gradient / score.value
    curvature = score.hessian / score.value - np.outer(slope, slope)
    return Score(weight * np.log(score.value), weight * slope, weight * curvature)


def _sum(a: Score, b: Score) -> Score:
    return Score(a.value + b.value, a.gradient + b.gradient, a.hessian + b.hessian)
