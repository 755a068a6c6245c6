"""Real text for the benchmarks, and projects to run commands in."""

import os
import subprocess
from pathlib import Path

import pandas as pd

from readscale.config.load import parse_study
from readscale.pipeline.stages import prepare
from readscale.pipeline.stages.plan import prepare_spec


def corpus_words(name: str) -> pd.DataFrame:
    study = parse_study({"corpora": {name: {}}, "families": {"gpt2": {}}})
    return prepare.read(prepare_spec(name, study.corpora[name])).words


def sample_words() -> list[str]:
    """Give the 1,307 words of the OneStop sample."""
    return list(corpus_words("onestop_sample")["word"])


def new_project(root: Path, study: str) -> Path:
    run_in(root.parent, "readscale", "init", root.name)
    (root / "params.yaml").write_text(study)
    return root


def run_in(root: Path, *command: str | Path, **variables: str) -> str:
    """Run a command with these environment variables added, and give what it prints."""
    done = subprocess.run(
        command, cwd=root, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
    return done.stdout
