"""This module fits one model's predictors to reading times, and measures what they add."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

import pandas as pd
from scipy import stats

from readscale.errors import ReadscaleError
from readscale.labels import Label
from readscale.measures import measure_named
from readscale.regression.conditions import Experiment
from readscale.regression.covariates import check_readers_traits, naming_rare_categories
from readscale.regression.curves import find_curves
from readscale.regression.estimator import Regression, Sample
from readscale.regression.estimators import estimator_module
from readscale.regression.formulas import write_formulas
from readscale.regression.observations import Observations
from readscale.regression.protocol import BY_TEXT, Protocol
from readscale.regression.rows import PREDICTED, Selection
from readscale.regression.scaling import centred, standardised, with_indicators
from readscale.stats import inference
from readscale.stats.ensembles import ensemble_test
from readscale.stats.mixed.formula import Formula

# With fewer texts than this, sentences are the units of an interval.
ENOUGH_TEXTS = 5
IMPLAUSIBLE_MS = 10_000

Regress = Callable[[Formula, Sample, Protocol], Regression]


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    rows: pd.DataFrame  # every observation: why it was excluded, or its errors
    method: dict[str, str]  # what was really fitted and tested
    labels: list[str]
    notes: list[str]
    curves: dict[str, Any] = field(default_factory=dict)


def regress(
    formula: Formula, sample: Sample, protocol: Protocol, start: Regression | None = None
) -> Regression:
    """Fit a formula with the protocol's estimator. `start` is an earlier fit to begin from."""
    estimator = import_module(estimator_module(protocol.estimator_name))
    return estimator.regress(formula, sample, protocol, start)


def restore(formula: Formula, sample: Sample, protocol: Protocol, state: dict[str, Any]) -> Any:
    """Make a regression's `model` again from its `state`, without fitting anything."""
    estimator = import_module(estimator_module(protocol.estimator_name))
    return estimator.restore(formula, sample, protocol, state) if state else None


def evaluate(
    observations: Observations,
    predictors: pd.DataFrame,
    selection: Selection,
    protocol: Protocol,
    regress_baseline: Regress = regress,
    surprisal: pd.Series | None = None,
) -> Evaluation:
    """Fit the baseline and the full regression to the selected rows, and compare them.

    `regress_baseline` lets a caller share one baseline. `surprisal`, by word, is for the curves.
    """
    everything = observations.table.join(observations.spread(predictors))
    data = everything[selection.fitted]
    counts = selection.excluded.value_counts().drop("")
    counts = counts[(counts > 0) | counts.index.isin(protocol.exclude)]
    if data.empty:
        raise ReadscaleError(f"Every row is excluded: {counts.to_dict()}.")
    measure = measure_named(observations.measure, observations.unit)
    if protocol.transform == "log" and (count := (data["time"] <= 0).sum()):
        raise ReadscaleError(
            f"{measure.title} is 0 or negative in {count:,} rows, which have no logarithm. "
            "Set the protocol's `transform` to `none`."
        )
    formulas = write_formulas(protocol, data, observations.is_averaged)
    check_readers_traits(data, protocol, formulas.full)
    usable = everything[selection.fitted | (selection.excluded == PREDICTED)]
    if protocol.standardise:
        usable = standardised(usable, formulas, data.index)
    if protocol.centre == "text":
        usable, formulas = with_indicators(usable, formulas)
    uncentred = data = usable.loc[data.index]
    units = "texts" if data["text"].nunique() >= ENOUGH_TEXTS else "sentences"
    clusters = data.groupby("text" if units == "texts" else "sentence").ngroup()
    if protocol.centre == "text":
        data = centred(data, formulas)
    if protocol.folds == BY_TEXT:
        data = data.assign(fold=clusters)
    sample = Sample(data, clusters, observations.events_with(everything))
    with naming_rare_categories(data, protocol):
        baseline = regress_baseline(formulas.baseline, sample, protocol)
        full = regress(formulas.full, sample, protocol, baseline)

    gain = full.errors["loglik"] - baseline.errors["loglik"]
    metrics = {"n_rows": len(gain)} | {f"excluded/{why}": count for why, count in counts.items()}
    if observations.excluded_times:
        metrics["n_times_excluded"] = sum(observations.excluded_times.values())
    if len(gain) < len(data):
        metrics["n_training_rows"] = len(data) - len(gain)
    method = {"formula": str(formulas.full), "baseline_formula": str(formulas.baseline)}
    rows = observations.keys.assign(excluded=selection.excluded.astype(str))
    notes = [*observations.notes, *formulas.notes]
    pauses = (observations.table["time"][selection.fitted] > IMPLAUSIBLE_MS).sum()
    if pauses and measure.is_duration:
        notes.append(
            f"{pauses} fitted times are over {IMPLAUSIBLE_MS:,} ms, and may swamp the others. "
            "The protocol's `exclude` can leave them out."
        )
    fell_short = protocol.is_nested and not protocol.is_held_out and gain.sum() < -0.001
    if fell_short or not (baseline.converged and full.converged):
        return Evaluation(_floats(metrics), rows, method, [Label.NOT_CONVERGED], notes)

    if baseline.singular or full.singular:
        notes.append("A fit is singular: a variance is 0 or a correlation is perfect.")
    freedom = full.n_parameters - baseline.n_parameters
    sampled = {units: clusters[gain.index]}
    if protocol.is_mixed and "reader" in data:
        readers = data["reader"][gain.index]
        sampled |= {"readers": readers} if readers.nunique() >= inference.ENOUGH_READERS else {}
    estimate, test = _estimate(gain, list(sampled.values()), freedom, protocol)
    metrics |= (
        _outcomes(estimate, full, baseline, protocol)
        | _coefficients(full)
        | _effect(full, protocol, data)
    )
    time_unit = f"log {measure.unit}" if protocol.transform == "log" else measure.unit
    per = "SD" if protocol.standardise else "bit" if "surprisal_lag0" in data else "unit"
    method |= {
        "test": test,
        "interval_over": "rows" if protocol.interval == "rows" else " and ".join(sampled),
        "coef_interval_over": full.interval or units,
        "coef_unit": f"{time_unit} per {per}",
    }
    rows = rows.assign(
        dll=gain, residual=full.errors["residual"], baseline_residual=baseline.errors["residual"]
    ).join(full.errors.filter(like="loglik_"))
    curves = {}
    if surprisal is not None:
        curves = find_curves(full, protocol, surprisal.iloc[data["word_token"]])
    if observations.conditions and protocol.estimator_name != "linear":
        notes.append("Only a linear regression predicts the effects of conditions.")
    elif observations.conditions:
        others = usable.drop(data.index)
        if others.empty:
            raise ReadscaleError("Every row of the conditions that are contrasted is excluded.")
        experiment = Experiment(
            observations, protocol, formulas, Sample(uncentred, clusters), others
        )
        predictions = {
            "predicted": experiment.predict(formulas.full, regress),
            "no_surprisal": experiment.predict(formulas.without_model, regress_baseline),
        }
        curves["effects"], caveats = experiment.effects(predictions)
        rows = rows.assign(**{name: found.values for name, found in predictions.items()})
        notes += caveats
    return Evaluation(_floats(metrics), rows, method, [], notes, curves)


