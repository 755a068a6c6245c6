"""This module reads the results of Ibex and PCIbex, whose comments name the columns below them."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle

SIGN = re.compile(
    r"^# (Columns below this comment|The lines below this comment|\.\.\.First 7\.\.\.)", re.M
)
FIRST_SEVEN = (
    *("Time results were received", "MD5 hash of participant's IP address", "Controller name"),
    *("Item number", "Element number", "Type", "Group"),
)
# A comment names one column as `# 8. Word.` or `# Col. 8: Word.`, or several as `[8] Word -- `.
ONE_NAME = re.compile(r"#\s+(?:Col\. )?(\d+)[.:] (.*?)\.?$")
MANY_NAMES = re.compile(r"\[(\d+)\] (.*?)(?: -- |$)")


def records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number, and its values by the names that were in force there."""
    layouts = [dict(enumerate(FIRST_SEVEN, 1))]
    turns = cycle(layouts)  # the lines may come in groups, with a layout for each
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("#"):
            names = next(turns)
            values = enumerate(line.split(","), 1)
            yield number, {names.get(at, f"column {at}"): value for at, value in values}
            continue
        if SIGN.match(line):
            layouts = [] if "lines below" in line else [dict(enumerate(FIRST_SEVEN, 1))]
        elif re.match(r"# Line \d+:", line):
            layouts.append({})
        named = MANY_NAMES.findall(line) if "First 7" in line else ONE_NAME.findall(line)
        if named and layouts:  # PCIbex names again only the columns that change
            layouts[-1] |= {int(at): name for at, name in named}
            turns = cycle(layouts)
