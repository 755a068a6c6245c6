"""executor.yaml: where this machine runs its jobs. No spec or fingerprint holds any of it."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import PositiveInt, model_validator

from readscale.config.catalogue import read_yaml
from readscale.errors import ReadscaleError
from readscale.schema import Schema


class Executor(Schema):
    executor: Literal["serial", "local", "scheduler", "slurm"] = "serial"
    """`serial` runs everything in the stage's own process, and `local` in several processes on this
    machine. `scheduler` uses a Dask scheduler that is running, and `slurm` submits jobs.
    """
    workers: PositiveInt = 2
    """This many jobs run at once. Give a scheduler's number too, since it decides how finely the
    fits are split.
    """
    cores: PositiveInt | None = None
    """This is the number of threads for a job. By default it is an equal share with `local`, 1 with
    `slurm`, and the worker's own setting with `scheduler`.
    """
    gpu: bool = False
    """If this is true, each worker has a GPU. Start a scheduler's workers with `--nthreads 1
    --resources GPU=1`, each with its own `CUDA_VISIBLE_DEVICES`.
    """
    address: str | None = None
    """This is the scheduler's address, such as `tcp://head:8786`."""
    memory: str = "16GB"
    """This is the memory of each Slurm job."""
    options: dict[str, Any] = {}
    """These are any arguments of dask-jobqueue's `SLURMCluster`. By default the wall time is 24
    hours, and connections use TLS.
    """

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
