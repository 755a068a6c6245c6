"""Every file of a report, from the runs of a study."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from readscale.console import progress
from readscale.report import tables
from readscale.results import Runs, results_table
from readscale.spreadsheet import to_csv


@dataclass(frozen=True)
class Report:
    study: Mapping[str, Any]
    summaries: Mapping[str, Any]  # by corpus
    runs: Runs
    findings: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @cached_property
    def results(self) -> pd.DataFrame:
        return results_table(self.runs)

    def files(self) -> dict[str, str | bytes]:
        from readscale.report.figures import study_figures
        from readscale.report.page import write_page
        from readscale.report.peaks import peak_figures
        from readscale.report.plots import finding_figures
        from readscale.report.render import render

        coefficients = tables.coefficients_table(self.runs)
        titles = {name: corpus["title"] for name, corpus in self.study["corpora"].items()}
        planted = {name: summary["planted"] for name, summary in self.summaries.items()}
        points, differences = (self.findings.get(name) for name in ("peak_points", "differences"))
        figures = [] if points is None else list(peak_figures(points, titles))
        figures += study_figures(self.results, coefficients, titles, planted, differences)
        figures += finding_figures(self.findings)
        files: dict[str, str | bytes] = {
            "results.csv": to_csv(self.results),
            "coefficients.csv": to_csv(coefficients),
            "metrics.json": json.dumps(tables.headline_metrics(self.results), indent=1) + "\n",
            "index.html": write_page(
                self.study, self.summaries, self.results, figures, self.findings
            ),
        }
        files |= {f"findings/{name}.csv": to_csv(table) for name, table in self.findings.items()}
        if "claims" in self.findings:
            files["claims.csv"] = files["findings/claims.csv"]
        with progress("Drawing") as advance:
            for done, figure in enumerate(figures, 1):
                for suffix, image in render(figure.chart).items():
                    files[f"figures/{suffix}/{figure.name}.{suffix}"] = image
                advance(done / len(figures))
        return files
