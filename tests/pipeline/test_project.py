"""A project's life, with its stages run in one process."""

import re
import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from projects import Project, write_yaml
from stages import compute, repro
from toy_corpus import interest_areas

import readscale
from readscale import ReadscaleError, ReadscaleWarning
from readscale.config.catalogue import read_yaml
from readscale.pipeline.stages.fit import computing
from readscale.scoring.scorer import TokenScorer

pytestmark = pytest.mark.usefixtures("blank_figures")
PARAMS = Path("params.yaml")
NOTE = "mlflow.note.content"


@pytest.fixture(scope="module")
def finished(tmp_path_factory, tiny, blank_figures):
    with chdir(folder := tmp_path_factory.mktemp("finished")):
        interest_areas().to_csv("times.csv", index=False)
        models = {"small": {"id": tiny()}, "large": {"id": tiny(hidden_size=64)}}
        corpus = {"path": "times.csv", "languages": "en", "measures": "gaze"}
        families = {"tiny": {"languages": "en", "models": models}}
        write_yaml(PARAMS, {"study": "toy", "corpora": {"toy": corpus}, "families": families})
        assert repro() == {"score@tiny": 2, "fit@toy": 2, "track": 2}
    return Project(folder, folder)


@pytest.fixture
def project(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(finished.root, tmp_path / "project"))
    return Project(root, root)


def change(**keys):
    write_yaml(PARAMS, read_yaml(PARAMS) | keys)


def change_lags():
    change(protocols={"adjusted": {"lags": 1}})


def change_context():
    change(scoring={"context": "sentence"})


def change_times():
    interest_areas(seed=1).to_csv("times.csv", index=False)


def contents(runs):
    """Give all that the runs hold, but for what tells one copy of the project from another."""
    own = dict.fromkeys(["git_commit", "writer", "readscale.report", "readscale.description"], "")
    return [
        (
            run.info.run_name,
            run.data.params,
            run.data.metrics,
            run.data.tags | own | {NOTE: re.sub("/runs/[0-9a-f]+", "", run.data.tags[NOTE])},
            [given.to_dictionary() for given in run.inputs.dataset_inputs],
        )
        for run in runs
    ]


def test_a_model_added_to_a_family_is_the_only_one_scored(project, tiny, cli):
    before, families = (
        project.files("data/surprisal", "data/results"),
        read_yaml(PARAMS)["families"],
    )
    families["tiny"]["models"]["new"] = {"id": tiny(seed=1)}
    change(families=families)
    assert re.findall(r"^stale  score@tiny +(\w+)", cli("plan")[1], re.M) == ["new"]
    assert repro() == {"score@tiny": 1, "fit@toy": 1, "track": 1}
    assert project.files("data/surprisal", "data/results").items() > before.items()
    assert list(project.results()["model"]) == ["small", "large", "new"]


def test_a_deleted_database_and_a_damaged_artifact_are_mended(project, finished):
    Path(".readscale/mlflow.db").unlink()
    scores = next(Path("data/surprisal/tiny").iterdir())
    scores.write_bytes(scores.read_bytes()[:-100])
    with pytest.warns(ReadscaleWarning, match="was damaged"):
        assert repro() == {"track": 2}
    assert project.files("data") == finished.files("data")
    assert contents(project.runs()) == contents(finished.runs())
    assert len(project.runs("study")) == 1


def test_a_mistake_stops_the_pipeline_before_any_work(project):
    before = project.files("data", "reports")
    change(scoring={"context": "page"})
    with pytest.raises(ReadscaleError, match=r"scoring.context: 'page' is not valid: choose text"):
        repro()
    assert project.files("data", "reports") == before


