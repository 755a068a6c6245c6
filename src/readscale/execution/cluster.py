"""This module connects to the Dask cluster that executor.yaml describes, and sends it jobs."""

import logging
import os
import pickle
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from readscale.console import say
from readscale.errors import ReadscaleError, first_line
from readscale.execution.failures import Failure
from readscale.execution.job import Job, Order, on_worker, package_digest
from readscale.execution.settings import Executor

_on_interrupt = signal.getsignal(signal.SIGINT)
try:
    from dask_jobqueue import SLURMCluster
    from distributed import Client, KilledWorker, LocalCluster, as_completed
except ImportError:
    raise ReadscaleError(
        'executor.yaml asks for Dask. Install it: pip install "readscale[cluster]"'
    ) from None
# dask-jobqueue makes Ctrl-C exit with 0, which DVC would take for a finished stage.
signal.signal(signal.SIGINT, _on_interrupt)

# These variables are passed to the workers. No access token is among them, because a worker has its
# own login to the Hugging Face hub.
PASSED_ON = ("READSCALE_MIRROR", "READSCALE_TRUST_CODE", "DVC_ROOT")
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


@contextmanager
def connect(settings: Executor, logs: Path) -> Iterator[Any]:
    for library in ("distributed", "tornado"):  # readscale reports their failures itself
        logging.getLogger(library).setLevel(logging.CRITICAL)
    with ExitStack() as opened:
        try:
            place = settings.address
            if settings.executor == "local":
                # Each job starts its own process, so the workers can be threads, which open no
                # port.
                place = opened.enter_context(
                    LocalCluster(
                        n_workers=settings.workers,
                        threads_per_worker=1,
                        processes=False,
                        dashboard_address=None,
                        memory_limit=None,
                        silence_logs=logging.CRITICAL,
                    )
                )
            elif settings.executor == "slurm":
                place = slurm_cluster(settings, logs)
                opened.callback(_close, place)
                place.sync(_submit_first, place)
                say(f"Waiting for Slurm to start a worker. The workers' logs are in {logs}")
            client = opened.enter_context(Client(place, set_as_default=False))
        except (OSError, RuntimeError, ValueError) as error:
            raise ReadscaleError(
                f"Cannot use the executor {settings.executor}: {first_line(error)}\n"
                "Correct executor.yaml, or remove it to run everything on this machine."
            ) from None
        yield client


def _close(cluster: Any) -> None:
    with suppress(AssertionError):  # Dask raises this if no worker was ever submitted
        cluster.close()


async def _submit_first(cluster: Any) -> None:
    """Submit the first worker and wait for Slurm to accept it.

    If Slurm refuses it here, that raises an error. If Dask submitted it in the background, a
    refusal would leave the run waiting forever.
    """
    cluster.scale(1)
    await cluster


def slurm_cluster(settings: Executor, logs: Path) -> Any:
    logs.mkdir(parents=True, exist_ok=True)
    options: dict[str, Any] = {
        "job_name": "readscale",
        "cores": 1,  # Dask's word for the jobs that a worker runs at once
        "job_cpu": settings.cores or 1,
        "memory": settings.memory,
        "walltime": "24:00:00",
        "log_directory": str(logs),
        "security": True,  # without this, any user of the cluster could run code as you
        "shared_temp_directory": str(logs),
    } | settings.options
    try:
        options["scheduler_options"] = {"dashboard_address": None} | options.get(
            "scheduler_options", {}
        )
        options["job_extra_directives"] = ["--gres=gpu:1"] * settings.gpu + options.get(
            "job_extra_directives", []
        )
        return SLURMCluster(**options)
    except (TypeError, ValueError) as error:
        raise ReadscaleError(f"executor.yaml: options: {first_line(error)}") from None


def run(
    client: Any, settings: Executor, jobs: Sequence[Job]
) -> Iterator[tuple[list[Failure], str]]:
    """Run the jobs, and yield each job's failures and printed output as it ends.

    If a worker is lost, Dask runs its job again on another.
    """
    environment = {name: os.environ.get(name, "") for name in PASSED_ON}
    environment |= dict.fromkeys(THREADS, str(cores)) if (cores := _cores(settings)) else {}
    shared = (str(Path.cwd()), package_digest(), environment, _gpus(settings))
    resources = {"GPU": 1} if settings.gpu and settings.executor == "scheduler" else None
    if settings.executor == "slurm":  # unlike `scale`, this replaces a worker whose time ran out
        wanted = min(settings.workers, len(jobs))
        client.cluster.adapt(minimum=wanted, maximum=wanted)
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    if settings.address and not any(not resources or "GPU" in w["resources"] for w in workers):
        say(f"Waiting for a worker{' with --resources GPU=1' * settings.gpu} at {settings.address}")
    labels = {
        client.submit(
            on_worker, Order(job.label, pickle.dumps(job), *shared), pure=False, resources=resources
        ): job.label
        for job in jobs
    }
    for future in as_completed(labels, loop=client.loop):
        try:
            yield future.result()
        except KilledWorker:
            reason = "Several workers died while running this job. It may need more memory."
            yield [Failure(labels[future], reason)], ""
        except Exception as error:
            yield [Failure(labels[future], f"Dask could not run it: {first_line(error)}")], ""


def _cores(settings: Executor) -> int | None:
    if settings.cores or settings.executor == "scheduler":
        return settings.cores
    return max(1, (os.cpu_count() or 1) // settings.workers) if settings.executor == "local" else 1


def _gpus(settings: Executor) -> tuple[str, ...]:
    if not (settings.gpu and settings.executor == "local"):
        return ()
    if not (visible := os.environ.get("CUDA_VISIBLE_DEVICES")):
        import torch

        visible = ",".join(map(str, range(torch.cuda.device_count())))
    gpus = tuple(filter(None, visible.split(",")))
    if len(gpus) < settings.workers:
        raise ReadscaleError(
            f"executor.yaml asks for {settings.workers} GPUs, and there are {len(gpus)}. Each "
            "worker needs its own GPU, so lower `workers`."
        )
    return gpus
