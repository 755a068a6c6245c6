"""Intervals and tests for the mean of paired differences."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from readscale.errors import ReadscaleError


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float
    p_value: float


def clustered_mean(values: pd.Series, clusters: pd.Series, one_sided: bool) -> Estimate:
    """A 95% t interval, and a test against zero, that count clusters as the independent units."""
    mean = values.mean()
    deviations = (values - mean).groupby(clusters).sum()
    count = len(deviations)
    if count < 2:
        raise ReadscaleError("An interval needs at least two texts or sentences.")
    error = np.sqrt((deviations**2).sum() * count / (count - 1)) / len(values)
    t = stats.t(count - 1)
    p_value = t.sf(mean / error) if one_sided else 2 * t.sf(abs(mean) / error)
    half_width = t.ppf(0.975) * error
    return Estimate(mean, mean - half_width, mean + half_width, p_value)


def rowwise_mean(values: pd.Series, draws: int = 500) -> Estimate:
    """±1.96 standard errors and a two-sided sign-flip test, as if rows were independent."""
    mean, half_width = values.mean(), 1.96 * values.sem()
    return Estimate(mean, mean - half_width, mean + half_width, _sign_flips(values, draws))


def permutation_test(residuals: ArrayLike, others: ArrayLike, draws: int = 1000) -> Estimate:
    """The paired, two-sided permutation test of two models' squared residuals on the same rows.

    `mean` is negative where the first model errs less. Rows count as independent.
    """
    one, other = (pd.Series(values, dtype=float) for values in (residuals, others))
    if not (one.index.equals(other.index) and one.isna().equals(other.isna()) and one.count() > 1):
        raise ReadscaleError("The two sets of residuals must be for the same rows, two or more.")
    return rowwise_mean((one**2 - other**2).dropna(), draws)


def _sign_flips(values: pd.Series, draws: int) -> float:
    """Unlike scipy's permutation_test, it never builds a permuted copy of all the rows."""
    # Each byte of randomness chooses among the 256 signed sums of eight values.
    octets = np.pad(values.to_numpy(float), (0, -len(values) % 8)).reshape(-1, 8)
    signs = 2.0 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) - 1
    random, sums = np.random.default_rng(0), np.zeros(draws)
    for start in range(0, len(octets), 1024):
        choices = octets[start : start + 1024] @ signs.T
        drawn = random.integers(256, size=(len(choices), draws), dtype=np.uint8)
        sums += np.take_along_axis(choices, drawn, axis=1).sum(axis=0)
    as_extreme = np.abs(sums) >= abs(values.sum()) * (1 - 1e-12)
    return float((as_extreme.sum() + 1) / (draws + 1))
