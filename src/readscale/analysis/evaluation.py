"""Fits one model's predictors to reading times, and measures what they add."""

from dataclasses import dataclass

import pandas as pd

from readscale.analysis.protocol import Protocol
from readscale.analysis.rows import Selection
from readscale.stats import inference, ols

# With fewer texts than this, sentences are the units of an interval.
ENOUGH_TEXTS = 5


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    rows: pd.DataFrame  # every word: why it was excluded, or its held-out errors
    interval_units: dict[str, str]  # what counts as independent, for ΔLL and for coefficients


def evaluate(
    rows: pd.DataFrame, predictors: pd.DataFrame, selection: Selection, protocol: Protocol
) -> Evaluation:
    data = rows.join(predictors)[selection.fitted]
    full_terms = data[protocol.terms([*protocol.controls, *protocol.predictors])]
    baseline_terms = data[protocol.terms([*protocol.controls, *protocol.against])]
    full = ols.held_out(full_terms, data["time"], protocol.folds)
    baseline = ols.held_out(baseline_terms, data["time"], protocol.folds)
    gain = full["loglik"] - baseline["loglik"]

    units = "texts" if data["text"].nunique() >= ENOUGH_TEXTS else "sentences"
    clusters = data.groupby(["text"] if units == "texts" else ["text", "sentence"]).ngroup()
    over = {"interval_over": units, "coef_interval_over": units}
    if protocol.interval == "rows":
        estimate = inference.rowwise_mean(gain)
        over["interval_over"] = "rows"
    else:
        # A useless addition makes held-out ΔLL negative, which is no finding.
        nested = set(protocol.against) <= set(protocol.predictors)
        estimate = inference.clustered_mean(gain, clusters, one_sided=nested)

    metrics = {
        "n_rows": len(data),
        "dll": gain.sum(),
        "dll_per_row": estimate.mean,
        "dll_low": estimate.low,
        "dll_high": estimate.high,
        "p_value": estimate.p_value,
    }
    for term, fit in ols.coefficients(full_terms, data["time"], clusters).iterrows():
        metrics[f"coef/{term}"] = fit["estimate"]
        metrics |= {f"coef_{bound}/{term}": fit[bound] for bound in ("low", "high")}
    for reason, count in selection.excluded[~selection.fitted].value_counts().items():
        metrics[f"excluded/{reason}"] = count

    errors = rows[["text", "position"]].assign(
        excluded=selection.excluded,
        dll=gain,
        residual=full["residual"],
        baseline_residual=baseline["residual"],
    )
    return Evaluation({name: float(value) for name, value in metrics.items()}, errors, over)


def perplexities(scores: pd.DataFrame, words: pd.Series) -> dict[str, float]:
    """From uncorrected surprisal; per token only where the tokens were counted."""
    bits = scores["uncorrected"][words].sum()
    counts = {"ppl_word": words.sum()}
    if "tokens" in scores:
        counts["ppl_token"] = scores["tokens"][words].sum()
    return {name: float(2 ** (bits / count)) for name, count in counts.items()}
