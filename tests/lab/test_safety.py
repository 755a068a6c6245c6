"""What goes wrong in a lab gives a clear message, and loses nothing."""

import hashlib
import json
import shutil
import socket
import zipfile
from pathlib import Path

import py7zr
import pyarrow.parquet as pq
import pytest
from projects import toy_study, write_yaml
from stages import run_to_results

import readscale
from readscale import ReadscaleError
from readscale.config.load import parse_study
from readscale.corpora.sources import Source, fetch
from readscale.errors import without_credentials
from readscale.pipeline import folders, locks
from readscale.pipeline.stage import Runner
from readscale.pipeline.stages.fit import computing
from readscale.pipeline.stored_inputs import StoredInputs
from readscale.tracking.connection import connect


@pytest.fixture
def study(tmp_path, monkeypatch, tiny):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("READSCALE_MIRROR", str(tmp_path / "mirror"))
    models = {"a": tiny(), "b": tiny(seed=1), "c": tiny(seed=2)}
    study = toy_study(tmp_path / "mirror", models)
    write_yaml(folders.PARAMS, study)
    return study


def stages(cli, *names):
    return [cli("stage", *name.split("@")) for name in names][-1]


def test_a_model_that_fails_costs_no_other(study, cli, tiny, tmp_path):
    broken = Path(shutil.copytree(tiny(), tmp_path / "broken"))
    (broken / "model.safetensors").write_bytes(b"cut short")
    study["families"]["tiny"]["models"]["a"]["id"] = str(broken)
    write_yaml(folders.PARAMS, study)
    status, _, said = stages(cli, "plan", "prepare@toy", "score@tiny")
    assert status == 1
    assert "score@tiny: 1 failed" in said
    assert said.splitlines()[-1].startswith("- a: Cannot load the model")

    shutil.copy(Path(tiny(), "model.safetensors"), broken)
    assert "1 computed, 2 reused" in stages(cli, "plan", "score@tiny")[2]


def test_an_unforeseen_error_in_one_fit_is_listed_and_traced(study, cli, monkeypatch):
    def compute(one, baselines, real=computing._compute):
        return 1 / 0 if one.member.model == "a" else real(one, baselines)

    with monkeypatch.context() as patch:
        patch.setattr(computing, "_compute", compute)
        said = stages(cli, "plan", "prepare@toy", "score@tiny", "fit@toy")[2]
    assert "- toy en gaze | a (tiny) | context text | adjusted: ZeroDivisionError" in said
    assert "1 / 0" in Path(said.split()[-1]).read_text()
    assert "1 computed, 2 reused" in stages(cli, "fit@toy")[2]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_stops_the_stage_and_keeps_what_was_finished(study, cli, monkeypatch):
    def write(table, path, real=pq.write_table, **options):
        if len(list(folders.local().glob("cells/*"))) > 3:  # the corpus, and one model
            path.symlink_to("/dev/full")
        real(table, path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(pq, "write_table", write)
        status, _, said = stages(cli, "plan", "prepare@toy", "score@tiny")
    assert (status, said.splitlines()[-1][:24]) == (1, "Error: The disk is full.")
    assert not list(Path().rglob("*.partial"))
    assert "2 computed, 1 reused" in stages(cli, "score@tiny")[2]


def test_a_job_that_outlives_its_run_cannot_pass_for_the_next_ones(study, cli, monkeypatch):
    expected = run_to_results(study)["dll"]
    outputs = {path: path.read_bytes() for path in folders.SURPRISAL.glob("*/*")}
    study["families"]["tiny"]["scoring"] = {"window": 16}
    write_yaml(folders.PARAMS, study)
    left_behind = []
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "run", lambda _, given: left_behind.extend(given))
        assert "the result is not here" in stages(cli, "plan", "score@tiny")[2]

    del study["families"]["tiny"]["scoring"]
    assert run_to_results(study)["dll"].equals(expected)
    assert len([job.run() for job in left_behind]) == 3
    assert {path: path.read_bytes() for path in folders.SURPRISAL.glob("*/*")} == outputs


def test_a_second_run_changes_nothing_under_the_first(study, cli):
    stages(cli, "plan", "prepare@toy")
    study["corpora"]["renamed"] = study["corpora"].pop("toy")
    write_yaml(folders.PARAMS, study)
    with locks.alone("score@tiny"):
        for name in ("plan", "score@tiny"):
            assert "Another run is at work in this project, on score@tiny" in stages(cli, name)[2]
    assert "3 computed" in stages(cli, "score@tiny")[2]


def test_results_wait_for_a_server_that_is_down(study, cli, monkeypatch):
    run_to_results(study)
    with socket.socket() as closed, monkeypatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        assert "The results are safe" in stages(cli, "track")[2]
    assert "track: 3 logged" in stages(cli, "track")[2]

    def unwanted(*_):
        raise AssertionError("the database was read, though nothing had changed")

    with monkeypatch.context() as patch:
        patch.setattr("readscale.pipeline.stages.track.sync", unwanted)
        assert "track: 0 logged" in stages(cli, "track")[2]
    with connect(folders.local(), "toy") as tracker:
        tracker.client.delete_run(tracker.client.search_runs([tracker.experiment])[0].info.run_id)
    assert "track: 1 logged" in stages(cli, "track")[2]


