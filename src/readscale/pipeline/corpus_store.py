"""A corpus's stored tables. With `push: false`, DVC gets stubs and the local store the rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from readscale.errors import ReadscaleError
from readscale.pipeline import cells, folders
from readscale.pipeline.fingerprints import digest
from readscale.pipeline.specs import PrepareSpec


def stub_of(cell: cells.Cell) -> cells.Cell:
    return replace(cell, fingerprint=digest("stub", cell.fingerprint))


def keep_stub(cell: cells.Cell, record: Mapping[str, Any]) -> None:
    cells.keep(stub_of(cell), pd.DataFrame(), {**record, "withheld": cell.fingerprint})


def refuse_quoting_ids(corpus: str, words: pd.DataFrame) -> None:
    """Scores and results are pushed, and they hold the texts' ids."""
    openings = words.groupby(["language", "text"]).head(3).groupby(["language", "text"])["word"]
    for (_, text), opening in openings:
        if len(opening) > 1 and "".join("".join(opening).split()) in "".join(text.split()):
            raise ReadscaleError(
                f"corpora.{corpus} has `push: false`, but its texts are identified by their own "
                "words, which would be pushed. Give it a column of ids, as `columns: {text: …}`."
            )


def read(corpus: str, table: str) -> pd.DataFrame:
    stored = cells.read(path := folders.corpus_file(corpus, table))
    if "withheld" not in stored.record:
        return stored.table
    cell = cells.Cell(path, stored.record["withheld"])
    if not (found := cells.find(cell)):  # the stub came from a colleague
        from readscale.pipeline import prepare

        prepare.keep(PrepareSpec.load(corpus))
        if not (found := cells.find(cell)):
            raise ReadscaleError(f"{path} is not of this copy of {corpus}. Run `dvc repro`.")
    return found.table
