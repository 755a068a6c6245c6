"""Sharing small computations among this machine's cores, which one of them alone cannot fill."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
MOST_PROCESSES = 6  # each holds its own copy of the libraries, about 200 MB


def usable_cores() -> int:
    """Count the cores that this process may use. `OMP_NUM_THREADS` limits them too."""
    from joblib import cpu_count
    from threadpoolctl import threadpool_info

    return min(MOST_PROCESSES, cpu_count(), *(pool["num_threads"] for pool in threadpool_info()))


def in_processes(work: Callable[[Task], Outcome], tasks: Sequence[Task]) -> Iterator[Outcome]:
    """Yield each task's outcome in order, and give its warnings here. `work` must write nothing."""
    from joblib import Parallel, delayed

    pool = Parallel(
        usable_cores(),
        return_as="generator",
        max_nbytes=None,  # or it would copy users' tables to temporary files
        initializer=end_with,
        initargs=[os.getpid()],
    )
    for outcome, caught in pool(delayed(_with_warnings)(work, task) for task in tasks):
        for warning in caught:
            warnings.warn(warning, stacklevel=2)
        yield outcome


def _with_warnings(
    work: Callable[[Task], Outcome], task: Task
) -> tuple[Outcome, list[Warning | str]]:
    with warnings.catch_warnings(record=True) as caught:
        return work(task), [warning.message for warning in caught]


def end_with(parent: int) -> None:
    """Make this process end as soon as the one that started it has ended.

    Poll the parent, because waiting on a pipe from it makes NumPy's import hang on Windows.
    """

    def watch() -> None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
