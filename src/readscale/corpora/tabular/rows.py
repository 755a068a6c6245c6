"""Reads files into one table with a column per role, and each row's `file` and `row`."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from readscale.corpora.layout import COVARIATE, LABEL_ROLES, Layout
from readscale.corpora.tabular import values
from readscale.corpora.tabular.columns import (
    Chosen,
    assign_roles,
    count_known,
    how_to_name,
    listed,
    plain,
)
from readscale.corpora.tabular.files import DATE_MARK, open_sheet, reading
from readscale.corpora.tabular.sheet import Sheet, check_size
from readscale.errors import ReadscaleError


@dataclass(frozen=True)
class Request:
    """What to take from a file. Roles that start with `label/` are kept as text."""

    roles: Collection[str]  # sought under their usual names
    needed: Sequence[Sequence[str]]  # one role of each group
    layout: Layout
    language: str
    chosen: Chosen = field(default_factory=dict)  # beside the layout's own

    @property
    def named(self) -> Chosen:
        own = {role: names for role, names in self.layout.columns.items() if role in self.roles}
        return {**own, **self.chosen, **{f"where/{name}": [name] for name in self.layout.where}}


@dataclass
class Account:
    """What a reader tells the user: how it understood the files, and what it changed."""

    notes: list[str] = field(default_factory=list)
    repairs: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def drop(self, rows: pd.DataFrame, unwanted: pd.Series, why: str) -> pd.DataFrame:
        self.repairs[why] += int(unwanted.sum())
        return rows[~np.asarray(unwanted)] if unwanted.any() else rows


def read_rows(files: Mapping[str, Path], request: Request, account: Account) -> pd.DataFrame:
    """Several files without a column of readers are a reader each, named by their keys."""
    parts: list[pd.DataFrame] = []
    for name, path in files.items():
        rows = _read_file(path, request, account)
        if len(files) > 1 and "reader" in request.roles and _lacks_reader(rows, request):
            rows["reader"] = _constant(
                Path(name.removesuffix(".gz")).with_suffix("").as_posix(), rows
            )
            account.notes.append("reader: the file's name")
        if parts and (odd := set(rows) ^ set(parts[0])):
            raise ReadscaleError(
                f"Only one of {next(iter(files.values()))} and {path} has a column for "
                f"{', '.join(sorted(odd))}. The files must have the same columns."
            )
        parts.append(rows)
        check_size(path, sum(map(len, parts)))
    rows = concatenate(parts)
    if rows.empty:
        cause = " that meet the conditions of `where`" if request.layout.where else ""
        raise ReadscaleError(f"{', '.join(map(str, files.values()))} has no rows{cause}.")
    return rows


def concatenate(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    if len(parts) == 1:
        return parts[0].reset_index(drop=True)

    def joined(name: str) -> object:
        columns = [part[name] for part in parts]
        if not any(isinstance(column.dtype, pd.CategoricalDtype) for column in columns):
            return np.concatenate(columns)
        # A covariate may have only numbers in one file, and text in another.
        return union_categoricals(
            [values.categories(c, ()) if c.dtype.kind == "f" else c for c in columns]
        )

    return pd.DataFrame({name: joined(name) for name in parts[0]}, copy=False)


def read_header(path: Path, request: Request) -> list[str]:
    return [name.strip() for name in _open(path, request).header]


def borrowed_names(path: Path, request: Request, other: Chosen) -> dict[str, Sequence[str]]:
    """Those of another file's choices of columns that this file also has."""
    header = set(map(plain, read_header(path, replace(request, chosen=other))))
    return {
        role: names
        for role, names in other.items()
        if role in request.roles and names and set(map(plain, names)) <= header
    }


def _open(path: Path, request: Request) -> Sheet:
    recognise = partial(count_known, roles=request.roles, chosen=request.named)
    with reading(path):
        return open_sheet(path, recognise, request.layout, request.language)


def find_columns(path: Path, request: Request) -> tuple[Sheet, dict[str, list[int]]]:
    sheet = _open(path, request)
    try:
        found = assign_roles(sheet.header, request.roles, request.named)
        for group in request.needed:
            if not found.keys() & set(group):
                raise ReadscaleError(
                    f"no column is known to be the {' or '.join(group)}. "
                    f"{how_to_name(group[0] if len(group) < 3 else 'ROLE')}. {listed(sheet.header)}"
                )
    except ReadscaleError as error:
        raise ReadscaleError(f"{path}: {error}.") from None
    return sheet, found


