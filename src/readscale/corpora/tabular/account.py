"""An account records, for the user, how a corpus's files were understood and what was changed."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

LIKE_A_TIME = r"(?i)dur|time|dwell|gaze|go.?past|latency|pass|(^|[\W_])(rt|ms)s?($|[\W_])|(?-i:RT)"


@dataclass
class Account:
    notes: list[str] = field(default_factory=list)
    repairs: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)  # each role's column names
    unused: list[str] = field(default_factory=list)
    # For each column and value that `where` names, this says whether any file had that value.
    sought: dict[tuple[str, str], bool] = field(default_factory=lambda: defaultdict(bool))

    def drop(self, rows: pd.DataFrame, unwanted: pd.Series, why: str) -> pd.DataFrame:
        self.repairs[why] += int(unwanted.sum())
        return rows[~np.asarray(unwanted)] if unwanted.any() else rows

    def note_unused(self) -> None:
        names = list(dict.fromkeys(self.unused))
        times = [name for name in names if re.search(LIKE_A_TIME, name)]
        if others := [name for name in names if name not in times]:
            self.notes.append(f"not used: {', '.join(others)}")
        if times:
            advice = "name one as in --column total=NAME"
            self.notes.append(
                f"not used, though they look like times ({advice}): {', '.join(times)}"
            )

    def text_option(self, otherwise: str = "condition") -> str:
        """Suggest the `--column` option that would make each version of an item a separate text."""
        likely = (name for name in self.unused if re.search(r"(?i)cond|version|^list", name))
        names = [*self.columns.get("text", ["item"]), next(likely, otherwise)]
        option = f"text={','.join(names)}"
        return f"--column {option!r}" if " " in option else f"--column {option}"
