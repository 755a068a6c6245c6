"""The `prepare` stage: a corpus's sources become its words and readings tables."""

from importlib import import_module

from readscale.console import say
from readscale.corpora import diagnostics, tables
from readscale.corpora.formats import FORMATS
from readscale.corpora.sources import fetch
from readscale.errors import ReadscaleError, warn
from readscale.pipeline import cells, folders
from readscale.pipeline.fingerprints import digest
from readscale.pipeline.specs import PrepareSpec


def planned_cells(spec: PrepareSpec) -> dict[str, cells.Cell]:
    checksums = {role: (file.sha256, file.member) for role, file in spec.files.items()}
    inputs = (spec.code, spec.corpus_format, spec.languages, spec.separator, checksums)
    return {
        table: cells.Cell(folders.corpus_file(spec.name, table), digest(inputs, table))
        for table in ("words", "readings")
    }


def run(spec: PrepareSpec) -> None:
    planned = planned_cells(spec)
    stale = cells.reconcile(folders.CORPORA / spec.name, planned.values())
    if stale:
        files = {role: fetch(source, folders.downloads()) for role, source in spec.files.items()}
        try:
            corpus = import_module(FORMATS[spec.corpus_format].module).read(files, spec.languages)
            tables.check(corpus)
        except ReadscaleError as error:
            raise ReadscaleError(f"{spec.name}: {error}") from None
        if spec.separator is not None:
            corpus.words["separator"] = spec.separator
        cells.save(planned["readings"], corpus.readings, {})
        cells.save(planned["words"], corpus.words, diagnostics.summarise(corpus))

    summary = cells.read(planned["words"].path).record
    for warning in summary["warnings"]:
        warn(f"{spec.name}: {warning}")
    counts = [f"{summary['words']:,} words in {summary['texts']} texts"]
    counts += [f"{repair}: {count:,}" for repair, count in summary["repairs"].items()]
    say(f"prepare@{spec.name}: {'read' if stale else 'reused'}; {'; '.join(counts)}")
