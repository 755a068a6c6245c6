"""This module annotates a run with a name, a description, sizes as metrics and a data set.

Annotations follow from the run's own params and tags. So no result depends on them, and a run that
an earlier version logged can be given them in place, even if its files are long gone.
"""

import hashlib
import json
import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, RunTag
from mlflow.exceptions import MlflowException
from mlflow.utils.mlflow_tags import MLFLOW_DATASET_CONTEXT, MLFLOW_RUN_NAME, MLFLOW_RUN_NOTE

from readscale.tracking.descriptions import LoggedReport, describe
from readscale.tracking.names import Params, first_releases_names, run_name, sort_key
from readscale.tracking.params import corrected
from readscale.tracking.store import Tracker, rewrite_param
from readscale.tracking.view import ORDER_TAG

# This holds a digest of the description that readscale wrote, so that an edit to it is noticed.
DESCRIPTION_TAG = "readscale.description"
REPORT_TAG = "readscale.report"  # the id of the study's run whose figures it links to
SIZES = ("parameters", "training_tokens")
SIZE_METRICS = (*SIZES, *(f"log10_{key}" for key in SIZES))
NEEDED_PARAMS = {
    "cell": {"model", "family", "corpus", "language", "measure", "protocol"},
    "training": {"model", "family", "language"},
    "study": {"cells"},
}
Tags = Mapping[str, str]


def annotate(
    tracker: Tracker,
    found: Any,
    report: LoggedReport | None,
    counts: Mapping[str, int] | None = None,
) -> None:
    """Give a logged run the annotations that it lacks. If it has them all, nothing is written."""
    run_id, params, tags = found.info.run_id, found.data.params, found.data.tags
    if found.info.status != "FINISHED" or not _is_readscales(params, tags):
        return
    for key, value in corrected(params).items() - params.items():
        if rewrite_param(tracker, run_id, key, value):
            params = params | {key: value}
    if not any(given.dataset.name == params.get("corpus") for given in found.inputs.dataset_inputs):
        log_corpus(tracker, run_id, params, tags, counts)
    metrics = [
        Metric(key, value, found.info.start_time, 0)
        for key, value in size_metrics(params).items()
        if key not in found.data.metrics
    ]
    new_tags = [RunTag(*tag) for tag in changed_tags(params, tags, report).items()]
    if metrics or new_tags:
        _write(tracker, run_id, partial(tracker.client.log_batch, run_id, metrics, tags=new_tags))


def changed_tags(params: Params, tags: Tags, report: LoggedReport | None) -> dict[str, str]:
    """Give the tags that a run needs. MLflow keeps its name and its description as tags too."""
    if not _is_readscales(params, tags):
        return {}
    kind, is_annotated = tags["kind"], DESCRIPTION_TAG in tags
    wanted = {ORDER_TAG: sort_key(params)} if kind == "cell" else {}
    if not is_annotated and _has_first_releases_name(params, tags):
        wanted[MLFLOW_RUN_NAME] = run_name(kind, params)
    if not is_annotated or (report and tags.get(REPORT_TAG) not in report.later):
        description = describe(kind, params, report)
        wanted[DESCRIPTION_TAG] = _digest(description)
        if not _has_users_description(tags):
            wanted[MLFLOW_RUN_NOTE] = description
        if report:
            wanted[REPORT_TAG] = report.run_id
    return dict(wanted.items() - tags.items())


def users_edits(found: Any, name: str) -> dict[str, str]:
    """Return the name and description of a run, if a user has changed them.

    `name` is the name that readscale would give the run.
    """
    params, tags = found.data.params, found.data.tags
    edits = {}
    if not (found.info.run_name == name or _has_first_releases_name(params, tags)):
        edits[MLFLOW_RUN_NAME] = found.info.run_name
    if _has_users_description(tags) and tags.get(MLFLOW_RUN_NOTE):
        edits[MLFLOW_RUN_NOTE] = tags[MLFLOW_RUN_NOTE]
    return edits


def size_metrics(params: Params) -> dict[str, float]:
    """Give a model's sizes as numbers, since MLflow sorts and filters params as text."""
    sizes = {key: float(params[key]) for key in SIZES if key in params}
    return sizes | {f"log10_{key}": math.log10(size) for key, size in sizes.items() if size > 0}


def log_corpus(
    tracker: Tracker, run_id: str, params: Params, tags: Tags, counts: Mapping[str, int] | None
) -> None:
    """Record a cell's corpus as its MLflow data set.

    Only a name, a digest, a path and counts are logged, and none of the data.
    """
    if "dvc.words.path" not in tags:
        return
    files = [tags.get(f"dvc.{table}.md5", "") for table in ("words", "readings", "fixations")]
    corpus = Dataset(
        name=params["corpus"],
        digest=_digest(" ".join(files)),
        source_type="local",
        source=json.dumps({"uri": str(PurePosixPath(tags["dvc.words.path"]).parent)}),
        profile=json.dumps(counts) if counts else None,
    )
    used = DatasetInput(corpus, [InputTag(MLFLOW_DATASET_CONTEXT, "eval")])
    _write(tracker, run_id, partial(tracker.client.log_inputs, run_id, [used]))


def _is_readscales(params: Params, tags: Tags) -> bool:
    needed = NEEDED_PARAMS.get(tags.get("kind", ""))
    return "fingerprint" in tags and needed is not None and needed <= params.keys()


def _has_first_releases_name(params: Params, tags: Tags) -> bool:
    return (
        _is_readscales(params, tags)
        and tags["kind"] != "study"
        and tags.get(MLFLOW_RUN_NAME) in first_releases_names(tags["kind"], params)
    )


def _has_users_description(tags: Tags) -> bool:
    """Say whether a user wrote the description, or edited or erased the one that it had."""
    description = tags.get(MLFLOW_RUN_NOTE, "")
    if DESCRIPTION_TAG in tags:
        return _digest(description) != tags[DESCRIPTION_TAG]
    return bool(description)


def _write(tracker: Tracker, run_id: str, write: Callable[[], object]) -> None:
    """Write to a run, and try once more if that fails, unless the run has been deleted.

    A collaborator may be deleting the run, or logging the same data set to it, at the same moment.
    """
    try:
        write()
    except MlflowException:
        if tracker.client.get_run(run_id).info.lifecycle_stage != "deleted":
            write()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
