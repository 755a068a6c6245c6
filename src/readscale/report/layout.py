"""A figure drawn in a style: the choice, size and labels of its panels."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import altair as alt
import pandas as pd
from altair.utils.schemapi import debug_mode

from readscale.errors import warn
from readscale.figure_settings import POINTS, FigureSettings, Style, is_called
from readscale.languages import LANGUAGE_NAMES
from readscale.report.render import as_json, width_of
from readscale.report.style import COLOURS, LETTER_WIDTH, SHAPES, Figure, Pen
from readscale.results import ONLY_FAMILY

FONT, FONT_SIZE = "Liberation Sans, Arial, Helvetica, sans-serif", 8
# These lengths are in points. The first is the width of the text on a journal's page.
JOURNAL_WIDTH, PHONE_WIDTH = 170 * POINTS["mm"], 270
PADDING, SPACING, TICK, NARROWEST_PANEL, TALLEST_PANEL = 4, 10, 3, 30, 230
# A panel's name breaks into lines at this mark.
LINE_BREAK = "|"


def shown_points(figure: Figure, style: Style) -> pd.DataFrame:
    """Give the points of the panels that a style chooses, in its order and with its labels."""
    points, panels = figure.points, _chosen_panels(figure, style.panels or ())
    if panels:
        points = pd.concat(points[points["panel"] == panel] for panel in panels)
    names = points.select_dtypes(["str", "object"]).drop(columns="line", errors="ignore")
    relabelled = {
        key: names[key].map(lambda name: _relabelled(name, style), na_action="ignore")
        for key in names
        if style.labels
    }
    return points.assign(**relabelled).reset_index(drop=True)


def chart_of(figure: Figure, style: Style) -> Any:
    """Draw a figure as an Altair chart, with the style's width or else about a journal's."""
    points = shown_points(figure, style)
    width = style.width or max(JOURNAL_WIDTH, _least_column(figure, style))
    columns, panel = _grid(figure, points, style, width)
    if not style.width:  # the last label of an axis may stick out a little
        return _drawn(figure, points, style, columns, panel - 5, width)

    for _ in range(4):  # only a drawn chart shows just how much room its labels take
        chart = _drawn(figure, points, style, columns, panel, width)
        spare = width - width_of(chart)
        if -PADDING <= spare <= PADDING + columns:
            sides = dict.fromkeys(["left", "top", "bottom"], PADDING)
            return chart.properties(padding=sides | {"right": PADDING + spare})
        panel = max(panel + spare / columns, NARROWEST_PANEL)
    if spare < 0:
        warn(
            f"The figure {figure.name} is {-spare:.0f} pt too wide. Give it fewer `columns`, "
            "shorter `labels` or a smaller `font_size`."
        )
    return chart


def page_charts(styled: tuple[Figure, Style]) -> list[dict[str, Any]]:
    """Give a figure as Vega-Lite, for a desk and for a phone."""
    # Altair would check each part of a chart as it is made, which takes most of the time.
    with debug_mode(False):
        return [as_json(draw(*styled)) for draw in (chart_of, chart_for_phone)]


def chart_for_phone(figure: Figure, style: Style) -> Any:
    """Draw a figure for a narrow screen, with its panels one above another."""
    style = style.model_copy(update={"columns": 1, "font_size": None, "height": None})
    points, width = shown_points(figure, style), max(PHONE_WIDTH, _least_column(figure, style))
    return _drawn(figure, points, style, *_grid(figure, points, style, width), width)


def _grid(figure: Figure, points: pd.DataFrame, style: Style, width: float) -> tuple[int, float]:
    """Choose the number of columns that fit a width, and give the width of each panel."""
    count, room = points["panel"].nunique(), width - 2 * PADDING + SPACING
    most = max(1, min(figure.columns, int(room // (_least_column(figure, style) + SPACING))))
    rows = math.ceil(count / most)
    columns = min(count, style.columns or math.ceil(count / rows))  # four make a square, not 3 + 1
    return columns, max(room / columns - SPACING - _axis_room(figure, style), NARROWEST_PANEL)


def _least_column(figure: Figure, style: Style) -> float:
    scale = (style.font_size or FONT_SIZE) / FONT_SIZE
    names = figure.points["panel"].unique()
    letters = max(len(line) for name in names for line in name.split(LINE_BREAK))
    heading = letters * LETTER_WIDTH * FONT_SIZE if len(names) > 1 else 0
    return max(figure.least_width, heading) * scale + _axis_room(figure, style)


def _axis_room(figure: Figure, style: Style) -> float:
    """Estimate the width of the y axis: its labels, its ticks and its title."""
    return (figure.label_letters * LETTER_WIDTH + 1) * (style.font_size or FONT_SIZE) + TICK + 6


def unused_settings(settings: FigureSettings, figures: Sequence[Figure]) -> Iterator[str]:
    """Yield a message for each name in the settings that matches no figure, panel or label."""
    for name in settings.named:
        if not any(is_called(figure.name, name) for figure in figures):
            names = ", ".join(figure.name for figure in figures)
            yield f"No figure is called {name!r}. The figures are {names}."
    for style in (settings, *settings.named.values()):
        for name in style.panels or ():
            if not any(_chosen_panels(figure, [name]) for figure in figures):
                panels = dict.fromkeys(p for f in figures for p in f.points["panel"].unique() if p)
                yield f"No figure has the panel {name!r}. The panels are {'; '.join(panels)}."
        if style.labels:
            written = {text for figure in figures for text in _texts_in(figure)}
            for name in style.labels.keys() - written:
                yield f"No figure has the label {name!r}. Write it exactly as it is drawn."


def _texts_in(figure: Figure) -> set[str]:
    texts = {figure.legend_title or "", *figure.remarks}

    def note(title: str) -> str:
        texts.add(title)
        return title

    figure.layers(figure.points, Pen(alt.value(""), alt.value(""), [], note, FONT_SIZE, 0))
    names = map(str, pd.unique(figure.points.select_dtypes(["str", "object"]).to_numpy().ravel()))
    return {part for name in [*texts, *names] for part in [name, *_parts(name)]}


def _parts(name: str) -> list[str]:
    return re.split(r"(, |: | \(|\)|\||\.$)", name)


def _relabelled(name: Any, style: Style) -> str:
    """Apply the style's labels to a whole name, or else to its parts, as in `gpt2, context 1`."""
    parts = _parts(str(name))
    return style.labels.get(str(name), "".join(style.labels.get(part, part) for part in parts))


