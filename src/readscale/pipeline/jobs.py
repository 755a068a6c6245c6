"""Runs a stage's jobs, and ends it with a list of any that failed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from readscale.console import progress, say
from readscale.errors import FULL_DISK, ReadscaleError, without_credentials
from readscale.execution.failures import Failure, collecting
from readscale.execution.job import Job
from readscale.execution.settings import Executor, read_executor
from readscale.pipeline import folders

UNSEEN = "Its job ended, but the result is not here. Do the workers share this very folder?"


@dataclass
class Runner:
    stage: str
    settings: Executor
    failures: list[Failure]
    opened: ExitStack
    client: Any = None  # opened only once there is work

    @property
    def is_spread(self) -> bool:
        return self.settings.executor != "serial"

    def check(self, missing: Iterable[object]) -> None:
        """A cell may be missing only because something failed."""
        if not self.failures:
            self.failures += [Failure(str(cell), UNSEEN) for cell in missing]

    def run(self, jobs: Sequence[Job]) -> None:
        if not (self.is_spread and jobs):
            for job in jobs:
                job.run()
            return

        from readscale.execution import cluster

        self.client = self.client or self.opened.enter_context(
            cluster.connect(self.settings, folders.slurm_logs())
        )
        with progress(self.stage) as advance:
            for done, (failed, said) in enumerate(cluster.run(self.client, self.settings, jobs), 1):
                self.failures += failed
                if said.strip():
                    say(said.rstrip())
                if any(failure.reason == FULL_DISK for failure in failed):
                    raise ReadscaleError(FULL_DISK)
                advance(done / len(jobs))


@contextmanager
def running(stage: str) -> Iterator[Runner]:
    with collecting() as failures, ExitStack() as opened:
        yield Runner(stage, read_executor(folders.executor_file()), failures, opened)
    if failures:
        raise ReadscaleError(_listed(stage, failures))


def _listed(stage: str, failures: Sequence[Failure]) -> str:
    labels = defaultdict(list)
    for failure in failures:
        labels[failure.reason].append(failure.label)
    lines = [f"{stage}: {len(failures)} failed. The rest is kept, and will not be computed again."]
    lines += [f"- {'; '.join(own)}: {reason}" for reason, own in labels.items()]
    if traces := [f"{failure.label}\n{failure.trace}" for failure in failures if failure.trace]:
        log = folders.local() / "failures.log"
        folders.write_file(log, without_credentials("\n".join(traces)))
        lines.append(f"The details are in {log}")
    return "\n".join(lines)
