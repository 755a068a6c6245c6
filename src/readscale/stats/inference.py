"""Intervals and tests for the mean of paired differences."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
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
    test = stats.permutation_test(
        (values.to_numpy(),), np.mean, permutation_type="samples", n_resamples=draws, rng=0
    )
    mean, half_width = values.mean(), 1.96 * values.sem()
    return Estimate(mean, mean - half_width, mean + half_width, test.pvalue)
