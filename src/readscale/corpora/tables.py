"""The two tables that carry every corpus, and the checks that they must pass."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from readscale.errors import ReadscaleError, first_line
from readscale.measures import DURATIONS, EYE_MEASURES
from readscale.text import Text

WORD_KEY = ["language", "text", "position"]


@dataclass(frozen=True)
class Corpus:
    """words: language, text, sentence, position, word, separator and annotations, in text order.

    readings: language, text, position, reader, skips, a column per measure and covariates.
    A skipped word's time is missing. Published means have no reader, and `skips` says whether
    they counted a skip as `zero` or left it `excluded`.

    fixations, where the source has them: language, text, reader, position (missing off the
    words), duration and onset, in the order that each reader made them.
    """

    words: pd.DataFrame
    readings: pd.DataFrame
    repairs: Mapping[str, int] = field(default_factory=dict)
    notes: Sequence[str] = ()  # what each column was taken for
    warnings: Sequence[str] = ()
    fixations: pd.DataFrame | None = None
    planted: Sequence[float] = ()  # a simulation's ms per bit, by lag
    units: Mapping[str, str] = field(default_factory=dict)  # of the user's own responses


def read_delimited(path: Path, needed: Sequence[str], **options: Any) -> pd.DataFrame:
    """Every cell as the text that it holds, so that the words `null` and `NA` stay words."""
    try:
        table = pd.read_csv(path, dtype=str, keep_default_na=False, **options)
    except ValueError as error:
        raise ReadscaleError(f"Cannot read {path.name}: {first_line(error)}") from None
    if missing := [column for column in needed if column not in table]:
        raise ReadscaleError(f"{path.name} lacks the columns {', '.join(missing)}.")
    return table


def numbers(column: pd.Series) -> pd.Series:
    present = column.mask(column.isin(["", ".", "NA"]))
    try:
        return present.astype(float)
    except ValueError as error:
        raise ReadscaleError(f"The column {column.name} must hold numbers: {error}") from None


def words_table(language: str, texts: Mapping[str, Text]) -> pd.DataFrame:
    return pd.concat(
        [
            pd.DataFrame(
                {
                    "language": language,
                    "text": name,
                    "sentence": text.sentences,
                    "position": range(1, len(text.words) + 1),
                    "word": text.words,
                    "separator": text.separators,
                }
            )
            for name, text in texts.items()
        ],
        ignore_index=True,
    )


def readings_table(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(parts, ignore_index=True)
    for name in ("reader", "skips"):
        codes, labels = pd.factorize(table.get(name, np.full(len(table), np.nan)))
        table[name] = pd.array(list(labels), "str").take(codes, allow_fill=True)
    leading = [*WORD_KEY, "reader", "skips"]
    return table[[*leading, *(name for name in table if name not in leading)]].astype(
        {"position": int}
    )


def check(corpus: Corpus) -> Corpus:
    """For readers of a fixed layout. The table reader checks as it goes, and names rows."""
    words, readings = corpus.words, corpus.readings
    _refuse(words, words.duplicated(WORD_KEY), "two different words at one position")
    _refuse(words, words["word"].str.strip() == "", "a blank word")
    twice = readings.duplicated([*WORD_KEY, "reader", "skips"])
    _refuse(readings, twice, "two times for one reader and word")
    known = readings[WORD_KEY].merge(words[WORD_KEY], how="left", indicator=True)["_merge"]
    _refuse(readings, (known != "both").to_numpy(), "a time for a word that is not in the text")
    for measure in readings.columns.intersection(DURATIONS):
        _refuse(readings, readings[measure] < 0, f"a negative {measure} time")
    return corpus


def _refuse(table: pd.DataFrame, faulty: Any, fault: str) -> None:
    if faulty.any():
        first = table[faulty].iloc[0].filter([*WORD_KEY, "reader"]).dropna()
        place = ", ".join(f"{key} {value}" for key, value in first.items())
        raise ReadscaleError(f"The corpus has {fault}: {place} ({faulty.sum()} in all).")


def word_means(readings: pd.DataFrame, measure: str, skips: str) -> pd.Series:
    """A time per word: the published mean if there is one that counts skips this way."""
    is_mean = readings["reader"].isna()
    published = readings[is_mean & (readings["skips"].isna() | (readings["skips"] == skips))]
    if len(published):
        means = published.set_index(WORD_KEY)[measure]
        is_no_time = (means == 0) & (measure in DURATIONS)
        return with_skips(means.mask(is_no_time), measure, skips).where(means.notna())
    if is_mean.all():
        raise ReadscaleError(f"skips: this corpus has no means with skips {skips}.")
    times = with_skips(readings[measure], measure, skips).mask(is_mean)
    return times.groupby([readings[key] for key in WORD_KEY]).mean()


def with_skips(times: pd.Series, measure: str, skips: str) -> pd.Series:
    """Readers' times as a protocol counts them. Only the eyes can skip a word."""
    return times.fillna(0) if skips == "zero" and measure in EYE_MEASURES else times


def times_of_words(
    words: pd.DataFrame, readings: pd.DataFrame, measure: str, skips: str
) -> pd.Series:
    """`word_means` in the order of `words`, missing for a word that has none."""
    keys = pd.MultiIndex.from_frame(words[WORD_KEY])
    return word_means(readings, measure, skips).reindex(keys).set_axis(words.index)
