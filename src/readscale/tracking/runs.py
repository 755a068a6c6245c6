"""This module logs exactly one MLflow run for each result, and reads the runs back."""

import difflib
import math
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException
from mlflow.utils.mlflow_tags import MLFLOW_RUN_NAME
from mlflow.utils.search_utils import SearchUtils

from readscale.errors import ReadscaleError, first_line, invalid_choice
from readscale.tracking import TRACKING_URI, annotations
from readscale.tracking.descriptions import LoggedReport
from readscale.tracking.params import VERSION_TAG, Run, corrected
from readscale.tracking.store import Tracker

PAGE = 1000
ABANDONED_SECONDS = 3600


def sync_runs(
    tracker: Tracker,
    runs: Sequence[Run],
    on_progress: Callable[[float], None] = lambda _: None,
    report: LoggedReport | None = None,
) -> int:
    """Log the runs that are absent, unfinished or altered, and return how many those were.

    If a report was drawn from these runs, their descriptions link to its figures.
    """
    existing, logged = _twins(tracker, runs), []
    for done, run in enumerate(runs, 1):
        keep, deleted = _keep_one(tracker, existing[run.fingerprint], run)
        if keep:
            annotations.annotate(
                tracker, _update_tags(tracker, keep, run), report, run.corpus_counts
            )
        else:
            _log(tracker, run, report, deleted)
            logged.append(run)
        on_progress(done / len(runs))
    # A collaborator may have logged the same runs meanwhile. Whoever finishes last removes copies.
    if logged and os.environ.get(TRACKING_URI):
        existing = _twins(tracker, logged)
        for run in logged:
            _keep_one(tracker, existing[run.fingerprint], run)
    return len(logged)


def _twins(tracker: Tracker, runs: Sequence[Run]) -> dict[str, list[Any]]:
    """Group the logged runs by fingerprint, in an order that is the same for all collaborators."""
    twins = defaultdict(list)
    for kind in {run.tags["kind"] for run in runs}:
        # A search may list a run twice, because its pages shift while a collaborator writes.
        once = {found.info.run_id: found for found in search(tracker, kind)}.values()
        for found in sorted(once, key=lambda found: (found.info.start_time, found.info.run_id)):
            twins[found.data.tags.get("fingerprint")].append(found)
    return twins


def _keep_one(tracker: Tracker, twins: Sequence[Any], run: Run) -> tuple[Any, list[Any]]:
    """Keep one logged run that agrees with `run`, and delete the others with its fingerprint.

    Return the kept run, or None, and the deleted runs. A collaborator's run is not deleted if it is
    still being written, or if it has different numbers.
    """
    keep = next((found for found in twins if _agrees(tracker, found, run)), None)
    deleted = []
    for found in twins:
        if found.info.status == "RUNNING":
            is_theirs = time.time() - found.info.start_time / 1000 < ABANDONED_SECONDS
        else:
            is_theirs = found.data.tags.get("checksum") != run.checksum
        if found is not keep and (found.data.tags.get("writer") == tracker.writer or not is_theirs):
            with suppress(MlflowException):  # they may have deleted it first
                tracker.client.delete_run(found.info.run_id)
            deleted.append(found)
    return keep, deleted


def read_runs(tracker: Tracker, checksums: Sequence[str]) -> list[dict[str, Any]]:
    """Return the params and metrics of the cells with these checksums, in the same order."""
    found = {
        run.data.tags.get("checksum"): run
        for run in search(tracker, "cell")
        if run.info.status == "FINISHED"
    }
    if absent := set(checksums) - set(found):
        raise ReadscaleError(f"MLflow lacks {len(absent)} of the study's runs. Run `dvc repro`.")
    return [_flat(found[checksum]) for checksum in checksums]


def run_tags(tracker: Tracker, run_id: str) -> dict[str, str]:
    try:
        return dict(tracker.client.get_run(run_id).data.tags)
    except MlflowException as error:
        if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            raise
        raise ReadscaleError(f"MLflow has no run with the id {run_id!r}.") from None


def query_runs(
    tracker: Tracker, condition: str, studies: Sequence[str]
) -> list[tuple[str, dict[str, Any]]]:
    """List the finished cells that meet an MLflow filter, oldest first, with their checksums."""
    known = {found.name: found.experiment_id for found in tracker.client.search_experiments()}
    for name in set(studies) - set(known):
        raise invalid_choice("--study", name, known)
    experiments = [known[name] for name in studies or known]
    try:
        found = list(search(tracker, "cell", condition, experiments))
    except MlflowException as error:
        if error.error_code != "INVALID_PARAMETER_VALUE":
            raise
        raise ReadscaleError(f"The filter is not valid: {first_line(error)}") from None
    if condition and not found:
        _refuse_unknown_keys(condition, list(search(tracker, "cell", "", experiments)))
    return [
        (run.data.tags["checksum"], _flat(run)) for run in found if run.info.status == "FINISHED"
    ]


