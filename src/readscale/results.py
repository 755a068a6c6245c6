"""This module defines the columns of the results table, which has a row for each regression."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from readscale.regression.forms import USUAL
from readscale.regression.protocol import STANDARD_EXCLUSIONS, names_in, split_lag

# `readscale.analyse` puts all its models in this one family, so that they share their rows.
ONLY_FAMILY = "models"
Role = Literal["key", "variant", "outcome", "caveat", "training", "method", "scoring", "mlflow"]
# A run is a fit's params and metrics, as MLflow holds them.
Runs = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Column:
    name: str
    dtype: Literal["str", "Int64", "float64"] | None  # None keeps the type that it was logged with
    role: Role  # `mlflow` marks what a run has in MLflow, but not in the table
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
    Column("boundary_correction", "str", "variant", "`True` if the correction was applied"),
    Column("temperature", "str", "variant", "the number that the logits were divided by"),
    Column("layer", "str", "variant", "the layer that was read"),
    Column("protocol", "str", "variant", "the protocol's name in the study"),
    Column("form", "str", "variant", "the form of predictability; `surp_1` is plain surprisal"),
    Column("n_rows", "Int64", "outcome", "the number of rows that ΔLL is summed over"),
    Column("ppl_token", "float64", "outcome", "perplexity per token on the corpus"),
    Column("ppl_word", "float64", "outcome", "perplexity per word on the corpus"),
    Column("ppl_validation", "float64", "outcome", "a trained model's validation perplexity"),
    Column("dll", "float64", "outcome", "ΔLL in nats; empty if a fit did not converge"),
    Column("dll_per_row", "float64", "outcome", "ΔLL divided by `n_rows`"),
    Column("dll_low", "float64", "outcome", "the lower end of a 95% interval on `dll_per_row`"),
    Column("dll_high", "float64", "outcome", "the upper end of that interval"),
    Column("p_value", "float64", "outcome", "the p-value of `test`"),
    Column("p_permutation", "float64", "outcome", "the p-value of the papers' test over rows"),
    Column(
        "effect",
        "float64",
        "outcome",
        "the slope over all lags (ms per bit), under `adjusted`",
    ),
    Column("effect_low", "float64", "outcome", "the lower end of its 95% jackknife interval"),
    Column("effect_high", "float64", "outcome", "the upper end of that interval"),
    Column("p_effect", "float64", "outcome", "the two-sided p-value of `effect`"),
    Column("baseline_loglik", "float64", "outcome", "the baseline's log-likelihood"),
    Column("n_training_rows", "float64", "outcome", "rows that were fitted but not tested"),
    Column("n_times_excluded", "float64", "outcome", "readers' times left out before averaging"),
    Column("ensemble_sd", "float64", "outcome", "the SD of an ensemble's log-likelihoods"),
    Column("other_model", "str", "caveat", "the second of two models that are fitted together"),
    Column("labels", "str", "caveat", "short caveats, separated by semicolons"),
    Column("notes", "str", "caveat", "caveats in sentences"),
    Column("row_set", "str", "caveat", "a digest of the rows; ΔLL compares where it is equal"),
    Column("kind", "str", "training", "`ngram`, `pcfg`, `lstm` or `transformer`"),
    Column("architecture", "str", "training", "the name of a trained model's entry"),
    Column("data_fraction", "str", "training", "the share of the text that it was trained on"),
    Column("updates", "str", "training", "the number of updates that it was trained for"),
    Column("training_seed", "str", "training", "the seed that it was trained with"),
    Column("breaks", "str", "training", "`True` if it was trained on broken sentences"),
    Column("training_text", "str", "training", "the title of the text that it was trained on"),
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
    Column("libraries", None, "mlflow", "the versions of torch and transformers"),
)
# A fit also records a value under each of these prefixes for every setting, exclusion and term.
PREFIXES = ("protocol.", "excluded/", "coef/", "coef_low/", "coef_high/")


def columns_with(*roles: Role) -> list[str]:
    return [column.name for column in COLUMNS if column.role in roles]


# Together these tell one cell from another.
IDENTITY = columns_with("key", "variant")
VARIANT = columns_with("variant")
# Cells that agree in these are fitted to the same times, in the same way.
DATA = ["corpus", "language", "measure", "protocol"]
# Cells of one model on the same data differ in these.
SETTINGS = [name for name in VARIANT if name not in DATA]


def results_table(runs: Runs) -> pd.DataFrame:
    """Make the table with a row for each run: `COLUMNS`, the protocol's keys and the exclusions."""
    table = pd.DataFrame(runs).rename(columns=lambda name: name.replace("excluded/", "excluded_"))
    excluded = [f"excluded_{reason}" for reason in STANDARD_EXCLUSIONS]
    excluded += sorted(
        name for name in table if name.startswith("excluded_") and name not in excluded
    )
    protocol = sorted({"protocol.folds", "protocol.estimator", *table.filter(like="protocol.")})
    dtypes = {column.name: column.dtype for column in COLUMNS if column.role != "mlflow"}
    table = table.reindex(columns=[*dtypes, *protocol, *excluded, "fingerprint"])
    table = table.fillna(dict.fromkeys(excluded, 0))
    dtypes |= {"protocol.estimator": "str", **dict.fromkeys(excluded, "Int64")}
    for name, dtype in dtypes.items():
        if dtype:
            table[name] = (table[name] if dtype == "str" else pd.to_numeric(table[name])).astype(
                dtype
            )
    return table.fillna({"labels": "", "notes": "", "form": USUAL, "protocol.estimator": "linear"})


