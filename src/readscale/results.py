"""The results table, with a row for each regression.

MLflow holds params as text, and only `results_table` gives them their types back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from readscale.regression.forms import USUAL
from readscale.regression.protocol import STANDARD_EXCLUSIONS
from readscale.scoring.settings import NO_CONTEXT

# `readscale.analyse` puts all its models in this one family, so that they share their rows.
ONLY_FAMILY = "models"
# A run is a fit's params and metrics, as MLflow holds them.
Runs = Sequence[Mapping[str, Any]]
Role = Literal[
    "key", "variant", "outcome", "papers", "caveat", "training", "method", "scoring", "mlflow"
]


@dataclass(frozen=True)
class Column:
    name: str
    dtype: Literal["str", "boolean", "Int64", "float64"] | None  # None leaves it as it was logged
    # The table has no column of the role `mlflow`, and one of `papers` only if a run has it.
    role: Role
    description: str


COLUMNS = (
    Column("corpus", "str", "key", "the corpus's name in the study"),
    Column("language", "str", "key", "the ISO 639-1 code of the texts"),
    Column("measure", "str", "key", "the response, such as `gaze`"),
    Column("family", "str", "key", "the family's name in the study"),
    Column("model", "str", "key", "the model's name, or `A+B` for two that are fitted together"),
    Column("parameters", "Int64", "key", "the model's size"),
    Column("training_tokens", "Int64", "key", "the tokens that the model saw in training"),
    Column("context", "str", "variant", "which preceding words the model saw"),
    Column("boundary_correction", "boolean", "variant", "`True` if the correction was applied"),
    Column("temperature", "float64", "variant", "the number that the logits were divided by"),
    Column("layer", "str", "variant", "the layer that was read"),
    Column("protocol", "str", "variant", "the protocol's name in the study"),
    Column("form", "str", "variant", "the form of predictability; `surp_1` is plain surprisal"),
    Column("n_rows", "Int64", "outcome", "the number of rows that ΔLL is summed over"),
    Column("n_trials", "Int64", "outcome", "if binomial: the 0s and 1s that those rows count"),
    Column("ppl_token", "float64", "outcome", "perplexity per token on the corpus"),
    Column("ppl_word", "float64", "outcome", "perplexity per word on the corpus"),
    Column("ppl_validation", "float64", "outcome", "a trained model's validation perplexity"),
    Column("dll", "float64", "outcome", "ΔLL in nats; empty if a fit did not converge"),
    Column("dll_per_row", "float64", "outcome", "ΔLL divided by `n_rows`"),
    Column("dll_per_trial", "float64", "outcome", "if binomial: ΔLL for one reader and one word"),
    Column("dll_low", "float64", "outcome", "the lower end of a 95% interval on `dll_per_row`"),
    Column("dll_high", "float64", "outcome", "the upper end of that interval"),
    Column("p_value", "float64", "outcome", "the p-value of `test`"),
    Column("dll_by_chance", "float64", "outcome", "a useless predictor's ΔLL per fitted row"),
    Column("effect", "float64", "outcome", "the slope over all lags, in `coef_unit`, if by texts"),
    Column("effect_low", "float64", "outcome", "the lower end of its 95% interval"),
    Column("effect_high", "float64", "outcome", "the upper end of that interval"),
    Column("p_effect", "float64", "outcome", "the two-sided p-value of `effect`"),
    Column("baseline_loglik", "float64", "outcome", "the baseline's log-likelihood"),
    Column("n_training_rows", "float64", "outcome", "rows that were fitted but not tested"),
    Column("n_times_excluded", "float64", "outcome", "times that rules left out before averaging"),
    Column("n_times_trimmed", "float64", "outcome", "outlying times left out before averaging"),
    Column("ensemble_sd", "float64", "outcome", "the SD of an ensemble's log-likelihoods"),
    Column("p_papers_likelihood_ratio", "float64", "papers", "the χ² test of ΔLL, in sample"),
    Column("p_papers_permutation", "float64", "papers", "the test of the rows' squared residuals"),
    Column("p_papers_ensemble", "float64", "papers", "the test of the rows' log-likelihoods"),
    Column("p_papers_sign_flips", "float64", "papers", "the test of the rows' ΔLL"),
    Column("papers_dll_low", "float64", "papers", "`dll_per_row` less 1.96 errors over rows"),
    Column("papers_dll_high", "float64", "papers", "`dll_per_row` plus 1.96 errors over rows"),
    Column("p_permutation", "float64", "papers", "a test over rows, in earlier releases' results"),
    Column("other_model", "str", "caveat", "the second of two models that are fitted together"),
    Column("labels", "str", "caveat", "short caveats, separated by semicolons"),
    Column("notes", "str", "caveat", "caveats in sentences"),
    Column("row_set", "str", "caveat", "a digest of the rows; ΔLL compares where it is equal"),
    Column("kind", "str", "training", "`ngram`, `pcfg`, `lstm` or `transformer`"),
    Column("architecture", "str", "training", "the entry that the model was made from"),
    Column("data_fraction", "float64", "training", "the share of the text that it was trained on"),
    Column("updates", "Int64", "training", "the number of updates that it was trained for"),
    Column("training_seed", "Int64", "training", "the seed that it was trained with"),
    Column("breaks", "boolean", "training", "`True` if it was trained on broken sentences"),
    Column("training_text", "str", "training", "the title of the text that it was trained on"),
    Column("checkpoint", "str", "training", "the name of the model's checkpoint"),
    Column("replicate_of", "str", "training", "the name that all of a model's seeds share"),
    Column("frequency", "str", "method", "where word frequencies came from"),
    Column("formula", "str", "method", "the regression that was fitted"),
    Column("baseline_formula", "str", "method", "the regression that it was compared with"),
    Column("test", "str", "method", "the test of ΔLL"),
    Column("interval_over", "str", "method", "the units of the interval on ΔLL"),
    Column("coef_interval_over", "str", "method", "the units of the coefficients' intervals"),
    Column("coef_unit", "str", "method", "the unit of surprisal's coefficients"),
    Column("model_id", None, "scoring", "the model's hub id, folder or file"),
    Column("seed", None, "scoring", "the seed for the erasure of context"),
    Column("start_token", None, "scoring", "the token before each passage"),
    Column("window", "Int64", "scoring", "the most tokens that the model saw at once"),
    Column("stride", "Int64", "scoring", "the tokens between the starts of two windows"),
    Column("window_scheme", None, "scoring", "how a long text was cut into windows"),
    Column("dtype", None, "scoring", "the arithmetic that the model ran in"),
    Column("revision", None, "scoring", "the hub's commit, or a digest of a model's folder"),
    Column("weights", None, "mlflow", "a digest of the model's weights"),
    Column("details", None, "mlflow", "the coefficients' terms and the notes' codes, as JSON"),
    Column("fitted_with", None, "mlflow", "the versions of readscale and of the fit's libraries"),
    Column("libraries", None, "mlflow", "the versions of torch and transformers"),
)


# Together these tell one result from another.
IDENTITY = [column.name for column in COLUMNS if column.role in ("key", "variant")]
VARIANT = [column.name for column in COLUMNS if column.role == "variant"]
# Results that agree in these are fitted to the same times, in the same way.
DATA = ["corpus", "language", "measure", "protocol"]
# Results of one model on the same data differ in these.
SETTINGS = [name for name in VARIANT if name not in DATA]
# The values that need no mention in a name or a legend.
USUAL_SETTINGS = {"temperature": 1.0, "layer": "last", "context": "text"}
# MLflow holds no empty param, and the first fits recorded neither a form nor an estimator.
DEFAULTS = {"labels": "", "notes": "", "form": USUAL, "protocol.estimator": "linear"}


def results_table(runs: Runs) -> pd.DataFrame:
    """Make the table with a row for each run: `COLUMNS`, the protocol's keys and the exclusions."""
    table = pd.DataFrame([lineage(run) | dict(run) for run in runs])
    table = table.rename(columns=lambda name: name.replace("excluded/", "excluded_"))
    excluded = [f"excluded_{reason}" for reason in STANDARD_EXCLUSIONS]
    excluded += sorted(
        name for name in table if name.startswith("excluded_") and name not in excluded
    )
    protocol = sorted({"protocol.folds", "protocol.estimator", *table.filter(like="protocol.")})
    shown = [c for c in COLUMNS if c.role != "mlflow" and (c.role != "papers" or c.name in table)]
    dtypes = {column.name: column.dtype for column in shown}
    table = table.reindex(columns=[*dtypes, *protocol, *excluded, "fingerprint"])
    table = table.fillna(dict.fromkeys(excluded, 0))
    dtypes |= {"protocol.estimator": "str", **dict.fromkeys(excluded, "Int64")}
    typed = {name: _restored(table[name], dtype) for name, dtype in dtypes.items() if dtype}
    return table.assign(**typed).fillna(DEFAULTS)


