"""This module drops and counts unwanted rows: questions, practice, and those `where` excludes."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from readscale.corpora.layout import NEGATION
from readscale.corpora.raw.tools import Tool
from readscale.corpora.tabular import values
from readscale.corpora.tabular.account import Account
from readscale.corpora.tabular.columns import plain

PRACTICE = r"(?i)\bprac\b|practi[cs]e"


def tools_columns(header: Sequence[str], tool: Tool) -> dict[str, list[int]]:
    """Find the columns in which a tool marks its words, its valid times and its practice trials."""
    wanted = {plain(name): name for name in (*tool.words, *tool.timed, *tool.practice)}
    return {f"tool/{wanted[plain(n)]}": [at] for at, n in enumerate(header) if plain(n) in wanted}


def matching(cells: pd.Series, pattern: str) -> pd.Series:
    said = values.identifiers(cells)
    return said.isin([value for value in said.cat.categories if re.fullmatch(pattern, value)])


def selected(
    cells: pd.DataFrame,
    found: Mapping[str, list[int]],
    tool: Tool,
    where: Mapping[str, Sequence[str]],
    account: Account,
) -> pd.DataFrame:
    """Keep the rows that hold a word, are not from practice trials, and meet `where`."""
    for name, pattern in tool.words.items():
        is_word = matching(cells[found[f"tool/{name}"][0]], pattern)
        cells = account.drop(cells, ~is_word, "rows of no word, such as questions, left out")
    by_user = [found[f"where/{key}"] for key in where]
    for name in tool.practice:
        if (column := found.get(f"tool/{name}")) and column not in by_user:
            pattern = "(?i)true|yes|1" if "practice" in name else f"(?i).*({PRACTICE[4:]}).*"
            is_practice = matching(cells[column[0]], pattern)
            cells = account.drop(cells, is_practice, "practice rows left out")

    columns = {key: values.identifiers(cells[found[f"where/{key}"][0]]) for key in where}
    for key, said in columns.items():
        name, is_negated = key.removesuffix(NEGATION), key.endswith(NEGATION)
        known = {value: _as_truth(value) for value in said.cat.categories}
        # Commas separate several values, unless the column has a value with those commas in it.
        listed = [v for one in where[key] for v in ([one] if one in known else one.split(","))]
        for value in listed:
            account.sought[name, value] |= _as_truth(value) in known.values()
        chosen = [value for value, truth in known.items() if truth in map(_as_truth, listed)]
        why = f"rows left out where {name} is {'' if is_negated else 'not '}{' or '.join(listed)}"
        cells = account.drop(cells, said[cells.index].isin(chosen) == is_negated, why)
    return cells


def _as_truth(value: str) -> str:
    return values.TRUTH.get(value.lower(), value)
