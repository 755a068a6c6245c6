"""A small project on the toy corpus, driven through the real dvc."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from ruamel.yaml import YAML
from toy_corpus import interest_areas, publish

ROOT = Path(__file__).parents[1]


def toy_study(mirror, models, **changes):
    family = {"languages": ["en"], "models": {name: {"id": id_} for name, id_ in models.items()}}
    return {
        "study": "toy",
        "corpora": {"toy": publish(interest_areas(), mirror)},
        "families": {"tiny": family},
        "scoring": {"context": "text"},
    } | changes


def write_yaml(path, content):
    path.parent.mkdir(exist_ok=True)
    yaml = YAML(typ="safe")
    yaml.sort_base_mapping_type_on_output = False
    yaml.dump(content, path)


@dataclass
class Project:
    """Its copy of the package is the one that runs, so that tests can edit code."""

    root: Path
    mirror: Path

    @classmethod
    def create(cls, root, mirror, study):
        shutil.copytree(ROOT / "src", root / "src", ignore=shutil.ignore_patterns("__pycache__"))
        (root / ".dvc").mkdir()
        for name in ("dvc.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"):
            shutil.copyfile(ROOT / name, root / name)
        for name in ("params.yaml", "studies/toy.yaml"):
            write_yaml(root / name, study)
        project = cls(root, mirror)
        project.run("git", "init")
        project.commit()
        return project

    def run(self, *command, succeeds=True):
        author = {
            f"GIT_{who}_{key}": "test"
            for who in ("AUTHOR", "COMMITTER")
            for key in ("NAME", "EMAIL")
        }
        environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(self.root / "src"),
            "READSCALE_MIRROR": str(self.mirror),
            "DVC_SITE_CACHE_DIR": str(self.root.parent / "dvc-site"),
            "COLUMNS": "1000",
        }
        done = subprocess.run(
            command,
            cwd=self.root,
            env=os.environ | author | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return done.stdout

    def commit(self):
        self.run("git", "add", ".")
        self.run("git", "commit", "-m", "Save")

    def repro(self, *options):
        """How many cells each stage that ran computed; `track` counts the runs that it logged."""
        log = self.run("dvc", "repro", *options)
        ran = dict.fromkeys(re.findall(r"^Running stage '(.+)':", log, re.M), 0)
        counts = re.findall(r"^(\S+): (\d+) (?:computed|logged)", log, re.M)
        return ran | {stage: int(count) for stage, count in counts}

    def files(self, *folders):
        paths = (path for folder in folders for path in (self.root / folder).rglob("*"))
        return {p.relative_to(self.root): p.read_bytes() for p in paths if p.is_file()}

    def results(self):
        return pd.read_csv(self.root / "reports/results.csv")

    def mlflow(self):
        from mlflow import MlflowClient

        return MlflowClient(f"sqlite:///{self.root}/.readscale/mlflow.db")

    def runs(self, kind="cell"):
        client = self.mlflow()
        experiment = client.get_experiment_by_name("toy").experiment_id
        found = client.search_runs([experiment], f"tags.kind = '{kind}'")
        return sorted(found, key=lambda run: run.info.run_name)
