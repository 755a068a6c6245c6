"""How much more each model gains than a placebo, which is a score that knows no context.

Whatever a placebo gains is something about the words themselves that the baseline missed.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from readscale.analyses.evidence import Cell, Evidence, Tables, as_row, groups, range_of_models
from readscale.analyses.seeds import seed_noise, without_seeds
from readscale.results import DATA, SETTINGS
from readscale.stats.inference import ratio_over_clusters, widened

# The seeds of one model agree in these, once `without_seeds` has named them.
MODEL = [*DATA, "family", "model", *SETTINGS]


def find_placebo(evidence: Evidence) -> Tables:
    if evidence.placebos.empty:
        return {}
    rows = [
        keys | gain
        for keys, seeds in groups(without_seeds(evidence.singles), MODEL)
        if (gain := _over_placebo(evidence, seeds))
    ]
    return {"placebos": rows}


def lead_over_placebo(evidence: Evidence, at: Hashable) -> dict[str, Any] | None:
    """Give the row of the table `placebos` for a cell's model, if it has one."""
    cells = without_seeds(evidence.results)
    return _over_placebo(evidence, _alike(cells, cells.loc[at], MODEL))


def placebo_for(evidence: Evidence, cell: Cell) -> Cell | None:
    at = evidence.placebo_of_cells[cell.name]
    return None if pd.isna(at) else evidence.placebos.loc[at]


def placebo_on(evidence: Evidence, cell: Cell, words: pd.Index) -> dict[str, Any]:
    """Name a cell's placebo, and give its ΔLL per row on those of these words that it has."""
    if (placebo := placebo_for(evidence, cell)) is None:
        return {}
    gain, rows = evidence.by_word(placebo)[["dll", "n"]].reindex(words).sum()
    return {"placebo": placebo["model"], "placebo_dll_per_row": gain / rows} if rows else {}


def _alike(cells: pd.DataFrame, cell: Cell, keys: list[str]) -> pd.DataFrame:
    for key in keys if len(cells) else ():
        cells = cells[cells[key].isna() if pd.isna(cell[key]) else cells[key] == cell[key]]
    return cells


def _over_placebo(evidence: Evidence, seeds: pd.DataFrame) -> dict[str, Any] | None:
    """Compare the mean of a model's seeds with the placebo, on the rows that they share.

    Return None if there is no placebo, or if they share too little for an interval.
    """
    if (placebo := placebo_for(evidence, seeds.iloc[0])) is None:
        return None
    sums, sizes = evidence.on_shared_words(
        pd.concat([seeds, evidence.placebos.loc[[placebo.name]]])
    )
    if sizes.index.get_level_values(0).nunique() < 2:
        return None
    of_seeds, of_placebo = sums[seeds.index], sums[placebo.name]
    gains = of_seeds.sum() / sizes.sum()
    noise = seed_noise(gains, np.full(len(seeds), 1 / len(seeds)), seeds["model"])
    lead = widened(ratio_over_clusters(of_seeds.mean(axis=1) - of_placebo, sizes), noise)
    about = {
        "placebo": placebo["model"],
        "n_rows": sizes.sum(),
        "dll_per_row": gains.mean(),
        "placebo_dll_per_row": of_placebo.sum() / sizes.sum(),
    }
    return about | as_row(lead) | range_of_models(seeds)
