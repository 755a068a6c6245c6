"""The words that add most to the difference in ΔLL between two models."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from readscale.analyses.best import top_scorer
from readscale.analyses.evidence import Cell, Evidence, Tables, all_labels, groups
from readscale.corpora.tables import times_of_words, with_skips
from readscale.errors import ReadscaleError, invalid_choice
from readscale.regression.trimming import outlying_times
from readscale.results import DATA, distinct_names

# The table is published, so it quotes only this many words before each of its own.
QUOTED_WORDS = 4
PLACE = ["text", "position"]

Pairs = Sequence[tuple[str, str]]


def find_words(evidence: Evidence, count: int, pairs: Pairs) -> Tables:
    names, tables = distinct_names(evidence.attempted), []
    fits = evidence.singles if pairs else evidence.distinct_fits
    _check_pairs(pairs, fits.assign(name=names[fits.index]))
    for keys, cells in groups(fits, [*DATA, "row_set"]):
        lists = [
            _largest_differences(evidence, keys, cells.loc[list(pair)], names, count)
            for pair in _paired_cells(cells, names, pairs)
        ]
        if lists:
            table, cell = pd.concat(lists), cells.iloc[0]
            if cell["corpus"] not in evidence.withheld:
                table = table.assign(**_quotations(evidence.words(cell), table.index))
                table["time"] = _times(evidence, cell).reindex(table.index)
            tables.append(table)
    return {"words": pd.concat(tables) if tables else []}


def _check_pairs(pairs: Pairs, fits: pd.DataFrame) -> None:
    together = [set(cells["name"]) for _, cells in groups(fits, [*DATA, "row_set"])]
    for pair in pairs:
        for name in pair:
            if not fits["name"].eq(name).any():
                raise invalid_choice("analyses.words.pairs", name, fits["name"].unique())
        if pair[0] == pair[1] or not any(names >= set(pair) for names in together):
            raise ReadscaleError(
                f"analyses.words.pairs: {' and '.join(pair)} cannot be compared. A pair needs two "
                "different models that were fitted to the same rows."
            )


def _paired_cells(
    cells: pd.DataFrame, names: pd.Series, pairs: Pairs
) -> Iterator[tuple[Hashable, Hashable]]:
    """Yield the pairs that the user named, or else each model with the top scorer."""
    if not pairs:
        top = top_scorer(cells)
        yield from ((other, top) for other in cells.index.drop(top))
    for pair in pairs:
        yield from product(*(cells.index[names[cells.index] == name] for name in pair))


def _largest_differences(
    evidence: Evidence, keys: dict[str, Any], pair: pd.DataFrame, names: pd.Series, count: int
) -> pd.DataFrame:
    """List the words that most favour each of two models. The index is that of the words."""
    cells = {"first": pair.iloc[0], "second": pair.iloc[1]}
    sums = evidence.by_word(cells["first"])
    gains = sums["dll"] - evidence.by_word(cells["second"])["dll"]
    largest = pd.concat([gains[gains < 0].nsmallest(count), gains[gains > 0].nlargest(count)])

    about = keys | {"labels": all_labels(pair["labels"])}
    about |= {role: names[cell.name] for role, cell in cells.items()}
    table = pd.DataFrame(about, largest.index).assign(
        favours=np.where(largest > 0, about["first"], about["second"]),
        difference=largest,
        total=gains.sum(),
        share=largest / (gains.sum() or np.nan),
        n_rows=sums["n"].loc[largest.index],
        **sums.loc[largest.index, PLACE],
    )
    for role, cell in cells.items():
        scores = evidence.scores(cell)
        before = scores.groupby("text")["surprisal"].shift()
        table[f"{role}_surprisal"] = scores["surprisal"].loc[table.index]
        table[f"{role}_previous_surprisal"] = before.loc[table.index]
    return table


def _quotations(words: pd.DataFrame, chosen: pd.Index) -> dict[str, list[str]]:
    written, texts = (words["word"] + words["separator"]).to_numpy(), words["text"].to_numpy()

    def left_context(word: int) -> str:
        near = range(max(0, word - QUOTED_WORDS), word)
        return "".join(written[at] for at in near if texts[at] == texts[word]).strip()

    return {"left_context": [*map(left_context, chosen)], "word": [*words["word"].loc[chosen]]}


def _times(evidence: Evidence, cell: Cell) -> pd.Series:
    """Give each word's mean of the times that a cell regressed, if the corpus alone tells them."""
    words, measure, skips = evidence.words(cell), cell["measure"], cell["protocol.skips"]
    readings = evidence.corpus(cell["corpus"], cell["language"], "readings")
    if cell["protocol.rows"] == "readers":
        rows = evidence.placed_rows(cell)[[*PLACE, "reader", "word"]].astype({"reader": "str"})
        rows = rows.merge(readings[[*PLACE, "reader", measure]], on=[*PLACE, "reader"])
        return with_skips(rows[measure], measure, skips).groupby(rows["word"]).mean()
    if cell["n_times_excluded"] > 0:  # which times a rule left out of the means is not stored
        return pd.Series(np.nan, words.index)
    if pd.notna(cell["n_times_trimmed"]):
        readings = readings[readings["reader"].notna()]
        word = readings.groupby(PLACE).ngroup()
        readings = readings[~outlying_times(readings[measure], readings["reader"], word)]
    return times_of_words(words, readings, measure, skips)
