"""This module has `readscale.analyse` and `readscale.evaluate`, which regress a user's table."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from readscale.api.frames import saving_frames
from readscale.api.models import File, Model, in_memory, is_name, is_pair
from readscale.errors import ReadscaleError
from readscale.results import ONLY_FAMILY

if TYPE_CHECKING:
    from readscale.report.report import Report

Protocols = str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]


def analyse(
    table: pd.DataFrame | File | Sequence[File],
    model: Model | Sequence[Model] | Mapping[str, Model] = (),
    language: str | None = None,
    protocol: Protocols = "wilcox2023",
    columns: Mapping[str, str | Sequence[str]] | None = None,
    *,
    scores: Mapping[str, str | Mapping[str, Any]] | None = None,
    context: str | int | Sequence[str | int] = "text",
    boundary_correction: bool = True,
    figures: File | None = None,
    figure_style: Mapping[str, Any] | None = None,
    **settings: Any,
) -> "Report":
    """Find how well each model predicts the times in a table, and give every table and figure.

    Parameters
    ----------
    table
        A DataFrame, a file, a folder or a list of files, with a row per word and reader.
    model
        A Hugging Face id, a model's folder, what `load_model` returns, or a transformers model
        with its tokenizer, as `(model, tokenizer)`. Give several as a list, or by name in a dict.
    language
        The ISO 639-1 code of the texts, such as "en".
    protocol
        The regression to run: a name, or its keys as in params.yaml, such as {"lags": 1}. Give
        several as a list, or by name in a dict.
    columns
        The table's column for each role, where the usual names do not serve: {"gaze": "GD"}.
    scores
        Scores of your own. It maps a column of the table, a file or FILE:COLUMN to its unit, or
        to the keys that such a model has in params.yaml.
    context, boundary_correction
        As for `score`.
    figures
        A folder to write the report and its figures to.
    figure_style
        How the figures look, by the keys of `figures` in params.yaml: {"width": "85 mm"}.
    **settings
        Any other key of a table corpus in params.yaml. `covariates` lists columns that the
        protocol may use, `responses` maps other columns to predict to their units, and
        `conditions` describes an experiment. Others include `where` and `time_unit`.

    Returns
    -------
    Report
        Its `results`, `coefficients`, `differences`, `rows` and `findings` are tables, and
        `figure(name)` draws a chart.

    Examples
    --------
    These readers slow down by 10 ms for each bit, and by 8 ms for each level of depth.

    >>> import numpy as np, pandas as pd, readscale
    >>> random = np.random.default_rng(0)
    >>> table = pd.DataFrame({"text": np.repeat(range(6), 50), "position": [*range(50)] * 6})
    >>> table["word"] = random.choice(["the", "old", "harbour", "was", "very", "quiet"], 300)
    >>> table["bits"], table["depth"] = random.gamma(2, 3, 300), random.integers(0, 6, 300)
    >>> table["gaze"] = 200 + 10 * table["bits"] + 8 * table["depth"] + random.normal(0, 3, 300)
    >>> protocol = {"controls": ["length", "frequency", "depth"], "lags": 0}
    >>> report = readscale.analyse(
    ...     table, language="en", scores={"bits": "bits"}, covariates=["depth"], protocol=protocol
    ... )
    >>> slopes = report.coefficients.set_index("predictor")["estimate"]
    >>> slopes[["surprisal", "depth"]].round().tolist()
    [10.0, 8.0]
    """
    from readscale.config.adhoc import table_study
    from readscale.pipeline.in_memory import run_study

    if language is None:
        raise ReadscaleError("Give the language of the texts, such as en.")
    if figures and not is_name(figures):
        raise ReadscaleError("figures names a folder. To change their look, give figure_style.")
    if figures and Path(figures).exists() and not Path(figures).is_dir():
        raise ReadscaleError(f"figures: {figures} is a file. Name a folder.")
    entries, held = _model_entries(model)
    with saving_frames() as save:
        corpus: dict[str, Any] = {"path": table, "columns": columns} | settings
        for key, name in (("path", "DataFrame"), ("words", "words")):
            if isinstance(corpus.get(key), pd.DataFrame):
                corpus[key] = save(corpus[key], name)
        corpus["path"] = _paths(corpus["path"])
        if corpus.get("words"):
            corpus["words"] = os.fspath(corpus["words"])
        others: dict[str, Any] = {
            "scoring": {"context": context, "boundary_correction": boundary_correction}
        }
        others["figures"] = figure_style or {}
        study = table_study(corpus, language, entries, _own_scores(scores), protocol, others)
        names = list(study.families[ONLY_FAMILY].models)
        report = run_study(study, {names[at]: scorer for at, scorer in held.items()})
    if figures:
        report.save(figures)
    return report


def evaluate(
    table: pd.DataFrame | File | Sequence[File],
    model: Model | Sequence[Model] | Mapping[str, Model] = (),
    language: str | None = None,
    protocol: Protocols = "wilcox2023",
    columns: Mapping[str, str | Sequence[str]] | None = None,
    *,
    scores: Mapping[str, str | Mapping[str, Any]] | None = None,
    context: str | int | Sequence[str | int] = "text",
    boundary_correction: bool = True,
    figures: File | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Measure how well each model's surprisal predicts the reading times in a table.

    Parameters
    ----------
    table, model, language, protocol, columns, scores, context, boundary_correction, figures
        As for `analyse`, which gives the other tables and the figures too.
    **settings
        As for `analyse`.

    Returns
    -------
    pandas.DataFrame
        A row per model, measure and protocol, with the columns of results.csv. Its
        `attrs["corpus"]` says how the table was read.

    Examples
    --------
    These readers slow down by 10 ms for each bit, so the scores clearly help.

    >>> import numpy as np, pandas as pd, readscale
    >>> random = np.random.default_rng(0)
    >>> table = pd.DataFrame({"text": np.repeat(range(6), 50), "position": [*range(50)] * 6})
    >>> table["word"] = random.choice(["the", "old", "harbour", "was", "very", "quiet"], 300)
    >>> table["bits"] = random.gamma(2, 3, 300)
    >>> table["gaze"] = 200 + 10 * table["bits"] + random.normal(0, 20, 300)
    >>> results = readscale.evaluate(table, language="en", scores={"bits": "bits"})
    >>> int(results["n_rows"].item()), results["dll_low"].item() > 0
    (288, True)
    """
    settings |= {"scores": scores, "context": context, "boundary_correction": boundary_correction}
    return analyse(table, model, language, protocol, columns, figures=figures, **settings).results