def _refuse_unknown_keys(condition: str, runs: Sequence[Any]) -> None:
    """Raise an error if the filter names a key that no run has.

    MLflow itself answers a misspelt key with an empty list.
    """
    groups = {"parameter": "params", "metric": "metrics", "tag": "tags"}
    known = {f"{g}.{key}" for run in runs for g in groups.values() for key in getattr(run.data, g)}
    for clause in SearchUtils.parse_search_filter(condition) if runs else ():
        if clause["type"] in groups:
            key = f"{groups[clause['type']]}.{clause['key']}"
            if key not in known:
                nearest = ", ".join(difflib.get_close_matches(key, sorted(known), cutoff=0))
                raise ReadscaleError(
                    f"The filter names {key}, which no run has. The nearest keys are {nearest}."
                )


def _flat(run: Any) -> dict[str, Any]:
    metrics = {
        key: _as_computed(value)
        for key, value in run.data.metrics.items()
        if key not in annotations.SIZE_METRICS
    }
    return dict(corrected(run.data.params) | metrics, fingerprint=run.data.tags["fingerprint"])


def _as_computed(metric: float) -> float:
    """Restore an infinite metric, which MLflow's databases hold as the largest float."""
    return metric * math.inf if abs(metric) == sys.float_info.max else metric


def _is_same_metric(logged: float | None, computed: float) -> bool:
    if logged is None or math.isnan(computed):
        return logged is not None and math.isnan(logged)
    return math.isclose(_as_computed(logged), computed, rel_tol=1e-9)


def search(
    tracker: Tracker, kind: str, condition: str = "", experiments: Sequence[str] = ()
) -> Iterator[Any]:
    """Yield the runs of one kind, oldest first."""
    token = None
    while True:
        page = tracker.client.search_runs(
            list(experiments) or [tracker.experiment],
            " and ".join(filter(None, [f"tags.kind = '{kind}'", condition])),
            max_results=PAGE,
            order_by=["attributes.start_time ASC"],
            page_token=token,
        )
        yield from page
        if not (token := page.token):
            return


def _agrees(tracker: Tracker, found: Any, run: Run) -> bool:
    """Say whether a logged run is finished, and has all of `run`'s params, metrics and files.

    Anything that a user added to the run in MLflow is ignored.
    """
    params, metrics = corrected(found.data.params), found.data.metrics
    return (
        found.info.status == "FINISHED"
        and found.data.tags.get("checksum") == run.checksum
        and all(params.get(key) == value for key, value in run.logged_params.items())
        and all(_is_same_metric(metrics.get(key), value) for key, value in run.metrics.items())
        and (
            not run.artifacts or set(run.artifacts) <= set(artifacts_of(tracker, found.info.run_id))
        )
    )


def _update_tags(tracker: Tracker, found: Any, run: Run) -> Any:
    """Update a run's tags, and return it. Its input files can change, as when a corpus grows."""
    inputs = {key: value for key, value in run.tags.items() if key.startswith("dvc.")}
    is_ours = found.data.tags.get("writer") == tracker.writer  # others' files may not be pushed
    if is_ours and not inputs.items() <= found.data.tags.items():
        tags = [RunTag(key, value) for key, value in run.tags.items()]
        tracker.client.log_batch(found.info.run_id, tags=tags)
        return tracker.client.get_run(found.info.run_id)
    if VERSION_TAG in run.tags.keys() - found.data.tags.keys():  # the first version had none
        tracker.client.set_tag(found.info.run_id, VERSION_TAG, run.tags[VERSION_TAG])
    return found


def artifacts_of(tracker: Tracker, run_id: str, folder: str | None = None) -> Iterator[str]:
    for entry in tracker.client.list_artifacts(run_id, folder):
        yield from artifacts_of(tracker, run_id, entry.path) if entry.is_dir else [entry.path]


def _log(tracker: Tracker, run: Run, report: LoggedReport | None, replaced: Sequence[Any]) -> None:
    """Log a run. It takes over any name or description that a user gave a run that it replaces."""
    client, now, params = tracker.client, int(time.time() * 1000), run.logged_params
    tags = dict(run.tags, fingerprint=run.fingerprint, checksum=run.checksum, writer=tracker.writer)
    tags[MLFLOW_RUN_NAME] = run.name
    for found in replaced:
        tags |= annotations.users_edits(found, run.name)
    tags |= annotations.changed_tags(params, tags, report)
    name = tags.pop(MLFLOW_RUN_NAME)
    run_id = client.create_run(tracker.experiment, tags=tags, run_name=name).info.run_id
    client.log_batch(
        run_id,
        metrics=[
            Metric(key, value, now, step)
            for key, last in {**annotations.size_metrics(params), **run.metrics}.items()
            for step, value in run.curves.get(key, [(0, last)])
        ],
        params=[Param(key, value) for key, value in params.items()],
    )
    annotations.log_corpus(tracker, run_id, params, tags, run.corpus_counts)
    for name, path in run.artifacts.items():
        folder = PurePosixPath(name).parent
        client.log_artifact(run_id, str(path), str(folder) if folder.name else None)
    client.set_terminated(run_id)  # this comes last, so an interrupted run stays unfinished
