"""This module reads a user's own surprisals or cloze probabilities, which stand as a model."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from readscale.corpora.layout import Layout
from readscale.corpora.tabular import texts
from readscale.corpora.tabular.rows import Account, Request, borrowed_names, read_rows
from readscale.corpora.tabular.values import labels, refuse
from readscale.errors import ReadscaleError
from readscale.external_scores.release import GivenScores
from readscale.spreadsheet import unguarded

# What turns each unit into bits, or into a probability.
FACTORS = {"bits": 1, "nats": 1 / math.log(2), "probability": 1, "percent": 0.01}
FACTORS |= {"log_probability": -1 / math.log(2), "log10_probability": -math.log2(10)}
BYTE_TOKEN = r"<0x[0-9A-F]{2}>"
SPECIAL_TOKEN = r"\s*(<(?!0x)\S+>|\[[A-Z]{3}\])"
ROLES = ("text", "sentence", "position", "word", "token", "score")


def given_scores(
    settings: GivenScores, file: Path | None, words: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Give a row for each word of one language, and a record of what is known of the scores."""
    notes: list[str] = []
    if file is None:
        rows = words.assign(
            file=f"The column {settings.column}", score=words[f"score/{settings.column}"]
        )
        rows["row"] = "of text " + words["text"] + ", word " + words["position"].astype("str")
        scores = _bits(rows, settings, notes).to_frame("uncorrected")
    else:
        scores = _from_file(settings, file, words, notes)
    # Many tools give 0 to the first token of their input, which nothing predicts.
    opening = scores.pop("opening") if "opening" in scores else scores["uncorrected"]
    unscored = ~words.duplicated(["text", "sentence"]) & (opening == 0)
    if unscored.any() and settings.unit not in ("probability", "percent"):
        scores[unscored] = np.nan
        notes.append(f"{unscored.sum()} sentences open with a score of 0, taken as none.")
    if scores["uncorrected"].isna().all():
        raise ReadscaleError(f"{file or settings.column} gives no word a score.")
    record = {"start_token": "unstated", "window_scheme": "unstated", "notes": notes}
    return scores.assign(surprisal=scores["uncorrected"]), record


def _bits(rows: pd.DataFrame, settings: GivenScores, notes: list[str]) -> pd.Series:
    assert settings.unit
    bits = scaled = rows["score"] * FACTORS[settings.unit]
    wrong = scaled < 0
    if settings.unit in ("probability", "percent"):
        wrong, zero = wrong | (scaled > 1), scaled == 0
        if settings.zero is None:
            advice = "Set zero to the probability to use, such as half of one response's"
            refuse(rows, zero, f"a probability of 0 has infinite surprisal. {advice}")
        elif zero.any():
            notes.append(f"{zero.sum():,} probabilities of 0 were taken as {settings.zero}.")
        bits = -np.log2(scaled.mask(zero, settings.zero).mask(wrong))
    refuse(rows, wrong, lambda row: f"{row['score']:g} is impossible in the unit {settings.unit}")
    return bits + 0.0


def _from_file(
    settings: GivenScores, path: Path, words: pd.DataFrame, notes: list[str]
) -> pd.DataFrame:
    account = Account()
    roles = [*ROLES, *words.filter(["condition"])]
    request = Request(roles, [["score"], ["word", "token"]], Layout(), words["language"].iloc[0])
    chosen = borrowed_names(path, request, settings.corpus_columns)
    chosen |= {str(role): names for role, names in settings.columns.items()}
    chosen |= {"score": [settings.column]} if settings.column else {}
    rows = read_rows({path.name: path}, replace(request, chosen=chosen), account)
    is_keyed = "position" in rows and "token" not in rows
    if "text" not in rows and words["text"].nunique() == 1:
        rows["text"] = pd.Categorical(words["text"][:1]).repeat(len(rows))
    elif "text" not in rows:
        refuse(rows[:1], ["sentence" not in rows], "there is no column `text`")
        rows["text"] = rows["sentence"]
    if "word" in rows:
        rows["word"] = labels(rows["word"], unguarded)
    rows["text"] = labels(rows["text"], unguarded)
    rows = texts.with_keys(rows, account)
    unknown = ~rows["text"].isin(set(words["text"]))
    refuse(rows, unknown, lambda row: f"the corpus has no text {row['text']}")
    rows["bits"] = _bits(rows, settings, notes)

    if is_keyed:
        refuse(rows, rows["position"].isna(), "the position is missing")
        rows["owner"] = texts.find_words(rows, _keyed_like(rows, words), account)
        rows = rows.drop_duplicates(["owner", "bits"])
        refuse(rows, rows.duplicated("owner"), "this word has another score in an earlier row")
        return rows.set_index("owner")["bits"].reindex(words.index).to_frame("uncorrected")

    rows = rows.sort_values(["text", *["sentence"] * _restarts(rows), "position"], kind="stable")
    parts = [
        _charged(tokens, words[words["text"] == name])
        for name, tokens in rows.groupby("text", observed=True)
    ]
    scores = pd.concat(parts).reindex(words.index)
    return scores if "token" in rows else scores.drop(columns="tokens")


