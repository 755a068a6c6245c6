"""executor.yaml: where this machine runs its jobs. No spec or fingerprint holds any of it."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import PositiveInt, model_validator

from readscale.config.catalogue import read_yaml
from readscale.errors import ReadscaleError
from readscale.schema import Schema


class Executor(Schema):
    executor: Literal["serial", "local", "scheduler", "slurm"] = "serial"
    """Where jobs run. `serial` runs them one after another, and `local` several at once on this
    machine. `scheduler` uses a Dask scheduler that is already running, and `slurm` submits them to
    Slurm.
    """
    workers: PositiveInt = 2
    """The number of jobs that run at once. Set it with `scheduler` too, since it decides how finely
    the regressions are split into jobs.
    """
    cores: PositiveInt | None = None
    """The number of threads for a job. With `local`, the default is an equal share of the cores
    that readscale may use. With `slurm` it is 1, and with `scheduler` the worker's own setting.
    """
    gpu: bool = False
    """Whether each worker has a GPU. Start a scheduler's workers with `--nthreads 1
    --resources GPU=1`, each with its own `CUDA_VISIBLE_DEVICES`.
    """
    address: str | None = None
    """The scheduler's address, such as `tcp://head:8786`."""
    memory: str = "16GB"
    """The memory of each Slurm job."""
    options: dict[str, Any] = {}
    """Any arguments of dask-jobqueue's `SLURMCluster`. By default the wall time is 24 hours, and
    connections use TLS. Dask's web pages have no login, so they are always served on 127.0.0.1:
    a `dashboard_address` in `scheduler_options` chooses only their port.
    """

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if (self.executor == "scheduler") != bool(self.address):
            raise ValueError("`executor: scheduler` needs an address, and the others take none")
        if self.executor != "slurm" and {"memory", "options"} & self.model_fields_set:
            raise ValueError("memory and options are for `executor: slurm`")
        return self


def read_executor(path: Path) -> Executor:
    content = (read_yaml(path) if path.exists() else None) or {}
    try:
        if not isinstance(content, dict) or (content and "executor" not in content):
            raise ReadscaleError("executor: this key is required.")
        return Executor.parse(content)
    except ReadscaleError as error:
        raise ReadscaleError(f"{path}: {error}") from None
