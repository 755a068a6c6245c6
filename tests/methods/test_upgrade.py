"""A project that the first release made keeps all its work, under today's code and under edits.

A later change may make one of these cells stale only by giving its method a new id, with a reason.
"""

import re
import shutil
from collections import Counter

import pandas as pd
import pytest
from methods import golden
from projects import ROOT, Project, counts, write_yaml

import readscale
from readscale.pipeline.methods import read_table
from readscale.pipeline.store import MODELS, TABLES

FIRST_RELEASE = "1bc94af"
STORED = ("data/corpora", "data/surprisal", "data/results", "models/trained")


def run_ids(project):
    return {run.info.run_id for kind in ("cell", "training") for run in project.runs(kind)}


def stale(project):
    """Give the reason of each stale cell, by its stage and label."""
    lines = re.findall(r"^stale  (\S+) +(.*)  \((.*)\)$", project.run("readscale", "plan"), re.M)
    return {(stage, label): reason for stage, label, reason in lines}


def by_method(project):
    """List the stale cells that are stale in themselves, and not through their inputs."""
    return {cell: why for cell, why in stale(project).items() if ", through " not in why}


@pytest.fixture(scope="module")
def released(tmp_path_factory, mirror):
    folder = tmp_path_factory.mktemp("released")
    release = golden.extract(FIRST_RELEASE, folder / "release")
    project = Project(folder, mirror, {"PYTHONPATH": str(release / "src")})
    assert str(release) in project.run("python", "-c", "import readscale; print(readscale)")
    project.run("readscale", "init", "project")
    project.root /= "project"
    write_yaml(project.root / "params.yaml", golden.every_kind(project.root))
    assert project.repro()["train@trained"] == 4
    project.commit()
    return project


@pytest.fixture(scope="module")
def upgrade(released, tmp_path_factory):
    """Upgrade a copy of the project, and give it with what `dvc repro` printed."""
    root = shutil.copytree(released.root, tmp_path_factory.mktemp("upgraded") / "project")
    shutil.copytree(ROOT / "src", root / "src", ignore=shutil.ignore_patterns("__pycache__"))
    project = Project(root, released.mirror)
    project.run("readscale", "export")  # which must read the release's plan
    today = Project(root, released.mirror, {"PYTHONPATH": str(ROOT / "src")})
    today.run("readscale", "init", ".", "--upgrade")
    return project, project.run("dvc", "repro")


@pytest.fixture
def project(upgrade, tmp_path):
    upgraded, _ = upgrade
    return Project(shutil.copytree(upgraded.root, tmp_path / "project"), upgraded.mirror)


def edit(project, module, old, new):
    path = project.root / "src/readscale" / module
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_study_has_every_kind_of_model_source_and_estimator(released):
    results = released.results()
    assert set(results["kind"].dropna()) == {"ngram", "pcfg", "lstm", "transformer"}
    assert {"distilgpt2", "folder", "column", "file", "mgpt"} <= set(results["model"])
    assert set(results["protocol.estimator"]) == {"linear", "additive", "deconvolution"}
    assert results.groupby("protocol.estimator")["dll"].count().all()


def is_mixed(table):
    """Mark the fits whose method has had a new id since the release, which is `fit/mixed` alone."""
    return (table["corpus"] == "toy") & (table["protocol"] == "linear")


def test_plan_gives_the_reason_for_every_cell_that_an_upgrade_makes_stale(released, tmp_path):
    changed = {name: entry["ids"][1:] for name, entry in read_table().items() if entry["ids"][1:]}
    assert set(changed) == {
        *(f"prepare/{name}" for name in ("table", "meco_readers", "dundee", "bccwj_eyetrack")),
        "fit/mixed",
    }, "expect another method's cells in these tests too"
    reasons = {
        name: "method: " + "; ".join(step["reason"] for step in ids)
        for name, ids in changed.items()
    }
    root = shutil.copytree(released.root, tmp_path / "project")
    project = Project(root, released.mirror, {"PYTHONPATH": str(ROOT / "src")})
    assert by_method(project) == {("prepare@toy", "en"): reasons["prepare/table"]}
    project.run("readscale", "init", ".", "--upgrade")
    project.run("dvc", "repro", "prepare@toy")
    assert (
        list(stale(project).values()) == [reasons["fit/mixed"]] * is_mixed(released.results()).sum()
    )


