"""These functions centre and standardise a regression's columns, as a protocol asks."""

import re
from dataclasses import replace

import pandas as pd

from readscale.regression.formulas import Formulas
from readscale.regression.protocol import names_in
from readscale.stats.mixed.formula import Formula


def standardised(data: pd.DataFrame, formulas: Formulas, fitted: pd.Index) -> pd.DataFrame:
    """Make z-scores of the numeric predictors, by their means and SDs in the fitted rows."""
    parts = [
        part
        for formula in (formulas.full, formulas.baseline)
        for part in (formula.fixed, *(random.effects for random in formula.random))
    ]
    numeric = _numbers(data, names_in(" + ".join(parts)))
    varying = numeric.loc[:, numeric.loc[fitted].std() > 0]
    return data.assign(**(varying - varying.loc[fitted].mean()) / varying.loc[fitted].std())


def centred(data: pd.DataFrame, formulas: Formulas) -> pd.DataFrame:
    """Subtract each text's means from the times and the predictors."""
    values = _numbers(data, names_in(f"time + {formulas.full.fixed} + {formulas.baseline.fixed}"))
    return data.assign(**(values - values.groupby(data["text"]).transform("mean")))


def with_indicators(data: pd.DataFrame, formulas: Formulas) -> tuple[pd.DataFrame, Formulas]:
    """Replace each categorical covariate with columns of 0 and 1, which can be centred."""
    sums = {}
    for name in names_in(f"{formulas.full.fixed} + {formulas.baseline.fixed}"):
        if data[name].dtype == "str":
            columns = pd.get_dummies(data[name], drop_first=True, dtype=float)
            names = [re.sub(r"\W", lambda m: f"_{ord(m[0])}_", f"{name}{c}") for c in columns]
            data, sums[name] = data.join(columns.set_axis(names, axis=1)), " + ".join(names)

    def expanded(formula: Formula) -> Formula:
        return replace(formula, fixed=re.sub(r"\w+", lambda m: sums.get(m[0], m[0]), formula.fixed))

    written = (formulas.baseline, formulas.full, formulas.without_model)
    baseline, full, without_model = map(expanded, written)
    return data, Formulas(baseline, full, without_model, formulas.notes)


def _numbers(data: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return data.filter(names).select_dtypes(["number", "bool"]).astype(float)
