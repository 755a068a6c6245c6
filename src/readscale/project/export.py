"""`readscale export` writes each row's time, predictors, scores and errors, for R or pandas."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from readscale.atomic import write_file
from readscale.errors import invalid_choice
from readscale.pipeline.fitted_rows import own_columns, shared_columns
from readscale.pipeline.specs import FitSpec, TrackSpec
from readscale.pipeline.stages.fit.rows import Fit
from readscale.pipeline.stages.fit.stage import FitStage
from readscale.pipeline.stored_inputs import StoredInputs
from readscale.spreadsheet import to_csv

FORMATS = ("csv", "parquet")


def export(folder: Path, suffix: str) -> Iterator[Path]:
    """Write a table for each corpus, measure and protocol, and yield its path."""
    if suffix not in FORMATS:
        raise invalid_choice("--format", suffix, FORMATS)
    for corpus in TrackSpec.load().corpora:
        groups: dict[str, dict[str, list[Fit]]] = defaultdict(lambda: defaultdict(list))
        stage = FitStage(FitSpec.load(corpus), StoredInputs())
        for planned in map(stage.fit, stage.paths()):
            comparison = planned.comparison
            name = f"{corpus}.{comparison.measure}.{comparison.protocol_name}.{suffix}"
            groups[name][comparison.language].append(planned)
        for name, languages in groups.items():
            table = pd.concat(
                [_table(stage, fits) for fits in languages.values()], ignore_index=True
            )
            content = to_csv(table) if suffix == "csv" else table.to_parquet(index=False)
            write_file(folder / name, content)
            yield folder / name


def _table(stage: FitStage, fits: list[Fit]) -> pd.DataFrame:
    parts = [shared_columns(stage, fits[0])]
    for fit in fits:
        parts.append(
            own_columns(stage, fit).add_prefix(f"{fit.member.cell.family}/{fit.member.slug}/")
        )
        del stage.inputs.held[fit.artifact.path]  # a study's results may not all fit in memory
    return pd.concat(parts, axis=1)
