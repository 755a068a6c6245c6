"""This module writes a fitted `MixedModel` as text, laid out as lme4 does it."""

from typing import Any

import pandas as pd

from readscale.stats.mixed.codings import codings_of

HEADINGS = {
    **{"estimate": "Estimate", "std_error": "Std. Error", "df": "df"},
    **{"t_value": "t value", "p_value": "Pr(>|t|)"},
}


class Summary(str):
    """Text that also shows as itself at a prompt."""

    def __repr__(self) -> str:
        return str(self)


def summarise(model: Any, tests: bool) -> Summary:
    if model.reml:
        method, fit = "REML", f"REML criterion at convergence: {-2 * model.loglik:.1f}"
    else:
        criteria = {"AIC": model.aic, "BIC": model.bic, "logLik": model.loglik}
        criteria |= {"deviance": -2 * model.loglik, "df.resid": model.n_rows - model.n_parameters}
        method, fit = "maximum likelihood", _row(criteria, "{:.1f}")
    quartiles = (model.residuals * model.design.row_weights**0.5 / model.sigma).quantile(
        [0, 0.25, 0.5, 0.75, 1]
    )
    scaled = dict(zip(["Min", "1Q", "Median", "3Q", "Max"], quartiles, strict=True))
    groups = "; ".join(f"{name}, {len(modes)}" for name, modes in model.random_effects.items())
    fixed = (
        (model.t_tests() if tests else model.coefficients).filter(HEADINGS).rename(columns=HEADINGS)
    )
    title = "Fixed effects, with Satterthwaite's t-tests" if tests else "Fixed effects"
    given = {"Weights": model.design.weights, "Offset": model.design.offsets}
    extras = "".join(f"\n{key}: {own.recipe.expression}" for key, own in given.items() if own)
    sections = [
        f"Linear mixed model fit by {method}\nFormula: {model.formula}{extras}",
        fit,
        f"Scaled residuals:\n{_row(scaled, '{:.4f}')}",
        f"Random effects:\n{_random_effects(model)}\n"
        f"Number of obs: {model.n_rows}, groups: {groups}",
        f"{title}:\n{fixed.to_string(float_format='{:.5g}'.format)}",
    ]
    if tests and not model.reml:
        sections.append("With few readers or items, these p-values are too small. Use reml=True.")
    if codings := codings_of(model.design):
        sections.append("\n ".join(["Factors:", *dict.fromkeys(map(str, codings))]))
    if model.singular:
        sections.append("Boundary (singular) fit: a variance is 0 or a correlation is perfect.")
    if not model.converged:
        sections.append(f"The fit did not converge: {model.convergence.message}.")
    return Summary("\n\n".join(sections))


def _row(values: dict[str, float], form: str) -> str:
    return pd.DataFrame([values]).to_string(index=False, float_format=form.format)


def _random_effects(model: Any) -> str:
    components = model.variance_components.fillna({"var1": ""})
    rows, previous = [("Groups", "Name", "Variance", "Std.Dev.", "Corr")], None
    for _, own in components[components["var2"].isna()].iterrows():
        pairs = components[(components["grp"] == own["grp"]) & (components["var2"] == own["var1"])]
        correlations = " ".join(f"{value:5.2f}" for value in pairs["sdcor"])
        group = "" if own["grp"] == previous else own["grp"]
        rows.append((group, own["var1"], f"{own['vcov']:.5g}", f"{own['sdcor']:.5g}", correlations))
        previous = own["grp"]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(" " + " ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
