"""This module defines what every estimator takes and gives, and how its rows are split."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from readscale.regression.protocol import Protocol
from readscale.stats import ols
from readscale.stats.inference import Estimate


@dataclass(frozen=True)
class Sample:
    rows: pd.DataFrame  # those that are fitted or tested
    clusters: pd.Series  # their texts, or sentences
    events: pd.DataFrame | None = None  # with the columns of all rows, excluded or not


@dataclass(frozen=True)
class Regression:
    # Of the rows that were tested: `residual`, `loglik`, and `loglik_N` for an ensemble's members.
    errors: pd.DataFrame
    converged: bool
    model: Any = None  # where the next fit can start
    n_parameters: int = 0
    singular: bool = False
    # `estimate`, `low` and `high` by term.
    coefficients: Callable[[], pd.DataFrame] = field(default=pd.DataFrame)
    # The same by value, for the change as a predictor leaves a reference value.
    effect: Callable[[str, Any, float], pd.DataFrame] | None = None
    # The same by delay in seconds, for a predictor that goes from one value to another.
    response: Callable[[str, Any, float, float], pd.DataFrame] | None = None
    interval: str = ""
    # The sum of some terms' coefficients, with its test.
    summed_effect: Callable[[Sequence[str]], Estimate] | None = None
    # This gives what the estimator's `restore` needs to make `model` again, as JSON can hold it.
    state: Callable[[], dict[str, Any]] = dict


def splits(rows: pd.DataFrame, protocol: Protocol) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield the training and test rows of each split. The validation quarter counts as training."""
    if protocol.folds is None:
        yield rows[rows["part"] != "test"], rows[rows["part"] == "test"]
        return
    folds = protocol.folds
    numbers = ols.contiguous_folds(len(rows), folds) if isinstance(folds, int) else rows["fold"]
    for _, test in rows.groupby(numbers):
        yield rows.drop(test.index), test


def with_interval(table: pd.DataFrame, multiple: float = 1.96) -> pd.DataFrame:
    margin = multiple * table["std_error"]
    return table[["estimate"]].assign(
        low=table["estimate"] - margin, high=table["estimate"] + margin
    )
