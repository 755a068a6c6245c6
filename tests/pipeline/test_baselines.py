"""A stored baseline spares a fit, and changes no result."""

from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from methods.golden import QUICK
from stages import run_to_results
from toy_corpus import interest_areas

import readscale
from readscale.pipeline import folders, methods
from readscale.pipeline.stages.fit import computing
from readscale.pipeline.store import TABLES

MIXED = {"rows": "readers", "lags": 0, "folds": None}
MIXED["formula"] = "length + predictors + (predictors | reader) + (1 | word_type)"
QUARTERS = {"rows": "readers", "partition": "quarters", "folds": None, "lags": 0}
PROTOCOLS = {
    "mixed": MIXED,
    "mixed, held out": MIXED | {"folds": 2},
    "mixed, in quarters": MIXED | QUARTERS,
    "additive": {"lags": 0, "folds": 2, "basis": 4, "formula": "s(length, k=4) + predictors"},
    "deconvolution": QUARTERS | {"estimator": "deconvolution", "deconvolution": QUICK},
}
CONDITIONS = {"train": "filler", "contrasts": [["hard", "easy"]]}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fitted(monkeypatch):
    """List the formula of each baseline that is fitted."""
    formulas, real = [], computing.regress
    monkeypatch.setattr(
        computing, "regress", lambda *given: formulas.append(given[0]) or real(*given)
    )
    return formulas


def table(seed=0):
    areas, random = interest_areas(readers=4, words=30, seed=seed), np.random.default_rng(1)
    rows = areas.iloc[:, :4].assign(self_paced=areas["IA_DWELL_TIME"], region=areas["IA_ID"] // 15)
    text = rows["unique_paragraph_id"].factorize()[0]
    rows["condition"] = np.array(["filler", "filler", "hard", "hard", "easy", "easy"])[text]
    scores = {name: random.gamma(2, 3, (6, 30))[text, rows["IA_ID"]] for name in "ab"}
    return rows.assign(**scores)


def run(models, protocol, rows=None, **corpus):
    """Run a study in the current folder, and give the checksum of each result."""
    (table() if rows is None else rows).to_csv("times.csv", index=False)
    columns = {name: {"column": name, "unit": "bits", "corpus": "toy"} for name in models}
    study = {
        "corpora": {"toy": {"path": "times.csv", "languages": "en"} | corpus},
        "families": {"given": {"languages": "en", "models": columns}},
        "protocols": {"own": protocol},
    }
    assert run_to_results(study)["dll"].notna().sum() == len(models)
    return {path.name: TABLES.read(path).checksum for path in folders.RESULTS.rglob("*.parquet")}


def from_nothing(*given, **corpus):
    Path("fresh").mkdir()
    with chdir("fresh"):
        return run(*given, **corpus)


def kept():
    return list(folders.local().glob("baselines/*"))


@pytest.mark.parametrize(
    ("protocol", "corpus"),
    [*((protocol, {}) for protocol in PROTOCOLS.values()), (MIXED, {"conditions": CONDITIONS})],
    ids=[*PROTOCOLS, "conditions"],
)
def test_adding_a_model_fits_no_baseline_and_gives_the_same_results(protocol, corpus, fitted):
    run("a", protocol, **corpus)
    assert len(fitted) == len(kept()) > 0
    fitted.clear()
    added = run("ab", protocol, **corpus)
    assert not fitted
    assert added == from_nothing("ab", protocol, **corpus)


@pytest.mark.parametrize(
    ("protocol", "rows"),
    [
        (MIXED | {"folds": 3}, None),
        (MIXED | {"formula": "length + predictors + (1 | reader)"}, None),
        (MIXED, table().assign(self_paced=lambda rows: rows["self_paced"] + (rows.index == 40))),
        (
            MIXED,
            table().assign(
                b=lambda rows: rows["b"].mask(
                    (rows["IA_ID"] == 20) & (rows["unique_paragraph_id"] == "t0")
                )
            ),
        ),
    ],
    ids=["settings", "formula", "one time", "rows that a model lacks"],
)
def test_a_baseline_of_something_else_is_not_used(protocol, rows, fitted):
    run("a", MIXED)
    changed = run("ab", protocol, rows)
    assert len(fitted) == 2
    assert changed == from_nothing("ab", protocol, rows)


def test_a_baseline_of_another_method_is_not_used(fitted, monkeypatch):
    run("a", MIXED)
    monkeypatch.setattr(methods, "method_digest", lambda _method: "edited")
    methods.method_id.cache_clear()
    try:
        run("ab", MIXED)
    finally:
        methods.method_id.cache_clear()
    assert len(fitted) == 2


def test_a_baseline_that_holds_a_models_scores_is_that_models_own(fitted):
    protocol = MIXED | {"predictors": ["surprisal", "depth"], "against": "surprisal"}
    run("ab", protocol, table().assign(depth=lambda rows: rows["IA_ID"] % 4), covariates=["depth"])
    assert len(fitted) == len(kept()) == 2


def test_a_damaged_baseline_is_fitted_again(fitted):
    run("a", MIXED)
    (path,) = kept()
    whole = path.read_bytes()
    path.write_bytes(whole[:200] + bytes(50) + whole[250:])
    added = run("ab", MIXED)
    assert (len(fitted), path.read_bytes()) == (2, whole)
    assert added == from_nothing("ab", MIXED)


def test_least_squares_baselines_are_not_kept():
    run("a", {"lags": 0})
    assert not kept()


def test_a_study_in_memory_keeps_no_baseline(tiny):
    readscale.evaluate(table(), tiny(), language="en", protocol=MIXED)
    assert not kept()
