"""What every kind of table file is opened as, and the limits on its size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from readscale.errors import ReadscaleError

MAX_ROWS, MAX_BYTES = 30_000_000, 20_000_000_000
# How far down a header is sought.
TITLE_ROWS = 100

# How many of a row's cells name a column that is sought.
Recognise = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    # Those columns, as numbers or text, indexed by row as a user would count it.
    load: Callable[[Sequence[int]], pd.DataFrame]
    note: str = ""
    kind: str = ""  # of a file that is no ordinary table, as tools.yaml names it
    is_unicode: bool = True
    # Name the cells of a column that a workbook displays otherwise than it stores them.
    reformatted: Callable[[int], list[str]] = lambda column: []


def sheet_of_records(records: Iterable[tuple[int, Mapping[str, str]]], kind: str = "") -> Sheet:
    """Make a sheet of rows that each have their own names for their values."""
    table = (
        pd.DataFrame.from_dict(dict(records), orient="index", dtype="str").fillna("").sort_index()
    )
    numbered = table.set_axis(range(table.shape[1]), axis=1)
    return Sheet(list(table), lambda wanted: numbered[list(wanted)], kind=kind)


def check_size(path: Path, rows: int = 0, size: int = 0) -> None:
    if rows > MAX_ROWS or size > MAX_BYTES:
        raise ReadscaleError(
            f"{path} takes the corpus past the limit of {MAX_ROWS:,} rows or "
            f"{MAX_BYTES / 1e9:.0f} GB. Divide it, or average over readers."
        )


def header_rank(cells: Iterable[str], recognise: Recognise) -> tuple[int, int]:
    """The header is the row with the most known names; failing any, the first of the widest."""
    filled = [cell for cell in cells if cell.strip()]
    known = recognise(filled)
    return known, 0 if known else len(filled)