def test_an_upgrade_computes_nothing_else_and_changes_no_other_result(released, upgrade):
    project, log = upgrade
    assert {"train@trained", "score@gpt2", "fit@toy", "fit@meco", "track"} <= counts(log).keys()
    refitted = is_mixed(released.results()).sum()
    assert {stage: n for stage, n in counts(log).items() if n} == {
        "fit@toy": refitted,
        "track": refitted,
    }
    assert "Warning" not in log
    assert "prepare@meco: reused; " in log
    assert "prepare@toy: read; " in log
    replaced = dict(released.files(*STORED).items() - project.files(*STORED).items())
    read_again = [path for path in replaced if "corpora/toy" in str(path)]
    assert len(replaced) - len(read_again) == refitted
    for path in read_again:
        before, after = (TABLES.read(p.root / path).table for p in (released, project))
        pd.testing.assert_frame_equal(after, before)
    for table in ("results.csv", "coefficients.csv"):
        before, after = (pd.read_csv(p.root / "reports" / table) for p in (released, project))
        if "fingerprint" in before:
            before["fingerprint"] = before["fingerprint"].mask(
                is_mixed(before), after["fingerprint"]
            )
        if "predictor" in before:  # the release gave every term the unit of surprisal's
            is_other = before["predictor"] != "surprisal"
            before["coef_unit"] = before["coef_unit"].mask(is_other, after["coef_unit"])
        after, is_refit = after[before.columns], is_mixed(before)
        pd.testing.assert_frame_equal(after[~is_refit], before[~is_refit], check_exact=True)
        # The toy corpus has too few readers for them to count, so the refits differ only in where
        # the solver stops.
        pd.testing.assert_frame_equal(after[is_refit], before[is_refit], rtol=1e-4, atol=1e-8)
    assert stale(project) == {}


def test_mlflow_keeps_its_runs_and_learns_their_version(released, upgrade):
    project, _ = upgrade
    refitted = is_mixed(released.results()).sum()
    assert run_ids(project) >= run_ids(released)
    assert len(project.runs()) == len(project.results()) + refitted
    versions = {
        kind: Counter(run.data.tags.get("readscale.version") for run in project.runs(kind))
        for kind in ("cell", "training", "study")
    }
    today = readscale.__version__
    # The runs of the replaced fits, and of the study that had them, stay as the release left them.
    cells = {"0.1.0": len(project.results()) - refitted, today: refitted, None: refitted}
    assert versions == {"cell": cells, "training": {"0.1.0": 4}, "study": {today: 1, None: 1}}


def test_the_releases_runs_are_renamed_and_linked_to_their_reports(upgrade):
    project, _ = upgrade
    reports = {run.info.run_id for run in project.runs("study")}
    for run in project.runs() + project.runs("training"):
        assert run.info.run_name.startswith(f"{run.data.params['model']} (")
        assert run.data.tags["readscale.report"] in reports
        assert run.data.tags["readscale.report"] in run.data.tags["mlflow.note.content"]
        assert len(run.inputs.dataset_inputs) == (run.data.tags["kind"] == "cell")


def test_a_comment_in_every_module_and_a_new_readme_make_nothing_stale(project):
    for path in (project.root / "src").rglob("*.py"):
        code = path.read_text().replace('"""', '"""Reworded. ', 1)
        path.write_text(f"# A comment.\n\n{code}\n\n# Another.\n")
    (project.root / "src/readscale/training/neural.py.orig").write_text("left by a merge")
    assert project.repro() == {"plan": 0, "track": 0}
    (project.root / "inputs/tiny/README.md").write_text("A better model card.")
    (project.root / "inputs/tiny/notes.txt").write_text("And a note.")
    assert project.repro() == {"plan": 0, "track": 0}


