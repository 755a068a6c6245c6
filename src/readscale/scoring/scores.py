"""Every kind of model returns its scores in this form."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Scores:
    table: pd.DataFrame  # a row per word, in bits, missing where a word cannot be scored
    record: dict[str, Any]  # how they were made
