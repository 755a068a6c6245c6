"""This module decides each fit's rows, predictors and fingerprint, without fitting anything."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from readscale.config.comparisons import Comparison, Member, ScoreCell
from readscale.pipeline import folders
from readscale.pipeline.artifacts import Artifact, StoredTable, origin_of
from readscale.pipeline.fingerprints import digest, table_digest
from readscale.pipeline.inputs import Inputs
from readscale.pipeline.specs import FitSpec
from readscale.regression.forms import USUAL
from readscale.regression.observations import Observations, observe
from readscale.regression.predictors import in_wordfreq, model_predictors
from readscale.regression.protocol import Protocol, split_lag
from readscale.regression.rows import Selection, select_rows

# What results call frequencies that were counted in a family's training text.
COUNTED = "the training text's"


@dataclass(frozen=True)
class Fit:
    """This holds everything that one regression needs."""

    artifact: Artifact
    comparison: Comparison
    member: Member
    protocol: Protocol  # for its form
    observations: Observations
    scores: StoredTable
    predictors: pd.DataFrame
    selection: Selection
    shared: str  # a digest of its method, settings and observations, which no model changes

    @property
    def name(self) -> str:
        return self.comparison.label(self.member)


class Planner:
    """A planner chooses the rows of a corpus's fits, on which their fingerprints depend."""

    def __init__(self, spec: FitSpec, inputs: Inputs) -> None:
        self.spec, self.inputs = spec, inputs
        self.observed: dict[object, tuple[Observations, list[object]]] = {}  # for all families

    def fits(self, comparison: Comparison) -> Iterator[Fit]:
        members = comparison.members
        corpus = [
            self.inputs.get(folders.corpus_file(self.spec.name, t)) for t in folders.CORPUS_TABLES
        ]
        scores = [self._scores(member.cell) for member in members]
        others = [self._scores(member.other) if member.other else None for member in members]
        observations, (settings, *data) = self._observe(comparison)
        protocols = [comparison.protocol.for_form(m.form, bool(m.other)) for m in members]
        predictors = [
            model_predictors(observations.words, first.table, p, other and other.table["surprisal"])
            for first, p, other in zip(scores, protocols, others, strict=True)
        ]
        scored = [stored.table["uncorrected"].notna() for stored in scores]
        selections = select_rows(observations, predictors, scored, comparison.protocol)

        if comparison.protocol.uses_r_logic:  # so that only such fits are stale after an upgrade
            settings = [settings, "R's rules"]
        method = protocols[0].method
        method_id = self.spec.methods[method]
        shared = digest(method_id, settings, *data)
        for at, (member, selection) in enumerate(zip(members, selections, strict=True)):
            about_member = member.model_dump(mode="json")
            checksums = [stored.checksum for stored in (scores[at], others[at]) if stored]
            chosen = (selection.excluded, selection.perplexity_words)
            rows = [table_digest(column.to_frame("s")) for column in chosen]
            artifact = Artifact(
                folders.result_file(comparison, member),
                digest(shared, about_member, checksums, rows, selection.apart),
                origin_of(
                    method,
                    method_id,
                    settings=(settings, about_member),
                    data=(checksums, [table.checksum for table in corpus]),
                ),
            )
            of_model = scores[at], predictors[at], selection
            yield Fit(artifact, comparison, member, protocols[at], observations, *of_model, shared)

    def _observe(self, comparison: Comparison) -> tuple[Observations, list[object]]:
        """Give the rows that every model and form of a comparison share, and what decides them."""
        protocol, language = comparison.protocol.for_form(USUAL), comparison.language
        shared = comparison.model_copy(update={"protocol": protocol})
        settings = shared.model_dump_json(exclude={"members", "text_family", "is_users_table"})
        is_counted = bool(comparison.text_family) and (
            protocol.frequency != "wordfreq" or not in_wordfreq(language)
        )
        wants_unigram = any(split_lag(name)[0] == "unigram" for name in protocol.columns)
        wants_unigram &= "unigram" not in protocol.covariates
        counts = None
        if comparison.text_family and (is_counted or wants_unigram):
            counts = folders.text_file(comparison.text_family, language)
        if (settings, counts) not in self.observed:
            words, readings, fixations = (
                self._table(name, language) for name in folders.CORPUS_TABLES
            )
            if counts:
                words = self._with_counts(words, counts, protocol, is_counted)
            design = comparison.conditions, comparison.unit, comparison.is_users_table
            observations = observe(
                words, readings, comparison.measure, protocol, fixations, *design
            )
            observations = _with_frequency_source(observations, protocol, is_counted)
            tables = (observations.table, observations.events, observations.readers_times)
            data = [table_digest(table) for table in tables if table is not None]
            self.observed[settings, counts] = observations, [settings, data, observations.frequency]
        return self.observed[settings, counts]

    def _scores(self, cell: ScoreCell) -> StoredTable:
        return self.inputs.table(folders.score_file(cell))

    def _table(self, name: str, language: str) -> pd.DataFrame:
        table = self.inputs.corpus(self.spec.name, name)
        return table if table.empty else table[table["language"] == language]

    def _with_counts(
        self, words: pd.DataFrame, counts: Path, protocol: Protocol, as_frequency: bool
    ) -> pd.DataFrame:
        """Add the training text's unigram surprisal, as `frequency` or beside it as `unigram`."""
        unigrams = self.inputs.table(counts).table.set_index("word").loc[words["word"].map(digest)]
        if not as_frequency:
            return words.assign(unigram=unigrams["bits"].to_numpy())
        pieces = unigrams["tokens"] if protocol.frequency == "subword_mean" else 1
        return words.assign(frequency=(unigrams["bits"] / pieces).to_numpy())


def _with_frequency_source(rows: Observations, protocol: Protocol, counted: bool) -> Observations:
    if counted and rows.frequency:
        return replace(rows, frequency=COUNTED)
    if rows.frequency and protocol.frequency != "wordfreq":
        note = f"Frequency is {rows.frequency}, since the family has no training text here."
        return replace(rows, notes=[*rows.notes, note])
    return rows
