"""What all figures share: colours and shapes that all can tell apart, axes and titles."""

import textwrap
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from readscale.report.lines import common_labels

# Okabe and Ito's palette, with grey for its yellow, which is faint on white.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right"]


@dataclass(frozen=True)
class Figure:
    name: str
    section: str
    title: str
    chart: dict[str, Any]  # Vega-Lite


def log_axis(field: str, title: str | None) -> Any:
    in_billions = "replace(datum.label, 'G', 'B')"
    return alt.X(
        f"{field}:Q", title=title, scale=alt.Scale(type="log", nice=False, padding=14)
    ).axis(
        format=".3~s",
        labelExpr=in_billions,
        tickCount=4,
        labelOverlap="greedy",
        labelSeparation=6,
        labelFlush=False,
    )


def zero_line() -> Any:
    zero = alt.Chart().transform_aggregate(rows="count()").mark_rule(color="#888", strokeWidth=0.7)
    return zero.encode(y=alt.datum(0))


def capitalised(label: str) -> str:
    return label[0].upper() + label[1:]


def finish(chart: Any, points: pd.DataFrame, title: str, remarks: list[str]) -> dict[str, Any]:
    remarks = [*(f"{capitalised(label)}." for label in common_labels(points)), *remarks]
    if "thinned" in points and (kept := points["thinned"].iloc[0]):
        remarks.append(f"Only {kept}; the table has the rest.")
    subtitle = textwrap.wrap(" ".join(remarks), 95 if points["panel"].nunique() == 1 else 160)
    return (
        chart.properties(title=alt.Title(title, subtitle=subtitle, anchor="start", offset=10))
        .configure(font="Liberation Sans, Arial, Helvetica, sans-serif", background="white")
        .configure_title(fontSize=15, subtitleFontSize=11, subtitleColor="#444")
        .configure_header(labelFontSize=12, labelFontWeight="bold", labelPadding=4)
        .configure_axis(grid=False, labelFontSize=11, titleFontSize=11, titleFontWeight="normal")
        .configure_legend(
            orient="bottom", columns=3, labelFontSize=12, labelLimit=0, symbolOpacity=1
        )
        .configure_view(stroke=None)
        .to_dict(validate=False)
    )
