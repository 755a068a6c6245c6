"""Stored models: a folder with a manifest of its fingerprint, its record and a checksum.

Like a cell, each is kept in its stage's output and in the local store.
"""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from readscale.corpora.sources import file_digest
from readscale.errors import warn
from readscale.pipeline import cells, folders
from readscale.pipeline.fingerprints import digest

MANIFEST = "training.json"


@dataclass(frozen=True)
class Trained:
    fingerprint: str
    checksum: str
    record: dict[str, Any]


def read(folder: Path) -> Trained:
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        cells.check_format(folder, manifest.pop("format"))
        trained = Trained(**manifest)
        if trained.checksum == _checksum(folder, trained.record):
            return trained
    raise cells.UnreadableCell(f"{folder} is missing or damaged. Run `dvc repro` or `dvc pull`.")


def find(cell: cells.Cell) -> Trained | None:
    """The model, if the output or the store has it. Changes nothing."""
    for folder in (cell.path, _in_store(cell.fingerprint)):
        if (trained := _try_read(folder)) and trained.fingerprint == cell.fingerprint:
            return trained
    return None


@contextmanager
def saving(cell: cells.Cell) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a folder to write the model to, and its record to fill. It goes to the local store."""
    record: dict[str, Any] = {}
    with _replacing(_in_store(cell.fingerprint)) as scratch:
        yield scratch, record
        manifest = vars(Trained(cell.fingerprint, _checksum(scratch, record), record))
        content = json.dumps({"format": cells.FORMAT} | manifest, sort_keys=True)
        (scratch / MANIFEST).write_text(content + "\n")


def reconcile(parent: Path, wanted: Mapping[str, cells.Cell]) -> list[str]:
    """Leave in `parent` just those of `wanted` that exist anywhere, and name the others."""
    fingerprints = {cell.path: cell.fingerprint for cell in wanted.values()}
    for folder in sorted(path for path in parent.glob("*") if path.is_dir()):
        trained = _try_read(folder)
        if trained is None and folder in fingerprints:
            warn(f"{folder} was damaged, and is being replaced.")
        # It may have come by `dvc pull`, and be the only copy that this machine can find.
        if trained and _try_read(_in_store(trained.fingerprint)) != trained:
            _copy(folder, _in_store(trained.fingerprint))
        if not (trained and fingerprints.get(folder) == trained.fingerprint):
            shutil.rmtree(folder)
    for cell in wanted.values():
        if not cell.path.exists() and find(cell):
            _copy(_in_store(cell.fingerprint), cell.path)
    return [name for name, cell in wanted.items() if not cell.path.exists()]


def prune(root: Path, keep: Sequence[str] = ()) -> None:
    """Moves the other languages' models to the local store."""
    for folder in root.glob("*"):
        if folder.is_dir() and folder.name not in keep:
            reconcile(folder, {})
            cells.reconcile(folder, [])
            shutil.rmtree(folder)


def _try_read(folder: Path) -> Trained | None:
    try:
        return read(folder)
    except cells.UnreadableCell:
        return None


def _checksum(folder: Path, record: dict[str, Any]) -> str:
    files = {}
    for path in folder.iterdir():
        if path.name != MANIFEST and not path.name.startswith("."):
            files[path.name] = file_digest(path)
    return digest(files, record)


def _in_store(fingerprint: str) -> Path:
    return folders.local() / "models" / fingerprint


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    scratch = folders.scratch_beside(folder)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        shutil.rmtree(folder, ignore_errors=True)
        scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _copy(source: Path, target: Path) -> None:
    with _replacing(target) as scratch:
        shutil.copytree(source, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)
