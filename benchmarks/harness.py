"""Gives the benchmarks real text, and projects to run commands in."""

import subprocess
from pathlib import Path

from readscale.config.load import parse_study
from readscale.pipeline.stages import prepare
from readscale.pipeline.stages.plan import prepare_spec


def sample_words() -> list[str]:
    """The 1,307 words of the OneStop sample."""
    study = parse_study({"corpora": {"onestop_sample": {}}, "families": {"gpt2": {}}})
    spec = prepare_spec("onestop_sample", study.corpora["onestop_sample"])
    return list(prepare.read(spec).words["word"])


def new_project(root: Path, study: str) -> Path:
    run_in(root.parent, "readscale", "init", root.name)
    (root / "params.yaml").write_text(study)
    return root


def run_in(root: Path, *command: str) -> None:
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