def _restarts(rows: pd.DataFrame) -> bool:
    return "sentence" in rows and bool(rows.duplicated(["text", "position"]).any())


def _keyed_like(rows: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Key the words by the numbers in the corpus's file, if the rows can give those too."""
    if "given_part" in words and ("sentence" in rows or not words["given_part"].any()):
        return words.assign(part=words["given_part"], position=words["given_position"])
    return words.assign(part=0)


def _charged(rows: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Sum tokens by word. A token that spans two words leaves both without a score."""
    tokens = rows["token" if "token" in rows else "word"].astype("str")
    letters = ["".join(word.split()) for word in words["word"]]
    text = "".join(letters)
    is_special = tokens.map(
        lambda t: bool(re.fullmatch(SPECIAL_TOKEN, t)) and t.strip() not in text
    )
    rows, tokens = rows[~is_special], tokens[~is_special]

    readings = (
        [re.sub(rb"\s|\xe2\x96\x81|\xc2\xa0|\xe3\x80\x80", b"", piece) for piece in pieces]
        for pieces in _as_bytes(list(tokens))
    )
    whole = text.encode()

    def agreement(pieces: list[bytes]) -> int:
        return len(commonprefix([b"".join(pieces), whole]))  # noqa: RUF071

    pieces = max(readings, key=agreement)
    lengths = np.array(list(map(len, pieces)), int)
    ends, agreed = lengths.cumsum(), agreement(pieces)
    if b"".join(pieces) != whole:
        rest = whole[agreed:].decode(errors="ignore")[:20]
        if rows.empty or agreed == ends[-1]:
            raise ReadscaleError(f"The scores of text {words['text'].iloc[0]} end before “{rest}”.")
        fault = f"the tokens must spell the whole text, which here goes on “{rest}”"
        refuse(rows, np.arange(len(rows)) == np.argmax(ends > agreed), fault)

    word_ends = list(accumulate(len(word.encode()) for word in letters))
    first = np.searchsorted(word_ends, ends - lengths, "right")  # a space goes with the next word
    last = np.maximum(np.searchsorted(word_ends, ends, "left"), first)
    by_word = rows["bits"].groupby(first)
    table = pd.DataFrame({"uncorrected": by_word.sum(skipna=False), "tokens": by_word.size()})
    table = table.assign(opening=by_word.first()).reindex(range(len(words))).astype(float)
    for start, stop in zip(first[last > first], last[last > first], strict=True):
        table.loc[start:stop] = np.nan
    return table.set_axis(words.index)


def _as_bytes(tokens: Sequence[str]) -> Iterator[list[bytes]]:
    """Yield each way to read the tokens as bytes: SentencePiece's, and then GPT-2's."""
    yield [
        bytes.fromhex(token[3:5]) if re.fullmatch(BYTE_TOKEN, token) else token.encode()
        for token in tokens
    ]
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(b): b for b in printable} | {chr(256 + n): b for n, b in enumerate(others)}
    with suppress(KeyError):
        yield [bytes(byte_of[character] for character in token) for token in tokens]
