"""The figures of a study's cells: ΔLL and coefficients, by language."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from readscale.analyses.differences import BEST, FAMILY_BEST, FAMILY_TOP, TOP
from readscale.measures import DURATIONS, measure_named
from readscale.report.lines import AXES, Axis, arrange, worth_drawing
from readscale.report.style import (
    OUTSIDE_REMARK,
    PLACEBO_REMARK,
    Figure,
    Palette,
    Pen,
    log_axis,
    markers,
    model_names,
    placebo_line,
    tooltip,
    with_labels,
    zero_line,
)
from readscale.results import DATA, distinct_names, is_placebo, is_plain, placebos_of

ABOUT = {"model": "Model", "family": "Family", "context": "Context", "labels": "Caveats"}
BARS = {"bar_low": "Bar from", "bar_high": "Bar to"}
KEPT = ["panel", "series", *ABOUT, "line", "order", "published", "outside"]


def study_figures(
    results: pd.DataFrame,
    coefficients: pd.DataFrame,
    corpus_titles: Mapping[str, str],
    planted: Mapping[str, Sequence[float]] | None = None,
    differences: pd.DataFrame | None = None,
    palette: Palette | None = None,
) -> list[Figure]:
    """Describe the figures of the cells. `planted` has a simulated corpus's true effects by lag."""
    figures: list[Figure] = []
    palette = palette or Palette(results["family"])
    results = results.assign(reach=_reach_of_bars(results, differences))
    # Other forms, and pairs of models, have figures of their own.
    converged = results[results["dll"].notna() & is_plain(results)]
    converged = _with_placebo(converged)
    for key, cells in converged.groupby(["corpus", "measure", "protocol"], sort=False):
        corpus, measure, protocol = key
        title = f"{corpus_titles[corpus]}, {measure_named(measure).title}"
        about = ".".join(key), f"{title} ({protocol})", title, palette
        figures += _dll_figures(cells, *about)
        figures += _coefficient_figures(
            cells, coefficients, (planted or {}).get(corpus, ()), *about
        )
    return [*figures, *_validation_figures(results[~is_placebo(results)], palette)]


def _with_placebo(results: pd.DataFrame) -> pd.DataFrame:
    """Turn the placebos' rows into a column, for the models that were fitted to the same rows."""
    models = results[~is_placebo(results)]
    chosen = results.reindex(placebos_of(models, results[is_placebo(results)]))
    chosen = chosen.set_axis(models.index)
    return models.assign(placebo=chosen["dll_per_row"][chosen["row_set"] == models["row_set"]])


def _reach_of_bars(results: pd.DataFrame, differences: pd.DataFrame | None) -> Any:
    """Give half the width of the interval on each cell's difference from its family's top."""
    if differences is None:
        return np.nan
    is_within = differences["first_family"] == differences["second_family"]
    paired = differences[
        is_within & differences["second_is"].isin([BEST, FAMILY_BEST, TOP, FAMILY_TOP])
    ]
    reach = paired[[*DATA, "first"]].assign(reach=(paired["high"] - paired["low"]) / 2)
    cells = results[DATA].assign(first=distinct_names(results))
    return cells.merge(reach.drop_duplicates([*DATA, "first"]), how="left")["reach"].to_numpy()


def _validation_figures(results: pd.DataFrame, palette: Palette) -> Iterator[Figure]:
    """Describe a figure of validation perplexity for each family of trained models.

    Models are compared only within a family and a language, where they share a tokenizer and a
    validation text.
    """

    def layers(points: pd.DataFrame, pen: Pen) -> list[Any]:
        titles = {"parameters": "Parameters", "ppl_validation": "Perplexity per token"}
        y = alt.Y("ppl_validation:Q", title=pen.label(titles["ppl_validation"]))
        base = alt.Chart().encode(
            x=log_axis(points, "parameters", "Parameters", pen),
            y=y.scale(zero=False, padding=8).axis(tickCount=4),
        )
        lines = base.mark_line(strokeWidth=1.1).encode(color=pen.colour, detail="line:N")
        return [lines, *_markers(base, points, pen, titles)]

    trained = results[results["ppl_validation"].notna() & (results["kind"] != "pcfg")]
    for family, cells in trained.groupby("family", sort=False):
        # Validation perplexity does not depend on how the corpora were scored.
        models = cells.drop_duplicates(["language", "model"])
        if models["model"].nunique() > 1:
            points = arrange(models.assign(context="text", boundary_correction=True), AXES[0])
            text = cells["training_text"].iloc[0]
            remark = f"Training text: {text}. Perplexity cannot be compared across languages."
            yield Figure(
                f"{family}.validation",
                f"Training {family}",
                f"Validation perplexity by parameters: {family}",
                points[[*KEPT, "parameters", "ppl_validation"]],
                layers,
                with_labels(points, [remark]),
                palette.marks(points),
                free=["y"],
            )