def _restored(values: pd.Series, dtype: str) -> pd.Series:
    if dtype == "boolean":
        values = values.map({str(flag): flag for flag in (True, False)})
    elif dtype == "Int64":
        values = pd.to_numeric(values)
    return values.astype(dtype)


def lineage(params: Mapping[str, Any]) -> dict[str, str]:
    """Give a model's `checkpoint` and `replicate_of`, which the first fits did not record.

    readscale names a model after its entry, and adds `-sSEED` and `@CHECKPOINT` where they vary.
    """
    if params.get("other_model"):
        return {}
    entry = params.get("architecture", "")
    added, seed = params["model"].removeprefix(entry), f"-s{params.get('training_seed')}"
    columns = {"checkpoint": added.partition("@")[2]}
    if seed in added:
        columns["replicate_of"] = entry + "".join(added.rsplit(seed, 1))
    return {name: value for name, value in columns.items() if value}


def is_plain(results: pd.DataFrame) -> pd.Series:
    """Say which results are of a single model's surprisal in its usual form."""
    return (results["form"] == USUAL) & results["other_model"].isna()


def is_binomial(results: pd.DataFrame) -> pd.Series:
    """Say which results are of a response of 0 and 1, whose effects are in log odds."""
    return results["n_trials"].notna()


def is_placebo(results: pd.DataFrame) -> pd.Series:
    return results["context"] == NO_CONTEXT


