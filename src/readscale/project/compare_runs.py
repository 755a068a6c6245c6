"""`readscale compare` draws the figures of any runs in MLflow, from any studies."""

from pathlib import Path

from readscale.atomic import write_file
from readscale.console import say
from readscale.errors import ReadscaleError, warn
from readscale.pipeline import folders, sync_marker
from readscale.pipeline.specs import TrackSpec
from readscale.pipeline.stages import track
from readscale.report.report import Report
from readscale.results import IDENTITY
from readscale.tracking.runs import query_runs
from readscale.tracking.store import connect

# Runs that agree in these columns are runs of the same cell, even if its model has changed.
SAME_CELL = [name for name in IDENTITY if name not in ("parameters", "training_tokens")]


def compare(condition: str, studies: list[str], output: Path) -> None:
    if output.resolve() == folders.REPORTS.resolve():
        raise ReadscaleError(
            f"--output: {output} holds the study's own report. Name another folder."
        )
    checked_out = _sync_checked_out_study()
    with connect(folders.local(), None) as tracker:
        matching = query_runs(tracker, condition, studies)
    if not matching:
        raise ReadscaleError(
            "No run in MLflow meets that filter. Check the filter, or run `dvc repro` to log the "
            "study's runs."
        )
    # If a cell has several runs, the checked-out study's is used, or else the newest.
    matching.sort(key=lambda checksum_and_run: checksum_and_run[0] in checked_out)
    runs = list({tuple(run.get(key) for key in SAME_CELL): run for _, run in matching}.values())

    where = f" where {condition}" if condition else ""
    note = f"These are the runs of {', '.join(studies) or 'every study'}{where}."
    if repeated := len(matching) - len(runs):
        note += (
            f" {repeated} runs are left out, because they repeat a cell. For each cell, the "
            "checked-out study's run is drawn, or else the newest."
        )
    corpora = {
        run["corpus"]: {"title": run["corpus"], "credit": "", "licence": "see its study"}
        for run in runs
    }
    study = {"name": "compare", "note": note, "corpora": corpora, "families": {}, "left_out": []}
    for name, content in Report(study, {}, runs).files().items():
        write_file(output / name, content)
    say(f"{note} The report of {len(runs)} runs is {output / 'index.html'}")


def _sync_checked_out_study() -> set[str]:
    """Log the results that are in the project's folder now, and return their checksums."""
    if not TrackSpec.path().exists():
        return set()
    try:
        run_list = sync_marker.recall() or track.sync(TrackSpec.load())
    except ReadscaleError as error:
        warn(f"Only the runs that MLflow already has are drawn. {error}")
        return set()
    return {run["checksum"] for run in run_list["runs"]}
