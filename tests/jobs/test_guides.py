"""The guides' Python and commands run on the tutorial's table, and find what it has planted."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jobs.test_conditions import experiment
from projects import ROOT


@pytest.fixture
def follow(tmp_path, monkeypatch, cli):
    """Runs a guide's examples in order, and gives the names that they defined."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "docs/tutorial/times.csv", tmp_path)
    experiment(np.random.default_rng(0), items=12, readers=4).to_csv("experiment.csv", index=False)

    def run(guide):
        page, names = (ROOT / f"docs/guides/{guide}.md").read_text("utf-8"), {}
        for code in re.findall(r"```python\n(.*?)```", page, re.S):
            exec(code, names)
        for command in re.findall(r"```sh\nreadscale (.*)", page):
            assert cli(*shlex.split(command))[0] == 0
        return names

    return run


def test_python(follow):
    names = follow("python")
    expected = names["report"].results["dll"][0]
    assert names["results"]["dll"].tolist() == pytest.approx([expected] * 2, abs=0.01)
    assert len(names["scored"]) == len(pd.read_csv("times.csv"))


def test_predictors(follow):
    bold = follow("predictors")["report"].coefficients.query("predictor == 'bold' and lag == 0")
    assert bold["low"].item() < 30 < bold["high"].item()
    assert "bold_lag2" in pd.read_csv("rows.csv")


def test_experiments(follow):
    effects = follow("experiments")["report"].findings["effects"]
    written = pd.read_csv("report/findings/effects.csv")
    assert written["predicted"].tolist() == pytest.approx(effects["predicted"].tolist(), abs=1e-4)
    assert Path("effects.pdf").read_bytes().startswith(b"%PDF")


def test_compare_models(follow):
    (row,) = follow("compare-models")["against_best"].itertuples()
    assert (row.first, row.second, row.high < 0) == ("gpt2", "distilgpt2", True)


def test_figures(follow):
    assert follow("figures")["chart"].title.text == ["Model size"]
    assert (
        "DistilGPT-2"
        in Path("report/figures/svg/table.self_paced.wilcox2023.parameters.svg").read_text()
    )


def test_exclusions(follow):
    names, times = follow("exclusions"), pd.read_csv("times.csv", keep_default_na=False)
    by_hand = names["readscale"].evaluate(times[times["subject"] != 3], "distilgpt2", "en")
    for results in (names["results"], pd.read_csv("without-3.csv")):
        assert results["dll"].item() == pytest.approx(by_hand["dll"].item())
    outliers = (~times["rt"].between(100, 600)).sum()
    trimmed = pd.read_csv("trimmed.csv")
    assert trimmed["n_times_excluded"].item() == outliers > 0
    blanked = times.assign(rt=times["rt"].where(times["rt"].between(100, 600)))
    by_hand = names["readscale"].evaluate(blanked, "distilgpt2", "en")
    assert trimmed["dll"].item() == pytest.approx(by_hand["dll"].item())


def test_the_tutorial_gives_the_numbers_that_it_shows(follow):
    follow("../tutorial")
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    for row in pd.read_csv("results.csv").itertuples():
        dll = f"{row.dll_per_row:.2f} | {row.dll_low:.2f} | {row.dll_high:.2f}"
        assert f"| {row.model} | {dll} | {row.effect:.1f} |" in page
    gap = -pd.read_csv("report/findings/differences.csv").iloc[0][["estimate", "low", "high"]]
    assert "is −{:.2f}, with an interval from −{:.2f} to −{:.2f}".format(*gap) in page
    bold = pd.read_csv("report2/coefficients.csv").query("predictor == 'bold' and lag == 0")
    assert bold["low"].item() < 30 < bold["high"].item()
    assert len(pd.read_csv("surprisal.csv")) == 478
