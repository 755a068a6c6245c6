"""Reads a user's file of words to score: a passage a line, or a table with a word a row."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from readscale.errors import ReadscaleError, warn
from readscale.text import Text, text_from_string, text_from_words

TABLE_SUFFIXES = (".csv", ".tsv")
COLUMNS = ("text", "sentence", "position", "word", "separator")


def read_words(path: Path, language: str, separator: str) -> tuple[pd.DataFrame, list[Text]]:
    """The `text` and `position` of every word, and the texts that the words make up."""
    content = _decode(path)
    first = content.partition("\n")[0]
    # Excel saves a tab-separated table as .txt. Prose has a space after its commas.
    has_header = "word" in _header(first) and re.search(r"\t|[,;]\S", first)
    if path.suffix.lower() in TABLE_SUFFIXES or has_header:
        table = _read_table(path, content)
        groups = table.groupby("text", sort=False)
        texts = [_text(rows, language, separator) for _, rows in groups]
        return table[["text", "position"]].reset_index(drop=True), texts

    # Numbered by line, so that a blank line shifts nothing.
    lines = {n: line for n, line in enumerate(content.split("\n"), 1) if line.strip()}
    if not lines:
        raise ReadscaleError(f"{path} has no words.")
    texts = [text_from_string(line, language) for line in lines.values()]
    keys = [
        (n, i + 1) for n, text in zip(lines, texts, strict=True) for i in range(len(text.words))
    ]
    return pd.DataFrame(keys, columns=["text", "position"]), texts


def _decode(path: Path) -> str:
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        content = "\0"
    if "\0" in content:
        raise ReadscaleError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8).")
    return content


def _header(line: str) -> list[str]:
    return [name.strip().strip('"').strip().lower() for name in re.split(r"[,;\t]", line)]


def _read_table(path: Path, content: str) -> pd.DataFrame:
    """The known columns, indexed by line and in text order."""
    first = content.partition("\n")[0]
    names = _header(first)
    if "word" not in names or any(names.count(name) > 1 for name in COLUMNS):
        raise ReadscaleError(
            f"{path}: the first line must name one column `word`, and may name "
            f"text, sentence, position and separator once each. It has: {', '.join(names)}."
        )
    alone = "\t" if path.suffix.lower() == ".tsv" else ","
    delimiter = max((alone, ",", ";", "\t"), key=first.count)
    quoted = delimiter != "\t" or first.startswith('"') or _is_quoted(re.split(r"[\t\n]", content))
    quote = '"' if quoted else None
    reader = csv.reader(io.StringIO(content), delimiter=delimiter, quotechar=quote, strict=True)
    try:
        rows = {reader.line_num: row for row in reader if "".join(row).strip()}  # noqa: B035
    except csv.Error as error:
        raise ReadscaleError(
            f"{path}, line {reader.line_num}: {error}. Check its quotes."
        ) from None
    del rows[1]
    if not rows:
        raise ReadscaleError(f"{path} has no words.")
    for line, row in rows.items():
        if len(row) != len(names):
            raise ReadscaleError(f"{path}, line {line}: {len(row)} fields, not {len(names)}.")

    table = pd.DataFrame(rows.values(), index=list(rows), columns=names)
    table = table[[name for name in COLUMNS if name in names]]
    if "text" not in names and (ignored := [name for name in names if name not in COLUMNS]):
        warn(
            f"{path} has no column `text`, so all its words are one text. If one of "
            f"{', '.join(ignored)} tells texts apart, rename it."
        )
    for name in table.columns.difference(["separator"]):
        table[name] = table[name].str.strip(" ")
        _refuse(path, table[name].str.strip() == "", f"the {name} is empty")
    _refuse(path, table["word"].str.contains("\n"), "a word spans lines; a quote may be open")
    return _in_text_order(path, table if "text" in table else table.assign(text="1"))


def _is_quoted(fields: Iterable[str]) -> bool:
    """Tab-separated files are mostly unquoted, but spreadsheets quote a field that needs it."""
    with_quotes = [field for field in fields if '"' in field]
    return all(re.fullmatch(r'"(?=.*[",].*"$)(?:[^"]|"")*"', field) for field in with_quotes)


def _in_text_order(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    if "position" in table:
        whole = table["position"].str.fullmatch(r"[0-9]{1,9}(\.0)?")
        _refuse(path, ~whole, "the position is not a whole number")
        table["position"] = table["position"].astype(float).astype(int)
    else:
        table["position"] = table.groupby("text").cumcount() + 1
    order = pd.DataFrame({"text": pd.factorize(table["text"])[0], "position": table["position"]})
    table = table.loc[order.sort_values(["text", "position"]).index]
    steps = table.groupby("text")["position"].diff()
    _refuse(path, steps == 0, "this text and position came before; give each word once")
    _refuse(path, steps > 1, "the position before this one is absent, so the context has a gap")
    return table


def _refuse(path: Path, faulty: pd.Series, fault: str) -> None:
    if faulty.any():
        raise ReadscaleError(f"{path}, line {faulty.idxmax()}: {fault}.")


def _text(rows: pd.DataFrame, language: str, separator: str) -> Text:
    separators = list(rows["separator"]) if "separator" in rows else [separator] * len(rows)
    text = text_from_words(list(rows["word"]), separators, language)
    if "sentence" in rows:
        return replace(text, sentences=tuple(pd.factorize(rows["sentence"])[0] + 1))
    return text
