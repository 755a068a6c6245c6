"""These functions write the Markdown that MLflow shows as a run's description."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from urllib.parse import quote

from readscale.labels import split_labels
from readscale.tracking.names import Params
from readscale.tracking.params import corrected
from readscale.tracking.view import WORKFLOW, view_page

LONGEST_DESCRIPTION = 8000  # characters, in MLflow
LONGEST_NAME = 120
FIGURE_TITLES = {
    "parameters": "ΔLL by size",
    "perplexity": "ΔLL by perplexity",
    "token-perplexity": "ΔLL by perplexity per token",
    "tokens": "ΔLL by training tokens",
    "context": "ΔLL by context",
    "temperature": "ΔLL by temperature",
    "layer": "ΔLL by layer",
    "coefficients-surprisal": "Effect of surprisal",
    "validation": "Validation perplexity",
}
# This matches each character that Markdown could act on. It spares those of `pythia-1.4b_x, y.`
MARKUP = re.compile(
    r"(?![^\W_]| |[.,;](?: |$)|(?<=[^\W_])[-_][^\W_]|(?<=\d)\.\d).", flags=re.DOTALL
)


@dataclass(frozen=True)
class LoggedReport:
    """This is a report as MLflow holds it, in the artifacts of a study's run."""

    experiment: str
    run_id: str
    files: Collection[str]
    # These are the ids of collaborators' later reports. A run that links to one goes on doing so.
    later: Collection[str] = ()

    def link(self, text: str, file: str) -> str:
        """Link to a file. The address has no host, so it is right wherever MLflow is served."""
        page = f"#/experiments/{self.experiment}/runs/{self.run_id}/artifacts"
        return f"[{text}]({page}/{quote(file)}?{WORKFLOW})"


def describe(kind: str, params: Params, report: LoggedReport | None) -> str:
    """Say what a run is, and link to those of the report's figures that are about it."""
    if kind == "study":
        about = f"This run holds the report of {as_text(params['cells'])} cells."
        stem = "turning-point"
    elif kind == "training":
        about, stem = _about_training(params), params["family"]
    else:
        about = _about_cell(params)
        stem = f"{params['corpus']}.{params['measure']}.{params['protocol']}"
    if labels := split_labels(params.get("labels", "")):
        about += f" Caveats: {as_text('; '.join(labels))}."
    if report is None:
        return f"{about}\n\nNo report has been drawn from this run."
    figures = list(_figure_links(report, kind, stem))
    general = [report.link("Whole report", "index.html")] if "index.html" in report.files else []
    general.append(f"[All runs]({view_page(report.experiment)})")
    # The links come first, because MLflow fades a long description, and its lower links with it.
    while True:
        description = f"{' · '.join([*figures, *general])}\n\n{about}"
        if len(description) <= LONGEST_DESCRIPTION or not figures:
            return description
        figures.pop()


def as_text(text: str) -> str:
    """Escape a name, so that Markdown shows it as written and never as emphasis, a link or HTML."""
    text = " ".join(text.split())
    text = text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"
    return MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)


def _about_cell(params: Params) -> str:
    model, family, corpus, language, measure, protocol = (
        as_text(params[key])
        for key in ("model", "family", "corpus", "language", "measure", "protocol")
    )
    about = (
        f"This run measures how well **{model}** (family {family}) predicts **{measure}** in "
        f"**{corpus}** ({language}), under the protocol {protocol}."
    )
    if (model_id := corrected(params).get("model_id")) != params.get("model_id"):
        about += f" The model is {model_id}. Its `model_id` is how the file of scores spells that."
    return about


def _about_training(params: Params) -> str:
    model, family, language = (as_text(params[key]) for key in ("model", "family", "language"))
    return f"This run records the training of **{model}** (family {family}) in {language}."


def _figure_links(report: LoggedReport, kind: str, stem: str) -> Iterable[str]:
    """Yield a link to each figure whose name starts with `stem`, the usual ones first."""
    start = f"figures/png/{stem}."
    names = {
        file.removeprefix(start).removesuffix(".png")
        for file in report.files
        if file.startswith(start)
    }
    if kind == "training":  # a corpus may have the family's name
        names &= {"validation"}
    usual = [name for name in FIGURE_TITLES if name in names]
    for name in [*usual, *sorted(names - set(usual))]:
        title = FIGURE_TITLES.get(name) or as_text(f"{stem}.{name}" if kind == "study" else name)
        yield report.link(title, f"{start}{name}.png")
