"""executor.yaml: where this machine runs its jobs. No spec or fingerprint holds any of it."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import PositiveInt, model_validator

from readscale.config.catalogue import read_yaml
from readscale.errors import ReadscaleError
from readscale.schema import Schema


class Executor(Schema):
    executor: Literal["serial", "local", "scheduler", "slurm"] = "serial"
    workers: PositiveInt = 2
    cores: PositiveInt | None = None  # for each worker
    gpu: bool = False  # whether each has one of its own
    address: str | None = None
    memory: str = "16GB"
    options: dict[str, Any] = {}  # for dask-jobqueue's SLURMCluster

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if (self.executor == "scheduler") != bool(self.address):
            raise ValueError("`executor: scheduler` needs an address, and the others take none")
        if self.executor != "slurm" and {"memory", "options"} & self.model_fields_set:
            raise ValueError("memory and options are for `executor: slurm`")
        return self


def read_executor(path: Path) -> Executor:
    given = (read_yaml(path) if path.exists() else None) or {}
    try:
        if not isinstance(given, dict) or (given and "executor" not in given):
            raise ReadscaleError("executor: this key is required.")
        return Executor.parse(given)
    except ReadscaleError as error:
        raise ReadscaleError(f"{path}: {error}") from None
