"""The report as one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from readscale.report.figures import Figure
from readscale.report.render import viewer_script


def write_page(
    study: Mapping[str, Any],
    summaries: Mapping[str, Any],
    results: pd.DataFrame,
    figures: Sequence[Figure],
) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["size"] = _size
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))
    noted = results[results["notes"] != ""].groupby(["corpus", "protocol", "notes"], sort=False)
    return template.render(
        study=study,
        summaries=summaries,
        sections=[(name, list(group)) for name, group in groupby(figures, lambda f: f.section)],
        charts={figure.name: figure.chart for figure in figures},
        results=results.astype(object).where(results.notna(), None).to_dict("records"),
        notes=[(*key, ", ".join(families.unique())) for key, families in noted["family"]],
        viewer=viewer_script(),
    )


def _size(count: int | None) -> str:
    if count is None:
        return ""
    unit, suffix = next(
        (u, s) for u, s in ((1e9, "B"), (1e6, "M"), (1e3, "k"), (0, "")) if count >= u
    )
    return f"{count / (unit or 1):.3g}{suffix}"