def _chosen_panels(figure: Figure, names: Sequence[str]) -> list[str]:
    panels = figure.points["panel"].unique()
    chosen = (
        panel
        for name in names
        for panel in panels
        if {name, LANGUAGE_NAMES.get(name)} & {panel, *_parts(panel)}
    )
    return list(dict.fromkeys(chosen))


def _drawn(
    figure: Figure, points: pd.DataFrame, style: Style, columns: int, width: float, whole: float
) -> Any:
    """Draw the chart with panels `width` wide. The titles and legend must fit the `whole` width."""
    size, panels = style.font_size or FONT_SIZE, list(points["panel"].unique())
    pen, room = _pen(figure, points, style, width), whole - 2 * PADDING
    height = style.height or figure.height or min(width * 0.85, TALLEST_PANEL)
    chart = alt.layer(*figure.layers(points, pen), data=points, width=width, height=height)
    remarks = [_relabelled(remark, style) for remark in figure.remarks]
    if figure.beneath:
        beneath = figure.beneath(points, width)
        chart = alt.vconcat(chart, beneath, spacing=4).resolve_scale(x="shared")
    elif len(panels) > 1:
        header = alt.Header(labelExpr=f"split(datum.value, '{LINE_BREAK}')", labelLimit=width + 30)
        facet = alt.Facet("panel:N", title=None, sort=panels, header=header)
        chart = chart.facet(facet, columns=columns, spacing=SPACING)
        chart = chart.resolve_axis(x="independent", y="independent")
        chart = chart.resolve_scale(**dict.fromkeys(figure.free, "independent"))
    elif panels[0]:
        remarks.insert(0, f"{panels[0].replace(LINE_BREAK, ', ')}.")

    def wrapped(text: str | None, usual: str, font_size: float) -> list[str]:
        letters = int(room / font_size / LETTER_WIDTH)
        return textwrap.wrap(usual if text is None else text, letters, break_on_hyphens=False)

    title = wrapped(style.title, figure.title, size * 1.45)  # bold letters are wider
    subtitle = wrapped(style.subtitle, " ".join(remarks), size)
    if title or subtitle:
        chart.title = alt.Title(title or " ", subtitle=subtitle, anchor="start", offset=size)
    fonts = {"labelFontSize": size, "titleFontSize": size, "titleFontWeight": "normal"}
    lines = {"domainColor": "#444", "tickColor": "#444", "domainWidth": 0.6, "tickWidth": 0.6}
    legend = alt.LegendConfig(
        orient="bottom",
        layout=alt.expr(f"{{direction: 'vertical', margin: 4, offset: {size}}}"),
        columns=_legend_columns(pen, room - _axis_room(figure, style)),
        labelLimit=0,
        symbolOpacity=1,
        symbolSize=size**2 * 0.7,
        **fonts,
    )
    # Each of Altair's `configure_` methods would copy the whole chart.
    chart.config = alt.Config(
        font=FONT,
        background="white",
        padding=PADDING,
        title=alt.TitleConfig(fontSize=size * 1.3, subtitleFontSize=size, subtitleColor="#444"),
        header=alt.HeaderConfig(labelFontSize=size, labelFontWeight="bold", labelPadding=3),
        axis=alt.AxisConfig(grid=False, tickSize=TICK, **lines, **fonts),
        axisY=alt.AxisConfig(minExtent=_axis_room(figure, style) - size - 4),
        legend=legend,
        view=alt.ViewConfig(stroke=None),
    )
    return chart


