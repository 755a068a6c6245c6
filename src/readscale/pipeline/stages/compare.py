"""The `compare` stage reads the study's current runs from MLflow, and writes the report."""

import json
from collections.abc import Iterable
from pathlib import Path

from readscale.atomic import write_file
from readscale.console import say
from readscale.pipeline import folders, sync_marker
from readscale.pipeline.artifacts import check_format
from readscale.pipeline.drawn_figures import DrawnFigures
from readscale.pipeline.fingerprints import digest
from readscale.pipeline.output_folders import clear_unwanted, report_files
from readscale.pipeline.specs import CompareSpec
from readscale.pipeline.stages import track
from readscale.pipeline.store import TABLES
from readscale.report.report import Report
from readscale.tracking.runs import read_runs
from readscale.tracking.store import connect


def run(spec: CompareSpec) -> None:
    run_list = json.loads(folders.RUN_LIST.read_bytes())
    check_format(folders.RUN_LIST, run_list["format"], track.FORMAT)
    with connect(folders.local(), spec.name) as tracker:
        runs = read_runs(tracker, [run["checksum"] for run in run_list["runs"]])
    tables = sorted(folders.FINDINGS.glob("*.parquet"))
    findings = {path.stem: TABLES.read(path).table for path in tables}
    report = Report(spec.model_dump(), run_list["corpora"], runs, findings)
    drawn = DrawnFigures()
    files = {
        folders.REPORTS / name: content for name, content in report.files(drawn.render).items()
    }

    # The files are listed before they are written, so that a killed run still knows them as ours.
    _write_source(None, {*report_files(), *files})
    clear_unwanted(folders.REPORT_FOLDERS, files)
    for folder in folders.REPORT_FOLDERS:  # DVC wants them even if they are empty
        folder.mkdir(exist_ok=True)
    for path, content in files.items():
        write_file(path, content)
    _write_source(digest(run_list), files)
    drawn.save()

    with sync_marker.preserved(), connect(folders.local(), spec.name) as tracker:
        track.log_report(tracker, run_list)
    figures = sum(path.suffix == ".png" for path in files)
    say(f"compare: {len(runs)} results and {figures} figures in {folders.REPORTS}/")


def _write_source(run_list: str | None, files: Iterable[Path]) -> None:
    names = sorted(path.relative_to(folders.REPORTS).as_posix() for path in files)
    source = {"format": track.FORMAT, "run_list": run_list, "files": names}
    write_file(folders.REPORT_SOURCE, json.dumps(source, indent=1) + "\n")
