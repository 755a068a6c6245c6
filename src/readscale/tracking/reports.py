"""This module links runs to the reports that were drawn from them.

It also adds annotations and the saved view to experiments that an earlier version logged.
"""

import csv
import tempfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlflow.exceptions import MlflowException

from readscale.console import progress
from readscale.tracking.annotations import REPORT_TAG, annotate
from readscale.tracking.descriptions import LoggedReport
from readscale.tracking.params import Run
from readscale.tracking.runs import artifacts_of, search, sync_runs
from readscale.tracking.store import Tracker
from readscale.tracking.view import VIEW_TAG, saved_view


def sync_report(tracker: Tracker, study: Run) -> LoggedReport | None:
    """Log the run that holds a report, unless MLflow has it, and say where the report is."""
    sync_runs(tracker, [study])
    studies = _finished(tracker, "study")
    for at, found in enumerate(studies):
        if found.data.tags.get("checksum") == study.checksum:
            later = {
                other.info.run_id
                for other in studies[at + 1 :]
                if other.data.tags.get("writer") != tracker.writer
            }
            report = LoggedReport(tracker.experiment, found.info.run_id, study.artifacts, later)
            annotate(tracker, found, replace(report, later=()))
            return report
    return None  # a collaborator has just deleted it


def link_runs(tracker: Tracker, report: LoggedReport, fingerprints: Collection[str]) -> None:
    """Link these cells, and the runs that trained their models, to a report's figures."""
    runs = _runs_behind(fingerprints, _finished(tracker, "cell"), _finished(tracker, "training"))
    with progress("Linking runs to the figures") as advance:
        for done, found in enumerate(runs, 1):
            annotate(tracker, found, report)
            advance(done / len(runs))


def update_experiments(tracker: Tracker) -> None:
    """Annotate the earlier runs of each experiment that lacks the saved view, and then save it.

    On a shared store this touches only the study's own experiment, since the rest are others'.
    """
    client = tracker.client
    if tracker.database:
        experiments = client.search_experiments()
    else:
        experiments = [client.get_experiment(tracker.experiment)]
    for experiment in experiments:
        if VIEW_TAG not in experiment.tags:
            has_runs = _annotate_all(replace(tracker, experiment=experiment.experiment_id))
            if has_runs or experiment.experiment_id == tracker.experiment:
                client.set_experiment_tag(experiment.experiment_id, VIEW_TAG, saved_view())


def _annotate_all(tracker: Tracker) -> bool:
    """Link each unlinked run to the newest report that includes it.

    Return whether the experiment has any finished cells.
    """
    cells, trainings, studies = (_finished(tracker, kind) for kind in ("cell", "training", "study"))
    reports: dict[str, LoggedReport] = {}  # by the id of a run that is in it
    for study in studies:
        run_id = study.info.run_id
        report = LoggedReport(tracker.experiment, run_id, set(artifacts_of(tracker, run_id)))
        runs = [study, *_runs_behind(_fingerprints_in(tracker, report), cells, trainings)]
        reports |= {found.info.run_id: report for found in runs}
    unlinked = [run for run in (*cells, *trainings, *studies) if REPORT_TAG not in run.data.tags]
    with progress("Updating earlier runs") as advance:
        for done, found in enumerate(unlinked, 1):
            annotate(tracker, found, reports.get(found.info.run_id))
            advance(done / len(unlinked))
    return bool(cells)


def _fingerprints_in(tracker: Tracker, report: LoggedReport) -> set[str]:
    """Read the fingerprints of a report's cells. If its results.csv is gone, return none."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            table = tracker.client.download_artifacts(report.run_id, "results.csv", folder)
            with Path(table).open(encoding="utf-8-sig", newline="") as file:
                return {row["fingerprint"] for row in csv.DictReader(file)}
    except (MlflowException, OSError, KeyError, ValueError):
        return set()


def _runs_behind(
    fingerprints: Collection[str], cells: Iterable[Any], trainings: Iterable[Any]
) -> list[Any]:
    chosen = [found for found in cells if found.data.tags.get("fingerprint") in fingerprints]
    models = set(map(_trained_model, chosen))
    return [*chosen, *(found for found in trainings if _trained_model(found) in models)]


def _trained_model(found: Any) -> tuple[Any, ...]:
    """Identify a model. Its validation perplexity tells it from an earlier one of the same name."""
    names = (found.data.params.get(key) for key in ("family", "language", "model"))
    return *names, found.data.metrics.get("ppl_validation")


def _finished(tracker: Tracker, kind: str) -> Sequence[Any]:
    return [found for found in search(tracker, kind) if found.info.status == "FINISHED"]
