"""This module builds the rows that a protocol regresses, and marks those that it excludes."""

from dataclasses import dataclass, field

import pandas as pd

from readscale.corpora.layout import COVARIATE, Conditions
from readscale.corpora.tables import WORD_KEY, times_of_words, with_skips
from readscale.errors import ReadscaleError
from readscale.measures import DURATIONS
from readscale.regression.covariates import lagged_covariates, refuse_under_means, why_not_averaged
from readscale.regression.estimators import ESTIMATORS
from readscale.regression.events import find_events
from readscale.regression.exclusions import apply_rules
from readscale.regression.predictors import has_frequencies, lag_before_text, word_predictors
from readscale.regression.protocol import COVARIATES, READER_TIME, Protocol, names_in, split_lag

PARTS = ["train", "validation", "test"]  # `train` gets half of the rows, the others a quarter each


@dataclass(frozen=True)
class Observations:
    """These are the rows of one corpus, language and measure, before any model is considered."""

    measure: str
    words: pd.DataFrame
    table: pd.DataFrame  # a row per word, or per reader and word, in text order
    excluded: dict[str, pd.Series]  # a mask per reason; a row is counted under the first
    notes: list[str]
    frequency: str = ""  # the source of the word frequencies, if they are used
    events: pd.DataFrame | None = None  # for a deconvolution
    unit: str = ""  # the unit, if the response is a user's own
    conditions: Conditions | None = None
    is_averaged: bool = False  # whether the rows are means of readers' times that the corpus has
    # If the rows are averaged: how many readers' times each rule excluded before averaging.
    excluded_times: dict[str, int] = field(default_factory=dict)
    # The single times behind the means, with `word_token` and `reader`. They are kept only if an
    # experiment, a covariate or an exclusion rule needs them.
    readers_times: pd.DataFrame | None = None

    @property
    def keys(self) -> pd.DataFrame:
        return self.table.filter(["text", "position", "reader"])

    def spread(self, by_word: pd.DataFrame) -> pd.DataFrame:
        """Repeat the rows of a table of words, so that they match these rows."""
        return by_word.iloc[self.table["word_token"]].set_axis(self.table.index)

    def events_with(self, columns: pd.DataFrame) -> pd.DataFrame | None:
        """Add to each event the columns of its row, except those that the events already have."""
        if self.events is None:
            return None
        return self.events.join(columns[columns.columns.difference(self.events.columns)], on="row")


def observe(
    words: pd.DataFrame,
    readings: pd.DataFrame,
    measure: str,
    protocol: Protocol,
    fixations: pd.DataFrame | None = None,
    conditions: Conditions | None = None,
    unit: str = "",
    is_users_table: bool = False,
) -> Observations:
    """Build the rows of one measure, from a corpus's tables in one language."""
    if measure not in readings or readings[measure].isna().all():
        raise ReadscaleError(f"The corpus has no {measure} {'values' if unit else 'times'}.")
    words = words.reset_index(drop=True)
    own = [name for name in protocol.covariates if COVARIATE + name in (*words, *readings)]
    table = _word_columns(words, protocol, own, bool(conditions), is_users_table)
    has_readers = bool(readings["reader"].notna().any())
    varying = _readers_columns(readings[readings["reader"].notna() == has_readers], protocol, own)

    notes: list[str] = []
    early: dict[str, pd.Series] = {}  # the exclusions that were applied before averaging
    by_reader = None
    if has_readers and protocol.rows == "readers":
        table = _by_reader(table, readings, varying, measure, protocol)
    else:
        table["time"] = times_of_words(words, readings, measure, protocol.skips)
        if not has_readers:
            by_word = readings[WORD_KEY[1:]].join(varying).drop_duplicates(WORD_KEY[1:])
            table = table.merge(by_word, "left", WORD_KEY[1:])
        elif conditions or len(varying.columns) or _rules_on_readers(protocol, []):
            by_reader = _by_reader(table.drop(columns="time"), readings, varying, measure, protocol)
            early, notes = apply_rules(by_reader, _rules_on_readers(protocol, list(varying)))
            table, by_reader = _with_means(table, by_reader, early, varying, protocol, notes)
        if protocol.rows == "readers":
            notes.append("The corpus has only word means, so they stand in for readers' times.")
        table["time_z"] = _z_scores(table["time"], measure)

    rules = {reason: rule for reason, rule in protocol.exclude.items() if reason not in early}
    applied, caveats = apply_rules(table, rules)
    excluded, notes = {"no_time": table["time"].isna()} | applied, notes + caveats
    on_means = [why for why, rule in rules.items() if "time" in names_in(rule)]
    if conditions and on_means and by_reader is not None:
        notes.append(
            f"In {', '.join(on_means)}, `time` is a word's mean, so single long times stay in the "
            "observed effects. To drop those, set `rows: readers`."
        )
    if unit and (
        on_time := [why for why, rule in protocol.exclude.items() if "time" in names_in(rule)]
    ):
        notes.append(f"In {', '.join(on_time)}, `time` stands for {measure}, in {unit}.")
    if protocol.partition != "all":
        kept = ~pd.DataFrame(excluded).any(axis=1)
        cycle = _rank_sums(table, kept)
        if protocol.partition == "quarters":
            table["part"] = pd.Categorical.from_codes((cycle % 4 - 1).clip(lower=0), PARTS)
        else:
            excluded["other_half"] = cycle % 2 != (protocol.partition == "odd")
    lags = max([protocol.lags, *(split_lag(name)[1] for name in protocol.regressed)])
    missing = table.filter(dict.fromkeys(protocol.regressed)).isna()
    excluded["text_start"] = table["position"] <= lags * (protocol.missing_lags == "exclude")
    excluded["no_frequency"] = missing.filter(regex=r"^frequency(_lag\d+)?$").any(axis=1)
    excluded["no_covariate"] = missing.any(axis=1)
    whose = "the corpus's" if has_frequencies(words) or "frequency" in own else "wordfreq's"
    is_used = any(split_lag(name)[0] == "frequency" for name in protocol.columns)
    events = None
    if ESTIMATORS[protocol.estimator_name].needs_events:
        if "reader" not in table:
            raise ReadscaleError(
                f"A {protocol.estimator} needs each reader's times, not their means. Use a corpus "
                "that has them, with `rows: readers` in the protocol."
            )
        events, caveats = find_events(table, fixations, measure)
        notes += caveats
    return Observations(
        measure,
        words,
        table,
        excluded,
        notes,
        whose if is_used else "",
        events,
        unit,
        conditions,
        is_averaged=has_readers and "reader" not in table,
        excluded_times={reason: int(mask.sum()) for reason, mask in early.items()},
        readers_times=by_reader[["word_token", "reader", "time"]]
        if by_reader is not None
        else None,
    )


