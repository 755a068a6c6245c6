"""The `compare` stage: reads the current runs from MLflow, and writes the report."""

import json
import shutil

from readscale.console import progress, say
from readscale.pipeline import cells, folders, track
from readscale.pipeline.specs import CompareSpec
from readscale.report import page, tables
from readscale.report.figures import study_figures
from readscale.report.render import render
from readscale.tracking.runs import read_runs
from readscale.tracking.store import connect


def run(spec: CompareSpec) -> None:
    run_list = json.loads(folders.RUN_LIST.read_bytes())
    cells.check_format(folders.RUN_LIST, run_list["format"])
    with connect(folders.local(), spec.name) as tracker:
        runs = read_runs(tracker, [run["fingerprint"] for run in run_list["runs"]])
    results = tables.results_table(runs)
    coefficients = tables.coefficients_table(runs)
    titles = {name: corpus.title for name, corpus in spec.corpora.items()}
    figures = study_figures(results, coefficients, titles)

    files: dict[str, str | bytes] = {
        "results.csv": results.to_csv(index=False, lineterminator="\n"),
        "coefficients.csv": coefficients.to_csv(index=False, lineterminator="\n"),
        "metrics.json": json.dumps(tables.headline_metrics(results), indent=1) + "\n",
        "index.html": page.write_page(spec.model_dump(), run_list["corpora"], results, figures),
    }
    with progress("Drawing") as advance:
        for done, figure in enumerate(figures, 1):
            for suffix, image in render(figure.chart).items():
                files[f"figures/{suffix}/{figure.name}.{suffix}"] = image
            advance(done / len(figures))

    shutil.rmtree(folders.REPORTS / "figures", ignore_errors=True)
    for name, content in files.items():
        folders.write_file(folders.REPORTS / name, content)
    folders.write_file(track.REPORT_SOURCE, track.report_source(run_list))
    with connect(folders.local(), spec.name) as tracker:
        track.log_report(tracker, run_list)
    say(f"compare: {len(results)} results and {len(figures)} figures in {folders.REPORTS}/")
