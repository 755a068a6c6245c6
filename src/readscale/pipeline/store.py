"""The store finds artifacts that were computed before, and keeps the outputs up to date.

Every artifact is kept twice. One copy is in its stage's output, which DVC versions. The other is
in the local store under `.readscale`, named by its fingerprint, where it outlives changes of study.
"""

import json
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar
from uuid import uuid4

from readscale import atomic
from readscale.errors import warn
from readscale.pipeline import folders
from readscale.pipeline.artifacts import Artifact, Origin, Record, Stored, Unreadable
from readscale.pipeline.codecs import DAMAGE, MODEL_FOLDERS, TABLE_FILES, Codec
from readscale.pipeline.methods import explain_change

Read = TypeVar("Read", bound=Stored)
NEW = "new"


@dataclass(frozen=True)
class Store(Generic[Read]):
    codec: Codec[Read]

    def read(self, path: Path) -> Read:
        return self.codec.read(path)

    def try_read(self, path: Path) -> Read | None:
        with suppress(Unreadable):
            return self.read(path)
        return None

    def find(self, artifact: Artifact) -> Read | None:
        """Return the artifact from its output or from the local store. This changes nothing."""
        stored = self.try_read(artifact.path)
        if stored and stored.fingerprint == artifact.fingerprint:
            return stored
        return self.find_kept(artifact.fingerprint)

    def find_kept(self, fingerprint: str) -> Read | None:
        stored = self.try_read(self._kept(fingerprint))
        return stored if stored and stored.fingerprint == fingerprint else None

    def put(self, artifact: Artifact, content: Any, record: Record) -> None:
        """Write an artifact to the local store.

        Only `publish` writes stage outputs, so a job that outlives its run cannot overwrite them.
        """
        with atomic.replacing(self._kept(artifact.fingerprint)) as partial:
            self.codec.write(partial, artifact, content, record)

    def publish(self, artifacts: Iterable[Artifact]) -> list[Artifact]:
        """Copy artifacts from the local store to their outputs, and return those that it lacks."""
        missing = []
        for artifact in artifacts:
            if self.find_kept(artifact.fingerprint):
                atomic.copy(self._kept(artifact.fingerprint), artifact.path)
            else:
                missing.append(artifact)
        return missing

    def reconcile(
        self, wanted: Iterable[Artifact], on_replace: Callable[[Path, str], None] | None = None
    ) -> list[Artifact]:
        """Put each artifact that exists anywhere in its output, and return those that do not.

        Whatever else was in its place is taken away. `on_replace` is first told where, and why.
        """
        absent = []
        for artifact in wanted:
            stored = self._back_up(artifact.path)
            if stored and stored.fingerprint == artifact.fingerprint:
                if not stored.origin:
                    _note_origin(stored, artifact)
                continue
            if stored and on_replace:
                on_replace(artifact.path, _what_changed(stored, artifact))
            atomic.remove(artifact.path)
            absent.append(artifact)
        return self.publish(absent)

    def retire(self, path: Path) -> None:
        """Move an artifact that is no longer wanted from its output to the local store."""
        self._back_up(path)
        atomic.remove(path)

    def why_stale(self, artifact: Artifact) -> str:
        """Say why an artifact must be computed, from what its output holds now."""
        if stored := self.try_read(artifact.path):
            return _what_changed(stored, artifact)
        return "damaged" if artifact.path.exists() else NEW

    def _back_up(self, path: Path) -> Read | None:
        """Make sure that removing `path` would lose nothing, and return the artifact there."""
        if stored := self.try_read(path):
            # It may have come by `dvc pull`, and be the only copy that this machine can find.
            kept = self.find_kept(stored.fingerprint)
            if not (kept and kept.checksum == stored.checksum):
                atomic.copy(path, self._kept(stored.fingerprint))
        elif path.exists():
            # A damaged file cannot show that it is ours, so it is not deleted.
            aside = folders.local() / "damaged" / uuid4().hex[:8] / path.name
            aside.parent.mkdir(parents=True)
            shutil.move(path, aside)
            warn(f"{path} was damaged, and is being replaced. It was moved to {aside}")
        return stored

    def _kept(self, fingerprint: str) -> Path:
        return folders.local() / self.codec.place_in_store.format(fingerprint)


def _what_changed(stored: Stored, wanted: Artifact) -> str:
    now, before = wanted.origin, stored.origin or _noted_origin(stored)
    reasons = [
        aspect
        for aspect, value in now.aspects.items()
        if before and before.aspects.get(aspect) != value
    ]
    is_same_method = not before or before.method == now.method
    if not is_same_method:
        return "settings"  # they name another estimator, trainer or source
    if change := explain_change(now.method, before.method_id if before else None):
        reasons.append(f"method: {change}")
    # The aspects leave out some data, such as word frequencies and other models' missing scores.
    return ", ".join(reasons) or ("data" if before else " or ".join(now.aspects))


def _note_origin(stored: Stored, artifact: Artifact) -> None:
    """Note the origin of an artifact of the first version, whose own file must stay as it is."""
    origin = replace(artifact.origin, version=stored.version)
    atomic.write_file(folders.origin_file(stored.fingerprint), json.dumps(asdict(origin)))


def _noted_origin(stored: Stored) -> Origin | None:
    with suppress(*DAMAGE):
        return Origin(**json.loads(folders.origin_file(stored.fingerprint).read_bytes()))
    return None


TABLES, MODELS = Store(TABLE_FILES), Store(MODEL_FOLDERS)