def _word_columns(
    words: pd.DataFrame, protocol: Protocol, own: list[str], is_experiment: bool, are_users: bool
) -> pd.DataFrame:
    """Return the columns that a protocol needs for each word.

    `own` names the user's covariates, which replace computed columns of the same name.
    """
    wanted = [name for name in protocol.columns if split_lag(name)[0] not in own]
    table = word_predictors(
        words, wanted, lag_before_text(protocol), protocol.unknown_words == "rarest", are_users
    )
    known = words.filter([name for name in COVARIATES if name in wanted]).dropna(axis=1, how="all")
    design = words.filter(["item", "condition", "region"] if is_experiment else [])
    return table.assign(**{**known, **lagged_covariates(words, protocol), **design})


def _readers_columns(readings: pd.DataFrame, protocol: Protocol, own: list[str]) -> pd.DataFrame:
    """Give the covariates that a protocol needs from the readers' rows."""
    names = [name for name in COVARIATES if name in protocol.columns and name not in own]
    known = readings.filter(names).dropna(axis=1, how="all")
    return known.join(lagged_covariates(readings, protocol))


def _by_reader(
    by_word: pd.DataFrame,
    readings: pd.DataFrame,
    covariates: pd.DataFrame,
    measure: str,
    protocol: Protocol,
) -> pd.DataFrame:
    times = readings.loc[readings["reader"].notna(), [*WORD_KEY[1:], "reader", measure]]
    times = times.rename(columns={measure: "time"}).join(covariates)
    table = by_word.merge(times, on=WORD_KEY[1:])
    if READER_TIME in protocol.columns:  # a skip has none, so a lower limit does not drop skips
        table[READER_TIME] = table["time"]
    table["time"] = with_skips(table["time"], measure, protocol.skips)
    table["reader"] = pd.Categorical(table["reader"], _in_order(table["reader"].unique()))
    table = table.sort_values(["word_token", "reader"], ignore_index=True)
    return table.assign(time_z=_z_scores(table["time"], measure))


def _z_scores(times: pd.Series, measure: str) -> pd.Series:
    read = times[times > 0] if measure in DURATIONS else times
    return (times - read.mean()) / read.std()


def _rules_on_readers(protocol: Protocol, varying: list[str]) -> dict[str, str]:
    """Give the exclusions that name a reader, or a column that differs between readers."""
    return {
        reason: rule
        for reason, rule in protocol.exclude.items()
        if set(names_in(rule)) & {"reader", READER_TIME, *varying}
    }


def _with_means(
    by_word: pd.DataFrame,
    by_reader: pd.DataFrame,
    excluded: dict[str, pd.Series],
    varying: pd.DataFrame,
    protocol: Protocol,
    notes: list[str],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Average the readers' rows that are not excluded, and return the words and those rows.

    Each mask of `excluded` is narrowed to the times that it was the first to remove.
    """
    kept = by_reader["time"].notna()
    for reason in excluded:
        excluded[reason] &= kept
        kept &= ~excluded[reason]
        count = excluded[reason].sum()
        notes.append(f"The exclusion {reason} removed {count:,} readers' times before averaging.")
    by_reader = by_reader[kept]
    if excluded:
        by_word = by_word.assign(time=by_reader.groupby("word_token")["time"].mean())
    names = []
    for name in (name for name in varying if name in protocol.regressed):
        if not (why := why_not_averaged(by_reader, name)):
            names.append(name)
        elif split_lag(name)[0] in protocol.covariates:
            refuse_under_means(name, why)
        # A paper's formula may name this column, and that formula must run on any corpus.
        else:
            by_word = by_word.assign(**{name: 0.0})
            notes.append(f"{name} was not averaged, because {why}.")
    if names:
        by_word = by_word.join(by_reader.groupby("word_token")[names].mean())
        notes.append(f"Averaged over the readers with a time and a value: {', '.join(names)}.")
    return by_word, by_reader


def _in_order(readers: list[str]) -> list[str]:
    """Sort the readers' names, as numbers if they are all numbers."""
    return sorted(readers, key=int if all(map(str.isdecimal, readers)) else str)


def _rank_sums(table: pd.DataFrame, kept: pd.Series) -> pd.Series:
    """Return, for each row, its sentence's number plus its reader's, both counted from 0.

    Splitting the rows by this sum gives every part some of each reader and each sentence. A reader
    whose rows are all excluded is skipped in the numbering.
    """
    if "reader" not in table:
        return table["sentence"] - 1
    ranks = table["reader"].where(kept).cat.remove_unused_categories().cat.codes
    return table["sentence"] - 1 + ranks
