"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import runpy
from pathlib import Path

import pandas as pd
import pytest
from oracle import Oracle
from toy_corpus import interest_areas

import readscale
from readscale.execution.settings import read_executor
from readscale.pipeline.stages.plan import validate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "data/README.md"]
# Their Python and their commands are run by tests/jobs/test_guides.py.
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))


def examples(language, pages=PAGES):
    return [
        pytest.param(code, id=page.stem)
        for page in pages
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
    ]


@pytest.fixture(autouse=True)
def own_table(tmp_path, monkeypatch):
    """A longer table with the header that the manual shows."""
    monkeypatch.chdir(tmp_path)
    table = interest_areas(words=30).iloc[:, [0, 1, 2, 3, 6, 8]]
    table["cloze"] = table["IA_ID"] % 7 / 10
    table.assign(condition="", bold=0).to_csv("experiment.csv", index=False)
    (shown,) = examples("csv")
    table.to_csv("times.csv", index=False, header=shown.values[0].split()[0].split(","))


def test_from_a_table_to_a_figure(cli):
    page = (ROOT / "docs/own-data.md").read_text("utf-8")
    first, second = (cli(*line.split()) for line in re.findall(r"```sh\nreadscale (.*)", page))
    assert (first[0], second[0]) == (0, 0)
    assert list(pd.read_csv("results.csv")["model"]) == ["distilgpt2", "gpt2"] * 2
    assert Path("report/figures/png/table.gaze.wilcox2023.parameters.png").stat().st_size > 10_000
    assert ",total,models,cloze," in second[1]


@pytest.mark.parametrize("page", ["README.md", "docs/scoring.md"])
def test_the_commands_that_need_no_project(page, cli):
    Path("passages.txt").write_text("Dogs bark.\n")
    pd.read_csv("times.csv").to_excel("my-times.xlsx", index=False)
    commands = re.findall(
        r"^readscale ((?:score|evaluate) .*)", (ROOT / page).read_text("utf-8"), re.M
    )
    assert {cli(*command.split())[0] for command in commands} == {0}


@pytest.mark.parametrize("code", examples("yaml", PAGES + GUIDES))
def test_a_study_in_the_manual_is_valid(code, tmp_path):
    (file := tmp_path / "example.yaml").write_text(code, "utf-8")
    if code.startswith("executor:"):
        assert read_executor(file).executor == code.split()[1]
    else:
        assert all(validate(file)[1].comparisons.values())


def check_scores(names, printed):
    oracle = Oracle("distilbert/distilgpt2", start="<|endoftext|>")
    expected = [*oracle.words("Dogs bark.", True), *oracle.words("A list of words", True)]
    assert list(names["scores"]["surprisal"]) == pytest.approx(expected, abs=1e-3)
    assert "'start_token': '<|endoftext|>'" in printed


def check_results(names, printed):
    results = names["results"]
    assert sorted(results["measure"] + " " + results["model"]) == [
        *("gaze cloze", "gaze distilgpt2", "total cloze", "total distilgpt2")
    ]
    # The toy readers mind only a word's length, so neither model may be found to help.
    assert (results["dll_low"] < 0).all()
    assert f"{results['dll_per_row'][0]:.6f}" in printed


def check_mixed_model(names, printed):
    slope = names["full"].coefficients.loc["bits"]
    planted = 3 / names["data"]["time"].mean()  # in log ms
    assert abs(slope["estimate"] - planted) < 3 * slope["std_error"] < planted
    assert f"dll={names['full'].loglik - names['baseline'].loglik}" in printed


@pytest.mark.parametrize("code", examples("python"))
def test_python_in_the_manual_gives_the_right_numbers(code, capsys, request):
    checks = {"scoring": check_scores, "own-data": check_results, "mixed-models": check_mixed_model}
    exec(code, names := {})
    checks[request.node.callspec.id](names, capsys.readouterr().out)


@pytest.mark.parametrize("name", [name for name in readscale.__all__ if name.islower()])
def test_a_public_functions_example_gives_what_it_says(name):
    (example,) = doctest.DocTestFinder().find(getattr(readscale, name), globs={})
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted > outcome.failed == 0


def test_the_generated_pages_are_current():
    for path, write in runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"].items():
        assert path.read_text("utf-8") == write(), "Run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES + GUIDES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
