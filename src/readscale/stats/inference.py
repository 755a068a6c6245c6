"""Intervals and tests for the mean of paired differences."""

from collections.abc import Sequence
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
    groups = values.groupby(clusters)
    return ratio_over_clusters(groups.sum(), groups.size(), one_sided)


def ratio_over_clusters(sums: pd.Series, sizes: pd.Series, one_sided: bool = False) -> Estimate:
    """`clustered_mean`, from each cluster's sum and number of rows."""
    error = np.sqrt(_variance_of_total(sums, sizes)) / sizes.sum()
    return _by_t(sums.sum() / sizes.sum(), error, len(sums) - 1, one_sided)


def total_over_strata(
    strata: Sequence[tuple[pd.Series, pd.Series]], noise: Sequence[tuple[float, int]] = ()
) -> Estimate:
    """The sum over corpora of their clusters' sums, with Welch's degrees of freedom.

    `noise` has any other variances of that sum, each with its degrees of freedom.
    """
    own = [(_variance_of_total(sums, sizes), len(sums) - 1) for sums, sizes in strata]
    variances, freedoms = np.array([*own, *noise]).T
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum() if variances.any() else 1
    return _by_t(sum(sums.sum() for sums, _ in strata), np.sqrt(variances.sum()), freedom, False)


def _variance_of_total(sums: pd.Series, sizes: pd.Series) -> float:
    if len(sums) < 2:
        raise ReadscaleError("An interval needs at least two texts or sentences.")
    deviations = sums - sizes * sums.sum() / sizes.sum()
    return float((deviations**2).sum() * len(sums) / (len(sums) - 1))


def _by_t(mean: float, error: float, freedom: float, one_sided: bool) -> Estimate:
    ratio = mean / error if error else np.copysign(np.inf, mean) if mean else 0.0
    p_value = stats.t.sf(ratio, freedom) if one_sided else 2 * stats.t.sf(abs(ratio), freedom)
    half_width = stats.t.ppf(0.975, freedom) * error
    return Estimate(mean, mean - half_width, mean + half_width, p_value)


def rowwise_mean(values: pd.Series, draws: int = 500) -> Estimate:
    """±1.96 standard errors and a two-sided sign-flip test, as if rows were independent."""
    mean, half_width = values.mean(), 1.96 * values.sem()
    return Estimate(mean, mean - half_width, mean + half_width, _sign_flips(values, draws))


def permutation_test(residuals: ArrayLike, others: ArrayLike, draws: int = 1000) -> Estimate:
    """Test whether two models' squared residuals differ, by a paired, two-sided permutation test.

    The test takes the rows to be independent, which the words of a text are not.

    Parameters
    ----------
    residuals, others
        The two models' residuals on the same rows. A row may be missing from both.
    draws
        The number of random permutations.

    Returns
    -------
    Estimate
        The `mean` difference, which is negative where the first model errs less. It comes with
        the ends of a 95% interval, `low` and `high`, and the `p_value`.

    Examples
    --------
    >>> import readscale
    >>> test = readscale.permutation_test([1, -1, 2, -2] * 5, [2, -2, 3, -3] * 5)
    >>> float(test.mean), test.p_value < 0.01
    (-4.0, True)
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
