"""Ordinary least squares: held-out likelihoods, and coefficients with clustered intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from readscale.errors import ReadscaleError


def contiguous_folds(rows: int, folds: int) -> NDArray[np.int64]:
    """Each row's fold: 1 to `rows` cut into equal intervals, as R's `cut` does."""
    return pd.cut(np.arange(1, rows + 1), folds, labels=False)


def held_out(predictors: pd.DataFrame, response: pd.Series, folds: int) -> pd.DataFrame:
    """Each row's `residual` and normal log density `loglik`, under the fit to the other folds."""
    design, observed = _design(predictors, response, folds), response.to_numpy(float)
    fold_of = contiguous_folds(len(observed), folds)
    residual, variance = np.empty(len(observed)), np.empty(len(observed))
    for fold in range(folds):
        test = fold_of == fold
        slopes, squares, rank, _ = np.linalg.lstsq(design[~test], observed[~test])
        if rank < design.shape[1]:
            raise ReadscaleError(f"Without fold {fold + 1}, the predictors are collinear.")
        residual[test] = observed[test] - design[test] @ slopes
        variance[test] = squares[0] / ((~test).sum() - rank)
    loglik = -0.5 * (np.log(2 * np.pi * variance) + residual**2 / variance)
    return pd.DataFrame({"residual": residual, "loglik": loglik}, index=response.index)


def coefficients(
    predictors: pd.DataFrame, response: pd.Series, clusters: pd.Series
) -> pd.DataFrame:
    """`estimate`, `low` and `high` by term: 95% t intervals from cluster-robust errors."""
    from statsmodels.regression.linear_model import OLS

    fit = OLS(response.to_numpy(float), _design(predictors, response)).fit(
        cov_type="cluster", cov_kwds={"groups": pd.factorize(clusters)[0]}, use_t=True
    )
    low, high = fit.conf_int().T
    terms = ["intercept", *predictors.columns]
    return pd.DataFrame({"estimate": fit.params, "low": low, "high": high}, index=terms)


def _design(predictors: pd.DataFrame, response: pd.Series, folds: int = 2) -> NDArray[np.float64]:
    if not predictors.index.equals(response.index):
        raise ValueError("the predictors and the response are for different rows")
    design = np.column_stack([np.ones(len(predictors)), predictors.to_numpy(float)])
    if not (np.isfinite(design).all() and np.isfinite(response).all()):
        raise ValueError("rows with missing values must be excluded, and counted, before a fit")
    if len(design) < (needed := max(folds, 3 * design.shape[1])):
        raise ReadscaleError(f"Only {len(design)} rows are left, and the fit needs {needed}.")
    if response.nunique() == 1:
        raise ReadscaleError("The response is the same in every row.")
    if np.linalg.matrix_rank(design) < design.shape[1]:
        ranks = (np.linalg.matrix_rank(design[:, : i + 2]) for i in range(predictors.shape[1]))
        culprit = next(predictors.columns[i] for i, rank in enumerate(ranks) if rank < i + 2)
        raise ReadscaleError(f"{culprit} is constant, or follows from the other predictors.")
    return design
