"""This module builds the rows that a protocol regresses, and marks those that it excludes."""

import ast
from dataclasses import dataclass

import numpy as np
import pandas as pd

from readscale.corpora.tables import WORD_KEY, times_of_words, with_skips
from readscale.errors import ReadscaleError, first_line
from readscale.measures import DURATIONS
from readscale.regression.estimators import ESTIMATORS
from readscale.regression.events import find_events
from readscale.regression.predictors import has_frequencies, lag_before_text, word_predictors
from readscale.regression.protocol import COVARIATES, Protocol, names_in, split_lag

PARTS = ["train", "validation", "test"]  # the first has two quarters


@dataclass(frozen=True)
class Observations:
    """These are the rows of one corpus, language and measure, before any model is considered."""

    measure: str
    words: pd.DataFrame
    table: pd.DataFrame  # a row per word, or per reader and word, in text order
    excluded: dict[str, pd.Series]  # a mask per reason, the first of which counts
    notes: list[str]
    frequency: str = ""  # whose it is, if it is used
    events: pd.DataFrame | None = None  # for a deconvolution

    @property
    def keys(self) -> pd.DataFrame:
        return self.table.filter(["text", "position", "reader"])

    def spread(self, by_word: pd.DataFrame) -> pd.DataFrame:
        """Repeat the rows of a table of words, so that they match these rows."""
        return by_word.iloc[self.table["word_token"]].set_axis(self.table.index)

    def events_with(self, columns: pd.DataFrame) -> pd.DataFrame | None:
        """Give each event the columns of its row, except those that it has itself."""
        if self.events is None:
            return None
        return self.events.join(columns[columns.columns.difference(self.events.columns)], on="row")


def observe(
    words: pd.DataFrame,
    readings: pd.DataFrame,
    measure: str,
    protocol: Protocol,
    fixations: pd.DataFrame | None = None,
) -> Observations:
    """Build the rows of one measure, from a corpus's tables in one language."""
    if measure not in readings or readings[measure].isna().all():
        raise ReadscaleError(f"The corpus has no {measure} times.")
    words = words.reset_index(drop=True)
    regressed = [] if protocol.published_table else names_in(protocol.right_side)
    wanted = protocol.columns
    covariates = [name for name in COVARIATES if name in wanted]
    table = word_predictors(
        words, wanted, lag_before_text(protocol), protocol.unknown_words == "rarest"
    ).join(words.filter(covariates))
    notes = []
    if protocol.rows == "readers" and readings["reader"].notna().any():
        table = _by_reader(table, readings, measure, protocol, covariates)
    else:
        table["time"] = times_of_words(words, readings, measure, protocol.skips)
        if protocol.rows == "readers":
            notes.append("The corpus has only word means, so they stand in for readers' times.")
    table = table.drop(
        columns=[name for name in table.filter(covariates) if table[name].isna().all()]
    )
    read = table["time"][table["time"] > 0] if measure in DURATIONS else table["time"]
    table["time_z"] = (table["time"] - read.mean()) / read.std()

    excluded = {"no_time": table["time"].isna()}
    for reason, rule in protocol.exclude.items():
        possible = [part for part in _alternatives(rule) if set(names_in(part)) <= set(table)]
        if possible:
            excluded[reason] = _applies(table, reason, " or ".join(possible))
        if absent := ", ".join(name for name in names_in(rule) if name not in table):
            extent = "partly left out" if possible else "left out"
            notes.append(f"The exclusion {reason} was {extent}: there is no {absent}.")
    if protocol.partition != "all":
        kept = ~pd.DataFrame(excluded).any(axis=1)
        cycle = _rank_sums(table, kept)
        if protocol.partition == "quarters":
            table["part"] = pd.Categorical.from_codes((cycle % 4 - 1).clip(lower=0), PARTS)
        else:
            excluded["other_half"] = cycle % 2 != (protocol.partition == "odd")
    lags = max([protocol.lags, *(split_lag(name)[1] for name in regressed)])
    missing = table.filter(regressed).isna()
    excluded["text_start"] = table["position"] <= lags * (protocol.missing_lags == "exclude")
    excluded["no_frequency"] = missing.filter(like="frequency").any(axis=1)
    excluded["no_covariate"] = missing.any(axis=1)
    whose = "the corpus's" if has_frequencies(words) else "wordfreq's"
    is_used = any(split_lag(name)[0] == "frequency" for name in wanted)
    events = None
    if ESTIMATORS[protocol.estimator_name].needs_events:
        if "reader" not in table:
            raise ReadscaleError(
                f"A {protocol.estimator} needs each reader's times, not their means."
            )
        events, caveats = find_events(table, fixations, measure)
        notes += caveats
    return Observations(measure, words, table, excluded, notes, whose if is_used else "", events)


def _by_reader(
    by_word: pd.DataFrame,
    readings: pd.DataFrame,
    measure: str,
    protocol: Protocol,
    covariates: list[str],
) -> pd.DataFrame:
    times = readings[readings["reader"].notna()].filter(
        [*WORD_KEY[1:], "reader", measure, *covariates]
    )
    table = by_word.merge(times.rename(columns={measure: "time"}), on=WORD_KEY[1:])
    table["time"] = with_skips(table["time"], measure, protocol.skips)
    table["reader"] = pd.Categorical(table["reader"], _in_order(table["reader"].unique()))
    return table.sort_values(["word_token", "reader"], ignore_index=True)


def _in_order(readers: list[str]) -> list[str]:
    """Sort the readers' names, as numbers if they are all numbers."""
    return sorted(readers, key=int if all(map(str.isdecimal, readers)) else str)


def _rank_sums(table: pd.DataFrame, kept: pd.Series) -> pd.Series:
    """Add each row's reader's rank to its sentence's, so that every part gets some of each.

    A reader who has no row left has no rank.
    """
    if "reader" not in table:
        return table["sentence"] - 1
    ranks = table["reader"].where(kept).cat.remove_unused_categories().cat.codes
    return table["sentence"] - 1 + ranks


def _alternatives(rule: str) -> list[str]:
    tree = ast.parse(rule, mode="eval").body
    is_or = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or)
    return [f"({ast.unparse(part)})" for part in (getattr(tree, "values", []) if is_or else [tree])]


def _applies(table: pd.DataFrame, reason: str, rule: str) -> pd.Series:
    try:
        return pd.Series(np.where(table.eval(rule).fillna(0), True, False), index=table.index)
    except (AttributeError, NotImplementedError, TypeError, ValueError) as error:
        raise ReadscaleError(
            f"exclude.{reason}: cannot apply {rule!r}: {first_line(error)}"
        ) from None
