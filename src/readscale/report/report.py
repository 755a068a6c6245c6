"""Everything that a study found: its tables, its figures and its page."""

import html
import json
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from readscale.analyses.differences import DETECTABLE
from readscale.analyses.settings import NEEDS
from readscale.console import progress, say
from readscale.errors import ReadscaleError, invalid_choice, warn
from readscale.figure_settings import FigureSettings, Style, is_called
from readscale.guard import report_folder
from readscale.processes import in_processes
from readscale.regression.details import notes_of
from readscale.report import tables
from readscale.report.answer import answer, protocols_in_order
from readscale.results import DATA, Runs, added_predictors, results_table
from readscale.spreadsheet import to_csv

if TYPE_CHECKING:
    from readscale.report.style import Figure

DIFFERENCES = [*DATA, "first", "second", "second_is", "estimate", "low", "high", "p_value"]
MOST_SAVED = 40  # figures
WHY_NO_FIGURE = {
    "parameters": "It needs models of known size. Scores of your own can be given `parameters`.",
    "effects": "It needs `conditions`.",
}


class Findings(dict[str, pd.DataFrame]):
    def __missing__(self, name: str) -> pd.DataFrame:
        missing = f"This study has no table {name!r}. It has {', '.join(self)}."
        raise KeyError(f"{missing} That table needs {NEEDS[name]}." if name in NEEDS else missing)


