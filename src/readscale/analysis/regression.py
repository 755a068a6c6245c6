"""Fits one formula, in sample or in folds, by least squares or as a mixed model."""

from dataclasses import dataclass

import pandas as pd

from readscale.stats import ols
from readscale.stats.mixed.columns import INTERCEPT
from readscale.stats.mixed.design import build_design
from readscale.stats.mixed.formula import Formula
from readscale.stats.mixed.model import MixedModel, fit_design


@dataclass(frozen=True)
class Regression:
    errors: pd.DataFrame  # each row's `residual` and `loglik`, held out if there are folds
    model: MixedModel  # fitted to all the rows
    converged: bool


def regress(
    formula: Formula, data: pd.DataFrame, folds: int | None, start: Regression | None = None
) -> Regression:
    model = fit_design(
        str(formula), build_design(formula, data), False, start.model if start else None
    )
    if folds is None:
        errors = pd.DataFrame({"residual": model.residuals, "loglik": model._row_logliks()})
        return Regression(errors, model, model.converged)
    if not formula.random:
        return Regression(ols.held_out(*_matrices(model), folds), model, converged=True)

    parts, converged = [], model.converged
    for _, test in data.groupby(ols.contiguous_folds(len(data), folds)):
        trained = fit_design(
            str(formula), build_design(formula, data.drop(test.index)), False, model
        )
        parts.append(trained._held_out_errors(test))
        converged &= trained.converged
    return Regression(pd.concat(parts), model, converged)


def coefficients(model: MixedModel, clusters: pd.Series) -> pd.DataFrame:
    """`estimate`, `low` and `high` by term. Without random effects, errors are clustered."""
    if not model.random_effects:
        return ols.coefficients(*_matrices(model), clusters)
    table = model.coefficients.rename({INTERCEPT: "intercept"})
    margin = 1.96 * table["std_error"]
    return table.assign(low=table["estimate"] - margin, high=table["estimate"] + margin)


def _matrices(model: MixedModel) -> tuple[pd.DataFrame, pd.Series]:
    design = model._design
    predictors = pd.DataFrame(design.fixed.values, design.data.index, list(design.fixed.names))
    return predictors.drop(columns=INTERCEPT), pd.Series(design.y, design.data.index)
