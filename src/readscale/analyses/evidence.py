"""The data that analyses read, and the statistics that several of them use.

Intervals are computed over units, and over readers too where the rows are theirs. A unit is a text,
or a sentence if the corpus has few texts.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from readscale.analyses.seeds import seed_noise
from readscale.labels import join_labels, split_labels
from readscale.regression.design import ENOUGH_TEXTS
from readscale.results import DATA, SETTINGS, is_plain, placebos_of
from readscale.stats.inference import (
    ENOUGH_READERS,
    Estimate,
    ratio_of_sums,
    ratio_over_clusters,
    widened,
)

DRAWS, FEWEST_RANKED = 2000, 5

Tables = dict[str, Any]  # each table is a DataFrame or a list of rows
Cell: TypeAlias = pd.Series  # a row of the results


@dataclass(frozen=True)
class Evidence:
    attempted: pd.DataFrame  # every cell but the placebos, in the study's order
    corpus: Callable[[str, str, str], pd.DataFrame]  # by name, language and table
    rows: Callable[[Cell], pd.DataFrame]  # the cell's regression rows that have a ΔLL
    scores: Callable[[Cell], pd.DataFrame]
    record: Callable[[Cell], dict[str, Any]]
    placebos: pd.DataFrame = field(default_factory=pd.DataFrame)
    withheld: Sequence[str] = ()  # the corpora whose words and times may not be published
    _summed: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = field(default_factory=dict)
    _places_of_words: dict[tuple[str, ...], pd.DataFrame] = field(default_factory=dict)
    _names_of_texts: dict[tuple[str, str], str] = field(default_factory=dict)

    @cached_property
    def results(self) -> pd.DataFrame:
        """The cells that converged."""
        return self.attempted[self.attempted["dll"].notna()]

    @cached_property
    def singles(self) -> pd.DataFrame:
        """The converged cells that have one model, and surprisal in its usual linear form."""
        return self.results[is_plain(self.results)]

    @cached_property
    def distinct_fits(self) -> pd.DataFrame:
        """The `singles` without repeats. Scores that were published twice count once."""
        return self.singles.drop_duplicates([*DATA, *SETTINGS, "family", "dll", "ppl_word"])

    @cached_property
    def placebo_of_cells(self) -> pd.Series:
        return placebos_of(self.attempted, self.placebos)

    def words(self, cell: Cell) -> pd.DataFrame:
        return self.corpus(cell["corpus"], cell["language"], "words")

    def texts_read(self, cell: Cell) -> str:
        """Return a name for a cell's texts: that of the study's first corpus with the same words.

        All of a corpus's languages get one name, since their texts may be translations.
        """
        corpus, language = cell["corpus"], cell["language"]
        if (corpus, language) not in self._names_of_texts:
            words = self.words(cell)["word"]
            others = self.attempted["corpus"][self.attempted["language"] == language].unique()
            self._names_of_texts[corpus, language] = next(
                name
                for name in others
                if self.corpus(name, language, "words")["word"].equals(words)
            )
        return self._names_of_texts[corpus, language]

    def units(self, cell: Cell) -> str:
        """Return "texts" or "sentences": the units over which analyses compute intervals.

        It is one of the two even if an earlier release gave the cell an interval over rows.
        """
        if cell["interval_over"] != "rows":
            return str(cell["interval_over"]).split()[0]
        return "texts" if self.rows(cell)["text"].nunique() >= ENOUGH_TEXTS else "sentences"

    def by_word(self, cell: Cell) -> pd.DataFrame:
        """Sum a cell's rows by word. The result is indexed like `words`, and has each `unit`."""
        return self._sums(cell)[0]

    def by_reader(self, cell: Cell) -> pd.DataFrame:
        """Sum a cell's `dll` and `n` by unit and reader. For word means, the reader is ""."""
        return self._sums(cell)[1]

    def freedom(self, cell: Cell) -> float:
        """Give the degrees of freedom of a cell's intervals, from its units and its readers."""
        sums = self.by_reader(cell)
        return ratio_over_clusters(sums["dll"], sums["n"]).df

    def unit_of_words(self, cell: Cell) -> pd.Series:
        return self._places(cell)["unit"]

    def _places(self, cell: Cell) -> pd.DataFrame:
        """Give each word's `text`, `position` and `unit`."""
        key = cell["corpus"], cell["language"], self.units(cell)
        if key not in self._places_of_words:
            words = self.words(cell)
            units = words["text"]
            if key[-1] == "sentences":
                units = units + "/" + words["sentence"].astype("str")
            self._places_of_words[key] = words[["text", "position"]].assign(unit=units)
        return self._places_of_words[key]

    def _word_of_rows(self, cell: Cell, rows: pd.DataFrame) -> np.ndarray:
        """Find each row's index in `words`, where a text's words are together and count from 1."""
        places = self._places(cell)
        firsts = np.flatnonzero(places["position"] == 1)
        starts = firsts[pd.Index(places["text"].array[firsts]).get_indexer(rows["text"])]
        return starts + rows["position"].to_numpy(int) - 1

    def placed_rows(self, cell: Cell) -> pd.DataFrame:
        """Give a cell's rows with their `unit`, `reader` and `word` (an index into `words`)."""
        rows = self.rows(cell).reset_index(drop=True)
        word = self._word_of_rows(cell, rows)
        units = self.unit_of_words(cell).array[word]
        return rows.assign(unit=units, word=word, reader=rows.get("reader", ""))

    def _sums(self, cell: Cell) -> tuple[pd.DataFrame, pd.DataFrame]:
        if cell["fingerprint"] not in self._summed:
            rows = self.placed_rows(cell)
            residual, baseline = rows["residual"].to_numpy(), rows["baseline_residual"].to_numpy()
            values = {
                "dll": rows["dll"].to_numpy(),
                "n": None,
                "squares": residual**2,
                "baseline_squares": baseline**2,
                "under": residual**2 * (residual > 0),
            }
            words, of_row = np.unique(rows["word"], return_inverse=True)
            sums = {name: np.bincount(of_row, column) for name, column in values.items()}
            by_word = pd.DataFrame({**self._places(cell).take(words), **sums})
            self._summed[cell["fingerprint"]] = by_word, _by_unit_and_reader(rows)
        return self._summed[cell["fingerprint"]]

    def by_unit(self, cells: pd.DataFrame, column: str = "dll") -> tuple[pd.DataFrame, pd.Series]:
        """Sum a column by unit, for cells that share their rows.

        Return a table of units × cells, and the number of rows in each unit.
        """
        summed = [self.by_word(cell) for _, cell in cells.iterrows()]
        codes, units = pd.factorize(summed[0]["unit"])
        units = pd.Index(units, name="unit")
        table = np.column_stack([np.bincount(codes, sums[column]) for sums in summed])
        sizes = np.bincount(codes, summed[0]["n"]).astype(int)
        return pd.DataFrame(table, units, cells.index), pd.Series(sizes, units, name="n")

    def by_unit_and_reader(self, cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """Sum ΔLL as `by_unit` does, but with a row for each pair of a unit and a reader."""
        summed = [self.by_reader(cell) for _, cell in cells.iterrows()]
        return pd.concat([s["dll"] for s in summed], axis=1, keys=cells.index), summed[0]["n"]

    def shared_words(self, cells: pd.DataFrame) -> pd.Index:
        """Find the words that all these cells have rows for."""
        indexes = (self.by_word(cell).index for _, cell in cells.iterrows())
        return reduce(pd.Index.intersection, indexes)

    def on_shared_words(self, cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """Give `by_unit_and_reader` for cells whose rows may differ, over those that all have."""
        shared = self.shared_words(cells)
        if all(len(self.by_word(cell)) == len(shared) for _, cell in cells.iterrows()):
            return self.by_unit_and_reader(cells)
        units, sums = self.unit_of_words(cells.iloc[0]).array, {}
        for at, cell in cells.iterrows():
            if cell["protocol.rows"] == "readers":
                rows = self.placed_rows(cell)
                rows = rows[rows["word"].isin(shared)]
                rows = rows.assign(unit=units[rows["word"].to_numpy()])
            else:  # each word is one row
                gains = self.by_word(cell)["dll"][shared]
                rows = pd.DataFrame({"dll": gains, "unit": units[shared], "reader": ""})
            sums[at] = _by_unit_and_reader(rows)
        return pd.DataFrame({at: part["dll"] for at, part in sums.items()}), sums[at]["n"]

    def shared_scores(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Give uncorrected surprisal as words × cells, for the words that all of them scored."""
        bits = [self.scores(cell)["uncorrected"] for _, cell in cells.iterrows()]
        return pd.concat(bits, axis=1, keys=cells.index).dropna()

    def combine(
        self, cells: pd.DataFrame, weights: ArrayLike, replicates: pd.Series | None = None
    ) -> dict[str, float]:
        """Give a weighted sum of the cells' ΔLL per row, with a t interval over texts and readers.

        The columns `relative` give the sum as a share of the cells' mean ΔLL, if that mean is
        clearly above 0. Cells with the same name in `replicates` are seeds of one model, and the
        intervals then allow for the variation between seeds too.
        """
        sums, sizes = self.by_unit_and_reader(cells)
        weights, gains = np.asarray(weights, float), sums.sum() / sizes.sum()
        names = cells.index.to_series() if replicates is None else replicates
        weighted, mean = sums @ weights, sums.mean(axis=1)
        row = as_row(
            widened(ratio_over_clusters(weighted, sizes), seed_noise(gains, weights, names))
        )
        if ratio_over_clusters(mean, sizes).low > 0:
            share = ratio_of_sums(weighted, mean)
            # This is the derivative of the share with respect to each cell's gain.
            influence = (weights - share.mean / len(cells)) / gains.mean()
            row |= as_columns("relative", widened(share, seed_noise(gains, influence, names)))
        return row | range_of_models(cells)

    def resampled(self, cells: pd.DataFrame) -> np.ndarray:
        """Draw texts and readers with replacement, and give ΔLL per row as draws × cells."""
        sums, sizes = self.by_unit_and_reader(cells)
        units, readers = self.by_word(cells.iloc[0])["unit"].unique(), len(sizes.index.unique(1))
        random = np.random.default_rng(0)
        of_units, of_readers = (
            random.multinomial(count, np.full(count, 1 / count), DRAWS)
            for count in (len(units), readers)
        )

        def totals(values: pd.Series) -> np.ndarray:
            by_reader = of_units @ values.unstack(fill_value=0).loc[units].to_numpy()
            return (by_reader * (of_readers if readers >= ENOUGH_READERS else 1)).sum(axis=1)

        rows, gains = totals(sizes), np.column_stack([totals(sums[at]) for at in sums])
        return gains[rows > 0] / rows[rows > 0, None]


def _by_unit_and_reader(rows: pd.DataFrame) -> pd.DataFrame:
    (unit, units), (reader, readers) = (
        pd.factorize(rows[k], sort=True) for k in ("unit", "reader")
    )
    pairs, of_row = np.unique(unit * len(readers) + reader, return_inverse=True)
    index = pd.MultiIndex(
        [units, readers], np.divmod(pairs, len(readers)), names=["unit", "reader"]
    )
    return pd.DataFrame({"dll": np.bincount(of_row, rows["dll"]), "n": np.bincount(of_row)}, index)


def groups(
    cells: pd.DataFrame, keys: Sequence[str]
) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Yield each group with its keys, and every label that any of its cells has."""
    if cells.empty:  # a table that was made from no rows has no columns to group by
        return
    for values, group in cells.groupby(list(keys), sort=False, dropna=False):
        yield dict(zip(keys, values, strict=True), labels=all_labels(group["labels"])), group


def all_labels(of_cells: Iterable[str]) -> str:
    return join_labels(dict.fromkeys(label for text in of_cells for label in split_labels(text)))


def as_row(estimate: Estimate) -> dict[str, float]:
    return {"estimate" if key == "mean" else key: float(v) for key, v in asdict(estimate).items()}


def as_columns(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def range_of_models(cells: pd.DataFrame) -> dict[str, float]:
    """Give the smallest and largest size and perplexity among the models behind a finding."""
    ranges = {"parameters": comparable_sizes(cells), "perplexity": perplexity(cells)}
    return {
        f"{name}_{end}": values.agg(end)
        for name, values in ranges.items()
        for end in ("min", "max")
    }


def comparable_sizes(cells: pd.DataFrame) -> pd.Series:
    """Give the numbers of parameters. Those of n-gram models and PCFGs do not count."""
    return cells["parameters"].astype(float).mask(cells["kind"].isin(["ngram", "pcfg"]))


def by_language(sums_and_sizes: Mapping[str, tuple[pd.Series, pd.Series]]) -> pd.DataFrame:
    """Make a table of texts × languages, in which a column's mean is its language's value per row.

    Each entry is that mean plus the text's deviation from it, weighted by the text's number of
    rows. A text that a language lacks has no rows, so its entry is just the mean.
    """
    sums, sizes = (
        pd.DataFrame({language: pair[at] for language, pair in sums_and_sizes.items()}).fillna(0)
        for at in (0, 1)
    )
    means = sums.sum() / sizes.sum()
    return means + (sums - sizes * means) / sizes.mean()


def rank_correlation(x: ArrayLike, y: ArrayLike, draws: np.ndarray) -> dict[str, float]:
    """Compute Spearman's ρ across models, with a percentile interval from the `draws` of y.

    The result is empty if there are fewer than `FEWEST_RANKED` models.
    """
    ranks = stats.rankdata(draws, axis=1)
    if (models := ranks.shape[1]) < FEWEST_RANKED:
        return {}
    resampled = stats.pearsonr(stats.rankdata(x)[None], ranks, axis=1).statistic
    test, (low, high) = stats.spearmanr(x, y), np.percentile(resampled, [2.5, 97.5])
    # Two of the n! possible orders give a perfect correlation, so p cannot be below 2 / n!.
    p_value = max(test.pvalue, 2 / math.factorial(min(models, 170)))
    return {"estimate": test.statistic, "low": low, "high": high, "p_value": p_value}


def correlation(x: ArrayLike, y: ArrayLike) -> dict[str, float]:
    test = stats.pearsonr(x, y)
    low, high = test.confidence_interval()
    return {"estimate": test.statistic, "low": low, "high": high, "p_value": test.pvalue}


def perplexity(cells: pd.DataFrame) -> pd.Series:
    """Give perplexity per token, as the papers do, unless a model has no count of tokens."""
    return cells["ppl_token" if cells["ppl_token"].notna().all() else "ppl_word"]
