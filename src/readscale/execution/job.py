"""A piece of a stage's work, and the process in which a Dask worker runs it.

A process of its own gives a job today's code, the project's folder, and all its memory back.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from readscale.console import show_warnings_plainly
from readscale.errors import FULL_DISK, is_full_disk
from readscale.execution.failures import Failure, attempt, collecting


@dataclass(frozen=True)
class Job:
    """`work` reads its own inputs, keeps its cells in the local store, and skips those there."""

    label: str
    work: Callable[[], None]

    def run(self) -> None:
        with attempt(self.label):
            self.work()


@dataclass(frozen=True)
class Order:
    """What a worker is sent. The job stays pickled until the code is known to be the same."""

    label: str
    job: bytes
    root: str
    code: str
    environment: Mapping[str, str]
    gpus: tuple[str, ...] = ()  # of this machine, to share out among its workers


def on_worker(order: Order) -> tuple[list[Failure], str]:
    """The job's failures, and all that it said."""
    from distributed import get_worker

    if not Path(order.root).is_dir():
        return [Failure(order.label, f"The worker cannot see the project, {order.root}.")], ""
    environment = os.environ | order.environment
    if order.gpus:
        environment["CUDA_VISIBLE_DEVICES"] = order.gpus[int(str(get_worker().name))]
    with tempfile.TemporaryDirectory() as folder:
        sent, answer, log = (Path(folder, name) for name in ("order", "answer", "log"))
        sent.write_bytes(pickle.dumps(order))
        command = [sys.executable, "-P", "-m", __name__, str(sent), str(answer), str(os.getpid())]
        with (
            log.open("wb") as output,
            subprocess.Popen(
                command,
                cwd=order.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            ) as process,
        ):
            status = process.wait()
        said = log.read_text(errors="replace")
        if status == 0:
            return pickle.loads(answer.read_bytes()), said
    reason = f"Its process ended with status {status}. If that is -9, memory may have run out."
    return [Failure(order.label, reason, said)], ""


def package_digest() -> str:
    from hashlib import sha256

    files = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _end_with_the_worker(pid: int) -> None:
    """Watch the worker. To wait on a pipe from it would make NumPy's import hang on Windows."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        worker = psutil.Process(pid)
        while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


def _main(sent: Path, answer: Path, worker: int) -> None:
    threading.Thread(target=_end_with_the_worker, args=[worker], daemon=True).start()
    show_warnings_plainly()
    order: Order = pickle.loads(sent.read_bytes())
    with collecting() as failures:
        try:
            if order.code == package_digest():
                pickle.loads(order.job).run()
            else:
                failures.append(
                    Failure(order.label, "The worker has another version of readscale.")
                )
        except Exception as error:
            if not is_full_disk(error):
                raise
            failures.append(Failure(order.label, FULL_DISK))
    answer.write_bytes(pickle.dumps(failures))


if __name__ == "__main__":
    _main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
