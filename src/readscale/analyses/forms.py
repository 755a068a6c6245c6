"""Contrasts between models, and between forms of the link from predictability to reading time.

The fitted curves are listed too, for the report to draw.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from readscale.analyses.evidence import (
    Evidence,
    Tables,
    as_columns,
    as_row,
    groups,
    range_of_models,
)
from readscale.regression.forms import FREE, USUAL
from readscale.results import DATA, distinct_names, has_papers_test
from readscale.stats.ensembles import ensemble_test, variance_of_median
from readscale.stats.inference import Estimate, relative_difference, total_over_strata

ALL, MEMBERS = "all", "protocol.deconvolution.ensemble"
# Each pair holds two cells that were fitted to the same data, and are compared with each other.
Pairs = list[tuple[pd.Series, pd.Series]]


def find_forms(evidence: Evidence) -> Tables:
    tables: Tables = defaultdict(list)
    for _, attempted in groups(_named(evidence.attempted), ["protocol"]):
        cells = attempted[attempted["dll"].notna()]
        if (cells["form"] == USUAL).all() and (cells["protocol.estimator"] == "linear").all():
            continue
        for _, cell in cells.iterrows():
            keys = dict(cell[[*DATA, "dataset", "family", "model", "form", "labels"]])
            keys["transform"] = cell["protocol.transform"]
            for name, curve in evidence.record(cell)["curves"].items():
                tables[f"{name}s"] += [keys | row for row in pd.DataFrame(curve).to_dict("records")]
        logliks = cache(partial(_logliks, evidence))
        datasets = list(groups(cells, ["dataset", *DATA]))
        for keys, group in [*datasets, *_pools(cells)]:
            tables["form_gains"] += _gains(evidence, keys, group)
            for kind, contrasts in (
                ("forms", _form_pairs(group, attempted)),
                ("models", _model_pairs(group, attempted)),
            ):
                rows = [
                    keys | {"kind": kind} | names | _contrast(evidence, pairs, logliks)
                    for names, pairs in contrasts
                ]
                tables["contrasts"] += _corrected(rows)
    return tables


def _pools(cells: pd.DataFrame) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Pool each measure over a corpus's languages, and then pool everything."""
    for keys, group in groups(cells, ["corpus", "measure", "protocol"]):
        if group["language"].nunique() > 1:
            dataset = f"{keys['corpus']} {ALL} {keys['measure']}"
            yield keys | {"language": ALL, "dataset": dataset}, group
    for keys, group in groups(cells, ["protocol"]):
        if group["dataset"].nunique() > 1:
            yield dict.fromkeys(["dataset", *DATA], ALL) | keys, group


def _named(results: pd.DataFrame) -> pd.DataFrame:
    """Add a `dataset` column, and make `model` distinguish cells that differ in their settings."""
    dataset = results["corpus"] + " " + results["language"] + " " + results["measure"]
    return results.assign(model=distinct_names(results), dataset=dataset, at=results.index)


def _logliks(evidence: Evidence, at: Hashable) -> np.ndarray:
    """Give log-likelihoods as a table of rows × ensemble members.

    A fit that is not an ensemble has one column, which is relative to its baseline.
    """
    rows = evidence.rows(evidence.attempted.loc[at])
    members = rows.filter(like="loglik_")
    return (rows[["dll"]] if members.empty else members).to_numpy()


def _gains(
    evidence: Evidence, keys: dict[str, Any], cells: pd.DataFrame
) -> Iterator[dict[str, Any]]:
    for model_keys, same in groups(cells, ["model", "form"]):
        if len(same) == cells["dataset"].nunique():  # a partial sum would not be comparable
            total = as_row(_total(evidence, [(cell, 1) for _, cell in same.iterrows()]))
            yield keys | model_keys | total | {"rows": same["n_rows"].sum()}


def _matched(cells: pd.DataFrame, key: str, first: str, second: str, on: list[str]) -> Pairs:
    places = zip(*(cells[name] for name in (key, *on, "row_set")), strict=True)
    index = {place: at for at, place in enumerate(places)}
    return [
        (cells.iloc[at], cells.iloc[index[second, *rest]])
        for (value, *rest), at in index.items()
        if value == first and (second, *rest) in index
    ]


