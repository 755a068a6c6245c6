"""This analysis contrasts the forms of predictability and the models, and lists the curves."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from readscale.analyses.evidence import Evidence, Tables, as_row, groups
from readscale.analyses.settings import NoSettings
from readscale.regression.forms import FREE, USUAL
from readscale.results import DATA
from readscale.stats.ensembles import ensemble_test
from readscale.stats.inference import total_over_strata

ALL = "all"
# Cells that are compared with each other, a row each, on the same data.
Pairs = list[tuple[pd.Series, pd.Series]]


def find(evidence: Evidence, _settings: NoSettings) -> Tables:
    tables: Tables = defaultdict(list)
    for _, attempted in groups(_named(evidence.attempted), ["protocol"]):
        cells = attempted[attempted["dll"].notna()]
        if (cells["form"] == USUAL).all() and (cells["protocol.estimator"] == "linear").all():
            continue
        for _, cell in cells.iterrows():
            keys = dict(cell[[*DATA, "dataset", "family", "model", "form", "labels"]])
            for name, curve in evidence.curves(cell).items():
                tables[f"{name}s"] += [keys | row for row in pd.DataFrame(curve).to_dict("records")]
        logliks = {cell["fingerprint"]: _logliks(evidence, cell) for _, cell in cells.iterrows()}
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
            yield (
                keys | {"language": ALL, "dataset": f"{keys['corpus']} {ALL} {keys['measure']}"},
                group,
            )
    for keys, group in groups(cells, ["protocol"]):
        if group["dataset"].nunique() > 1:
            yield dict.fromkeys(["dataset", *DATA], ALL) | keys, group


def _named(results: pd.DataFrame) -> pd.DataFrame:
    """Name each cell's data set, and make `model` tell apart all the cells of one form."""
    names = results["model"]
    for key in ("family", "context", "boundary_correction", "temperature", "layer"):
        is_shared = results[key].groupby([names, results["protocol"]]).transform("nunique") > 1
        names = names.mask(is_shared, names + f" ({key} " + results[key].astype("str") + ")")
    dataset = results["corpus"] + " " + results["language"] + " " + results["measure"]
    return results.assign(model=names, dataset=dataset)


def _logliks(evidence: Evidence, cell: pd.Series) -> np.ndarray:
    """Give log-likelihoods as rows × members. A single fit's are relative to its baseline."""
    rows = evidence.rows(cell)
    members = rows.filter(like="loglik_")
    return (rows[["dll"]] if members.empty else members).to_numpy()


def _gains(
    evidence: Evidence, keys: dict[str, Any], cells: pd.DataFrame
) -> Iterator[dict[str, Any]]:
    for model_keys, same in groups(cells, ["model", "form"]):
        if len(same) == cells["dataset"].nunique():  # or its sum would not compare
            total = _total(evidence, [(cell, 1) for _, cell in same.iterrows()])
            yield keys | model_keys | total | {"rows": same["n_rows"].sum()}


def _matched(cells: pd.DataFrame, key: str, first: str, second: str, on: list[str]) -> Pairs:
    one, other = (
        cells[cells[key] == value].set_index([*on, "row_set"], drop=False)
        for value in (first, second)
    )
    return [(one.loc[at], other.loc[at]) for at in one.index if at in other.index]


def _form_pairs(
    cells: pd.DataFrame, listed: pd.DataFrame
) -> Iterator[tuple[dict[str, str], Pairs]]:
    """Pair every two forms in the order of `listed`, which a failed fit must not change."""
    singles = cells[cells["other_model"].isna()]
    by_model = list(singles.groupby("model", sort=False))
    for model, group in [*by_model, *[(ALL, singles)] * (len(by_model) > 1)]:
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


def _total(evidence: Evidence, signed: list[tuple[pd.Series, int]]) -> dict[str, float]:
    """Sum signed ΔLL. A text's measures are one unit, and each corpus and language a stratum."""
    parts = [
        evidence.by_word(cell)
        .groupby("unit")[["dll", "n"]]
        .sum()
        .mul([sign, 1])
        .assign(stratum=f"{cell['corpus']} {cell['language']}")
        for cell, sign in signed
    ]
    units = pd.concat(parts).groupby(["stratum", "unit"]).sum()
    strata = [(group["dll"], group["n"]) for _, group in units.groupby("stratum")]
    return as_row(
        total_over_strata(strata, [_seed_noise(c) for c, _ in signed if c["ensemble_sd"] > 0])
    )


def _seed_noise(cell: pd.Series) -> tuple[float, int]:
    """Bound the variance of an ensemble's median, at π/2 times that of its mean."""
    size = int(cell["protocol.deconvolution.ensemble"])
    return np.pi / 2 * cell["ensemble_sd"] ** 2 / size, size - 1


def _contrast(evidence: Evidence, pairs: Pairs, logliks: dict[str, np.ndarray]) -> dict[str, Any]:
    one, other = pairs[0]
    # The larger of two nested fits: a sum of forms, a pair of models, or the free form.
    holds = {*one["form"].split("+"), *one["model"].split("+"), *[USUAL] * (one["form"] == FREE)}
    is_nested = {other["form"], other["model"]} <= holds
    first, second = (
        np.vstack([logliks[pair[at]["fingerprint"]] for pair in pairs]) for at in (0, 1)
    )
    signed = [(cell, sign) for pair in pairs for cell, sign in zip(pair, (1, -1), strict=True)]
    return _total(evidence, signed) | {"p_permutation": ensemble_test(first, second, is_nested)[1]}


def _corrected(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add p-values corrected by Benjamini and Yekutieli's method, for dependent tests."""
    for name in ("p_value", "p_permutation") if rows else ():
        adjusted = stats.false_discovery_control([row[name] for row in rows], method="by")
        for row, value in zip(rows, np.atleast_1d(adjusted), strict=True):
            row[f"{name}_by"] = value
    return rows