@pytest.mark.parametrize(
    ("edit", "reason"),
    [(change_lags, "settings"), (change_context, "settings"), (change_times, "data")],
)
def test_stale_results_are_not_exported_and_open_with_a_warning(project, cli, edit, reason):
    edit()
    code, _, said = cli("export")
    assert (code, Path("exports").exists()) == (1, False)
    assert f"2 of the last run's results are stale ({reason})" in said
    with pytest.warns(ReadscaleWarning, match="are stale"):
        assert len(readscale.open_report().rows) == 600
    repro()
    assert cli("export")[::2] == (0, "Wrote exports/toy.gaze.adjusted.csv\n")


def test_results_are_stale_even_if_the_store_has_the_wanted_ones(project, cli):
    first = PARAMS.read_bytes()
    change_lags()
    compute()
    PARAMS.write_bytes(first)
    assert "are stale" in cli("export")[2]


def test_a_colleague_who_lacks_the_inputs_can_export(project, cli):
    Path("times.csv").unlink()
    code, _, said = cli("export")
    assert (code, "may be stale" in said) == (0, True)
    assert len(pd.read_csv("exports/toy.gaze.adjusted.csv")) == 300


def test_recompute_finds_pulled_artifacts_the_same_and_stores_nothing(project, cli):
    shutil.rmtree(".readscale")
    before = project.files(".")
    code, printed, _ = cli("recompute", "toy")
    assert code == 0
    assert [line.split()[1] for line in printed.splitlines()] == [
        *["prepare@toy"] * 3 + ["score@tiny"] * 2 + ["fit@toy"] * 2
    ]
    assert printed.count("identical") == 7
    assert project.files(".") == before
    assert (
        "No line of `readscale plan` has score@ and huge" in cli("recompute", "score@", "huge")[2]
    )
    change_lags()
    assert "is stale" in cli("recompute", "fit@")[2]


@pytest.mark.parametrize(("shift", "verdict"), [(1e-5, "agrees"), (0.5, "DIFFERS")])
def test_recompute_says_how_far_scores_differ(project, cli, monkeypatch, shift, verdict):
    def shifted(*arguments, real=TokenScorer.score):
        scored = real(*arguments)
        for scores in scored.values():
            scores.table.loc[7, "surprisal"] += shift
        return scored

    monkeypatch.setattr(TokenScorer, "score", shifted)
    code, printed, _ = cli("recompute", "score@", "small")
    assert (code, printed.split()[0]) == (verdict == "DIFFERS", verdict)
    assert printed.endswith(f"surprisal differs by up to {shift:g})\n")


def test_recompute_takes_no_baseline_from_the_store(project, cli, monkeypatch):
    change(
        protocols={"own": {"rows": "readers", "folds": 2, "formula": "predictors + (1 | reader)"}}
    )
    compute()
    fitted, real = [], computing.regress
    monkeypatch.setattr(
        computing, "regress", lambda *arguments: fitted.append(1) or real(*arguments)
    )
    assert (cli("recompute", "fit@", "small")[0], len(fitted)) == (0, 1)


def test_a_new_credit_is_cited_with_no_refit_though_the_paper_was_compiled_in_place(project):
    (compiled := Path("reports/paper/main.pdf")).write_text("mine")
    change(corpora={"toy": read_yaml(PARAMS)["corpora"]["toy"] | {"credit": "@luke2018"}})
    assert repro() == {}
    page = Path("reports/index.html").read_text("utf-8")
    assert "A Large Eye-Tracking Corpus" in page
    assert "@luke2018" not in page
    assert r"\citep{luke2018}" in Path("reports/paper/methods.tex").read_text()
    assert compiled.read_text() == "mine"


def test_a_pipeline_that_does_not_version_the_paper_gets_none(project, capsys):
    shutil.rmtree("reports/paper")
    Path("dvc.yaml").write_text("stages: {compare: {outs: [reports/index.html]}}")
    repro()
    assert not any(path.is_file() for path in Path("reports/paper").rglob("*"))
    assert "readscale init . --upgrade" in capsys.readouterr().err
    assert Path("reports/index.html").is_file()
