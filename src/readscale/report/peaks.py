"""This module draws the turning point: ΔLL against perplexity, with the peak's bracket shaded."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from typing import Any

import altair as alt
import pandas as pd

from readscale.labels import Label, has_label, split_labels
from readscale.languages import LANGUAGE_NAMES
from readscale.measures import MEASURES
from readscale.report.style import COLOURS, SHAPES, Figure, capitalised, finish, log_axis

SECTION, FEWEST_MODELS = "The turning point", 3
# A bracket's shade reaches this factor of perplexity beyond its outermost models.
SHADE_MARGIN = 1.08
# The first has a mark of its own, and a curve puts all its models on the same rows.
NEED_NO_REMARK = (Label.OUTSIDE_LANGUAGES, Label.FITTED_APART)


def peak_figures(points: pd.DataFrame, corpus_titles: Mapping[str, str]) -> Iterator[Figure]:
    """Draw a figure for each protocol and curve. A corpus's several measures get one each."""
    points = points[points["along"] == "perplexity"]
    short = points["family"].str.removesuffix("-published")
    points = points.assign(family=short.mask(short.isin(points["family"]), points["family"]))
    data = ["corpus", "language", "measure", "protocol", "curve"]
    points = points[points.groupby(data)["model"].transform("size") >= FEWEST_MODELS]
    families = list(points["family"].unique())
    for (protocol, curve), drawn in points.groupby(["protocol", "curve"], sort=False):
        is_split = (drawn.groupby("corpus")["measure"].nunique() > 1).any()
        for measure, part in drawn.groupby("measure", sort=False) if is_split else [("", drawn)]:
            part = part.assign(panel=[_panel(row, corpus_titles) for _, row in part.iterrows()])
            name = ".".join(filter(None, ["turning-point", protocol, measure, curve]))
            title = f"Where the fit to reading times peaks ({protocol}; {curve})"
            chart = finish(_draw(part, families), part, title, _remarks(part))
            yield Figure(re.sub(r"[^\w.-]+", "-", name), SECTION, title, chart)


def _panel(point: pd.Series, corpus_titles: Mapping[str, str]) -> str:
    language = LANGUAGE_NAMES.get(point["language"], point["language"])
    return f"{corpus_titles[point['corpus']]}, {language}|{MEASURES[point['measure']].title}"


def _draw(points: pd.DataFrame, families: list[str]) -> Any:
    reach = (points["high"] - points["low"]) / 2
    inside = points["perplexity"].where(points["in_bracket"]).groupby(points["panel"])
    points = points.assign(
        bar_low=points["dll_per_row"] - reach,
        bar_high=points["dll_per_row"] + reach,
        shade_low=inside.transform("min") / SHADE_MARGIN,
        shade_high=inside.transform("max") * SHADE_MARGIN,
        outside=has_label(points, Label.OUTSIDE_LANGUAGES),
        is_best=points["estimate"] == 0,
    )
    shown = [family for family in families if family in set(points["family"])]

    def scale(values: list[str]) -> Any:
        assigned = dict(zip(families, islice(cycle(values), len(families)), strict=True))
        return alt.Scale(domain=shown, range=[assigned[family] for family in shown])

    title = "Perplexity per word (better models →)"
    x = log_axis("perplexity", title).scale(type="log", nice=False, padding=8, reverse=True)
    y = alt.Y("dll_per_row:Q", title="ΔLL per row").scale(zero=False).axis(tickCount=4)
    colour = alt.Color("family:N", scale=scale(COLOURS), title=None).legend(columns=6)
    best = alt.Chart().transform_filter("datum.is_best")
    marked = alt.Chart().encode(
        x=x,
        y=y,
        color=colour,
        shape=alt.Shape("family:N", scale=scale(SHAPES), title=None),
        tooltip=[
            "model:N",
            alt.Tooltip("perplexity:Q", format=".4~g"),
            alt.Tooltip("dll_per_row:Q", title="ΔLL per row", format=".3~g"),
            "labels:N",
        ],
    )
    layers = [
        best.mark_rect(color="#f6e8b1", opacity=0.7).encode(x="shade_low:Q", x2="shade_high:Q"),
        best.mark_rule(color="#888", strokeDash=[3, 3]).encode(y="dll_per_row:Q"),
        alt.Chart()
        .mark_rule(opacity=0.35)
        .encode(x=x, y="bar_low:Q", y2="bar_high:Q", color=colour),
        marked.mark_point(filled=True, size=36, opacity=1).transform_filter("!datum.outside"),
        marked.mark_point(fill="white", size=30, opacity=1).transform_filter("datum.outside"),
    ]
    fields = ["panel", "model", "family", "labels", "perplexity", "dll_per_row", "outside"]
    fields += ["is_best", "bar_low", "bar_high", "shade_low", "shade_high"]
    order = list(points["panel"].unique())
    width, height = (480, 320) if len(order) == 1 else (210, 140)
    values = json.loads(points[fields].to_json(orient="records"))
    header = alt.Header(labelExpr="split(datum.value, '|')")
    return (
        alt.layer(*layers, data={"values": values}, width=width, height=height)
        .facet(alt.Facet("panel:N", title=None, sort=order, header=header), columns=4)
        .resolve_scale(x="independent", y="independent")
    )


def _remarks(points: pd.DataFrame) -> list[str]:
    remarks = [
        "Shade: the models that could be the best, with 95% confidence.",
        "Bars: 95% intervals over texts or sentences on the difference from the best (dashed).",
        "A panel mixes architectures and training texts.",
    ]
    if has_label(points, Label.OUTSIDE_LANGUAGES).any():
        remarks.append("Hollow points: a model outside its training languages.")
    labelled = points.assign(label=points["labels"].map(split_labels)).explode("label")
    for label, having in labelled.groupby("label", sort=False):
        if label not in NEED_NO_REMARK and len(having) < len(points):
            remarks.append(f"{capitalised(label)}: {', '.join(having['family'].unique())}.")
    return remarks
