"""The study that `readscale evaluate` runs, from its arguments."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from readscale.config import catalogue
from readscale.config.load import parse_study
from readscale.config.study import Study
from readscale.corpora.formats import TABLE_SUFFIXES
from readscale.errors import ReadscaleError


def table_study(
    corpus: Mapping[str, Any],
    language: str,
    models: Sequence[str],
    scores: Mapping[str, Mapping[str, Any]],
    protocols: Sequence[str],
    scoring: Mapping[str, Any],
) -> Study:
    """All the models are one family, so that they share their rows."""
    entries = [_model(name) for name in models]
    entries += [_given_scores(source, dict(settings)) for source, settings in scores.items()]
    if not entries:
        raise ReadscaleError("Give a model, or scores of your own.")
    named: dict[str, Any] = {}
    for wanted, entry in entries:
        name = base = re.sub(r"[^A-Za-z0-9_.+-]+", "-", wanted).strip("_.+-") or "scores"
        if entry in named.values():
            raise ReadscaleError(f"{wanted} is given twice.")
        while name in named:
            name = f"{base}-{len(named) + 1}{'+' * (name != base)}"
        named[name] = entry
    return parse_study(
        {
            "study": "evaluate",
            "corpora": {"table": {"title": "Your table", "languages": language, **corpus}},
            "families": {"models": {"languages": language, "models": named}},
            "scoring": dict(scoring),
            "protocols": {name: {} for name in protocols},
        }
    )


def _model(name: str) -> tuple[str, dict[str, Any]]:
    """A model that the catalogue knows gets its pinned revision, and its languages."""
    for family in catalogue.entries("families").values():
        for key, model in family.get("models", {}).items():
            is_on_hub = "revision" in model and not Path(name).is_dir()
            if is_on_hub and name in (key, model["id"]):
                return key, model | {"languages": family["languages"]}
    return Path(name).name, {"id": name}


def _given_scores(source: str, settings: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """`source` is FILE, FILE:COLUMN, or a column of the table."""
    file, _, column = (source, "", "") if Path(source).is_file() else source.rpartition(":")
    if not file and Path(source).suffix.lower()[1:] in TABLE_SUFFIXES:
        file, column = source, ""
    own = {"file": file or None, "column": column or None, "unit": None} | settings
    return column or Path(file).stem, own
