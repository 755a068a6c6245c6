"""This module holds what an analysis may read, and the arithmetic over texts that they share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from readscale.labels import join_labels, split_labels
from readscale.regression.evaluation import ENOUGH_TEXTS
from readscale.results import is_plain
from readscale.stats.inference import Estimate, ratio_over_clusters

DRAWS = 2000

Tables = dict[str, Any]  # each a DataFrame, or a list of rows
Cell: TypeAlias = pd.Series  # a row of the results


@dataclass(frozen=True)
class Evidence:
    attempted: pd.DataFrame  # every cell, in the study's order
    corpus: Callable[[str, str, str], pd.DataFrame]  # by name, language and table
    rows: Callable[[Cell], pd.DataFrame]  # those that have a ΔLL
    scores: Callable[[Cell], pd.DataFrame]
    curves: Callable[[Cell], dict[str, Any]]
    _summed: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def results(self) -> pd.DataFrame:
        """Give the cells that converged."""
        return self.attempted[self.attempted["dll"].notna()]

    @property
    def plain(self) -> pd.DataFrame:
        """Give the converged cells of single models in the usual form."""
        return self.results[is_plain(self.results)]

    def words(self, cell: Cell) -> pd.DataFrame:
        return self.corpus(cell["corpus"], cell["language"], "words")

    def units(self, cell: Cell) -> str:
        """Say whether intervals are over texts or sentences, even if the cell's is over rows."""
        if cell["interval_over"] != "rows":
            return str(cell["interval_over"])
        return "texts" if self.rows(cell)["text"].nunique() >= ENOUGH_TEXTS else "sentences"

    def by_word(self, cell: Cell) -> pd.DataFrame:
        """Sum a cell's rows by word, indexed like `words`, with the `unit` that each is in."""
        if cell["fingerprint"] not in self._summed:
            rows, words = self.rows(cell), self.words(cell)
            squares, is_under = rows["residual"] ** 2, rows["residual"] > 0
            sums = rows[["dll"]].assign(
                n=1,
                squares=squares,
                baseline_squares=rows["baseline_residual"] ** 2,
                under=squares.where(is_under, 0),
            )
            sums = sums.groupby([rows["text"], rows["position"]]).sum()
            unit = words["text"]
            if self.units(cell) == "sentences":
                unit = unit + "/" + words["sentence"].astype("str")
            placed = words[["text", "position"]].assign(unit=unit)
            self._summed[cell["fingerprint"]] = placed.join(sums, ["text", "position"], "inner")
        return self._summed[cell["fingerprint"]]

    def by_unit(self, cells: pd.DataFrame, column: str = "dll") -> tuple[pd.DataFrame, pd.Series]:
        """Give a table of sums, texts × cells, and each text's number of the shared rows."""
        summed = [self.by_word(cell) for _, cell in cells.iterrows()]
        table = pd.concat([sums[column] for sums in summed], axis=1, keys=cells.index)
        units = summed[0].groupby("unit", sort=False)
        return table.groupby(summed[0]["unit"], sort=False).sum(), units["n"].sum()

    def combine(self, cells: pd.DataFrame, weights: ArrayLike) -> dict[str, float]:
        """Give a weighted sum of the cells' ΔLL per row, with a t interval over texts."""
        sums, sizes = self.by_unit(cells)
        return as_row(ratio_over_clusters(sums @ np.asarray(weights, float), sizes))

    def resampled(self, cells: pd.DataFrame) -> np.ndarray:
        """Draw texts with replacement, and give ΔLL per row as a table of draws × cells."""
        sums, sizes = self.by_unit(cells)
        chances = np.full(len(sizes), 1 / len(sizes))
        counts = np.random.default_rng(0).multinomial(len(sizes), chances, DRAWS)
        return counts @ sums.to_numpy() / (counts @ sizes.to_numpy())[:, None]


def groups(
    cells: pd.DataFrame, keys: Sequence[str]
) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Yield each group with its keys, and every label that any of its cells has."""
    for values, group in cells.groupby(list(keys), sort=False, dropna=False):
        labels = dict.fromkeys(label for text in group["labels"] for label in split_labels(text))
        yield dict(zip(keys, values, strict=True), labels=join_labels(labels)), group


def as_row(estimate: Estimate) -> dict[str, float]:
    return {"estimate" if key == "mean" else key: float(v) for key, v in asdict(estimate).items()}


def slope_weights(x: ArrayLike) -> np.ndarray:
    centred = np.asarray(x, float) - np.mean(np.asarray(x, float))
    return centred / (centred @ centred)


def rank_correlation(x: ArrayLike, y: ArrayLike, draws: np.ndarray) -> dict[str, float]:
    """Give Spearman's ρ with its usual p-value, and percentiles over `draws` of y."""
    ranks = stats.rankdata(draws, axis=1)
    resampled = stats.pearsonr(stats.rankdata(x)[None], ranks, axis=1).statistic
    test, (low, high) = stats.spearmanr(x, y), np.percentile(resampled, [2.5, 97.5])
    return {"estimate": test.statistic, "low": low, "high": high, "p_value": test.pvalue}


def correlation(x: ArrayLike, y: ArrayLike) -> dict[str, float]:
    test = stats.pearsonr(x, y)
    low, high = test.confidence_interval()
    return {"estimate": test.statistic, "low": low, "high": high, "p_value": test.pvalue}


def perplexity(cells: pd.DataFrame) -> pd.Series:
    """Give perplexity per token, as the papers do, unless a model has no count of tokens."""
    return cells["ppl_token" if cells["ppl_token"].notna().all() else "ppl_word"]
