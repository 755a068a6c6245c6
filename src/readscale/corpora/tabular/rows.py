"""This module reads files into one table, with a column for each role.

The extra columns `file` and `row` say where each row came from, for error messages.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from ftfy.badness import is_bad
from pandas.api.types import union_categoricals

from readscale.corpora.layout import COVARIATE, FIXATION_ROLES, LABEL_ROLES, NEGATION, Layout
from readscale.corpora.raw.lists import holds_lists, spread_lists
from readscale.corpora.raw.tools import Tool
from readscale.corpora.tabular import selection, values
from readscale.corpora.tabular.account import Account
from readscale.corpora.tabular.columns import (
    HINTS,
    Chosen,
    assign_roles,
    count_known,
    how_to_name,
    listed,
    plain,
    tool_of,
)
from readscale.corpora.tabular.files import DATE_MARK, open_sheet, reading
from readscale.corpora.tabular.sheet import Sheet, check_size
from readscale.errors import ReadscaleError
from readscale.measures import MEASURES

Found = dict[str, list[int]]  # the columns of each role
# Where a time, a position or a score should be, TRUE is a mistake and not the number 1.
NEVER_TRUTHS = (*MEASURES, *FIXATION_ROLES, "position", "score", "frequency")


@dataclass(frozen=True)
class Request:
    """A request says which columns to read from a file.

    Roles that start with `label/` are kept as text.
    """

    roles: Collection[str]  # sought under their usual names
    needed: Sequence[Sequence[str]]  # the file must have at least one role from each group
    layout: Layout
    language: str
    chosen: Chosen = field(default_factory=dict)  # column names, in addition to the layout's
    other_sheets: Any = None  # sheet names that the user gave for another file

    @property
    def named(self) -> Chosen:
        own = {role: names for role, names in self.layout.columns.items() if role in self.roles}
        return {
            **own,
            **self.chosen,
            **{f"where/{key}": [key.removesuffix(NEGATION)] for key in self.layout.where},
        }


def read_rows(files: Mapping[str, Path], request: Request, account: Account) -> pd.DataFrame:
    """Read the files into one table.

    If there are several files and they have no reader column, each file is taken as one reader, who
    is named after the file.
    """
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
    for (name, value), is_found in account.sought.items():
        if not is_found:
            account.warnings.append(f"`where` names {value!r}, but no row has that {name}.")
    if "label/number" in rows and account.columns["label/number"] != account.columns["text"]:
        pairs = rows[["text", "label/number"]].drop_duplicates()
        if (pairs.nunique() == len(pairs)).all():
            rows["text"] = rows["label/number"]
            account.notes.append(f"text: named by {account.columns['label/number'][0]}")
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
    """Return those of another file's column choices whose columns this file also has."""
    if not other:  # opening a workbook is slow
        return {}
    header = set(map(plain, read_header(path, replace(request, chosen=other))))
    return {
        role: names
        for role, names in other.items()
        if role in request.roles and names and set(map(plain, names)) <= header
    }


def _open(path: Path, request: Request) -> Sheet:
    recognise = partial(count_known, roles=request.roles, chosen=request.named)
    with reading(path):
        return open_sheet(path, recognise, request.layout, request.language, request.other_sheets)


def find_columns(path: Path, request: Request) -> tuple[Sheet, Found]:
    sheet = _open(path, request)
    tool = tool_of(sheet.header, sheet.kind)
    try:
        found = assign_roles(sheet.header, request.roles, request.named, tool)
        for group in request.needed:
            # Whether its lists give the positions is known only once the cells are loaded.
            if not (found.keys() & set(group) or (tool.has_lists and group == ["position"])):
                raise ReadscaleError(_no_column(group, sheet))
    except ReadscaleError as error:
        raise ReadscaleError(f"{path}: {error}.") from None
    return sheet, found


def _no_column(roles: Sequence[str], sheet: Sheet) -> str:
    advice = how_to_name(roles[0] if len(roles) < 3 else "ROLE")
    return f"no column was recognised as the {' or '.join(roles)}. {advice}. {listed(sheet.header)}"


