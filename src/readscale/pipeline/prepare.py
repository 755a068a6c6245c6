"""The `prepare` stage: a corpus's sources become its tables."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import pandas as pd

from readscale.console import say
from readscale.corpora import diagnostics
from readscale.corpora.formats import FORMATS
from readscale.corpora.sources import fetch
from readscale.corpora.tables import TABLES, Corpus
from readscale.errors import ReadscaleError, warn
from readscale.pipeline import cells, folders
from readscale.pipeline.corpus_store import keep_stub, refuse_quoting_ids, stub_of
from readscale.pipeline.fingerprints import digest
from readscale.pipeline.specs import PrepareSpec


def planned_cells(spec: PrepareSpec) -> dict[str, cells.Cell]:
    checksums = {role: (file.checksum, file.member) for role, file in spec.files.items()}
    inputs = (spec.code, spec.corpus_format, spec.languages, spec.layout.model_dump(), checksums)
    return {
        table: cells.Cell(folders.corpus_file(spec.name, table), digest(inputs, table))
        for table in TABLES
    }


def run(spec: PrepareSpec) -> None:
    planned = planned_cells(spec)
    outputs = {name: cell if spec.push else stub_of(cell) for name, cell in planned.items()}
    if stale := cells.reconcile(folders.CORPORA / spec.name, outputs.values()):
        records = keep(spec)
        for name, cell in planned.items():
            if not spec.push and outputs[name] in stale:
                keep_stub(cell, records[name])
        cells.publish(stale)
    tell(f"prepare@{spec.name}", cells.read(planned["words"].path).record, is_new=bool(stale))


def keep(spec: PrepareSpec) -> dict[str, dict[str, Any]]:
    """Puts the tables in the local store, and gives their records."""
    corpus = read(spec)
    if not spec.push:
        refuse_quoting_ids(spec.name, corpus.words)
    records = {name: diagnostics.summarise(corpus) if name == "words" else {} for name in TABLES}
    for name, cell in planned_cells(spec).items():
        if not cells.find(cell):
            table = getattr(corpus, name)
            cells.keep(cell, pd.DataFrame() if table is None else table, records[name])
    return records


def read(spec: PrepareSpec) -> Corpus:
    files = {role: fetch(source, folders.downloads()) for role, source in spec.files.items()}
    reader = import_module(FORMATS[spec.corpus_format].module)
    try:
        corpus: Corpus = reader.read(files, spec.languages, spec.layout)
    except ReadscaleError as error:
        is_named = any(file.local for file in spec.files.values())
        raise error if is_named else ReadscaleError(f"{spec.name}: {error}") from None
    if spec.layout.separator is not None and not spec.layout.hyphens_join:
        corpus.words["separator"] = spec.layout.separator
    return corpus


def tell(name: str, summary: Mapping[str, Any], is_new: bool) -> None:
    if is_new and summary["columns"]:
        say("\n  ".join([f"{name}: the columns were taken as", *summary["columns"]]))
    for warning in summary["warnings"]:
        warn(f"{name}: {warning}")
    say(f"{name}: {'read' if is_new else 'reused'}; {diagnostics.describe(summary)}")
