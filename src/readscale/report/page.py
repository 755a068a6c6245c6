"""The report as one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from readscale.measures import MEASURES
from readscale.report import prose
from readscale.report.render import viewer_script
from readscale.report.style import Figure


def write_page(
    study: Mapping[str, Any],
    summaries: Mapping[str, Any],
    results: pd.DataFrame,
    figures: Sequence[Figure],
    findings: Mapping[str, pd.DataFrame],
) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["size"] = _size
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))
    noted = results[results["notes"] != ""].groupby(["corpus", "protocol", "notes"], sort=False)
    return template.render(
        study=study,
        answer=prose.answer(
            results, findings, {k: v["title"] for k, v in study["corpora"].items()}
        ),
        methods=prose.methods(results, study),
        claims=findings.get("claims", pd.DataFrame()).to_dict("records"),
        ceilings=_records(findings.get("ceilings", pd.DataFrame())),
        findings=[name for name in findings if name != "claims"],
        summaries=summaries,
        measures=MEASURES,
        sections=[(name, list(group)) for name, group in groupby(figures, lambda f: f.section)],
        charts={figure.name: figure.chart for figure in figures},
        results=_records(results),
        notes=[(*key, ", ".join(families.unique())) for key, families in noted["family"]],
        viewer=viewer_script(),
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def _size(count: int | None) -> str:
    if count is None:
        return ""
    unit, suffix = next(
        (u, s) for u, s in ((1e9, "B"), (1e6, "M"), (1e3, "k"), (0, "")) if count >= u
    )
    return f"{count / (unit or 1):.3g}{suffix}"
