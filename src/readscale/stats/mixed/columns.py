"""Evaluates one expression of a formula on a table, with the meanings that R gives it."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.transforms import TRANSFORMS
from numpy.typing import NDArray
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from readscale.errors import ReadscaleError, first_line

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]

INTERCEPT = "(Intercept)"
# Each level of a fixed factor is a dense column, so many more would exhaust the memory.
MOST_LEVELS = 5_000


@dataclass(frozen=True)
class Columns:
    """A matrix, and the recipe that makes it from other rows with the same centres and levels."""

    values: Floats
    names: tuple[str, ...]
    recipe: Any


def _logical(values: Any) -> Any:
    """R treats truth values as a factor, which matters in interactions and without an intercept."""
    if not is_bool_dtype(values):
        return values
    return pd.Series(pd.Categorical.from_codes(values.astype(int), ["FALSE", "TRUE"]))


def _log(values: Any, base: float = np.e) -> Any:
    return np.log(values) / np.log(base)


# Beside formulaic's own exp, log2, log10, scale, center, poly and bs.
R_NAMES = {"I": _logical, "factor": TRANSFORMS["C"], "log": _log, "log1p": np.log1p}
R_NAMES |= {"sqrt": np.sqrt, "abs": np.abs, "TRUE": True, "FALSE": False}


def evaluate(recipe: Any, data: pd.DataFrame) -> Columns:
    """`recipe` is an expression, or that of earlier `Columns`."""
    shown = recipe if isinstance(recipe, str) else recipe.formula
    try:
        spec = ModelSpec.from_spec(recipe, na_action="ignore", output="numpy")
        table = _prepared(spec, data)
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("error", DataMismatchWarning)
            matrix = spec.get_model_matrix(table, context=R_NAMES)
        values = np.asarray(matrix, dtype=float)
    except DataMismatchWarning as error:
        levels = "".join(re.findall(r"\{.*?\}", str(error))[:1])
        raise ReadscaleError(
            f"A factor in {shown} has levels that were not fitted: {levels}."
        ) from None
    except (FormulaicError, SyntaxError, TypeError, ValueError) as error:
        raise ReadscaleError(f"Cannot evaluate {shown}: {first_line(error)}") from None

    for term, places in matrix.model_spec.term_indices.items():
        if not places and len(term.factors) == 1:
            raise ReadscaleError(f"{term} has only one level, so it has no effect to estimate.")
    names = tuple(
        INTERCEPT if name == "Intercept" else re.sub(r"\[(?:T\.)?([^]]*)\]", r"\1", name)
        for name in matrix.model_spec.column_names
    )
    for name, count in zip(names, (~np.isfinite(values)).sum(axis=0), strict=True):
        if count:
            raise ReadscaleError(f"{name} is infinite or undefined in {count} rows.")
    return Columns(values, names, matrix.model_spec)


def mentions(text: str, name: Any) -> bool:
    pattern = rf"(?<![\w.]){re.escape(str(name))}(?![\w.(])"
    return isinstance(name, str) and bool(re.search(pattern, text))


def refuse_missing(data: pd.DataFrame) -> None:
    for name, count in data.isna().sum().items():
        if count:
            raise ReadscaleError(
                f"{name} is missing in {count} rows. Drop them yourself, so that every model "
                "that you compare has the same rows."
            )


def _prepared(spec: Any, data: pd.DataFrame) -> pd.DataFrame:
    """The columns that `spec` names, in types whose arithmetic cannot overflow."""
    text, factors = str(spec.formula), {f.expr for term in spec.formula for f in term.factors}
    table = data[[name for name in data if mentions(text, name)]].reset_index(drop=True)
    refuse_missing(table)
    for name, column in table.infer_objects().items():
        if is_bool_dtype(column):
            table[name] = _logical(column) if name in factors else column.astype("int64")
        elif is_numeric_dtype(column) and not re.search(
            rf"(factor|C)\(`?{re.escape(name)}\b", text
        ):
            table[name] = column.astype("float64")
        elif (levels := column.nunique()) > MOST_LEVELS:
            raise ReadscaleError(
                f"{name} has {levels:,} levels, and a factor among the effects can have at most "
                f"{MOST_LEVELS:,}. Make it a group instead, as in (1 | {name})."
            )
    return table
