"""This module solves the penalised least-squares problem at given smoothing parameters."""

import numpy as np
from scipy import linalg

from readscale.stats.additive.design import Design
from readscale.stats.mixed.columns import Floats


class Solution:
    """A solution holds the coefficients and their covariance V at given smoothing parameters.

    Each level's effects are eliminated first, so the work is linear in the number of levels.

    With A = Z'Z + D, W = A⁻¹Z'X, and RR' the inverse of what is left for β:

        V = [  RR'     -RR'W'       ]
            [ -WRR'    A⁻¹ + WRR'W' ]
    """

    def __init__(self, design: Design, log_smoothing: Floats) -> None:
        self.design, self.log_smoothing, fixed = design, log_smoothing, design.fixed
        self.penalties = np.exp(log_smoothing)[:, None] * design.penalties
        self.penalty = self.penalties.sum(axis=0)

        blocks = design.zz + np.diag(self.penalty[fixed:])
        self._block_inverses = np.linalg.inv(blocks)
        self._w = self._block_inverses @ design.zx
        left = design.xx + np.diag(self.penalty[:fixed])
        factor = linalg.cholesky(left - np.tensordot(design.zx, self._w, ([0, 1], [0, 1])))
        self._root = linalg.lapack.dtrtri(factor)[0]
        self.logdet = np.linalg.slogdet(blocks)[1].sum() + 2 * np.log(np.diag(factor)).sum()
        self.covariance = self._root @ self._root.T  # of β, in units of the residual variance

        beta, modes = self.solve(design.xy[:, None], design.zy[..., None])
        self.beta, self.modes = beta[:, 0], modes[..., 0]
        self.penalised_squares = design.yy - design.xy @ self.beta - np.vdot(design.zy, self.modes)

        self._wr = self._w @ self._root
        self._spilled = self._wr @ self._wr.mT
        random_variances = np.einsum("gii->i", self._block_inverses + self._spilled)
        self.variances = np.r_[np.diag(self.covariance), random_variances]  # V's diagonal, by slot
        self.edf = design.copies.sum() - design.aliases.shape[1] - self.penalty @ self.variances

    def solve(self, fixed: Floats, random: Floats) -> tuple[Floats, Floats]:
        """Multiply V by a matrix that is given in two parts: its rows for β, and each level's."""
        beta = self.covariance @ (fixed - np.tensordot(self._w, random, ([0, 1], [0, 1])))
        return beta, self._block_inverses @ random - self._w @ beta

    def squared_covariances(self) -> Floats:
        """Sum the squares of V's entries for each pair of slots."""
        across = ((self._wr @ self._root.T) ** 2).sum(axis=0)
        by_effect = self._wr.transpose(1, 0, 2)
        grams = (by_effect.mT @ by_effect).reshape(-1, self.covariance.size)
        within = (self._block_inverses * (self._block_inverses + 2 * self._spilled)).sum(axis=0)
        return np.block([[self.covariance**2, across.T], [across, within + grams @ grams.T]])
