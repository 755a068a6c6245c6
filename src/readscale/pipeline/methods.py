"""A method is a computation whose results are stored, such as `fit/linear`. Each has an id.

Fingerprints hold the id, and not the code's digest, so that moving or renaming code keeps what
users have stored. `methods.json` gives the id for the digest of the code as it was released, and
`make methods` keeps that table in step. Any other digest, as after a user's edit, is its own id.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from readscale.config.score_sources import SOURCES
from readscale.corpora.formats import FORMATS
from readscale.pipeline.code_digests import code_digest
from readscale.regression.estimators import ESTIMATORS, estimator_module
from readscale.training.recipe import RECIPES

TABLE = Path(__file__).with_suffix(".json")
STAGES = "readscale.pipeline.stages"
TEXT = f"{STAGES}.train.text"


@dataclass(frozen=True)
class Method:
    modules: tuple[str, ...]
    without: tuple[str, ...] = ()  # modules whose results it fingerprints by their content


METHODS = {
    **{f"prepare/{name}": Method((f"{STAGES}.prepare", f.module)) for name, f in FORMATS.items()},
    "train/text": Method((TEXT,)),
    **{
        f"train/{recipe.trainer}": Method(
            (f"{STAGES}.train.stage", f"readscale.training.{recipe.trainer}"), without=(TEXT,)
        )
        for recipe in RECIPES.values()
    },
    **{
        f"score/{source.module}": Method(
            (f"{STAGES}.score.stage", f"{STAGES}.score.{source.module}")
        )
        for source in SOURCES
    },
    **{
        f"fit/{name}": Method((f"{STAGES}.fit.stage", estimator_module(name)))
        for name in ESTIMATORS
    },
    # Mixed models have an id of their own, so that a change to them spares least-squares fits.
    "fit/mixed": Method((f"{STAGES}.fit.stage", estimator_module("linear"))),
}


def method_digest(method: str) -> str:
    return code_digest(*METHODS[method].modules, without=METHODS[method].without)


@cache
def method_id(method: str) -> str:
    entry, current = read_table().get(method), method_digest(method)
    return entry["ids"][-1]["id"] if entry and entry["digest"] == current else current


@cache
def read_table() -> dict[str, Any]:
    """Give each method's `digest`, and its `ids` from the oldest on, each with its `reason`."""
    return json.loads(TABLE.read_bytes())


def explain_change(method: str, earlier_id: str | None) -> str:
    """Say why a method's id is no longer `earlier_id`, or return "" if it still is.

    None stands for the method's first id, which results that record no id were made with.
    """
    history = read_table().get(method, {"ids": []})["ids"]
    ids, current = [step["id"] for step in history], method_id(method)
    earlier_id = earlier_id or next(iter(ids), current)
    if earlier_id == current:
        return ""
    if current not in ids:
        return f"the code of {method} was edited"
    if earlier_id not in ids:
        return f"it was made by edited or newer code of {method}"
    return "; ".join(step["reason"] for step in history[ids.index(earlier_id) + 1 :])