def _read_file(path: Path, request: Request, account: Account) -> pd.DataFrame:
    sheet, found = find_columns(path, request)
    names = {index: sheet.header[index].strip() for indices in found.values() for index in indices}
    with reading(path):
        cells = sheet.load(list(names))
    cells = _without_layout_rows(cells, names, account)
    for name, kept in request.layout.where.items():
        allowed = {values.TRUTH.get(value.lower(), value) for value in kept}
        said = values.identifiers(cells[found.pop(f"where/{name}")[0]])
        allowed |= {v for v in said.cat.categories if values.TRUTH.get(v.lower()) in allowed}
        why = f"rows left out where {name} is not {' or '.join(kept)}"
        cells = account.drop(cells, ~said.isin(allowed), why)

    rows = pd.DataFrame({"row": cells.index}, cells.index)
    rows["file"] = _constant(str(path), rows)
    for role, indices in found.items():
        name = " + ".join(names[index] for index in indices)
        rows[role] = _convert(rows, role, name, [cells[index] for index in indices], request.layout)
        account.notes.append(f"{role.removeprefix('label/').removeprefix(COVARIATE)}: {name}")
    if "word" in rows and (encoded := rows["word"].str.contains("%2C")).any():
        rows["word"] = values.labels(rows["word"], lambda spelt: spelt.str.replace("%2C", ","))
        account.repairs["words with Ibex's %2C, now a comma"] += int(encoded.sum())
    if sheet.note:
        account.notes.append(f"{path.name}: {sheet.note}")
    return rows


def _without_layout_rows(
    cells: pd.DataFrame, names: Mapping[int, str], account: Account
) -> pd.DataFrame:
    def all_hold(texts: Mapping[int, str]) -> pd.Series:
        held = pd.Series(True, cells.index)
        for index, text in texts.items():
            column = cells[index]
            if column.dtype.kind == "f":
                held &= column.isna() & (text == "")
            elif held.any():
                held[held] = column[held].str.strip(values.PADDING) == text
        return held

    cells = account.drop(cells, all_hold(dict.fromkeys(names, "")), "empty rows")
    if len(names) > 1:  # alone, the word `word` is a word
        cells = account.drop(cells, all_hold(names), "repeated headers")
    return cells


def _convert(
    rows: pd.DataFrame, role: str, name: str, columns: list[pd.Series], layout: Layout
) -> pd.Series:
    column = columns[0]
    if role in ("separator", "token"):
        return values.labels(column, lambda written: written)
    if role == "word":
        words = values.labels(column)
        for pattern, fault in (
            (r"[\t\n\r]", "the word spans lines or fields. A quote may be open"),
            (rf"^{DATE_MARK}\d+[-:]", "the word is a date. A spreadsheet may have changed it"),
            (r"^#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A)$", "the word is a spreadsheet's error"),
            ("\ufffd", "the word has a character that was lost in an earlier decoding"),
        ):
            damaged = words.cat.categories.str.contains(pattern)
            values.refuse(rows, damaged[words.cat.codes], fault)
        return words
    if role.startswith(COVARIATE):
        return values.numbers_or_categories(rows, name, column, layout.decimal, layout.missing)
    if role == "region":
        return values.categories(column, layout.missing)
    if role not in LABEL_ROLES and not role.startswith("label/"):
        small = role.partition("/")[0] in ("score", "frequency")
        return values.numbers(rows, name, column, layout.decimal, layout.missing, small)

    parts = [values.identifiers(column) for column in columns]
    if len(parts) == 1:
        return parts[0]
    table = pd.concat(parts, axis=1, keys=range(len(parts)))
    codes = table.groupby(list(table), sort=False, observed=True).ngroup().to_numpy()
    joined = pd.Series(["/".join(key) for key in table.drop_duplicates().itertuples(index=False)])
    return values.labels(joined.astype("str")).iloc[codes].set_axis(rows.index)


def _lacks_reader(rows: pd.DataFrame, request: Request) -> bool:
    return "reader" not in rows and "reader" not in request.layout.columns


def _constant(label: str, rows: pd.DataFrame) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(len(rows), np.int8), pd.Index([label], dtype="str"))