def _model_entries(given: Any) -> tuple[list[tuple[str, dict[str, Any]]], dict[int, Any]]:
    """Give each model's name and entry, and those that are in memory by their place."""
    from readscale.config.catalogue import model_entry

    if isinstance(given, Mapping):
        named = list(given.items())
    else:
        is_several = isinstance(given, list | tuple) and not is_pair(given)
        named = [("", model) for model in (given if is_several else [given])]
    entries, held = [], {}
    for at, (wanted, model) in enumerate(named):
        if is_name(model):
            name, entry = model_entry(os.fspath(model))
        else:
            held[at] = in_memory(model)
            name, entry = model_entry(held[at].name)
            # What the catalogue knows is true only of the weights that it pins.
            is_known = entry.get("revision") == held[at].revision
            entry = (entry if is_known else {"id": held[at].name}) | {"is_held": True}
        entries.append((str(wanted or name), entry))
    return entries, held


def _own_scores(scores: Any) -> dict[str, Mapping[str, Any]]:
    values = scores.values() if isinstance(scores, Mapping) else [None] * bool(scores)
    if not all(isinstance(given, str | Mapping) for given in values):
        raise ReadscaleError(
            "scores must map each column or file to its unit, as {'cloze': 'bits'}."
        )
    return {
        os.fspath(source): {"unit": given} if isinstance(given, str) else given
        for source, given in (scores or {}).items()
    }


def _paths(given: Any) -> list[str]:
    paths = given if isinstance(given, list | tuple) else [given]
    for path in paths:
        if not is_name(path):
            raise ReadscaleError(f"A name or a path was expected, not a {type(path).__name__}.")
    return [os.fspath(path) for path in paths]