def is_true(values: Any) -> Any:
    """Read a column, or one value, that MLflow has turned into the text `True` or `False`."""
    return values == "True"


def is_corrected(results: pd.DataFrame) -> pd.Series:
    return is_true(results["boundary_correction"])


def is_plain(results: pd.DataFrame) -> pd.Series:
    """Say which results are of a single model's surprisal in its usual form."""
    return (results["form"] == USUAL) & results["other_model"].isna()


def added_predictors(cell: Mapping[str, Any]) -> list[str]:
    """List what a result's full regression has, and its baseline lacks."""
    full, baseline = (str(cell.get(f"protocol.{key}")) for key in ("predictors", "against"))
    added = [name for name in full.split(", ") if name not in baseline.split(", ")]
    return added if isinstance(cell.get("protocol.predictors"), str) else ["surprisal"]


def response_unit(cell: Mapping[str, Any]) -> str:
    """Give the unit of what a result's regression predicts, such as `ms` or `log ms`."""
    return str(cell["coef_unit"]).rpartition(" per ")[0]


def split_level(cell: Mapping[str, Any], term: str) -> tuple[str, str]:
    """Split a term such as `pos_lag0noun` into its column and its category, if it has one."""
    columns = names_in(str(cell.get("formula", term)))
    if term in columns or "_by_" in term or term.endswith("TRUE"):
        return term, ""
    # A column of categories has no coefficient of its own.
    starts = [name for name in columns if term.startswith(name) and f"coef/{name}" not in cell]
    column = max(starts, key=len, default=term)
    return column, term.removeprefix(column)


def coefficient_unit(cell: Mapping[str, Any], term: str) -> str:
    """Give the unit of one term's coefficient in a result's regression."""
    base, unit = split_lag(term)[0], response_unit(cell)
    is_category = split_level(cell, term)[1] or re.fullmatch(r"(factor|C)_.*|.*TRUE", term)
    if term == "intercept" or (is_category and "_by_" not in term):
        return unit
    if term not in names_in(str(cell.get("formula", term))):  # an interaction, or a function
        return f"{unit} per unit"
    if str(cell["coef_unit"]).endswith("per SD"):
        return f"{unit} per SD"
    in_bits = bool(re.fullmatch(r"(other_)?surprisal|unigram|shannon(_sum)?|renyi_.*", base))
    in_bits |= base == "frequency" and cell.get("frequency") != "the corpus's"
    return f"{unit} per {'bit' if in_bits else 'unit'}"


def distinct_names(results: pd.DataFrame) -> pd.Series:
    """Name each result by its model, and by its family and settings where those tell it apart."""
    names = results["model"]
    for key in ("family", "context", "boundary_correction", "temperature", "layer"):
        is_shared = results[key].groupby([names, results["protocol"]]).transform("nunique") > 1
        names = names.mask(is_shared, names + f" ({key} " + results[key].astype("str") + ")")
    return names