def test_a_withheld_corpus_is_a_stub_until_it_is_to_be_pushed(study, cli):
    words = folders.corpus_file("toy", "words")
    run_to_results(study)
    whole = StoredInputs().corpus("toy", "words")
    study["corpora"]["toy"]["push"] = False
    write_yaml(folders.PARAMS, study)
    assert "0 computed" in stages(cli, "plan", "prepare@toy", "score@tiny")[2]
    assert pq.read_table(words).num_rows == 0
    shutil.rmtree(folders.local() / "cells")
    assert StoredInputs().corpus("toy", "words").equals(whole)

    study["corpora"]["toy"]["push"] = True
    run_to_results(study)
    assert pq.read_table(words).num_rows == 300


def test_licensed_text_is_withheld_under_any_name_and_never_serves_as_an_id(study, cli):
    renamed = {"format": "dundee", "path": "copy", "languages": "en"}
    assert not parse_study(study | {"corpora": {"mine": renamed}}).corpora["mine"].push
    rows = [
        f"r1,The dog ran {n},{i},{w},300"
        for n in "ab"
        for i, w in enumerate(f"The dog ran {n}".split())
    ]
    Path("times.csv").write_text("\n".join(["subject,sentence,position,word,rt", *rows]))
    study["corpora"] = {"toy": {"path": "times.csv", "languages": "en", "push": False}}
    write_yaml(folders.PARAMS, study)
    assert "identified by their own words" in stages(cli, "plan", "prepare@toy")[2]


def test_a_login_in_a_sources_address_is_refused_unseen(study, cli):
    study["corpora"]["toy"]["files"]["readings"]["url"] = "http://me:secret@127.0.0.1/times.csv"
    write_yaml(folders.PARAMS, study)
    said = stages(cli, "plan")[2]
    assert ("~/.netrc" in said, "secret" in said) == (True, False)


@pytest.mark.parametrize("member", ["../../escaped.csv", "inside.csv"])
@pytest.mark.parametrize("kind", ["zip", "7z"])
def test_an_archive_writes_nothing_outside_its_folder(tmp_path, monkeypatch, kind, member):
    archive = tmp_path / "archive"
    if kind == "zip":
        with zipfile.ZipFile(archive, "w") as packed:
            for name in ("inside.csv", "../../escaped.csv"):
                packed.writestr(name, "times")
    else:
        with py7zr.SevenZipFile(archive, "w") as packed, monkeypatch.context() as patch:
            patch.setattr("py7zr.py7zr.check_archive_path", lambda _: True)
            for name in ("inside.csv", "../../escaped.csv"):
                packed.writestr("times", name)
    monkeypatch.setenv("READSCALE_MIRROR", str(tmp_path))
    pin, downloads = hashlib.sha256(archive.read_bytes()).hexdigest(), tmp_path / "a/b/downloads"
    source = Source(path="archive", sha256=pin, member=member)
    if (kind, member) == ("7z", "../../escaped.csv"):
        with pytest.raises(ReadscaleError, match="archive"):
            fetch(source, downloads)
    else:
        assert fetch(source, downloads).read_text() == "times"
    assert {path.parent for path in tmp_path.rglob("*.csv")} <= {downloads}


def test_a_models_own_code_runs_only_when_it_is_trusted(tiny, tmp_path, monkeypatch):
    folder, mark = Path(shutil.copytree(tiny(), tmp_path / "model")), tmp_path / "ran"
    (folder / "own.py").write_text(
        f"from transformers import GPT2Config, GPT2LMHeadModel\nopen({str(mark)!r}, 'w').close()\n"
        "class Config(GPT2Config):\n    model_type = 'own'\n"
        "class Model(GPT2LMHeadModel):\n    config_class = Config\n"
    )
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"model_type": "own", "auto_map": classes})
    )
    monkeypatch.setattr(
        "transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "code")
    )

    monkeypatch.setenv("READSCALE_TRUST_CODE", "another/model")
    with pytest.raises(ReadscaleError, match="set the environment variable READSCALE_TRUST_CODE="):
        readscale.score(["the dog ran"], model=str(folder))
    assert not mark.exists()
    monkeypatch.setenv("READSCALE_TRUST_CODE", f"another/model, {folder}")
    own, plain = (readscale.score(["the dog ran"], model=str(m)) for m in (folder, tiny()))
    assert mark.exists()
    assert list(own["surprisal"]) == pytest.approx(list(plain["surprisal"]), abs=1e-4)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("at https://me:p@ss/w@host/a failed", "at https://host/a failed"),
        ("https://token@host/a", "https://host/a"),
        (
            "url: /a?x=1&X-Amz-Signature=abc&token=d e",
            "url: /a?x=1&X-Amz-Signature=***&token=*** e",
        ),
        ("http://host:80/models/m@300 and me@host", "http://host:80/models/m@300 and me@host"),
    ],
)
def test_credentials_are_taken_out_of_messages(given, shown):
    assert without_credentials(given) == shown