def _form_pairs(
    cells: pd.DataFrame, listed: pd.DataFrame
) -> Iterator[tuple[dict[str, str], Pairs]]:
    """Yield the matched cells for every pair of forms.

    The order of a pair comes from `listed`, which includes failed fits, so a failure cannot change
    the sign of a contrast.
    """
    singles = cells[cells["other_model"].isna()]
    by_model = list(singles.groupby("model", sort=False))
    if len(by_model) > 1:
        by_model.append((ALL, singles))
    for model, group in by_model:
        for second, first in combinations(listed["form"].unique(), 2):
            if pairs := _matched(group, "form", first, second, ["dataset", "model"]):
                yield {"within": model, "first": first, "second": second}, pairs


def _model_pairs(
    cells: pd.DataFrame, listed: pd.DataFrame
) -> Iterator[tuple[dict[str, str], Pairs]]:
    for form, group in cells[cells["form"].isin([USUAL, FREE])].groupby("form", sort=False):
        for second, first in combinations(listed["model"].unique(), 2):
            if pairs := _matched(group, "model", first, second, ["dataset"]):
                yield {"within": form, "first": first, "second": second}, pairs


def _total(evidence: Evidence, weighted: Sequence[tuple[pd.Series, float]]) -> Estimate:
    """Sum the cells' weighted ΔLL. Cells that share their texts form one stratum.

    Within a stratum, texts are crossed with readers, or with languages where the rows are means.
    """
    strata: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for cell, weight in weighted:
        sums = evidence.by_reader(cell)
        source = f"{cell['corpus']} {cell['language']} "
        strata[evidence.texts_read(cell)] += (
            (unit, f"{source}{reader}", weight * dll, rows)
            for (unit, reader), dll, rows in zip(sums.index, sums["dll"], sums["n"], strict=True)
        )
    summed = (
        pd.DataFrame(rows, columns=["unit", "reader", "dll", "n"]).groupby(["unit", "reader"]).sum()
        for _, rows in sorted(strata.items())
    )
    noise = [
        variance_of_median(weight * cell["ensemble_sd"], int(cell[MEMBERS]))
        for cell, weight in weighted
        if cell["ensemble_sd"] > 0
    ]
    return total_over_strata([(sums["dll"], sums["n"]) for sums in summed], noise)


def _contrast(
    evidence: Evidence, pairs: Pairs, logliks: Callable[[Hashable], np.ndarray]
) -> dict[str, Any]:
    one, other = pairs[0]
    # A fit contains another if it is a sum of forms, a pair of models, or the free form.
    holds = {*one["form"].split("+"), *one["model"].split("+")}
    if one["form"] == FREE:
        holds.add(USUAL)
    is_nested = {other["form"], other["model"]} <= holds

    def total(*weights: float) -> Estimate:
        return _total(
            evidence, [term for pair in pairs for term in zip(pair, weights, strict=True)]
        )

    row = as_row(total(1, -1))
    if share := relative_difference(total):
        row |= as_columns("relative", share)
    cells = evidence.attempted.loc[[cell["at"] for pair in pairs for cell in pair]]
    row |= range_of_models(cells)
    if has_papers_test(cells, "ensemble"):
        first, second = (
            np.vstack([logliks(pair[side]["at"]) for pair in pairs]) for side in (0, 1)
        )
        row["p_papers_ensemble"] = ensemble_test(first, second, is_nested)[1]
    return row


def _corrected(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add p-values corrected by Benjamini and Yekutieli's method, for dependent tests."""
    for name in ("p_value", "p_papers_ensemble"):
        if not rows or any(name not in row for row in rows):
            continue
        adjusted = stats.false_discovery_control([row[name] for row in rows], method="by")
        for row, value in zip(rows, np.atleast_1d(adjusted), strict=True):
            row[f"{name}_by"] = value
    return rows
