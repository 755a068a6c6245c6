"""The `fit` stage: a corpus's reading times against every model's scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from readscale.analysis.evaluation import evaluate, perplexities
from readscale.analysis.predictors import model_rows, word_rows
from readscale.analysis.rows import TOLERATED_LOSS, Selection, select_rows
from readscale.config.grid import Comparison, Member, ScoreCell
from readscale.console import progress, say
from readscale.errors import ReadscaleError, warn
from readscale.pipeline import cells, folders
from readscale.pipeline.fingerprints import digest, table_digest
from readscale.pipeline.specs import FitSpec

APART = "fitted apart"


@dataclass(frozen=True)
class Fit:
    cell: cells.Cell
    comparison: Comparison
    member: Member
    rows: pd.DataFrame
    scores: cells.Stored
    selection: Selection


def run(spec: FitSpec) -> None:
    words, readings = (
        cells.read(folders.corpus_file(spec.name, table)).table for table in ("words", "readings")
    )
    fits = [
        fit
        for comparison in spec.comparisons
        for fit in planned_fits(spec, comparison, words, readings, _read_scores)
    ]
    missing = set(cells.reconcile(folders.RESULTS / spec.name, [fit.cell for fit in fits]))
    stale = [fit for fit in fits if fit.cell in missing]
    with progress(f"Fitting {spec.name}") as advance:
        for done, fit in enumerate(stale, 1):
            _compute(fit)
            advance(done / len(stale))
    for label in dict.fromkeys(fit.member.cell.label for fit in fits if fit.selection.apart):
        warn(f"{label} is {APART}: it would cost its family over {TOLERATED_LOSS:.0%} of the rows.")
    say(f"fit@{spec.name}: {len(stale)} computed, {len(fits) - len(stale)} reused")


def planned_fits(
    spec: FitSpec,
    comparison: Comparison,
    words: pd.DataFrame,
    readings: pd.DataFrame,
    scores_of: Callable[[ScoreCell], cells.Stored],
) -> Iterator[Fit]:
    protocol = comparison.protocol
    words, readings = (t[t["language"] == comparison.language] for t in (words, readings))
    rows = word_rows(words, readings, comparison.measure, protocol)
    scores = [scores_of(member.cell) for member in comparison.members]
    selections = select_rows(
        rows,
        [model_rows(rows, stored.table, protocol) for stored in scores],
        [stored.table["uncorrected"].notna() for stored in scores],
        protocol,
    )
    shared = (
        spec.code,
        comparison.model_dump(mode="json", exclude={"members"}),
        table_digest(rows),
    )
    for member, stored, selection in zip(comparison.members, scores, selections, strict=True):
        chosen = pd.DataFrame({"rows": selection.excluded, "words": selection.perplexity_words})
        own = (
            member.model_dump(mode="json"),
            stored.checksum,
            table_digest(chosen),
            selection.apart,
        )
        cell = cells.Cell(folders.result_file(comparison, member.cell), digest(shared, own))
        yield Fit(cell, comparison, member, rows, stored, selection)


def _read_scores(cell: ScoreCell) -> cells.Stored:
    return cells.read(folders.score_file(cell))


def _compute(fit: Fit) -> None:
    protocol, name = fit.comparison.protocol, fit.comparison.label(fit.member)
    try:
        predictors = model_rows(fit.rows, fit.scores.table, protocol)
        evaluation = evaluate(fit.rows, predictors, fit.selection, protocol)
    except ReadscaleError as error:
        raise ReadscaleError(f"Cannot fit {name}. {error}") from None
    record = {
        "name": name,
        "params": _params(fit) | evaluation.interval_units,
        "metrics": evaluation.metrics
        | perplexities(fit.scores.table, fit.selection.perplexity_words),
        "surprisal_file": folders.score_file(fit.member.cell).as_posix(),
    }
    cells.save(fit.cell, evaluation.rows, record)


def _params(fit: Fit) -> dict[str, Any]:
    comparison, member, scoring = fit.comparison, fit.member, fit.scores.record
    labels, notes = list(member.labels), list(scoring["notes"])
    if fit.selection.apart:
        labels.append(APART)
        notes.append("Its rows differ from the rest of its family's, so their ΔLL do not compare.")
    if comparison.protocol_modified:
        labels.append("modified protocol")
    if comparison.protocol.published_table:
        labels.append("paper's rules")
        notes.append(
            "To match the paper's digits, each model keeps its own rows "
            "and a token with no score counts as 0 bits."
        )
    declared = {"parameters": member.parameters, "training_tokens": member.training_tokens}
    return (
        member.cell.model_dump(exclude={"variant"})
        | {"measure": comparison.measure, "protocol": comparison.protocol_name}
        | {"model_id": member.model_id}
        | scoring
        | {key: value for key, value in declared.items() if value is not None}
        | {f"protocol.{k}": v for k, v in comparison.protocol.model_dump(mode="json").items()}
        | {
            "labels": "; ".join(labels),
            "notes": " ".join(notes),
            "row_set": table_digest(fit.rows[["text", "position"]][fit.selection.fitted])[:12],
        }
    )