class Report:
    """The tables and figures of a study. `analyse` and `open_report` give one.

    Attributes
    ----------
    summary : str
        What the study found, in plain sentences and a small table.
    results : pandas.DataFrame
        A row for each model, measure and protocol, with its ΔLL.
    coefficients : pandas.DataFrame
        A row for each term of each regression.
    differences : pandas.DataFrame
        Paired differences in ΔLL between models, and the smallest that these texts can detect.
    rows : pandas.DataFrame
        Each regression's rows, with their times, predictors and errors, or why they were excluded.
    findings : dict of pandas.DataFrame
        The analyses' tables by name, such as `trends`, `peaks` and `effects`.
    figure_names : list of str
        The full names of the figures.
    """

    def __init__(
        self,
        study: Mapping[str, Any],
        summaries: Mapping[str, Any],
        runs: Runs,
        findings: Mapping[str, pd.DataFrame] | None = None,
        read_rows: Callable[[], pd.DataFrame] = pd.DataFrame,
    ) -> None:
        coded_notes = {run["fingerprint"]: notes_of(run) for run in runs}
        self._study = {**study, "coded_notes": coded_notes}
        self._summaries, self._runs = summaries, runs
        self._read_rows, self.findings = read_rows, Findings(findings or {})
        self._settings = FigureSettings.parse(study.get("figures", {}), "figures")
        # The figures and the page are drawn from this copy, whatever the user does to `results`.
        self._results = results_table(runs)
        self.results = self._results.copy()

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        return tables.coefficients_table(self._runs)

    @property
    def differences(self) -> pd.DataFrame:
        return self.findings.get("differences", pd.DataFrame(columns=[*DIFFERENCES, *DETECTABLE]))

    @cached_property
    def rows(self) -> pd.DataFrame:
        return self._read_rows()

    @cached_property
    def summary(self) -> str:
        doubts = (
            f"Doubt: {text}" for corpus in self._summaries.values() for text in corpus["warnings"]
        )
        return "\n\n".join([*doubts, answer(self._results, self.findings, self._study).as_text()])

    @property
    def figure_names(self) -> list[str]:
        return [figure.name for figure in self._figures]

    def figure(self, name: str | None = None, **style: Any) -> Any:
        """Draw a figure as an Altair chart, which can be edited and saved.

        Parameters
        ----------
        name
            A kind of figure, such as "parameters", "perplexity" or "coefficients". A corpus, a
            measure or a protocol narrows it, as in "gaze.parameters". By default it is the main
            figure. `figure_names` lists them all.
        **style
            Any key of `figures` in params.yaml, such as `width="85 mm"` or `font_size=8`.

        Returns
        -------
        altair.Chart
            The figure. Its method `save` writes a PDF, SVG or PNG file.
        """
        from readscale.report.layout import chart_of, unused_settings

        matching = [f for f in self._figures if is_called(f.name, name)] if name else self._main
        if not matching:
            hint = WHY_NO_FIGURE.get(name or "", "")
            raise ReadscaleError(
                f"{invalid_choice('figure', name, self.figure_names)} {hint}".strip()
            )
        figure, *others = sorted(matching, key=lambda figure: figure.name != name)
        if others and figure.name != name:
            say(f"This is {figure.name}. There is also {', '.join(f.name for f in others)}.")
        changes = Style.parse(style, "figure")
        for problem in unused_settings(FigureSettings(**changes.model_dump()), [figure]):
            raise ReadscaleError(problem)
        return chart_of(figure, self._settings.style_of(figure.name).changed_by(changes))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the page `index.html`, the tables and the figures into a folder.

        Parameters
        ----------
        folder
            The folder to write to. It is made if it does not exist. An earlier report there is
            replaced. If a file of your own is in the way, nothing is written.
        """
        report_folder(folder).write(self.files())

    def files(self, draw: Callable[..., dict[str, bytes]] | None = None) -> dict[str, str | bytes]:
        """Give the content of every file that `save` writes, by its path within the folder.

        The pipeline passes `draw`, which gives a chart's images and may reuse earlier ones.
        """
        from readscale.report.layout import page_charts, shown_points, unused_settings
        from readscale.report.page import write_page
        from readscale.report.paper.files import paper_files
        from readscale.report.render import render

        files: dict[str, str | bytes] = {
            "results.csv": to_csv(self._results),
            "coefficients.csv": to_csv(tables.coefficients_table(self._runs)),
            "metrics.json": json.dumps(tables.headline_metrics(self._results), indent=1) + "\n",
        }
        files |= {f"findings/{name}.csv": to_csv(table) for name, table in self.findings.items()}
        files |= paper_files(self._study, self._summaries, self._runs, self._results, self.findings)
        if "claims" in self.findings:
            files["claims.csv"] = files["findings/claims.csv"]
        for problem in unused_settings(self._settings, self._figures):
            warn(f"figures: {problem}")
        charts, saved = {}, self._saved_as_images()
        styled = [(figure, self._settings.style_of(figure.name)) for figure in self._figures]
        spread = in_processes if len(styled) > MOST_SAVED else map
        with progress("Drawing") as advance:
            for (figure, style), both in zip(styled, spread(page_charts, styled), strict=True):
                charts[figure.name] = both
                images = (
                    (draw or render)(both[0], bool(style.width)) if figure.name in saved else {}
                )
                for suffix, image in images.items():
                    files[f"figures/{suffix}/{figure.name}.{suffix}"] = image
                files[f"figures/data/{figure.name}.csv"] = to_csv(shown_points(figure, style))
                advance(len(charts) / len(styled))
        figures = [*self._main, *(f for f in self._figures if all(f is not m for m in self._main))]
        parts = self._study, self._summaries, self._results, self.findings
        return files | {"index.html": write_page(*parts, figures, charts, list(files), self._runs)}

    def _saved_as_images(self) -> set[str]:
        """Name the figures that get files: all of them, unless nobody could look at so many."""
        if len(self._figures) <= MOST_SAVED:
            return set(self.figure_names)
        firsts = {figure.section: figure.name for figure in reversed(self._figures)}
        named = (n for n in self.figure_names if any(is_called(n, k) for k in self._settings.named))
        return {*named, *firsts.values(), *(figure.name for figure in self._main)}

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_figures", "_main")}

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        """Show the summary, its caveats and the main figure in a notebook."""
        from readscale.report.page import opening_as_html
        from readscale.report.render import as_svg

        caveats = [
            warning for summary in self._summaries.values() for warning in summary["warnings"]
        ]
        caveats += dict.fromkeys(filter(None, self._results["notes"]))
        parts = [opening_as_html(answer(self._results, self.findings, self._study))]
        parts += [as_svg(self.figure())] if self._main else []
        return "\n".join(
            [*parts, *(f"<p><small>{html.escape(text)}</small></p>" for text in caveats)]
        )

    @cached_property
    def _figures(self) -> list["Figure"]:
        from readscale.report.brackets import bracket_figures
        from readscale.report.effects import effect_figures
        from readscale.report.figures import study_figures
        from readscale.report.peaks import peak_figures
        from readscale.report.placement_figure import placement_figures
        from readscale.report.plots import finding_figures
        from readscale.report.style import Palette

        results, findings = self._results, self.findings
        titles = {name: corpus["title"] for name, corpus in self._study["corpora"].items()}
        palette = Palette(results["family"])
        planted = {name: summary["planted"] for name, summary in self._summaries.items()}
        coefficients = tables.coefficients_table(self._runs)
        figures: list[Figure] = []
        if "placement" in findings:
            figures += placement_figures(findings, titles, palette)
            if "differences" not in findings:  # the other figures would compare the references
                return figures
        if "effects" in findings:
            figures += effect_figures(findings["effects"], titles)
        protocols = protocols_in_order(results, self._study)
        if "peak_points" in findings:
            figures += peak_figures(findings["peak_points"], titles, palette, protocols)
        if "peaks" in findings:
            figures += bracket_figures(
                findings["peaks"], findings["peak_points"], titles, protocols
            )
        differences = findings.get("differences")
        figures += study_figures(results, coefficients, titles, planted, differences, palette)
        return [*figures, *finding_figures(findings, palette, titles)]

    @cached_property
    def _main(self) -> list["Figure"]:
        """The figure that best shows the answer, unless there are no figures."""
        tested = added_predictors(self._results.iloc[0])[0]
        kinds = ["effects"] if tested == "surprisal" else ["effects", f"coefficients-{tested}"]
        comparing = (
            figure
            for kind in [
                "placement",
                *kinds,
                "turning-point",
                "context",
                "parameters",
                "perplexity",
            ]
            for figure in self._figures
            if is_called(figure.name, kind) and len(figure.points) > 1
        )
        coefficients = (f for f in self._figures if is_called(f.name, "coefficients"))
        return [*comparing, *coefficients, *self._figures][:1]
