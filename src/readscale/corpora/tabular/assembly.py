"""Building a corpus from rows that have a column for each role: its words, times and fixations."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from readscale.corpora import first_pass, repairs
from readscale.corpora.fixations import measure_fixations
from readscale.corpora.layout import COVARIATE, FLAGS, READING_COVARIATES, Layout
from readscale.corpora.tables import WORD_KEY, Corpus, readings_table
from readscale.corpora.tabular import covariates, texts
from readscale.corpora.tabular.account import Account
from readscale.corpora.tabular.columns import how_to_name
from readscale.corpora.tabular.values import place, refuse
from readscale.errors import ReadscaleError
from readscale.measures import DURATIONS, EYE_MEASURES, FIRST_PASS_MEASURES, MILLISECONDS, RECORDED


def assemble(
    rows: pd.DataFrame,
    language: str,
    layout: Layout,
    account: Account,
    listed: pd.DataFrame | None = None,
    check: Callable[..., None] = lambda *_: None,
) -> Corpus:
    """Build a corpus from rows that have a column for each role.

    `listed` is a separate table of all the words. Without it, the texts are rebuilt from the rows.
    """
    account.has_table_of_words = listed is not None
    if "sentence" in rows and (rows["sentence"] == "").all():  # it is of other rows, as in Ibex
        rows = rows.drop(columns="sentence")
    if listed is None and "label/trial" in rows and repairs.lacks_texts(rows):
        rows = repairs.with_texts_by_spelling(rows, account)
    if listed is not None and listed["text"].nunique() > 1:
        has_text = "text" in rows or "sentence" in rows
        refuse(
            rows[:1], [not has_text], f"no column was recognised as the text. {how_to_name('text')}"
        )
    if listed is not None and "sentence" in rows and "sentence" not in listed:
        account.notes.append("sentences: found by rule, since the table of words has none")
    rows = texts.with_keys(rows, account)
    are_fixations = "fixation" in rows and not any(n in rows for n in (*RECORDED, *layout.units))
    if are_fixations:
        refuse(
            rows[:1],
            ["reader" not in rows or listed is None],
            "this is a table of fixations. It needs a column of readers, and a separate table of "
            "all the words (--words)",
        )
    else:
        refuse(rows, rows["position"].isna(), "the position is missing")
    if listed is None:
        rows = repairs.without_empty_twins(rows, account)
        if account.are_texts_numbered_by_tool and "reader" in rows and "condition" not in rows:
            rows = repairs.with_copies_merged(rows, account)
        rows = repairs.with_compounds_whole(rows, account)
    # The covariates among the times may differ from reader to reader.
    spelt = rows.drop(columns=list(rows.filter(like=COVARIATE))) if listed is None else listed
    word_rows = texts.shown_words(spelt, layout, account, allow_blank=True)
    if are_fixations:
        rows = _without_false_positions(rows, word_rows)
    rows = rows.assign(token=texts.find_words(rows, word_rows, account))
    rows, word_rows = repairs.with_labels_mended(rows, word_rows, layout, account)
    is_lost = (rows["token"] < 0) | rows.get(repairs.WAS_SPLIT, False)
    if not are_fixations and is_lost.any():
        rows = rows[~is_lost]
    refuse(spelt[:1], [word_rows.empty or rows.empty], "the table has no words")
    word_rows = texts.with_separators(word_rows, language, layout, account)
    words = texts.to_words_table(word_rows, language)
    rows = _in_milliseconds(rows, ["fixation"] if are_fixations else DURATIONS, layout)
    check(rows, word_rows, words)
    rows, words = covariates.move_to_words(rows, words, account, are_fixations)
    covariates.check_conditions(words, layout.conditions, account)

    fixations = None
    if are_fixations:
        fixations = _fixations(rows, words, account)
        readings = measure_fixations(fixations, words)
        if len(rows.filter(like=COVARIATE).columns):
            readings = readings.merge(covariates.of_trials(rows), how="left")
    else:
        readings = _readings(rows, words, layout, account)
        outcomes = first_pass.outcomes(readings)
        readings = readings.join(outcomes.drop(columns=list(layout.units), errors="ignore"))
    notes = list(dict.fromkeys(account.notes))
    readings = readings_table([readings])
    return Corpus(
        words, readings, account.repairs, notes, account.warnings, fixations, units=layout.units
    )


def _in_milliseconds(rows: pd.DataFrame, names: Sequence[str], layout: Layout) -> pd.DataFrame:
    timed = rows.columns.intersection(names)
    for name in timed:
        _refuse_negative(rows, name)
    if (
        len(timed)
        and not (rows[timed] > 0).any(axis=None)
        and not rows.filter([*layout.units, *FLAGS]).size
    ):
        raise ReadscaleError(
            f"{rows['file'].iloc[0]} has no times: no {' or '.join(timed)} is above 0."
        )
    if factor := MILLISECONDS.get(layout.time_unit or ""):
        scaled = rows.columns.intersection([*names, "onset"])
        return rows.assign(**{name: (rows[name] * factor).round(9) for name in scaled})
    return rows


def _refuse_negative(rows: pd.DataFrame, name: str) -> None:
    refuse(
        rows,
        rows[name] < 0,
        lambda row: (
            f"the {name} time is {row[name]:g}, which is negative. If that stands for a missing "
            "value, list it with --missing"
        ),
    )


def _readings(
    rows: pd.DataFrame, words: pd.DataFrame, layout: Layout, account: Account
) -> pd.DataFrame:
    readers = rows["reader"].cat.codes.to_numpy(np.int64) if "reader" in rows else 0
    keys = rows["token"].to_numpy() * (np.max(readers) + 1) + readers
    order = np.argsort(keys)

    def describe(row: pd.Series) -> str:
        first = rows.iloc[int(np.argmax(keys == keys[pd.Index(keys).duplicated().argmax()]))]
        advice = "If these are different readers, some column must name them"
        if "reader" in rows:
            advice = "Keep one row for each reader and word, or choose some rows with --where"
        who = f"reader {row['reader']}, " if "reader" in rows else ""
        return (
            f"{who}text {row['text']}, position {row['position']:.0f} already has a row, "
            f"at {place(first)}. {advice}"
        )

    if not np.diff(keys[order]).all():
        refuse(rows, pd.Index(keys).duplicated(), describe, "reader")
    measures = [name for name in RECORDED if name in rows]
    if "reader" in rows and set(measures) & set(EYE_MEASURES):
        # Nobody skips every word, so a trial with no times was lost or removed.
        trials = (
            (rows[measures] > 0).any(axis=1).groupby([rows["reader"], rows["text"]], observed=True)
        )
        lost = ~trials.transform("any") & (trials.transform("size") > 2)
        if count := rows.loc[lost, list(layout.units)].notna().any(axis=1).sum():
            account.warnings.append(
                f"{count:,} rows have a response, but are left out because that reader has no "
                "time in that text. To keep them, analyse the response alone: take no column for "
                f"the times, as in --column {measures[0]}=."
            )
        order = order[~lost.to_numpy()[order]]
        repair = "rows of a reader and text with no time at all, left out"
        account.repairs[repair] += int(lost.sum())
    observed = rows.filter(["reader", *measures, *layout.units, *READING_COVARIATES])
    observed = observed.assign(
        **{n: covariates.as_stored(v) for n, v in rows.filter(like=COVARIATE).items()}
    )
    observed = observed.take(order).reset_index(drop=True)
    if "reader" in rows:
        for name in (name for name in measures if name in DURATIONS):
            zero = observed[name] == 0
            observed[name] = observed[name].mask(zero)
            account.repairs[f"{name} times of 0 ms, now missing"] += int(zero.sum())
        _count_absent_rows(rows, words, account)
    else:
        account.notes.append("reader: no column, so the times are taken as means over readers")
    refuse(
        rows[:1],
        [bool(layout.strict_first_pass) and "first_pass_skip" not in observed],
        "strict_first_pass needs a column first_pass_skip, and there is none. "
        f"{how_to_name('first_pass_skip')}",
    )
    if "first_pass_skip" in observed and layout.strict_first_pass is not False:
        early = observed.columns.intersection(FIRST_PASS_MEASURES)
        late = (observed["first_pass_skip"] == 1) & observed[early].notna().any(axis=1)
        observed.loc[late, early] = np.nan
        account.repairs["first-pass times of words read only later, now missing"] += int(late.sum())
    word_keys = words[WORD_KEY].take(rows["token"].to_numpy()[order])
    return word_keys.reset_index(drop=True).join(observed)


def _count_absent_rows(rows: pd.DataFrame, words: pd.DataFrame, account: Account) -> None:
    trials = rows.groupby(["text", "reader"], observed=True).size()
    lengths = words["text"].value_counts().reindex(trials.index.get_level_values(0).astype("str"))
    absent = int(lengths.sum() - trials.sum())
    account.repairs["words that have no row from a reader of their text"] += absent
    if absent and len(rows.columns.intersection(EYE_MEASURES)):
        account.warnings.append(
            f"{absent:,} words have no row from a reader who read their text. They count as "
            "unobserved, not as skipped; for a skip, give a row with no time."
        )


def _without_false_positions(rows: pd.DataFrame, word_rows: pd.DataFrame) -> pd.DataFrame:
    """Blank out the positions of fixations that are not on a word.

    If the words are numbered from 1, a position of 0 is ambiguous. It may mean "no word", or it may
    mean the first word in a file that counts from 0. The spelling decides, if it is given.
    """
    position, is_zero = rows["position"], rows["position"] == 0
    by_text = word_rows.groupby(word_rows["text"].astype("str"))
    text = rows["text"].astype("str")
    if word_rows["position"].min() == 0 or not is_zero.any():
        is_word = True
    elif "word" in rows:
        is_word = (rows["word"].astype("str") == text.map(by_text["word"].first()))[is_zero].any()
    else:
        is_word = False
        if not (position == text.map(by_text["position"].max())).any():
            refuse(
                rows,
                is_zero,
                "the position is 0, which may mean the first word or no word at all. The words "
                "count from 1, but no fixation is on a text's last word, so the fixations may "
                "count from 0. Number both files alike, or add a column with the fixated word",
            )
    return rows.assign(position=position.where(position >= (0 if is_word else 1)))


def _fixations(rows: pd.DataFrame, words: pd.DataFrame, account: Account) -> pd.DataFrame:
    refuse(rows, ~(rows["fixation"] > 0), "the fixation has no duration")
    clock = next((name for name in ("fixation_index", "onset") if name in rows), None)
    if clock is None:
        account.notes.append("order of fixations: the order of the rows")
    else:
        refuse(rows, rows[clock].isna(), f"the {clock} is missing")
        repeats = rows.duplicated(["reader", "text", clock])
        refuse(rows, repeats, f"an earlier row has the same {clock}, reader and text")
    unknown = ~rows["text"].isin(set(words["text"]))
    refuse(rows, unknown, lambda row: f"the table of words has no text {row['text']}")
    rows = rows.sort_values(["text", "reader", *filter(None, [clock])], kind="stable")
    on_word = rows["token"] >= 0
    account.repairs["fixations outside every word"] += int((~on_word).sum())
    elapsed = rows.groupby(["text", "reader"], observed=True)["fixation"].cumsum()
    return pd.DataFrame(
        {
            "language": words["language"].iloc[0],
            "text": rows["text"].astype("str"),
            "reader": rows["reader"].astype("str"),
            "position": np.where(on_word, words["position"].to_numpy()[rows["token"]], np.nan),
            "duration": rows["fixation"],
            "onset": rows.get("onset", elapsed - rows["fixation"]),
        }
    ).reset_index(drop=True)
