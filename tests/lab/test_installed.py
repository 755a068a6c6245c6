"""From a wheel or a git URL, with no checkout around."""

import shutil
import site
import subprocess
import sys
import venv

import pytest
from projects import ROOT, Project, counts, toy_study, write_yaml

from readscale import ReadscaleWarning
from readscale.config.catalogue import read_yaml
from readscale.project import init as new_project

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
SOURCES = ("src", "studies", "pyproject.toml", "README.md", "LICENSE", *new_project.FILES)


@pytest.fixture
def repository(tmp_path):
    project = Project(tmp_path / "repository", tmp_path)
    for name in SOURCES:
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
            ROOT / name, project.root / name
        )
    project.run("git", "init")
    project.commit()
    return project


def test_a_project_from_a_wheel_and_an_upgrade_from_git(repository, tmp_path, tiny):
    def install(what):
        repository.run(*PIP, "wheel", *OFFLINE, "-w", tmp_path / "wheels", what)
        wheels = list((tmp_path / "wheels").iterdir())
        command = [*PIP, "--python", python, "install", "--force-reinstall", *OFFLINE, *wheels]
        subprocess.run(command, check=True)

    # It borrows the dependencies. A folder named in a .pth file has its own .pth files unread.
    venv.create(tmp_path / "env", symlinks=True)
    python, packages = tmp_path / "env/bin/python", next(tmp_path.glob("env/lib/*/site-packages"))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    install(".")
    user = Project(tmp_path, tmp_path / "mirror", {"PYTHONPATH": ""})
    user.settings["PATH"] = f"{python.parent}:{user.run('sh', '-c', 'echo $PATH').strip()}"
    assert str(packages) in user.run("python", "-c", "import readscale; print(readscale)")

    user.run("readscale", "init", "my study", "--study", "oh2023")
    user.root = tmp_path / "my study"
    for ours, theirs in (("dvc.yaml", "dvc.yaml"), ("studies/oh2023.yaml", "params.yaml")):
        assert (user.root / theirs).read_bytes() == (ROOT / ours).read_bytes()
    write_yaml(user.root / "params.yaml", toy_study(user.mirror, {"small": tiny()}))
    assert user.repro()["fit@toy"] == 1
    assert list(user.results()["model"]) == ["small"]

    with (repository.root / "src/readscale/stats/ols.py").open("a") as file:
        file.write("CHANGED = True\n")
    repository.commit()
    install(f"git+{repository.root.as_uri()}")
    ran = counts(user.run("dvc", "repro", "fit"))
    assert ran == {"plan": 0, "fit@toy": 1}, "the fit's code changed, and the scorer's did not"


def test_init_overwrites_nothing(cli, tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    status, _, message = cli("init", tmp_path)
    assert (status, "already has params.yaml" in message) == (1, True)
    refusal = cli("init", tmp_path / "new", "--study", "typo")[2]
    assert "Choices: checkpoints-full, context" in refusal
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_older_pipeline_is_noticed_and_upgraded(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init", ".")
    pipeline = read_yaml(tmp_path / "dvc.yaml")
    mine = {"paper": {"cmd": "make paper"}}
    older = pipeline["stages"] | {"track": {"cmd": "older"}} | mine
    write_yaml(tmp_path / "dvc.yaml", pipeline | {"stages": older})
    with pytest.warns(ReadscaleWarning, match="differs from .* in these stages: track"):
        new_project.warn_if_outdated()
    assert cli("init", ".", "--upgrade")[2] == "Rewrote track in dvc.yaml.\n"
    assert read_yaml(tmp_path / "dvc.yaml")["stages"] == pipeline["stages"] | mine

    write_yaml(tmp_path / "dvc.yaml", {"stages": {"train": {"cmd": "theirs"}}})
    assert "is not readscale's pipeline" in cli("init", ".", "--upgrade")[2]
    assert list(read_yaml(tmp_path / "dvc.yaml")["stages"]) == ["train"]