def _dll_figures(
    cells: pd.DataFrame, key: str, section: str, title: str, palette: Palette
) -> Iterator[Figure]:
    for axis in AXES:
        points = worth_drawing(arrange(cells, axis), axis)
        if points.empty:
            continue
        is_total = (points["protocol.normalise"] == "none").all()
        y, rows = ("dll", points["n_rows"]) if is_total else ("dll_per_row", 1)
        low, high = points["dll_low"] * rows, points["dll_high"] * rows
        if is_paired := points["reach"].notna().any():
            reach = points["reach"].fillna(0) * rows
            low, high = points[y] - reach, points[y] + reach
        drawn = points.assign(**{axis.column: points["x"]}, bar_low=low, bar_high=high)
        kept, remarks = [*KEPT, axis.column, y, *BARS], _remarks(points, "interval_over", is_paired)
        if axis.name.endswith("perplexity"):  # a family is joined in order of size here too
            by_size = points.sort_values(["parameters", "x"], ascending=[True, False])
            drawn["order"] = pd.Series(range(len(points)), by_size.index)
        if points["placebo"].notna().any():
            drawn = drawn.assign(placebo=points["placebo"] * rows, placebo_name="placebo")
            kept, remarks = [*kept, "placebo", "placebo_name"], [*remarks, PLACEBO_REMARK]
        yield Figure(
            f"{key}.{axis.name}",
            section,
            f"ΔLL by {axis.title.lower()}: {title}",
            drawn[list(dict.fromkeys(kept))],
            partial(_dll_layers, axis, y),
            with_labels(points, remarks),
            palette.marks(points),
            # Perplexity does not compare across languages.
            free=["x"] if axis.name.endswith("perplexity") else [],
        )


def _dll_layers(axis: Axis, y: str, points: pd.DataFrame, pen: Pen) -> list[Any]:
    titles = {
        axis.column: pen.label(axis.title),
        y: pen.label("ΔLL" if y == "dll" else "ΔLL per row"),
    }
    base = alt.Chart().encode(y=alt.Y(f"{y}:Q", title=titles[y]).axis(tickCount=5))
    if axis.line_per == "model":
        ticks = list(points.sort_values("order")[axis.column].unique())
        x = alt.X(f"{axis.column}:O", title=titles[axis.column], sort=ticks).axis(labelAngle=0)
        base = base.encode(
            x=x.scale(paddingInner=0.75, paddingOuter=0.3),
            xOffset=alt.XOffset("series:N", sort=pen.series),
        )
    else:
        base = base.encode(x=log_axis(points, axis.column, axis.title, pen))
    dashes = alt.Scale(domain=[False, True], range=[[1, 0], [5, 3]])
    lines = base.mark_line(strokeWidth=1.1).encode(
        color=pen.colour,
        detail="line:N",
        order="order:Q",
        strokeDash=alt.StrokeDash("published:N", scale=dashes, legend=None),
    )
    layers = [zero_line(), *placebo_line(points, pen), _bars(base, pen), lines]
    layers += _markers(base, points, pen, titles | BARS)
    return layers + (model_names(points, axis.column, pen) if axis.line_per == "family" else [])