def _legend_columns(pen: Pen, room: float) -> int:
    widths = [(len(name) * (LETTER_WIDTH + 0.03) + 3) * pen.font_size for name in pen.series]
    fitting = (
        count
        for count in range(1, len(widths) + 1)
        if sum(max(widths[column::count]) for column in range(count)) <= room
    )
    return max(fitting, default=1)


def _pen(figure: Figure, points: pd.DataFrame, style: Style, width: float) -> Pen:
    label, size = partial(_relabelled, style=style), style.font_size or FONT_SIZE
    if not figure.marks:
        return Pen(alt.value(COLOURS[0]), alt.value(SHAPES[0]), [], label, size, width)
    places: dict[str, int] = {}
    for name, at in figure.marks.items():
        if label(name) in set(points["series"]):
            places.setdefault(label(name), at)
    series, title = list(places), figure.legend_title and label(figure.legend_title)

    def scale(values: list[str]) -> Any:
        chosen = _unshared(list(places.values()), len(values))
        return alt.Scale(domain=series, range=[values[at] for at in chosen])

    legend: dict[str, Any] = {"legend": None} if series == [ONLY_FAMILY] else {"title": title}
    colour = alt.Color("series:N", scale=scale(COLOURS), **legend)
    shape = alt.Shape("series:N", scale=scale(SHAPES), **legend)
    return Pen(colour, shape, series, label, size, width)


def _unshared(places: list[int], count: int) -> list[int]:
    """Map places in the palette to `count` colours or shapes, so that few series share one.

    A series keeps its own, unless an earlier series has it and another is free.
    """
    if len(places) > count:  # colours and shapes then repeat out of step, so no pair does
        return [at % count for at in range(len(places))]
    own = [at % count for at in places]
    free = (at for at in range(count) if at not in own)
    return [next(free) if at in own[:before] else at for before, at in enumerate(own)]
