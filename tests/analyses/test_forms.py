from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from analyses.simulation import planted_table, study_of
from scipy import stats
from stages import run_to_findings

from readscale import ReadscaleError
from readscale.config.grid import build_grid
from readscale.config.load import parse_study
from readscale.pipeline import folders
from readscale.pipeline.store import TABLES
from readscale.regression.evaluation import evaluate
from readscale.regression.events import find_events
from readscale.report.plots import finding_figures
from readscale.report.style import Palette

FIXED = ["prob", "surp_1/2", "surp_3/4", "surp_1", "surp_4/3", "surp_2"]
LINKS = {
    "prob": lambda bits: -150 * 2.0**-bits,
    "surp_1": lambda bits: 8 * bits,
    "surp_2": lambda bits: 0.5 * bits**2,
}


def shain(**changes):
    return {"protocols": {"mine": {"base": "shain2024", "frequency": "wordfreq"} | changes}}


@pytest.mark.parametrize(
    "planted", ["surp_2", *(pytest.param(f, marks=pytest.mark.slow) for f in ("prob", "surp_1"))]
)
def test_a_planted_link_is_assigned_its_form(planted):
    table = planted_table(lambda words: LINKS[planted](words["true"]))
    found = run_to_findings(study_of(table, {"true": None}, **shain()))
    gains = found["results"].set_index("form")["dll"]
    assert gains[FIXED].idxmax() == planted

    contrasts = found["contrasts"].query("first in @FIXED and second in @FIXED")
    assert (contrasts.query("first == @planted")["low"] > 0).all()
    assert (contrasts.query("second == @planted")["high"] < 0).all()
    expected = gains[contrasts["first"]].to_numpy() - gains[contrasts["second"]].to_numpy()
    np.testing.assert_allclose(contrasts["estimate"], expected)

    for form, tolerance in ((planted, 3), ("free", 25)):
        curve = found["links"].query(f"form == '{form}' and bits <= 15")
        truth = LINKS[planted](curve["bits"]) - LINKS[planted](0.0)
        np.testing.assert_allclose(curve["estimate"], truth, atol=tolerance)
    drawn = {figure.name for figure in finding_figures(found, Palette())}
    assert drawn == {"forms.mine", "link.mine.toy.self_paced"}


def test_the_test_quarter_is_scored_by_a_fit_to_the_others():
    table = planted_table(lambda words: 8 * words["true"], readers=4)
    linear = shain(formula="length + predictors", forms="surp_1", lags=1)
    found = run_to_findings(study_of(table, {"true": None}, **linear))["results"].iloc[0]

    before = table.groupby(["reader", "text"])["true"].shift(fill_value=0)
    rows = table.assign(before=before.to_numpy(), one=1, length=table["word"].str.len())
    rows = rows[(rows["position"] % 12).between(1, 10)]
    is_test = (rows["reader"] + rows["text"] * 10 + rows["sentence"]) % 4 == 3

    def loglik(*names):
        x, y = rows[list(names)].to_numpy(float), rows["rt"].to_numpy()
        slopes, squares, *_ = np.linalg.lstsq(x[~is_test], y[~is_test])
        spread = np.sqrt(squares[0] / (~is_test).sum())
        return stats.norm.logpdf(y[is_test], x[is_test] @ slopes, spread).sum()

    assert (found["n_rows"], found["n_training_rows"]) == (is_test.sum(), (~is_test).sum())
    gain = loglik("one", "length", "true", "before") - loglik("one", "length")
    assert found["dll"] == pytest.approx(gain, rel=1e-3)


def test_two_models_or_two_forms_together_and_the_correction_for_many_tests():
    table = planted_table(lambda words: 4 * words["near"] + 4 * words["farthest"])
    together = shain(forms=["surp_1", "surp_1+prob"], pairs=[["near", "farthest"]])
    found = run_to_findings(study_of(table, {"near": None, "farthest": None}, **together))
    results = found["results"].set_index(["model", "form"])
    both = results.loc["near+farthest", "surp_1"]
    slopes = both[["coef/surprisal_lag0", "coef/other_surprisal_lag0"]]
    assert list(slopes) == pytest.approx([4, 4], abs=0.3)
    assert "prob_lag2" in results["formula"]["near", "surp_1+prob"]

    models = found["contrasts"].query("kind == 'models'").sort_values("p_value")
    assert (models.query("first == 'near+farthest'")["low"] > 0).sum() == 2
    assert models["p_value_by"].iloc[-1] == pytest.approx(
        models["p_value"].iloc[-1] * (1 + 1 / 2 + 1 / 3)
    )


