"""Computing planned fits: many small ones on all cores, and the rest one after another."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from readscale.errors import warn
from readscale.execution.failures import attempt
from readscale.pipeline.stage import Computed
from readscale.pipeline.stages.fit.baselines import Baselines
from readscale.pipeline.stages.fit.planner import Fit
from readscale.pipeline.stages.fit.record import make_record
from readscale.processes import in_processes, usable_cores
from readscale.regression.evaluation import evaluate, regress
from readscale.stats.threads import one_thread

FEW_ROWS = 20_000
WORTH_PROCESSES = 100  # small fits, which take about twice as long as starting the processes
FITS_IN_A_TASK = 25

Group = Sequence[Fit]  # fits that share their observations, and so their baselines


def compute_fits(groups: Sequence[Group], keep_baselines: bool) -> Iterator[Computed[Path]]:
    """Yield each fit when it is finished. Its numbers do not depend on where it was computed."""
    finished = set()
    for computed in _small_fits_in_processes(groups):
        finished.add(computed[0])
        yield computed
    for group in groups:
        baselines = Baselines(regress, group[0].shared, keep_baselines)
        for fit in group:
            if fit.path not in finished:
                with attempt(fit.name):
                    yield _compute(fit, baselines)


def _small_fits_in_processes(groups: Sequence[Group]) -> Iterator[Computed[Path]]:
    tasks = [
        group[at : at + FITS_IN_A_TASK]
        for group in groups
        if _is_small(group[0]) and group[0].protocol.estimator_name != "deconvolution"  # torch's
        for at in range(0, len(group), FITS_IN_A_TASK)
    ]
    if sum(map(len, tasks)) >= WORTH_PROCESSES and usable_cores() > 1:
        for computed in in_processes(_those_that_succeed, tasks):
            yield from computed


def _those_that_succeed(fits: Group) -> list[Computed[Path]]:
    baselines, computed = Baselines(regress, fits[0].shared, are_kept=False), []
    for fit in fits:
        with suppress(Exception):  # `compute_fits` then tries it again, and reports the error
            computed.append(_compute(fit, baselines))
    return computed


def _is_small(fit: Fit) -> bool:
    return len(fit.observations.table) < FEW_ROWS


def _compute(fit: Fit, baselines: Baselines) -> Computed[Path]:
    given = (fit.observations, fit.predictors, fit.selection, fit.protocol)
    with one_thread(if_small=_is_small(fit)):
        evaluation = evaluate(*given, baselines.regress, fit.scores.table["surprisal"])
    for label in evaluation.labels:
        warn(f"{fit.name} {label}, and has no ΔLL.")
    return fit.path, evaluation.rows, make_record(fit, evaluation)
