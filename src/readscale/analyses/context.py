"""These analyses ask whether a model predicts reading times better when its context is short.

They follow Kuribayashi et al. (2022).
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from readscale.analyses.evidence import Evidence, Tables, as_row, groups, rank_correlation
from readscale.analyses.settings import ContextSettings
from readscale.corpora.annotations import preceding_distance
from readscale.results import DATA, is_true
from readscale.stats.inference import ratio_over_clusters, rowwise_mean

FARTHEST, FEWEST_WORDS = 10, 30
MODEL = ["architecture", "breaks"]


def find(evidence: Evidence, settings: ContextSettings) -> Tables:
    tables: Tables = defaultdict(list)
    results, attempted = evidence.plain, evidence.attempted
    results = results.assign(
        architecture=results["architecture"].fillna(results["model"]),
        breaks=results["breaks"].fillna(str(False)),
        sign=results["context"].map({settings.short: 1, settings.full: -1}),
    )
    for keys, cells in groups(results, [*DATA, "boundary_correction", "row_set"]):
        worst = {"estimate": cells["p_value"].max(), "test": cells["test"].iloc[0]}
        failed = (
            attempted[DATA].eq(cells[DATA].iloc[0]).all(axis=1) & attempted["dll"].isna()
        ).sum()
        tables["baseline_tests"].append(keys | worst | {"cells": len(cells), "failed": failed})
        ends = cells[cells["sign"].notna()]
        ends = ends[ends.groupby(["family", "model"])["sign"].transform("nunique") == 2]
        if ends.empty:
            continue
        for model_keys, same in groups(ends, MODEL):
            size = {"parameters": same["parameters"].iloc[0]}
            tables["context_gains"].append(
                keys | model_keys | size | _gain(evidence, same, _averaging(same))
            )

        # If a model was trained both with and without breaks, the paper reports the one with them.
        has_both = ends.groupby("architecture")["breaks"].transform("nunique") > 1
        main = ends[~has_both | is_true(ends["breaks"])]
        tables["gain_by_size"] += (keys | row for row in _by_size(evidence, main))
        if has_both.any():
            both = ends[has_both]
            weights = 2 * _averaging(both) * np.where(is_true(both["breaks"]), 1, -1)
            tables["training_effects"].append(keys | evidence.combine(both, weights))
        for name, row in _long_context(
            evidence, main, settings.from_position.get(keys["language"], 1)
        ):
            tables[name].append(keys | row)
    return tables


def _averaging(cells: pd.DataFrame) -> pd.Series:
    """Return weights for the mean gain from a short context, over seeds or models.

    The gain is ΔLL with the short context minus ΔLL with the full context.
    """
    return cells["sign"] * 2 / len(cells)


def _gain(evidence: Evidence, cells: pd.DataFrame, weights: pd.Series) -> dict[str, float]:
    """Give a weighted sum of ΔLL, with the paper's permutation test of squared residuals."""
    squares = sum(
        weights[at] * evidence.rows(cell)["residual"] ** 2 for at, cell in cells.iterrows()
    )
    return evidence.combine(cells, weights) | {"p_permutation": rowwise_mean(squares, 1000).p_value}


def _by_size(evidence: Evidence, cells: pd.DataFrame) -> Iterator[dict[str, Any]]:
    models = [group for _, group in cells.groupby(["parameters", "architecture"])]
    if len(models) < 2:
        return
    weights = pd.concat(map(_averaging, models), axis=1).reindex(cells.index).fillna(0)
    ends = pd.concat([-_averaging(models[0]), _averaging(models[-1])])
    yield {"statistic": "largest less smallest"} | _gain(evidence, cells.loc[ends.index], ends)
    if len(models) > 2:
        sizes = [group["parameters"].iloc[0] for group in models]
        gains, draws = (
            cells["dll_per_row"] @ weights,
            evidence.resampled(cells) @ weights.to_numpy(),
        )
        yield {"statistic": "rank correlation"} | rank_correlation(sizes, gains, draws)


def _long_context(
    evidence: Evidence, cells: pd.DataFrame, first_position: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield how much a short context raises the squared residual, for each syntactic subset."""
    words, summed = evidence.words(cells.iloc[0]), evidence.by_word(cells.iloc[0])
    weights = _averaging(cells)
    worse = sum(weights[at] * evidence.by_word(cell)["squares"] for at, cell in cells.iterrows())
    is_late = words.groupby(["text", "sentence"]).cumcount() + 1 >= first_position
    summed = summed.assign(worse=worse)[is_late[summed.index]]
    traits = {"relation": words.get("relation"), "distance": preceding_distance(words)}
    for by, trait in traits.items():
        if trait is None:
            continue
        if by == "distance":
            trait = trait.round().clip(upper=FARTHEST).map("{:02.0f}".format, na_action="ignore")
        subsets = {
            name: group
            for name, group in summed.groupby(trait)
            if len(group) >= FEWEST_WORDS and group["unit"].nunique() > 1
        }
        for name, group in subsets.items():
            units = group.groupby("unit")[["worse", "n"]].sum()
            estimate = as_row(ratio_over_clusters(units["worse"], units["n"]))
            yield "long_context", {"by": by, "subset": name, "words": len(group)} | estimate
        if len(subsets) > 1:
            test = stats.f_oneway(
                *(np.asarray(group["worse"] / group["n"]) for group in subsets.values())
            )
            yield (
                "long_context_tests",
                {"by": by, "estimate": test.statistic, "p_value": test.pvalue},
            )
