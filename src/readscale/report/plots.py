"""Draws the findings' tables as plots.yaml describes."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import altair as alt
import pandas as pd
from ruamel.yaml import YAML

from readscale.labels import split_labels
from readscale.languages import LANGUAGE_NAMES
from readscale.measures import MEASURES
from readscale.report.lines import SHOWN_BY_STYLE
from readscale.report.style import COLOURS, Figure, capitalised, finish, log_axis, zero_line
from readscale.schema import Schema

MOST_TEXTS = 40


class Plot(Schema):
    name: str
    table: str
    title: str
    where: str | None = None
    split: tuple[str, ...]
    most: int = 40  # figures; beyond that, the table must serve
    panel: tuple[str, ...] = ()
    columns: int = 4
    free: bool = False  # whether each panel has its own scales
    mark: Literal["points", "lines", "band", "boxes"] = "points"
    x: str
    x_title: str | None = None
    scale: Literal["linear", "log"] = "linear"
    sort: str | None = None
    y: str = "estimate"
    y_title: str
    colour: str | None = None
    colour_title: str | None = None
    trend: bool = False
    choices: tuple[str, ...] = ()  # shown beneath each point
    note: str = ""


def finding_figures(tables: Mapping[str, pd.DataFrame]) -> Iterator[Figure]:
    described = YAML(typ="safe", pure=True).load(Path(__file__).with_suffix(".yaml"))
    for plot in map(Plot.parse, described):
        table = tables.get(plot.table, pd.DataFrame())
        table = table.query(plot.where) if plot.where and len(table) else table
        parts = list(table.groupby(list(plot.split), sort=False)) if len(table) else []
        for key, points in parts if len(parts) <= plot.most else []:
            if "text" not in points or points["text"].nunique() <= MOST_TEXTS:
                title = f"{plot.title}: {', '.join(map(str, key))}"
                name = re.sub(r"[^\w.-]+", "-", ".".join([plot.name, *map(str, key)]))
                placed = _in_panels(plot, points)
                chart = finish(
                    _draw(_with_unit(plot, points), placed), placed, title, _remarks(plot, points)
                )
                yield Figure(name, plot.title, title, chart)


def _with_unit(plot: Plot, points: pd.DataFrame) -> Plot:
    measures = [MEASURES[name] for name in set(points.get("measure", ())) & MEASURES.keys()]
    unit = " or ".join(sorted({measure.unit for measure in measures}))
    unit = f"log {unit}" if "log" in set(points.get("transform", ())) else unit
    return plot.model_copy(update={"y_title": plot.y_title.replace("{unit}", unit)})


def _remarks(plot: Plot, points: pd.DataFrame) -> list[str]:
    """A label that some points have is said, with the series that have it."""
    remarks = [plot.note]
    labelled = points.assign(label=points["labels"].map(split_labels)).explode("label")
    for label, own in labelled.groupby("label", sort=False):
        if len(own) < len(points) or label in SHOWN_BY_STYLE:
            keys = own.filter(
                ["family", "model", "architecture", "regression", "corpus", "language"]
            )
            some = (
                v.dropna().unique() for k, v in keys.items() if v.nunique() < points[k].nunique()
            )
            whose = ", ".join(next(some, []))
            remarks.append(f"{capitalised(label)}{': ' if whose else ''}{whose}.")
    return remarks


def _in_panels(plot: Plot, points: pd.DataFrame) -> pd.DataFrame:
    points = points.replace({"language": LANGUAGE_NAMES})
    points = points.sort_values(plot.sort, kind="stable") if plot.sort else points
    named = [name for name in plot.panel if points[name].nunique() > 1] or plot.panel[:1]
    points = points.assign(
        panel=points[list(named)].astype("str").agg(", ".join, axis=1) if named else ""
    )
    return points


def _draw(plot: Plot, points: pd.DataFrame) -> Any:
    details = [name for name in ("model", "language", "text", "p_value") if name in points]
    shown = [plot.x, plot.y, *filter(None, [plot.colour]), *details]
    used = dict.fromkeys([*shown, *plot.choices, "panel", "low", "high", "density"])
    data = {"values": json.loads(points.filter(list(used)).to_json(orient="records"))}

    count, is_numeric = points["panel"].nunique(), points[plot.x].dtype.kind in "iuf"
    width, height = (
        (480, 300) if count == 1 else (200 if count > 3 else 280, 150 if count > 3 else 200)
    )
    if not is_numeric:
        places = points.groupby("panel")[plot.x].nunique().max()
        crowd = points.groupby(["panel", plot.x])[plot.colour].nunique().max() if plot.colour else 1
        width = max(width, places * (7 + 7 * min(crowd, 6)))
    layers = _layers(plot, points, _x(plot, points, is_numeric), is_numeric, shown)
    chart = alt.layer(*layers, data=data, width=width, height=height)
    if plot.choices:
        return alt.vconcat(chart, _choices(plot, points, data, width), spacing=4).resolve_scale(
            x="shared"
        )
    if not plot.panel:
        return chart
    order = list(points["panel"].unique())
    header = alt.Header(labelLimit=width + 40)
    panels = chart.facet(
        alt.Facet("panel:N", title=None, sort=order, header=header),
        columns=min(count, plot.columns),
    )
    if plot.free:
        return panels.resolve_scale(x="independent", xOffset="independent", y="independent")
    return panels.resolve_axis(x="independent")


def _x(plot: Plot, points: pd.DataFrame, is_numeric: bool) -> Any:
    if plot.scale == "log":
        return log_axis(plot.x, plot.x_title)
    if is_numeric:
        scale = alt.Scale(zero=False, nice=False, padding=0 if plot.mark == "band" else 10)
        return alt.X(f"{plot.x}:Q", title=plot.x_title, scale=scale).axis(tickCount=5)
    order = list(points[plot.x].unique())
    angle = -45 if max(map(len, order)) > 3 else 0
    spaced = alt.Scale(paddingInner=0.4, paddingOuter=0.2, type="band")
    return alt.X(f"{plot.x}:N", title=plot.x_title, sort=order, scale=spaced).axis(labelAngle=angle)


def _layers(
    plot: Plot, points: pd.DataFrame, x: Any, is_numeric: bool, shown: list[str]
) -> list[Any]:
    y = alt.Y(f"{plot.y}:Q", title=plot.y_title, scale=alt.Scale(zero=False))
    plain = alt.Chart().encode(x=x, y=y.axis(tickCount=5))
    base = plain.encode(color=alt.value(COLOURS[0]))
    if plot.colour:
        order = points[plot.colour].unique().tolist()
        palette = {"range": COLOURS} if len(order) <= len(COLOURS) else {"scheme": "tableau20"}
        scale = alt.Scale(domain=order, **palette)
        legend = alt.Legend(columns=12 if plot.colour in ("text", "quintile") else 3)
        base = plain.encode(
            color=alt.Color(f"{plot.colour}:N", scale=scale, title=plot.colour_title, legend=legend)
        )
        if not is_numeric and points.duplicated(["panel", plot.x]).any():
            base = base.encode(xOffset=alt.XOffset(f"{plot.colour}:N", sort=order))
    has_interval = plot.y == "estimate" and "low" in points
    bounds = {"y": "low:Q", "y2": "high:Q"}
    tips = [
        alt.Tooltip(f"{name}:Q", format=".4~g") if points[name].dtype.kind == "f" else f"{name}:N"
        for name in dict.fromkeys([*shown, *["low", "high"] * has_interval])
    ]
    marked = base.encode(tooltip=tips)
    dots = marked.mark_point(filled=True, size=36, opacity=1)
    layers = {
        "points": [dots],
        "lines": [base.mark_line(strokeWidth=1.4), dots],
        "band": [marked.mark_line(strokeWidth=1.8)],
        "boxes": [
            plain.mark_boxplot(color="#ddd", size=26, outliers=False, median={"color": "black"}),
            dots,
        ],
    }[plot.mark]
    if has_interval and plot.mark == "band":
        layers.insert(0, base.mark_area(opacity=0.18).encode(**bounds))
    elif has_interval:
        layers.append(base.mark_rule(strokeWidth=1).encode(**bounds))
    if "density" in points:
        strip = alt.Chart().mark_tick(
            color="black", thickness=5, size=8, yOffset=-4, orient="vertical"
        )
        shade = alt.Opacity("max(density):Q", legend=None, scale=alt.Scale(range=[0, 0.6]))
        layers.insert(0, strip.encode(x=x, y=alt.value("height"), opacity=shade))
    if plot.trend:
        line = plain.transform_regression(plot.x, plot.y).mark_line(color="#888", strokeDash=[5, 3])
        layers.insert(0, line)
    return [zero_line(), *layers] if has_interval or plot.y == "change" else layers


def _choices(plot: Plot, points: pd.DataFrame, data: Any, width: int) -> Any:
    order = [value for name in plot.choices for value in sorted(points[name].unique())]
    chart = alt.Chart(data, width=width, height=14 * len(order)).transform_fold(list(plot.choices))
    x = alt.X(f"{plot.x}:Q", title=None, axis=None)
    y = alt.Y("value:N", title=None, sort=order).axis(ticks=False, domain=False, grid=True)
    return chart.mark_square(color="#444", opacity=1).encode(x=x, y=y)
