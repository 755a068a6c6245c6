"""`readscale plan` says which cells are stale and why, and what must be downloaded.

It changes nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from readscale.pipeline import folders
from readscale.pipeline.artifacts import Unreadable
from readscale.pipeline.in_memory import cached_stages
from readscale.pipeline.inputs import Inputs
from readscale.pipeline.stage import Download, Stage
from readscale.pipeline.stages.plan import Plan, make_plan
from readscale.pipeline.store import NEW
from readscale.project.download_list import describe_downloads

INPUT_NAMES = {
    folders.CORPORA: "the corpus",
    folders.TRAINED: "training",
    folders.SURPRISAL: "the scores",
}


@dataclass(frozen=True)
class Survey:
    plan: Plan
    cells: dict[tuple[str, str], str]  # by stage and label: why it is stale, or "" if it is ready
    downloads: list[Download]  # what the stale cells read, which may be downloaded already
    needs: list[str]  # what the study needs but cannot get


def survey() -> Survey:
    needs: list[str] = []
    plan, inputs = make_plan(needs=needs), Inputs(are_stored=True)
    causes: dict[Path, str] = {}  # why each stale artifact is stale
    cells: dict[tuple[str, str], str] = {}
    downloads: dict[Download, None] = {}  # in order, once each
    for stage in cached_stages(plan, inputs):
        for key, path in stage.paths().items():
            reason = _why_stale(stage, key, path, causes)
            if label := stage.label(key):
                cells[stage.name, label] = cells.get((stage.name, label)) or reason
            if reason:
                downloads |= dict.fromkeys(stage.downloads(key))
    return Survey(plan, cells, list(downloads), needs)


def describe() -> Iterator[str]:
    found = survey()
    plan, cells = found.plan, found.cells
    width = max(len(stage) for stage, _ in cells)
    for (name, label), reason in cells.items():
        line = f"{name:{width}}  {label}"
        yield f"stale  {line}  ({reason})" if reason else f"ready  {line}"
    yield from (f"Left out: {omission}." for omission in plan.compare.left_out)
    yield from describe_downloads(found.downloads)
    yield from (f"Needed: {need}" for need in found.needs)
    count = sum(map(bool, cells.values()))
    yield f"The study {plan.track.name}: {count} of {len(cells)} cells are stale."


def _why_stale(stage: Stage[Any, Any], key: Any, path: Path, causes: dict[Path, str]) -> str:
    """Say why an artifact is stale, or return "" if it is ready.

    A ready artifact is added to the stage's inputs, unless it is a result, for later stages to
    read.
    """
    try:
        artifact = stage.artifact(key)
    except Unreadable as waiting:
        # It cannot be fingerprinted until its input is made, so it has that input's reason.
        cause = causes.get(waiting.path, NEW)
        if not path.exists():
            causes[path] = NEW
            return NEW
        causes[path] = "data" if cause == NEW else cause
        names = (name for folder, name in INPUT_NAMES.items() if folder in waiting.path.parents)
        return f"{causes[path]}, through {next(names, waiting.path)}"
    if stored := stage.store.find(artifact):
        if folders.RESULTS not in path.parents:  # no stage reads those, and they can be large
            stage.inputs.held[path] = stored
        return ""
    causes[path] = stage.store.why_stale(artifact)
    return causes[path]
