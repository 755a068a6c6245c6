"""An artifact is a table or a trained model that the pipeline stores, and computes only once."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from readscale.errors import ReadscaleError
from readscale.pipeline.fingerprints import digest
from readscale.version import FIRST_VERSION, VERSION

if TYPE_CHECKING:
    import pandas as pd

# What can make an artifact stale, besides its method.
Aspect = Literal["settings", "data", "weights"]
Record = dict[str, Any]


class Unreadable(ReadscaleError):
    """The artifact at `path` is missing or damaged, and computing it again will mend that."""

    def __init__(self, path: Path) -> None:
        state = "damaged" if path.exists() else "missing"
        super().__init__(f"{path} is {state}. Run `dvc repro` or `dvc pull`.")
        self.path = path


@dataclass(frozen=True)
class Origin:
    """This says what an artifact is made from, part by part, so that a change can be named."""

    method: str
    method_id: str
    aspects: dict[str, str]  # a digest for each
    version: str = VERSION


def origin_of(method: str, method_id: str, **aspects: object) -> Origin:
    return Origin(method, method_id, {name: digest(value) for name, value in aspects.items()})


@dataclass(frozen=True)
class Artifact:
    """This describes an artifact that a study wants, which may not exist yet."""

    path: Path  # in its stage's output
    fingerprint: str  # of everything that determines it
    origin: Origin


@dataclass(frozen=True)
class Stored:
    """This describes an artifact that exists, and that has passed its checksum."""

    fingerprint: str
    checksum: str  # of what came out
    record: Record
    origin: Origin | None  # the first version recorded none

    @property
    def version(self) -> str:
        return self.origin.version if self.origin else FIRST_VERSION


@dataclass(frozen=True)
class StoredTable(Stored):
    table: "pd.DataFrame"


def check_format(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise ReadscaleError(
            f"{path} has format {version}, and this readscale reads up to {newest}. Upgrade it."
        )
