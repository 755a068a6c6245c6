"""This module gives a user's own covariates at any lag, and averages those that vary by reader."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from readscale.corpora.layout import COVARIATE
from readscale.errors import ReadscaleError
from readscale.regression.protocol import Protocol, split_lag

# Under `missing_lags: zero`, a category's value before a text's first word.
BEFORE_TEXT = "(start)"


def lagged_covariates(table: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    """Give the covariates that a protocol wants from the words, or from the readers' rows.

    A lag is the value that the same reader had for the word so many places before. A covariate
    that never changes within a text, such as a reader's age, has that value at every lag.
    """
    columns: dict[str, pd.Series] = {}
    series = [table[key] for key in ("text", "reader") if key in table]
    for name in sorted(protocol.columns):
        base, lag = split_lag(name)
        if base not in protocol.covariates or COVARIATE + base not in table:
            continue
        columns[name] = values = table[COVARIATE + base]
        if lag and values.groupby(series).nunique().max() > 1:
            places = pd.MultiIndex.from_arrays([*series, table["position"]])
            earlier = pd.MultiIndex.from_arrays([*series, table["position"] - lag])
            columns[name] = values.set_axis(places).reindex(earlier).set_axis(table.index)
            if protocol.missing_lags == "zero":
                fill = 0.0 if values.dtype.kind == "f" else BEFORE_TEXT
                columns[name] = columns[name].mask(table["position"] <= lag, fill)
    return pd.DataFrame(columns, table.index)


def averaged(readings: pd.DataFrame, names: Collection[str], words: pd.Index) -> pd.DataFrame:
    """Average some columns for each word, over the readers whose times are in its mean."""
    timed = readings[readings["time"].notna()]
    for name in names:
        if timed[name].dtype.kind != "f":
            reason = "its categories differ between a word's readers, and cannot be averaged"
        elif timed[name].groupby(timed["reader"], observed=True).nunique().max() == 1:
            reason = "it describes readers and not words"
        else:
            continue
        raise ReadscaleError(
            f"{split_lag(name)[0]} cannot be in a regression on words' mean times, because "
            f"{reason}. Set the protocol's `rows` to `readers`."
        )
    return timed.groupby("word_token")[list(names)].mean().reindex(words).astype(np.float64)
