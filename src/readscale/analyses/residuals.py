"""This analysis finds the words that better models get wrong, after Oh & Schuler (2023)."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from readscale.analyses.evidence import Evidence, Tables, as_row, groups, perplexity, slope_weights
from readscale.analyses.settings import NoSettings
from readscale.corpora.annotations import word_subsets
from readscale.regression.predictors import has_frequencies, in_wordfreq, unigram_surprisal
from readscale.results import DATA, SETTINGS
from readscale.stats.inference import ratio_over_clusters

SUBSETS, SMALLEST_SHARE = 5, 0.01
BOUNDS = ("low", "high")
Rows = Iterator[tuple[str, dict[str, Any]]]


class _Errors:
    """This holds a family's squared errors, summed by word.

    A slope is on log₂ perplexity, so it is negative where better language models err more.
    """

    def __init__(self, evidence: Evidence, cells: pd.DataFrame) -> None:
        summed = [evidence.by_word(cell) for _, cell in cells.iterrows()]
        self.words = summed[0]
        self.squares, self.under = (
            pd.concat([sums[name] for sums in summed], axis=1, ignore_index=True)
            for name in ("squares", "under")
        )
        self.models = cells[["model"]].assign(perplexity=perplexity(cells)).to_dict("records")
        self.weights = slope_weights(np.log2(perplexity(cells)))

    def slope(self, chosen: pd.Series, squares: pd.DataFrame) -> float:
        return float(
            squares[chosen].sum().to_numpy() @ self.weights / self.words["n"][chosen].sum()
        )

    def interval(self, values: pd.Series, chosen: pd.Series) -> dict[str, float]:
        units = self.words.assign(value=values)[chosen].groupby("unit")[["value", "n"]].sum()
        if len(units) < 2:
            return {"estimate": units["value"].sum() / units["n"].sum()}
        return as_row(ratio_over_clusters(units["value"], units["n"]))

    def means(self, chosen: pd.Series, squares: pd.DataFrame) -> Iterator[dict[str, Any]]:
        values = squares[chosen].sum().to_numpy() / self.words["n"][chosen].sum()
        for model, value in zip(self.models, values, strict=True):
            yield model | {"estimate": value, "change": value - values.mean()}


def find(evidence: Evidence, _settings: NoSettings) -> Tables:
    tables: Tables = defaultdict(list)
    for keys, cells in groups(evidence.plain, [*DATA, "family", *SETTINGS, "row_set"]):
        if perplexity(cells).nunique() > 1:
            errors, words = _Errors(evidence, cells), evidence.words(cells.iloc[0])
            for name, row in (*_search(errors, words), *_quintiles(errors, words)):
                tables[name].append(keys | row)
    return tables


def _search(errors: _Errors, words: pd.DataFrame) -> Rows:
    """Take the subset with the most negative slope, remove its words, and look again."""
    subsets, sizes = word_subsets(words).loc[errors.words.index], errors.words["n"]
    left = pd.Series(True, subsets.index)
    parts = {"all": errors.squares, "underpredicted": errors.under}
    parts["overpredicted"] = errors.squares - errors.under

    def slopes(chosen: pd.Series) -> dict[str, float]:
        row_slopes = errors.interval(errors.squares @ errors.weights, chosen)
        for part in list(parts)[1:]:
            slope = errors.interval(parts[part] @ errors.weights, chosen)
            row_slopes |= {part: slope["estimate"]} | {
                f"{part}_{b}": slope.get(b, np.nan) for b in BOUNDS
            }
        return row_slopes

    taken = []
    for rank in range(1, SUBSETS + 1):
        large = [
            name
            for name in subsets
            if sizes[subsets[name] & left].sum() > SMALLEST_SHARE * sizes.sum()
        ]
        if not large:
            break
        name = min(large, key=lambda name: errors.slope(subsets[name] & left, errors.squares))
        chosen = subsets[name] & left
        left &= ~chosen
        taken.append(name)
        about = {"rank": rank, "subset": name, "rows": sizes[chosen].sum()}
        yield "subsets", about | slopes(chosen)
        for part, squares in parts.items():
            for row in errors.means(chosen, squares):
                yield "subset_errors", about | {"part": part} | row
    for name, chosen in subsets.drop(columns=taken).items():
        if (rows := sizes[chosen].sum()) > SMALLEST_SHARE * sizes.sum():
            yield "subsets", {"rank": SUBSETS + 1, "subset": name, "rows": rows} | slopes(chosen)


def _quintiles(errors: _Errors, words: pd.DataFrame) -> Rows:
    if in_wordfreq(language := words["language"].iloc[0]):
        rarity = unigram_surprisal(words["word"], language)
    elif has_frequencies(words):  # whichever way the column runs, rare words are longer
        rarity = words["frequency"] * np.sign(words["frequency"].corr(words["word"].str.len()))
    else:
        return
    rarity = rarity[errors.words.index]
    # 1 is the rarest fifth of the rows, which has the words that wordfreq does not know.
    rows = errors.words["n"].groupby(-rarity.fillna(np.inf)).sum()
    fifths = np.ceil(5 * (rows.cumsum() - rows / 2) / rows.sum())
    quintile = (-rarity.fillna(np.inf)).map(fifths)
    for number in sorted(fifths.unique()):
        chosen, about = quintile == number, {"quintile": int(number)}
        yield "quintile_slopes", about | errors.interval(errors.squares @ errors.weights, chosen)
        for row in errors.means(chosen, errors.squares):
            yield "quintiles", about | row
