"""The figures of a study's cells: ΔLL and coefficients, in a panel per language."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from readscale.analyses.differences import NEIGHBOUR
from readscale.measures import MEASURES
from readscale.report.lines import AXES, Axis, arrange, worth_drawing
from readscale.report.style import (
    COLOURS,
    SHAPES,
    Figure,
    finish,
    log_axis,
    zero_line,
)
from readscale.results import DATA, distinct_names, is_plain

MOST_NAMES = 6
TOOLTIP = ["model:N", "family:N", "context:N", "labels:N"]

Drawn = tuple[str, str, Any, pd.DataFrame]  # name, title, chart and its points


def study_figures(
    results: pd.DataFrame,
    coefficients: pd.DataFrame,
    corpus_titles: Mapping[str, str],
    planted: Mapping[str, Sequence[float]] | None = None,
    differences: pd.DataFrame | None = None,
) -> list[Figure]:
    """Draw the figures of the cells. `planted` has a simulated corpus's true effects, by lag."""
    figures = []
    results = results.assign(reach=_reach_of_bars(results, differences))
    # Other forms, and pairs of models, have figures of their own.
    converged = results[results["dll"].notna() & is_plain(results)]
    for key, cells in converged.groupby(["corpus", "measure", "protocol"], sort=False):
        corpus, measure, protocol = key
        section = f"{corpus_titles[corpus]}, {MEASURES[measure].title} ({protocol})"
        charts = [
            *_dll_charts(cells),
            *_coefficient_charts(cells, coefficients, (planted or {}).get(corpus, ())),
        ]
        for name, title, chart, points in charts:
            chart = finish(chart, points, f"{title}: {section}", _remarks(points))
            figures.append(Figure(".".join([*key, name]), section, title, chart))
    return [*figures, *_validation_figures(results)]


def _reach_of_bars(results: pd.DataFrame, differences: pd.DataFrame | None) -> Any:
    """Give half the width of the interval on each cell's difference from its family's best."""
    if differences is None:
        return np.nan
    is_within = differences["first_family"] == differences["second_family"]
    paired = differences[is_within & (differences["second_is"] != NEIGHBOUR)]
    reach = paired[[*DATA, "first"]].assign(reach=(paired["high"] - paired["low"]) / 2)
    cells = results[DATA].assign(first=distinct_names(results))
    return cells.merge(reach.drop_duplicates([*DATA, "first"]), how="left")["reach"].to_numpy()


def _validation_figures(results: pd.DataFrame) -> Iterator[Figure]:
    """Only within a family and a language, which share their tokenizer and validation text."""
    trained = results[results["ppl_validation"].notna() & (results["kind"] != "pcfg")]
    for family, cells in trained.groupby("family", sort=False):
        # How the corpora were scored has no part in it.
        models = cells.drop_duplicates(["language", "model"])
        if models["model"].nunique() == 1:
            continue
        arranged = arrange(models.assign(context="text", boundary_correction=str(True)), AXES[0])
        points = arranged.assign(y=arranged["ppl_validation"], shared="")
        style = _style(arranged, points)
        y = alt.Y("y:Q", title="Perplexity per token", scale=alt.Scale(zero=False, padding=8))
        base = alt.Chart().encode(x=_x_axis(AXES[0], points), y=y.axis(tickCount=4))
        lines = base.mark_line(strokeWidth=1.6).encode(color=style["color"], detail="line:N")
        chart = _panels([lines, _markers(base, style)], points).resolve_scale(y="independent")
        title, section = "Validation perplexity by parameters", f"Training {family}"
        remarks = [f"Text: {cells['training_text'].iloc[0]}. Languages do not compare."]
        yield Figure(
            f"{family}.validation",
            section,
            title,
            finish(chart, points, f"{title}: {family}", remarks),
        )


def _dll_charts(cells: pd.DataFrame) -> Iterator[Drawn]:
    for axis in AXES:
        arranged = arrange(cells, axis)
        points = worth_drawing(arranged, axis)
        if points.empty:
            continue
        is_total = (points["protocol.normalise"] == "none").all()
        rows = points["n_rows"] if is_total else 1
        y, low, high = (points[name] * rows for name in ("dll_per_row", "dll_low", "dll_high"))
        if is_paired := points["reach"].notna().any():
            reach = points["reach"].fillna(0) * rows
            low, high = y - reach, y + reach
        points = points.assign(y=y, low=low, high=high, is_paired=is_paired)
        style = _style(arranged, points)
        base = _base("ΔLL" if is_total else "ΔLL per row", _x_axis(axis, points))
        if axis.line_per == "model":
            base = base.encode(xOffset=alt.XOffset("series:N", sort=style["order"]))
        dashes = alt.Scale(domain=[False, True], range=[[1, 0], [5, 3]])
        lines = base.mark_line(strokeWidth=1.6).encode(
            color=style["color"],
            detail="line:N",
            order="order:Q",
            strokeDash=alt.StrokeDash("published:N", scale=dashes, legend=None),
        )
        layers = [zero_line(), _intervals(base, style), lines, _markers(base, style)]
        if axis.line_per == "family" and _has_room_for_names(points):
            layers.append(
                base.mark_text(dx=7, dy=-9, align="left", fontSize=11).encode(text="model:N")
            )
        chart = _panels(layers, points)
        if axis.name.endswith("perplexity"):  # it does not compare across languages
            chart = chart.resolve_scale(x="independent")
        yield axis.name, f"ΔLL by {axis.title.lower()}", chart, points


