"""The `fit` stage, which regresses a corpus's reading times on every model's scores."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from readscale.console import progress
from readscale.errors import warn
from readscale.labels import Label
from readscale.pipeline import folders
from readscale.pipeline.artifacts import Artifact, origin_of
from readscale.pipeline.fingerprints import digest, table_digest
from readscale.pipeline.inputs import Inputs
from readscale.pipeline.specs import FitSpec
from readscale.pipeline.stage import Computed, Stage, run_stage, say_counts
from readscale.pipeline.stages.fit.computing import compute_fits
from readscale.pipeline.stages.fit.planner import Fit, Planner
from readscale.pipeline.stored_inputs import StoredInputs
from readscale.regression.rows import TOLERATED_LOSS


def run(spec: FitSpec) -> None:
    stage = FitStage(spec, StoredInputs())
    computed = run_stage(stage)
    stage.warn_of_those_apart()
    say_counts(stage, computed)


class FitStage(Stage[FitSpec, Path]):
    """A stage whose keys are the paths of the results."""

    def __init__(self, spec: FitSpec, inputs: Inputs) -> None:
        super().__init__(spec, inputs)
        self._planner = Planner(spec, inputs)
        self._planned: dict[Path, Fit] = {}
        self._members = {
            folders.result_file(comparison, member): (comparison, member)
            for comparison in spec.comparisons
            for member in comparison.members
        }

    def paths(self) -> dict[Path, Path]:
        return {path: path for path in self._members}

    def label(self, key: Path) -> str:
        comparison, member = self._members[key]
        return comparison.label(member)

    def fit(self, key: Path) -> Fit:
        """Plan a fit. Its rows depend on every model that it is compared with."""
        if key not in self._planned:
            fits = self._planner.fits(self._members[key][0])
            self._planned |= {fit.path: fit for fit in fits}
        return self._planned[key]

    def artifact(self, key: Path) -> Artifact:
        fit, method_id = self.fit(key), self.spec.methods["fit"]
        member, selection = fit.member.model_dump(mode="json"), fit.selection
        cells = filter(None, [fit.member.cell, fit.member.other])
        scores = [self.inputs.get(folders.score_file(cell)).checksum for cell in cells]
        files = (folders.corpus_file(self.spec.name, table) for table in folders.CORPUS_TABLES)
        corpus = [self.inputs.get(path).checksum for path in files]
        chosen = (selection.excluded, selection.perplexity_words)
        rows = [table_digest(column.to_frame("rows")) for column in chosen]
        return Artifact(
            key,
            digest(method_id, fit.shared, member, scores, rows, selection.apart, fit.doubts),
            origin_of("fit", method_id, settings=(fit.settings, member), data=(scores, corpus)),
        )

    def batches(self, stale: Sequence[Path], workers: int) -> dict[str, list[Path]]:
        """Split the fits only as the workers need, since each batch may fit its baseline."""
        if workers == 1:
            return {self.spec.name: list(stale)}
        size = math.ceil(len(stale) / workers)
        batches = (
            group[at : at + size]
            for group in self._by_observations(stale)
            for at in range(0, len(group), size)
        )
        return {f"{self.label(keys[0])} and {len(keys) - 1} more": keys for keys in batches}

    def compute(self, batch: Sequence[Path]) -> Iterator[Computed[Path]]:
        groups = [list(map(self.fit, keys)) for keys in self._by_observations(batch)]
        with progress(f"Fitting {self.spec.name}") as advance:
            for done, computed in enumerate(compute_fits(groups, self.inputs.may_reuse), 1):
                yield computed
                advance(done / len(batch))

    def warn_of_those_apart(self) -> None:
        fits = map(self.fit, self._members)
        for label in dict.fromkeys(fit.member.cell.label for fit in fits if fit.selection.apart):
            cost = f"it would cost the other models over {TOLERATED_LOSS:.0%} of the rows"
            warn(f"{label} is {Label.FITTED_APART}: {cost}.")

    def _by_observations(self, keys: Sequence[Path]) -> list[list[Path]]:
        groups: dict[int, list[Path]] = {}
        for key in keys:
            groups.setdefault(id(self.fit(key).observations), []).append(key)
        return list(groups.values())