def perplexities(scores: pd.DataFrame, words: pd.Series) -> dict[str, float]:
    """Give perplexity per word from uncorrected surprisal, and per token if those were counted."""
    bits = scores["uncorrected"][words].sum()
    counts = {"ppl_word": words.sum()}
    if "tokens" in scores:
        counts["ppl_token"] = scores["tokens"][words].sum()
    return {name: float(2 ** (bits / count)) for name, count in counts.items() if words.any()}


def _outcomes(
    estimate: inference.Estimate, full: Regression, baseline: Regression, protocol: Protocol
) -> dict[str, Any]:
    fitted, base = full.errors, baseline.errors
    outcomes = {
        "dll": (fitted["loglik"] - base["loglik"]).sum(),
        "dll_per_row": estimate.mean,
        "dll_low": estimate.low,
        "dll_high": estimate.high,
        "p_value": estimate.p_value,
        "baseline_loglik": base["loglik"].sum(),
    }
    members = [errors.filter(like="loglik_").to_numpy() for errors in (fitted, base)]
    if not members[0].size:
        test = inference.permutation_test(fitted["residual"], base["residual"])
        return outcomes | {"p_permutation": test.p_value}
    _, p_value = ensemble_test(members[0], members[1], protocol.is_nested)
    spread = pd.Series(members[0].sum(axis=0)).std()
    return outcomes | {"p_permutation": p_value} | ({"ensemble_sd": spread} if spread > 0 else {})


def _coefficients(full: Regression) -> dict[str, float]:
    metrics = {}
    for term, fit in full.coefficients().iterrows():
        name = re.sub(r"[^\w. -]+", "_", term.replace(":", "_by_"))  # all that MLflow allows
        while f"coef/{name}" in metrics:  # as for the categories `,` and `;`
            name += "_"
        metrics[f"coef/{name}"] = fit["estimate"]
        metrics |= {f"coef_{bound}/{name}": fit[bound] for bound in ("low", "high")}
    return metrics


def _effect(full: Regression, protocol: Protocol, data: pd.DataFrame) -> dict[str, float]:
    """Test whether the one predictor that the model adds has an effect, summed over its lags."""
    added = [name for name in protocol.predictors if name not in protocol.against]
    if not full.summed_effect or len(added) > 1 or data[f"{added[0]}_lag0"].dtype == "str":
        return {}
    effect = full.summed_effect(protocol.terms(added))
    bounds = {"effect_low": effect.low, "effect_high": effect.high}
    return {"effect": effect.mean, **bounds, "p_effect": effect.p_value}


def _floats(metrics: dict[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in metrics.items()}


def _estimate(
    gain: pd.Series, clusters: list[pd.Series], freedom: int, protocol: Protocol
) -> tuple[inference.Estimate, str]:
    # A useless addition makes held-out ΔLL negative, which is no finding.
    nested = protocol.is_nested
    if protocol.interval == "rows":
        estimate, test = inference.rowwise_mean(gain), "two-sided sign flips"
    else:
        estimate = inference.clustered_mean(gain, clusters, one_sided=nested)
        test = "one-sided t" if nested else "two-sided t"
    if nested and not protocol.is_held_out:  # in sample, even a useless addition gains something
        return replace(estimate, p_value=stats.chi2.sf(2 * gain.sum(), freedom)), "likelihood ratio"
    return estimate, test