def _has_room_for_names(points: pd.DataFrame) -> bool:
    if len(points) > MOST_NAMES:
        return False
    x, y = np.log(points["x"].to_numpy(float)), points["y"].to_numpy(float)
    height = max(0, points["high"].max()) - min(0, points["low"].min())
    return not any(
        abs(x[a] - x[b]) <= 0.15 * np.ptp(x) and abs(y[a] - y[b]) < 0.035 * height
        for a, b in combinations(range(len(points)), 2)
    )


def _coefficient_charts(
    cells: pd.DataFrame, coefficients: pd.DataFrame, planted: Sequence[float]
) -> Iterator[Drawn]:
    arranged = arrange(cells, AXES[2])
    arranged["rank"] = arranged.groupby("panel").cumcount()
    slopes = coefficients[["fingerprint", "predictor", "lag", "estimate", "low", "high"]]
    slopes = slopes[
        slopes["lag"].notna() & slopes["predictor"].astype(str).str.match("surprisal|shannon|renyi")
    ]
    for predictor, points in arranged.merge(slopes, on="fingerprint").groupby("predictor"):
        points = points.assign(x=points["lag"], y=points["estimate"])
        style = _style(arranged, points)
        x = alt.X("x:O", title="Lag (words back)", axis=alt.Axis(labelAngle=0))
        base = _base(
            f"Slowdown ({' or '.join(points['coef_unit'].unique())})", x.scale(paddingInner=0.3)
        )
        spread = base.encode(xOffset="rank:O")
        layers = [zero_line(), _intervals(spread, style), _markers(spread, style, 26)]
        if planted and predictor == "surprisal" and (points["coef_unit"] == "ms per bit").all():
            points["planted"] = points["lag"].map(dict(enumerate(planted))).fillna(0)
            layers.insert(
                1, base.mark_tick(color="black", size=48, opacity=1).encode(y="planted:Q")
            )
        chart = _panels(layers, points)
        chart = chart.resolve_scale(xOffset="independent")
        yield f"coefficients-{predictor}", f"Effect of {predictor} by lag", chart, points


def _x_axis(axis: Axis, points: pd.DataFrame) -> Any:
    if axis.line_per == "model":
        ticks = list(points.sort_values("order")["x"].unique())
        spaced = alt.Scale(paddingInner=0.75, paddingOuter=0.3)
        return alt.X("x:O", title=axis.title, sort=ticks, scale=spaced).axis(labelAngle=0)
    return log_axis("x", axis.title)


def _style(all_points: pd.DataFrame, points: pd.DataFrame) -> dict[str, Any]:
    """A series keeps its colour and shape in the figures that others are absent from."""
    names = list(all_points["series"].unique())
    shown = [name for name in names if name in set(points["series"])]

    def scale(values: list[str]) -> Any:
        assigned = dict(zip(names, islice(cycle(values), len(names)), strict=True))
        return alt.Scale(domain=shown, range=[assigned[name] for name in shown])

    return {
        "color": alt.Color("series:N", scale=scale(COLOURS), title=None),
        "shape": alt.Shape("series:N", scale=scale(SHAPES), title=None),
        "order": shown,
    }


def _base(y_title: str, x: Any) -> Any:
    return alt.Chart().encode(x=x, y=alt.Y("y:Q", title=y_title).axis(tickCount=5))


def _intervals(base: Any, style: dict[str, Any]) -> Any:
    rules = base.mark_rule(strokeWidth=1, strokeOpacity=0.45)
    return rules.encode(y="low:Q", y2="high:Q", color=style["color"])


def _markers(base: Any, style: dict[str, Any], size: int = 48) -> Any:
    numbers = [alt.Tooltip(f"{name}:Q", format=".4~g") for name in ("y", "low", "high")]
    encoded = base.encode(shape=style["shape"], color=style["color"], tooltip=[*TOOLTIP, *numbers])
    solid = encoded.mark_point(filled=True, size=size, opacity=1)
    hollow = encoded.mark_point(fill="white", size=size * 0.8, strokeWidth=1.4, opacity=1)
    return solid.transform_filter("!datum.outside") + hollow.transform_filter("datum.outside")


def _panels(layers: list[Any], points: pd.DataFrame) -> Any:
    count = points["panel"].nunique()
    width, height = (480, 320) if count == 1 else (200, 150)
    used = ["x", "y", "low", "high", "order", "rank", "panel", "series", "line", "published"]
    used += ["outside", "planted", *(field.partition(":")[0] for field in TOOLTIP)]
    values = json.loads(points.filter(used).to_json(orient="records"))
    layered = alt.layer(*layers, data={"values": values}, width=width, height=height)
    panels = layered.facet(alt.Facet("panel:N", title=None), columns=min(count, 4))
    return panels.resolve_axis(x="independent")


def _remarks(points: pd.DataFrame) -> list[str]:
    units = " or ".join(
        points["coef_interval_over" if "lag" in points else "interval_over"].unique()
    )
    remarks = [f"All: {shared}."] if (shared := points["shared"].iloc[0]) else []
    if "is_paired" in points and points["is_paired"].all():
        remarks.append(
            f"Bars: 95% intervals over {units.replace('rows', 'texts')} on the difference from the "
            "family's best model with the same rows, which has no bar."
        )
    else:
        remarks.append(f"Bars: 95% intervals over {units}.")
    if points["ensemble_sd"].notna().any():
        remarks.append("They leave out the noise of the fits' seeds.")
    if "planted" in points:
        remarks.append("Black lines: the planted effects.")
    if "lag" in points:
        remarks.append("A family's models run left to right as the study lists them.")
    elif points["published"].any():
        remarks.append("Dashed lines: published scores.")
    if (points["protocol.folds"].isna() & (points["protocol.partition"] != "quarters")).any():
        remarks.append("Fitted and scored on the same rows.")
    if points["outside"].any():
        remarks.append("Hollow points: a model outside its training languages.")
    return remarks
