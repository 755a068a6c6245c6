"""This module makes scores by running a pretrained or a trained model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from readscale.config.comparisons import ScoreCell
from readscale.config.score_sources import Pretrained, Trained
from readscale.console import progress, say
from readscale.errors import ReadscaleError
from readscale.execution.failures import attempt
from readscale.pipeline import folders
from readscale.pipeline.artifacts import Aspect
from readscale.pipeline.inputs import Inputs
from readscale.pipeline.stage import Computed
from readscale.pipeline.store import MODELS
from readscale.scoring import hub
from readscale.text import texts_from_table


def fingerprint_parts(
    source: Pretrained | Trained, cell: ScoreCell, inputs: Inputs
) -> list[tuple[Aspect, object]]:
    settings = source.scoring.shared()
    if isinstance(source, Trained):
        model = inputs.get(folders.model_folder(cell.family, cell.language, cell.model))
        return [("weights", model.checksum), ("settings", settings)]
    # A folder's revision is a digest of its files, wherever it lies.
    repository = None if hub.is_local(source.id) else source.id
    return [("weights", repository), ("weights", source.revision), ("settings", settings)]


def downloads(source: Pretrained | Trained, cell: ScoreCell) -> list[str]:
    is_here = isinstance(source, Trained) or hub.is_downloaded(source.id, source.revision or "")
    return [] if is_here else [f"the model {source.id}"]


def compute(
    source: Pretrained | Trained, cells: Sequence[ScoreCell], inputs: Inputs
) -> Iterator[Computed[ScoreCell]]:
    from readscale.scoring.memory import release_freed  # only now, as torch takes seconds

    try:
        yield from _score(source, cells, inputs)
    finally:
        release_freed()  # so that two models are never in memory together


def _score(
    source: Pretrained | Trained, cells: Sequence[ScoreCell], inputs: Inputs
) -> Iterator[Computed[ScoreCell]]:
    import torch
    import transformers

    from readscale.scoring.loading import load_model

    name = cells[0].model
    folder = folders.model_folder(cells[0].family, cells[0].language, name)
    place = folder.as_posix() if isinstance(source, Trained) else source.id
    stamps = hub.file_stamps(place)
    revision = None if isinstance(source, Trained) or stamps else source.revision
    model = load_model(place, revision, source.scoring.dtype)
    about_model = {
        "parameters": model.parameters,
        "weights": model.weights_digest,
        "libraries": f"torch {torch.__version__}, transformers {transformers.__version__}",
    }
    if isinstance(source, Trained):
        trained = MODELS.read(folder)
        _refuse_if_changed(place, trained.checksum != inputs.get(folder).checksum)
        about_model |= {key: trained.record[key] for key in ("training_tokens", "ppl_validation")}
    else:
        _refuse_if_changed(place, model.revision not in (source.content, revision))

    passes = defaultdict(list)
    for cell in cells:
        passes[cell.corpus, cell.language].append(cell)
    for (corpus, language), group in passes.items():
        words, label = inputs.words(corpus, language), f"{name} on {corpus} {language}"
        with attempt(label):
            with progress(label) as advance:
                variants = [cell.variant for cell in group]
                scored = model.score(texts_from_table(words), source.scoring, variants, advance)
            # Weights are mapped from their file, so writing to it can change a loaded model.
            _refuse_if_changed(place, hub.file_stamps(place) != stamps)
            for cell in group:
                yield cell, scored[cell.variant].table, scored[cell.variant].record | about_model
            say(f"Scored {label}: {len(words):,} words")


def _refuse_if_changed(place: str, has_changed: bool) -> None:
    if has_changed:
        raise ReadscaleError(f"{place} has changed since the study was planned. Run it again.")