def marked_models(results: pd.DataFrame) -> pd.Series:
    """Give each result's model, with a mark if the result is a placebo."""
    return results["model"].mask(is_placebo(results), results["model"] + " (placebo)")


def placebos_of(cells: pd.DataFrame, placebos: pd.DataFrame) -> pd.Series:
    """Give the index of each cell's placebo: the strongest that has its data and baseline."""
    if placebos.empty:
        return pd.Series(None, cells.index, float)
    keys = [*DATA, "frequency"]
    fitted = placebos[is_plain(placebos) & placebos["dll"].notna()]
    strongest = fitted.sort_values("dll_per_row", ascending=False, kind="stable")
    strongest = strongest.drop_duplicates(keys)[keys].reset_index(names="placebo")
    return cells[keys].merge(strongest, "left", keys)["placebo"].set_axis(cells.index)


def has_papers_test(results: pd.DataFrame, name: str) -> bool:
    """Say whether the protocols of all these results ask for one of the papers' own tests."""
    column = f"p_papers_{name}"
    return column in results and bool(results[column].notna().all())


def added_predictors(cell: Mapping[str, Any]) -> list[str]:
    """List what a result's full regression has, and its baseline lacks."""
    full, baseline = (str(cell.get(f"protocol.{key}")) for key in ("predictors", "against"))
    added = [name for name in full.split(", ") if name not in baseline.split(", ")]
    return added if isinstance(cell.get("protocol.predictors"), str) else ["surprisal"]


def trained_architectures(results: pd.DataFrame) -> pd.Series:
    """Give the `architecture` of the models that were trained here, and none for the others."""
    return results["architecture"].where(results["kind"].notna())


def without_checkpoints(results: pd.DataFrame) -> pd.Series:
    """Give each model's name without its checkpoint."""
    pairs = zip(results["model"], results["checkpoint"], strict=True)
    return pd.Series([model.replace(f"@{tag}", "") for model, tag in pairs], results.index, "str")


def distinct_names(results: pd.DataFrame) -> pd.Series:
    """Name each result by its model, and by its family and settings where those tell it apart."""
    names = marked_models(results)
    if not pd.MultiIndex.from_arrays([names, results["protocol"]]).has_duplicates:
        return names
    for key in ("family", "context", "boundary_correction", "temperature", "layer"):
        is_shared = results[key].groupby([names, results["protocol"]]).transform("nunique") > 1
        names = names.mask(is_shared, names + f" ({key} " + results[key].astype("str") + ")")
    return names
