"""Computes score cells from another group's published files."""

from collections.abc import Mapping

import pandas as pd

from readscale.config.grid import ScoreCell
from readscale.console import say
from readscale.corpora.sources import fetch
from readscale.pipeline import cells, folders
from readscale.pipeline.specs import ScoreSpec
from readscale.published.scores import published_scores


def compute(
    spec: ScoreSpec, stale: Mapping[ScoreCell, cells.Cell], words: Mapping[str, pd.DataFrame]
) -> None:
    assert spec.release
    for cell, target in stale.items():
        sources = spec.files[f"{cell.model}/{cell.language}"]
        files = {role: fetch(source, folders.downloads()) for role, source in sources.items()}
        rows = words[cell.corpus].query("language == @cell.language").reset_index(drop=True)
        scores, record = published_scores(
            spec.release, files, spec.models[cell.model].id, rows, cell.variant.boundary_correction
        )
        record = cell.variant.model_dump() | record
        cells.save(target, rows[["text", "position"]].join(scores), record)
        say(
            f"Matched {cell.model} to {cell.corpus} {cell.language}: "
            f"{scores['surprisal'].isna().sum():,} of {len(rows):,} words have no score"
        )
