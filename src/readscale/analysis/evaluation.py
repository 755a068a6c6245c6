"""Fits one model's predictors to reading times, and measures what they add."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd
from scipy import stats

from readscale.analysis.formulas import write_formulas
from readscale.analysis.observations import Observations
from readscale.analysis.protocol import Protocol, names_in
from readscale.analysis.regression import Regression, coefficients, regress
from readscale.analysis.rows import Selection
from readscale.errors import ReadscaleError
from readscale.stats import inference
from readscale.stats.mixed.formula import Formula

# With fewer texts than this, sentences are the units of an interval.
ENOUGH_TEXTS = 5
IMPLAUSIBLE_MS = 10_000
NOT_CONVERGED = "did not converge"

Regress = Callable[[Formula, pd.DataFrame, int | None], Regression]


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    rows: pd.DataFrame  # every observation: why it was excluded, or its errors
    method: dict[str, str]  # what was really fitted and tested
    labels: list[str]
    notes: list[str]


def evaluate(
    observations: Observations,
    predictors: pd.DataFrame,
    selection: Selection,
    protocol: Protocol,
    regress_baseline: Regress = regress,
) -> Evaluation:
    """`regress_baseline` lets a caller share one baseline among models."""
    data = observations.table.join(observations.spread(predictors))[selection.fitted]
    counts = selection.excluded.value_counts().drop("")
    counts = counts[(counts > 0) | counts.index.isin(protocol.exclude)]
    if data.empty:
        raise ReadscaleError(f"Every row is excluded: {counts.to_dict()}.")
    formulas = write_formulas(protocol, data)
    if protocol.standardise:
        data = _standardised(data, formulas.full, list(predictors))
    baseline = regress_baseline(formulas.baseline, data, protocol.folds)
    full = regress(formulas.full, data, protocol.folds, start=baseline)

    metrics = {"n_rows": len(data)} | {f"excluded/{why}": count for why, count in counts.items()}
    method = {"formula": str(formulas.full), "baseline_formula": str(formulas.baseline)}
    rows = observations.keys.assign(excluded=selection.excluded.astype(str))
    notes = [*observations.notes, *formulas.notes]
    if pauses := (observations.table["time"][selection.fitted] > IMPLAUSIBLE_MS).sum():
        notes.append(
            f"{pauses} fitted times are over {IMPLAUSIBLE_MS:,} ms, and may swamp the others. "
            "The protocol's `exclude` can leave them out."
        )
    gain = full.errors["loglik"] - baseline.errors["loglik"]
    fell_short = protocol.is_nested and protocol.folds is None and gain.sum() < -0.001
    if fell_short or not (baseline.converged and full.converged):
        return Evaluation(
            {k: float(v) for k, v in metrics.items()}, rows, method, [NOT_CONVERGED], notes
        )

    if baseline.model.singular or full.model.singular:
        notes.append("A fit is singular: a variance is 0 or a correlation is perfect.")
    units = "texts" if data["text"].nunique() >= ENOUGH_TEXTS else "sentences"
    clusters = data.groupby("text" if units == "texts" else "sentence").ngroup()
    freedom = full.model.n_parameters - baseline.model.n_parameters
    estimate, test = _estimate(gain, clusters, freedom, protocol)
    residuals = {
        "residual": full.errors["residual"],
        "baseline_residual": baseline.errors["residual"],
    }
    metrics |= {
        "dll": gain.sum(),
        "dll_per_row": estimate.mean,
        "dll_low": estimate.low,
        "dll_high": estimate.high,
        "p_value": estimate.p_value,
        "p_permutation": inference.permutation_test(*residuals.values()).p_value,
        "baseline_loglik": baseline.errors["loglik"].sum(),
    }
    for term, fit in coefficients(full.model, clusters).iterrows():
        name = re.sub(r"[^\w. -]+", "_", term.replace(":", "_by_"))  # all that MLflow allows
        metrics[f"coef/{name}"] = fit["estimate"]
        metrics |= {f"coef_{bound}/{name}": fit[bound] for bound in ("low", "high")}
    time_unit = "log ms" if protocol.transform == "log" else "ms"
    method |= {
        "test": test,
        "interval_over": "rows" if protocol.interval == "rows" else units,
        "coef_interval_over": "the mixed model's errors" if formulas.full.random else units,
        "coef_unit": f"{time_unit} per {'SD' if protocol.standardise else 'bit'}",
    }
    rows = rows.assign(dll=gain, **residuals)
    return Evaluation({k: float(v) for k, v in metrics.items()}, rows, method, [], notes)


def perplexities(scores: pd.DataFrame, words: pd.Series) -> dict[str, float]:
    """From uncorrected surprisal; per token only where the tokens were counted."""
    bits = scores["uncorrected"][words].sum()
    counts = {"ppl_word": words.sum()}
    if "tokens" in scores:
        counts["ppl_token"] = scores["tokens"][words].sum()
    return {name: float(2 ** (bits / count)) for name, count in counts.items()}


def _standardised(data: pd.DataFrame, formula: Formula, predictors: list[str]) -> pd.DataFrame:
    effects = " + ".join([formula.fixed, *(part.effects for part in formula.random)])
    numeric = (
        data.filter(dict.fromkeys([*names_in(effects), *predictors]))
        .select_dtypes(["number", "bool"])
        .astype(float)
    )
    varying = numeric.loc[:, numeric.std() > 0]
    return data.assign(**(varying - varying.mean()) / varying.std())


def _estimate(
    gain: pd.Series, clusters: pd.Series, freedom: int, protocol: Protocol
) -> tuple[inference.Estimate, str]:
    # A useless addition makes held-out ΔLL negative, which is no finding.
    nested = protocol.is_nested
    if protocol.interval == "rows":
        estimate, test = inference.rowwise_mean(gain), "two-sided sign flips"
    else:
        estimate = inference.clustered_mean(gain, clusters, one_sided=nested)
        test = "one-sided t" if nested else "two-sided t"
    if nested and protocol.folds is None:  # in sample, even a useless addition gains something
        return replace(estimate, p_value=stats.chi2.sf(2 * gain.sum(), freedom)), "likelihood ratio"
    return estimate, test
