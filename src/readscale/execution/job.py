"""Jobs, and how a Dask worker runs one.

The worker starts a new process for each job. The job therefore runs the code that is on disk now,
works in the project's folder, and frees all its memory when it ends.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from readscale.console import show_warnings_plainly
from readscale.errors import FULL_DISK, is_full_disk
from readscale.execution.failures import Failure, attempt, collecting
from readscale.processes import end_with

OTHER_VERSION = (
    "The worker has another version of readscale. Install the same version on every machine."
)


@dataclass(frozen=True)
class Job:
    """A piece of a stage's work that can run on any worker.

    `work` reads its own inputs and writes its artifacts to the local store. It skips those that are
    already there.
    """

    label: str
    work: Callable[[], None]

    def run(self) -> None:
        with attempt(self.label):
            self.work()


@dataclass(frozen=True)
class Order:
    """A pickled job with all that a worker needs to run it.

    The job is unpickled only after the worker has checked that it has the same readscale code.
    """

    label: str
    job: bytes
    root: str
    code: str
    environment: Mapping[str, str]
    gpus: tuple[str, ...] = ()  # this machine's GPUs, which its workers take one each


def on_worker(order: Order) -> tuple[list[Failure], str]:
    """Run a job in a new process, and return its failures and all that it printed."""
    from distributed import get_worker

    if not Path(order.root).is_dir():
        reason = f"The worker cannot see the project, {order.root}. Put it on a shared disk."
        return [Failure(order.label, reason)], ""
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
        printed = log.read_text(errors="replace")
        if status == 0:
            return pickle.loads(answer.read_bytes()), printed
    reason = f"Its process ended with status {status}. If that is -9, memory may have run out."
    return [Failure(order.label, reason, printed)], ""


def package_digest() -> str:
    """Digest readscale's source, to tell whether two machines run the same code."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _main(sent: Path, answer: Path, worker: int) -> None:
    end_with(worker)
    show_warnings_plainly()
    order: Order = pickle.loads(sent.read_bytes())
    with collecting() as failures:
        try:
            if order.code == package_digest():
                pickle.loads(order.job).run()
            else:
                failures.append(Failure(order.label, OTHER_VERSION))
        except Exception as error:
            if not is_full_disk(error):
                raise
            failures.append(Failure(order.label, FULL_DISK))
    answer.write_bytes(pickle.dumps(failures))


if __name__ == "__main__":
    _main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