def _read_file(path: Path, request: Request, account: Account) -> pd.DataFrame:
    sheet, found = find_columns(path, request)
    tool, layout = tool_of(sheet.header, sheet.kind), request.layout
    account.notes += [f"the layout: {tool.name}"] * bool(tool.name)
    loaded = found | (
        selection.tools_columns(sheet.header, tool) if "text" in request.roles else {}
    )
    names = {index: sheet.header[index].strip() for indices in loaded.values() for index in indices}
    used = {at for role in found if not role.startswith("label/version") for at in found[role]}
    account.unused += [
        n.strip() for at, n in enumerate(sheet.header) if n.strip() and at not in used
    ]
    with reading(path):
        cells = sheet.load(list(names))
        for index in [*found.get("word", ()), *found.get("token", ())]:
            _refuse_reformatted(path, sheet.reformatted(index))
    if doubt := cells.attrs.pop("doubt", None):
        account.warnings.append(f"{path.name}: {doubt}")
    cells = _without_layout_rows(cells, names, account)
    cells = selection.selected(
        cells, loaded, tool if "text" in request.roles else Tool(), layout.where, account
    )
    columns = {
        role: [cells[index] for index in indices]
        for role, indices in found.items()
        if not role.startswith("where/")
    }
    columns = _by_word(columns, tool, str(path), account)
    if ["position"] in request.needed and "position" not in columns:
        raise ReadscaleError(f"{path}: {_no_column(['position'], sheet)}.")

    rows = pd.DataFrame({"row": next(iter(columns.values()))[0].index})
    rows["file"] = _constant(str(path), rows)
    for role, parts in columns.items():
        account.columns[role] = [names[index] for index in found.get(role, ())]
        name = " + ".join(account.columns[role]) or "the lists of times"
        rows[role] = _convert(rows, role, name, [p.set_axis(rows.index) for p in parts], layout)
        if role in MEASURES and tool.seconds and fnmatchcase(name.lower(), tool.seconds):
            rows[role] = rows[role] if layout.time_unit else (rows[role] * 1000).round(9)
            name += ", in seconds" * (layout.time_unit != "ms")
        if role not in HINTS:
            account.notes.append(f"{role.removeprefix('label/').removeprefix(COVARIATE)}: {name}")
    for name, pattern in tool.timed.items():
        is_wrong = ~selection.matching(cells[loaded[f"tool/{name}"][0]][rows["row"]], pattern)
        for role in rows.columns.intersection(list(MEASURES)):
            rows[role] = rows[role].mask(is_wrong.to_numpy())
        account.repairs["times of wrong choices, now missing"] += int(is_wrong.sum())
    if "word" in rows:
        rows["word"] = _as_shown(rows, layout.space_mark or tool.space_mark, sheet, account)
    if sheet.note:
        account.notes.append(f"{path.name}: {sheet.note}")
    return rows


def _refuse_reformatted(path: Path, cells: list[str]) -> None:
    if cells:
        raise ReadscaleError(
            f"{path}: the words in {', '.join(cells[:10])} are stored as numbers, so they may not "
            "be what readers saw. For example, 50% is stored as 0.5. Save the sheet as CSV, which "
            "keeps what is displayed."
        )


def _by_word(
    columns: dict[str, list[pd.Series]], tool: Tool, file: str, account: Account
) -> dict[str, list[pd.Series]]:
    """Drop the rows that hold no word, and expand each list of times into a row for each word."""
    timed = next((role for role in MEASURES if role in columns), None)
    if not timed or "word" not in columns:
        return columns
    words, times, spread = columns["word"][0], columns[timed][0], {}
    if holds_lists(times):
        table = spread_lists(words, times, tool.fields, file)
        spread = {"word": [table["word"]], timed: [table["time"]], "position": [table["position"]]}
        spread["label/trial"] = [table.index.to_series().astype(float)]
        kept = table.index
    elif "position" in columns:
        is_blank = selection.matching(columns["position"][0], r"|\.|NA")
        kept = words.index[~(is_blank & selection.matching(words, r"|\.|NA"))]
    else:
        return columns
    dropped = len(words) - kept.nunique()
    account.repairs["rows of no word, such as questions, left out"] += dropped
    if not (dropped or spread):
        return columns
    return {role: [part[kept] for part in parts] for role, parts in columns.items()} | spread


def _as_shown(rows: pd.DataFrame, space: str | None, sheet: Sheet, account: Account) -> pd.Series:
    words = rows["word"]
    if not sheet.is_unicode:
        garbled = [word for word in words.cat.categories if not word.isascii() and is_bad(word)]
        values.refuse(
            rows,
            words.isin(garbled),
            "the file mixes UTF-8 with another encoding. Save it all as UTF-8",
        )
    marks = {"%2C": (",", "words with Ibex's %2C, now a comma")}
    marks |= {space: (" ", f"regions with {space}, now a space")} if space else {}
    for mark, (meant, repair) in marks.items():
        if count := words.str.contains(mark, regex=False).sum():
            words = values.labels(words, partial(_replaced, mark, meant))
            account.repairs[repair] += int(count)
    return words


def _replaced(mark: str, meant: str, words: pd.Series) -> pd.Series:
    return words.str.replace(mark, meant).str.strip(" ")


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
    if len(names) > 1:  # with only one column, a cell `word` may be a real word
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
            (r"[\t\n\r]", "the word spans lines or fields. Look for a quote that is not closed"),
            (rf"^{DATE_MARK}\d+[-:]", "the word is a date. A spreadsheet may have changed it"),
            (
                r"^#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A)$",
                "the word is a spreadsheet's error code. Type the real word in its place",
            ),
            (
                "\ufffd",
                "the word has a character that was lost in an earlier decoding. "
                "Export the file again from its source, as UTF-8",
            ),
        ):
            damaged = words.cat.categories.str.contains(pattern)
            values.refuse(rows, damaged[words.cat.codes], fault)
        return words
    if role.startswith(COVARIATE):
        return values.numbers_or_categories(rows, name, column, layout.decimal, layout.missing)
    if role == "region":
        return values.categories(column, [*layout.missing, "-"])
    if role not in LABEL_ROLES and not role.startswith("label/"):
        small = role.partition("/")[0] in ("score", "frequency")
        truths = role.partition("/")[0] not in NEVER_TRUTHS
        return values.numbers(rows, name, column, layout.decimal, layout.missing, small, truths)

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
