"""This analysis lists the tests of whether surprisal has an effect, so that claims can use them.

A protocol that leaves out one text at a time also tests surprisal's coefficient, summed over the
lags. That test is about twice as strong as a test of ΔLL, because ΔLL grows with the square of the
coefficient.
"""

from readscale.analyses.evidence import Evidence, Tables, range_of_models
from readscale.analyses.settings import NoSettings
from readscale.results import IDENTITY, added_predictors, coefficient_unit

NAMES = {"effect": "estimate", "effect_low": "low", "effect_high": "high", "p_effect": "p_value"}


def find(evidence: Evidence, _settings: NoSettings) -> Tables:
    cells = evidence.singles.dropna(subset="effect")
    rows = [
        dict(cell[[*IDENTITY, "labels", "coef_unit", *NAMES]].rename(NAMES))
        | {"predictor": (tested := added_predictors(cell)[0])}
        | {"coef_unit": coefficient_unit(cell, f"{tested}_lag0")}
        | {"df": evidence.by_word(cell)["unit"].nunique() - 1}
        | range_of_models(cells.loc[[at]])
        for at, cell in cells.iterrows()
    ]
    return {"summed_coefficients": rows}