@pytest.mark.slow
def test_wilcoxs_comparison_finds_a_curve_only_where_there_is_one():
    for planted, is_curved in (("surp_1", False), ("surp_2", True)):
        table = planted_table(lambda words, form=planted: LINKS[form](words["true"]))
        protocols = {"protocols": {"wilcox2023-link": {}}}
        found = run_to_findings(study_of(table, {"true": None}, **protocols))
        (contrast,) = found["contrasts"].itertuples()
        assert (contrast.first, contrast.low > 0) == ("free", is_curved)
        band = found["links"].query("form == 'free' and 0 < bits < 15")
        assert LINKS[planted](band["bits"]).between(band["low"], band["high"]).mean() > 0.7
        assert 0 < (band["high"] - band["low"]).max() < 12


@pytest.mark.slow
def test_the_deconvolution_runs_from_a_study_and_finds_the_spillover():
    def slowdown(words):
        return 8 * words["true"] + 4 * words.groupby("text")["true"].shift(fill_value=0)

    settings = {"history": 4, "ensemble": 2, "batch": 256, "tolerance": 0.01}
    protocol = {"base": "shain2024-cdr", "forms": "surp_1", "deconvolution": settings}
    study = study_of(planted_table(slowdown), {"true": None}, protocols={"mine": protocol})
    found = run_to_findings(study)
    (result,) = found["results"].itertuples()
    assert result.dll_low > 0.3
    (stored,) = map(TABLES.read, folders.RESULTS.glob("*/*"))
    assert stored.table[["loglik_0", "loglik_1"]].sum().std() == pytest.approx(result.ensemble_sd)
    assert found["links"].set_index("bits")["estimate"][10] == pytest.approx(80, rel=0.15)
    response = found["responses"].set_index("delay")["estimate"]
    assert list(response[[0.4, 1.2]] / response[0]) == pytest.approx([0.5, 0], abs=0.15)


def test_events_are_runs_of_fixations_and_a_word_responds_once():
    keys = {"reader": "a", "text": "1"}
    table = pd.DataFrame({"position": [1, 2, 3], "time": [250, np.nan, 300]} | keys)
    path = {"position": [1, 1, None, 3, 1], "onset": [500, 700, 800, 900, 1250]}
    events, _ = find_events(table, pd.DataFrame(path | keys), "gaze")
    assert events[["row", "responds", "onset", "saccade_length"]].to_numpy().tolist() == [
        *([0, True, 0, 1], [2, True, 0.4, 2], [0, False, 0.75, -2])
    ]
    events, notes = find_events(table, None, "gaze")
    assert (list(events["row"]), list(events["onset"]), len(notes)) == ([0, 2], [0, 0.25], 1)
    assert list(find_events(table, None, "self_paced")[0]["onset"]) == [0, 0.25, 0.25]


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ({"forms": "surp_3"}, "choose prob, surp_1/2"),
        ({"forms": "free+prob"}, "a sum of fixed ones"),
        ({"forms": "free", "folds": None}, "needs folds, or the partition quarters"),
        ({"forms": "free", "estimator": "linear"}, "need the additive estimator"),
        ({"forms": "prob", "predictors": "shannon"}, "for surprisal alone"),
        ({"partition": "quarters"}, "folds: null"),
        ({"base": "shain2024", "estimator": "deconvolution"}, "lags: 0"),
        (
            {"pairs": [["gpt2", "gpt-j-6b"]], "share_rows": "family"},
            "no family has both of gpt2.gpt-j-6b",
        ),
    ],
)
def test_a_protocol_that_cannot_be_fitted(protocol, message):
    study = {"corpora": {"natural_stories": {}}, "families": {"gpt2": {}, "gpt-neo-published": {}}}
    with pytest.raises(ReadscaleError, match=message):
        build_grid(parse_study(study | {"protocols": {"mine": protocol}}))


def test_a_fit_that_fails_does_not_turn_a_contrast_round(monkeypatch):
    def failing(observations, predictors, *rest):
        found = evaluate(observations, predictors, *rest)
        calls.append(found)
        return replace(found, metrics={"n_rows": 1}) if len(calls) == 1 else found

    calls = []
    monkeypatch.setattr("readscale.pipeline.stages.fit.computing.evaluate", failing)
    table = planted_table(lambda words: 8 * words["true"], readers=4)
    linear = shain(formula="length + predictors", forms=["prob", "surp_1"], lags=1)
    found = run_to_findings(study_of(table, {"true": None, "near": None}, **linear))
    assert found["results"]["dll"].isna().tolist() == [True, False, False, False]
    forms = found["contrasts"].query("kind == 'forms'")
    assert set(zip(forms["first"], forms["second"], strict=True)) == {("surp_1", "prob")}