def test_a_constant_in_a_trainer_makes_just_its_models_stale(project):
    edit(project, "training/neural.py", "1_000_003", "1_000_033")
    assert by_method(project) == {
        ("train@trained", f"{name} en"): "method: the code of train/neural was edited"
        for name in ("lstm", "transformer")
    }
    assert {stage for stage, _ in stale(project)} == {
        *("train@trained", "score@trained", "fit@toy", "fit@meco")
    }
    assert all("(trained)" in label for stage, label in stale(project) if "fit@" in stage)


def test_halving_a_pcfgs_data_trains_it_again_and_says_so_first(project):
    edit(project, "training/grammar.py", "train(recipe.fraction,", "train(recipe.fraction / 2,")
    log = project.run("dvc", "repro", "score@trained")
    assert (counts(log)["train@trained"], counts(log)["score@trained"]) == (1, 2)
    notice = "Replacing the model models/trained/trained/en/pcfg (method: the code of train/grammar"
    assert log.index(notice) < log.index("Trained pcfg en")
    folder = project.root / "models/trained/trained/en"
    assert [MODELS.read(folder / name).version for name in ("pcfg", "lstm")] == [
        *(readscale.__version__, "0.1.0")
    ]
    scores = project.root / "data/surprisal/trained/toy.en.pcfg.context-text.parquet"
    assert TABLES.read(scores).version == readscale.__version__


def test_a_constant_in_the_scorer_makes_just_its_scores_stale(project):
    edit(project, "scoring/network.py", "VOCABULARY_CHUNK = 1024", "VOCABULARY_CHUNK = 512")
    found = by_method(project)
    assert set(found.values()) == {"method: the code of score/model was edited"}
    assert sorted(label.split()[0] for _, label in found) == sorted(
        ["ngram", "pcfg", "lstm", "transformer", "distilgpt2", "folder"] * 2
    )


@pytest.mark.parametrize(
    ("estimator", "module", "old"),
    [
        ("linear", "stats/mixed/optimiser.py", "MOST_ITERATIONS = "),
        ("additive", "regression/estimators/additive.py", "default_rng("),
        ("deconvolution", "regression/estimators/deconvolution.py", "np.zeros("),
    ],
)
def test_a_constant_in_an_estimator_makes_just_its_fits_stale(project, estimator, module, old):
    edit(project, module, old, f"{old}1 + ")
    results = project.results()
    fits = results[results["protocol.estimator"] == estimator]
    found = stale(project)
    methods = {"linear", "mixed"} if estimator == "linear" else {estimator}
    assert set(found.values()) == {f"method: the code of fit/{name} was edited" for name in methods}
    assert sorted(
        (stage, label.split(" | ")[1], label.split(" | ")[3]) for stage, label in found
    ) == sorted(
        (f"fit@{fit.corpus}", f"{fit.model} ({fit.family})", fit.protocol)
        for fit in fits.itertuples()
    )


def test_plan_says_what_has_changed_in_cells_that_the_release_made(project, tiny):
    params = project.root / "params.yaml"
    study = golden.every_kind(project.root / "again")
    study["families"]["trained"]["models"]["ngram"]["order"] = 2
    study["families"]["trained"]["models"]["bigram"] = {"kind": "ngram", "order": 4}
    write_yaml(params, study)
    shutil.copytree(tiny(seed=1), project.root / "inputs/tiny", dirs_exist_ok=True)
    scores = pd.read_csv(project.root / "inputs/scores.csv")
    scores.assign(bits=scores["bits"] + 1).to_csv(project.root / "inputs/scores.csv", index=False)
    assert (
        stale(project).items()
        >= {
            ("train@trained", "ngram en"): "settings",
            ("train@trained", "bigram en"): "new",
            (
                "score@trained",
                "ngram (trained), toy en, context text",
            ): "settings, through training",
            ("score@trained", "bigram (trained), toy en, context text"): "new",
            ("score@gpt2", "folder (gpt2), toy en, context text"): "weights",
            ("score@gpt2", "file (gpt2), toy en, context unstated, uncorrected"): "data",
        }.items()
    )