def _coefficient_figures(
    cells: pd.DataFrame,
    coefficients: pd.DataFrame,
    planted: Sequence[float],
    key: str,
    section: str,
    title: str,
    palette: Palette,
) -> Iterator[Figure]:
    arranged = arrange(cells, AXES[2])
    arranged["order"] = arranged.groupby("panel").cumcount()
    tested = str(cells.iloc[0].get("protocol.predictors", "surprisal")).split(", ")
    slopes = coefficients[["fingerprint", "predictor", "lag", "estimate", "low", "high"]]
    slopes = slopes.assign(unit=coefficients["coef_unit"])
    slopes = slopes[
        slopes["lag"].notna() & slopes["predictor"].isin(tested) & (coefficients["level"] == "")
    ]
    slopes = arranged.merge(slopes.rename(columns={"low": "bar_low", "high": "bar_high"}))
    for predictor, points in slopes.groupby("predictor"):
        remarks = _remarks(points, "coef_interval_over", is_paired=False)
        if planted and predictor == "surprisal" and (points["unit"] == "ms per bit").all():
            points = points.assign(planted=points["lag"].map(dict(enumerate(planted))).fillna(0))
            remarks.append("Black lines: the true effects in the simulation.")
        if points.groupby("series")["model"].nunique().max() > 1:
            remarks.append("A family's models run left to right as the study lists them.")
        what = "Slowdown" if cells["measure"].iloc[0] in DURATIONS else "Effect"
        yield Figure(
            f"{key}.coefficients-{predictor}",
            section,
            f"Effect of {predictor} by lag: {title}",
            points.filter([*KEPT, "lag", "estimate", *BARS, "planted"]),
            partial(_coefficient_layers, f"{what} ({' or '.join(points['unit'].unique())})"),
            with_labels(points, remarks),
            palette.marks(points),
            free=["xOffset"],
            least_width=min(max(110, 3 * points.groupby("panel").size().max()), 430),
        )


def _coefficient_layers(y_title: str, points: pd.DataFrame, pen: Pen) -> list[Any]:
    titles = {"lag": pen.label("Lag (words back)"), "estimate": pen.label(y_title)}
    x = alt.X("lag:O", title=titles["lag"]).axis(labelAngle=0).scale(paddingInner=0.3)
    base = alt.Chart().encode(
        x=x, y=alt.Y("estimate:Q", title=titles["estimate"]).axis(tickCount=5)
    )
    spread = base.encode(xOffset="order:O")
    layers = [zero_line(), _bars(spread, pen), *_markers(spread, points, pen, titles | BARS, 18)]
    if "planted" in points:
        layers.insert(1, base.mark_tick(color="black", size=36, opacity=1).encode(y="planted:Q"))
    return layers


def _bars(base: Any, pen: Pen) -> Any:
    rules = base.mark_rule(strokeWidth=0.8, strokeOpacity=0.45)
    return rules.encode(y="bar_low:Q", y2="bar_high:Q", color=pen.colour)


def _markers(
    base: Any, points: pd.DataFrame, pen: Pen, titles: dict[str, str], size: int = 32
) -> list[Any]:
    encoded = base.encode(
        shape=pen.shape, color=pen.colour, tooltip=tooltip(points, ABOUT | titles)
    )
    return markers(encoded, points, pen, size)


def _remarks(points: pd.DataFrame, units_column: str, is_paired: bool) -> list[str]:
    units = " or ".join(points[units_column].unique())
    remarks = [f"All points: {shared}."] if (shared := points["shared"].iloc[0]) else []
    if is_paired:
        remarks.append(
            f"Bars: 95% intervals over {units.replace('rows', 'texts')} on the difference from the "
            "family's top scorer with the same rows. That model has no bar."
        )
    else:
        remarks.append(f"Bars: 95% intervals over {units}.")
    if is_paired and points["ensemble_sd"].notna().any():
        remarks.append("They do not include the variation between the fits' random seeds.")
    if "lag" not in points and points["published"].any():
        remarks.append("Dashed lines: published scores.")
    if (points["protocol.folds"].isna() & (points["protocol.partition"] != "quarters")).any():
        remarks.append("The regression was fitted and evaluated on the same rows.")
    if points["outside"].any():
        remarks.append(OUTSIDE_REMARK)
    return [*remarks, f"Protocol: {points['protocol'].iloc[0]}."]
