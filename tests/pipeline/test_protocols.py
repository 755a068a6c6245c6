"""The papers' protocols, from params.yaml to the exported table."""

import math
import string

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
import wordfreq
from projects import toy_study
from scipy import stats
from stages import run_to_results, save_table
from toy_corpus import TIME_COLUMNS, interest_areas, publish

import readscale
from readscale import ReadscaleError, ReadscaleWarning
from readscale.pipeline import folders
from readscale.pipeline.stages.fit import computing
from readscale.pipeline.store import TABLES

GAZE = TIME_COLUMNS[1]


@pytest.fixture
def run(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("READSCALE_MIRROR", str(tmp_path / "mirror"))

    def run_protocols(areas, models=("m",), **protocols):
        study = toy_study(tmp_path / "mirror", {n: tiny(seed=i) for i, n in enumerate(models)})
        study["corpora"]["toy"] = publish(areas, tmp_path / "mirror")
        return run_to_results(study | {"protocols": protocols})

    return run_protocols


@pytest.fixture(scope="module")
def areas():
    """Readers and texts differ in speed; one word is skipped, and one time is an outlier."""
    areas = interest_areas(readers=6)
    for group, step in (("participant_id", 12), ("unique_paragraph_id", 7)):
        areas[GAZE] += step * areas[group].str[1:].astype(int)
    areas.loc[[4, 5], GAZE] = [0, 2000]
    return areas.assign(IA_DWELL_TIME=areas[GAZE])


def by_hand(areas, model):
    """The toy corpus with its predictors, made without the pipeline."""
    rows = areas.set_axis(["reader", "text", "index", "word", *areas.columns[4:]], axis=1)
    rows = rows.assign(time=areas[GAZE], length=rows["word"].str.len())
    stripped = rows["word"].str.strip(string.punctuation)
    rows["frequency"] = [-math.log2(wordfreq.word_frequency(word, "en")) for word in stripped]
    passages = rows.groupby(["text", "reader"])
    rows["s"] = readscale.score(passages["word"].agg(list), model)["surprisal"]
    for name, lag in (("s", 1), ("s", 2), ("length", 1), ("frequency", 1), ("word", 1)):
        rows[f"{name}{lag}"] = rows.groupby(["text", "reader"])[name].shift(lag)
    return rows[rows["time"] > 0]


def test_kuribayashi2021_matches_statsmodels(run, areas, tiny):
    rows = by_hand(areas, tiny())
    rows = rows[np.abs(stats.zscore(rows["time"], ddof=1)) <= 3].dropna()
    rows = rows[~rows["word"].str.endswith(".") & ~rows["word1"].str.endswith(".")]
    groups = {name: f"0 + C({name})" for name in ("text", "reader")}
    baseline, full = (
        smf.mixedlm(formula, rows, groups=np.ones(len(rows)), vc_formula=groups).fit(reml=False)
        for formula in (
            f"time ~ frequency * length + frequency1 * length1{s}" for s in ("", "+s+s1+s2")
        )
    )

    (result,) = run(areas, kuribayashi2021={}).iloc
    assert result["n_rows"] == len(rows)
    assert result["baseline_loglik"] == pytest.approx(baseline.llf, abs=0.005)
    assert result["dll"] == pytest.approx(full.llf - baseline.llf, abs=0.005)
    assert result["p_papers_likelihood_ratio"] == pytest.approx(stats.chi2.sf(2 * result["dll"], 3))
    assert result["coef/surprisal_lag1"] == pytest.approx(
        full.params["s1"] * rows["s1"].std(), abs=0.01
    )
    assert (result["excluded/no_time"], result["excluded/outlier"]) == (1, 1)
    assert "Left out, as the corpus lacks it: screen, line, segment." in result["notes"]
    assert "The exclusion line_edge was left out" in result["notes"]


def test_oh2023_takes_its_eye_tracking_form_and_one_half(run, areas, tiny):
    rows = by_hand(areas, tiny()).assign(place=lambda rows: rows["index"] % 10 + 1)
    rows["sentence"] = rows["text"].str[1:].astype(int) * 5 + rows["index"] // 10
    even = (rows["sentence"] + rows["reader"].str[1:].astype(int)) % 2 == 0
    rows = rows[even & rows["place"].between(2, 9)]
    baseline, full = (
        readscale.lmer(f"log(time) ~ {x} + ({x} | reader) + (1 | word) + (1 | sentence)", rows)
        for x in ("length + place", "length + place + s")
    )
    (result,) = run(areas, oh2023={}).iloc
    assert result["n_rows"] == len(rows)
    assert result["dll"] == pytest.approx(full.loglik - baseline.loglik, abs=0.005)
    assert result["coef_unit"] == "log ms per SD"
    assert "lacks it: saccade_length, previous_fixated" in result["notes"]


def test_a_term_that_one_text_cannot_identify_is_left_out_and_said_to_be(run):
    (result,) = run(interest_areas(texts=1, words=120), kuribayashi2021={}).iloc
    assert "cannot identify them: random effects by text" in result["notes"]
    assert result["formula"].endswith("length_lag1 + (1 | reader)")


def test_devarda2023_is_a_reconstruction_and_on_means_has_no_random_effects(run, areas, tiny):
    readers, means = run(areas, devarda2023={}, means={"base": "devarda2023", "rows": "means"}).iloc
    assert "reconstruction" in readers["labels"]
    assert readers["formula"].endswith("(1 | reader) + (1 | word_token)")
    assert "means have no reader: reader" in means["notes"]
    assert "random effects by word_token" in means["notes"]
    rows = (
        by_hand(areas, tiny())
        .groupby(["text", "index"])
        .mean(numeric_only=True)
        .dropna(subset="s1")
    )
    baseline, full = (
        smf.ols(f"time ~ frequency * length + frequency1 * length1{s}", rows).fit().llf
        for s in ("", "+ s + s1")
    )
    assert means["dll"] == pytest.approx(full - baseline, abs=1e-3)


def test_a_users_mixed_model_in_folds(run, areas, tiny):
    own = {"rows": "readers", "skips": "excluded", "lags": 0, "folds": 2}
    own |= {"formula": "length + predictors + (1 | reader) + (1 | text)"}
    (result,) = run(areas, own=own | {"exclude": {"long": "time > 1000 or length > 20"}}).iloc
    rows = by_hand(areas, tiny()).query("time <= 1000").sort_values(["text", "index", "reader"])
    halves, expected = (rows[: len(rows) // 2], rows[len(rows) // 2 :]), 0
    for train, test in (halves, halves[::-1]):
        model = readscale.lmer("time ~ length + (1 | reader) + (1 | text)", train)
        _, by_text, residual = model.variance_components["vcov"]
        variance = residual + by_text * ~test["text"].isin(train["text"])
        expected += stats.norm.logpdf(test["time"], model.predict(test), variance**0.5).sum()
    assert (result["excluded/long"], result["test"]) == (1, "one-sided t")
    assert result["baseline_loglik"] == pytest.approx(expected, abs=0.02)


def test_the_baseline_is_fitted_once_for_all_models(run, areas, monkeypatch):
    fitted, real = [], computing.regress
    monkeypatch.setattr(
        computing, "regress", lambda *given: fitted.append(given[0]) or real(*given)
    )
    results = run(areas, ("a", "b", "c"), devarda2023={})
    assert len(fitted) == 1
    assert (results["baseline_loglik"].nunique(), results["dll"].nunique()) == (1, 3)


def test_a_fit_that_does_not_converge_has_no_dll(run, areas, monkeypatch):
    monkeypatch.setattr("readscale.stats.mixed.solver.optimiser.MOST_ITERATIONS", 1)
    with pytest.warns(ReadscaleWarning, match="did not converge, and has no ΔLL"):
        (result,) = run(areas, devarda2023={}).iloc
    assert "did not converge" in result["labels"]
    assert not {"dll", "dll_per_row", "p_value"} & set(result.index)


def test_excluding_every_row_says_why(run, areas):
    with pytest.raises(ReadscaleError, match=r"Every row is excluded: 300 by all\."):
        run(areas, own={"exclude": {"all": "time > 0"}})


def test_export_has_every_row_with_its_errors_or_its_reason(run, areas, tiny, cli):
    results = run(areas, ("a", "b"), kuribayashi2021={}, wilcox2023={})
    assert cli("export")[0] == 0
    table = pd.read_csv("exports/toy.gaze.kuribayashi2021.csv")
    assert (len(table), len(pd.read_csv("exports/toy.gaze.wilcox2023.csv"))) == (1800, 300)

    expected = by_hand(areas, tiny()).assign(position=lambda rows: rows["index"] + 1)
    both = table.merge(expected, on=["text", "position", "reader", "word"])
    a, b = "tiny/a.context-text/", "tiny/b.context-text/"
    assert len(both) == 1799
    np.testing.assert_allclose(
        both[["time_x", f"{a}surprisal_lag0"]], both[["time_y", "s"]], atol=1e-3
    )
    assert table[f"{a}residual"].isna().equals(table[f"{a}excluded"].notna())
    assert table.query("time == 2000")[f"{a}excluded"].item() == "outlier"
    assert table[f"{a}dll"].sum() == pytest.approx(results["dll"][0])
    with_baseline = readscale.permutation_test(
        table[f"{a}residual"], table[f"{a}baseline_residual"]
    )
    assert with_baseline.p_value == results["p_papers_permutation"][0]
    assert set(results.dropna(subset="p_papers_permutation")["protocol"]) == {"kuribayashi2021"}
    assert 0 < readscale.permutation_test(table[f"{a}residual"], table[f"{b}residual"]).p_value <= 1

    assert cli("export", "--format", "parquet", "-o", "other")[0] == 0
    assert pd.read_parquet("other/toy.gaze.kuribayashi2021.parquet").shape == table.shape


def test_export_refuses_results_that_are_behind_their_scores(run, areas, cli):
    run(areas, wilcox2023={})
    (path,) = (folders.SURPRISAL / "tiny").iterdir()
    stored = TABLES.read(path)
    save_table(path, "newer", stored.table.assign(surprisal=1.0), stored.record)
    code, _, message = cli("export")
    assert (code, "out of date. Run `dvc repro`" in message) == (1, True)


def test_the_exported_rows_refit_to_the_same_dll(run, areas, cli):
    formula = (
        "length + predictors + (predictors || reader) + (1 | word_type) + (1 | reader:sentence)"
    )
    own = {"rows": "readers", "skips": "excluded", "lags": 1, "folds": None, "formula": formula}
    (result,) = run(areas, own=own | {"exclude": {"odd": "correct < 4 or time > 1000"}}).iloc
    assert "(0 + surprisal_lag0 | reader) + (0 + surprisal_lag1 | reader)" in result["formula"]
    assert (result["excluded/odd"], "odd was partly left out" in result["notes"]) == (1, True)

    cli("export")
    table = pd.read_csv("exports/toy.gaze.own.csv").rename(columns=lambda c: c.split("/")[-1])
    rows = table[table["excluded"].isna()]
    full, baseline = (readscale.lmer(result[key], rows) for key in ("formula", "baseline_formula"))
    assert result["dll"] == pytest.approx(full.loglik - baseline.loglik, abs=1e-3)


def test_pauses_that_a_protocol_keeps_are_pointed_out(run, areas):
    paused = areas.assign(**{GAZE: areas[GAZE].mask(areas.index == 7, 600_000)})
    kept, cut = run(paused, devarda2023={}, kuribayashi2021={})["notes"]
    assert ("1 fitted times are over 10,000 ms" in kept, "fitted times" in cut) == (True, False)
