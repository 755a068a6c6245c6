"""Where things are, from the project's root. dvc.yaml names the same places."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from readscale.config.cells import Comparison, Member, ScoreCell

PARAMS = Path("params.yaml")
STUDIES = Path("studies")
PLAN = Path("data/plan")
CORPORA = Path("data/corpora")
TRAINED = Path("models/trained")
SURPRISAL = Path("data/surprisal")
RESULTS = Path("data/results")
FINDINGS = Path("data/findings")
RUN_LIST = Path("data/runs.json")
REPORTS = Path("reports")
DAY = 24 * 3600


def local() -> Path:
    """What this machine keeps for the project, outside git and DVC.

    A queued experiment runs in a copy of the project, and DVC_ROOT names the original.
    """
    return Path(os.environ.get("DVC_ROOT") or ".").resolve() / ".readscale"


def executor_file() -> Path:
    return local().with_name("executor.yaml")


def slurm_logs() -> Path:
    return local() / "slurm"


def downloads() -> Path:
    return local() / "downloads"


def corpus_file(corpus: str, table: str) -> Path:
    return CORPORA / corpus / f"{table}.parquet"


def text_file(family: str, language: str) -> Path:
    return TRAINED / family / language / "text.parquet"


def model_folder(family: str, language: str, model: str) -> Path:
    return TRAINED / family / language / model


def score_file(cell: ScoreCell) -> Path:
    return SURPRISAL / cell.family / f"{cell.corpus}.{cell.language}.{cell.slug}.parquet"


def result_file(comparison: Comparison, member: Member) -> Path:
    cell = member.cell
    parts = [cell.language, comparison.measure, comparison.protocol_name, cell.family, member.slug]
    return RESULTS / cell.corpus / f"{'.'.join(parts)}.parquet"


def scratch_beside(path: Path) -> Path:
    """Unique among all the machines that share the folder."""
    return path.with_name(f".{uuid4().hex}.partial")


def clear_scratch() -> None:
    """Of what killed runs left in the store. A queued experiment may be writing a recent one."""
    for path in local().glob("*/.*.partial"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > DAY:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_beside(path)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)
