"""The functions that `import readscale` offers."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from readscale.console import progress
from readscale.errors import ReadscaleError, warn
from readscale.scoring import hub
from readscale.scoring.settings import Scoring, Variant
from readscale.text import Text, text_from_string, text_from_words


def score(
    texts: str | Iterable[str | Sequence[str]],
    model: str | os.PathLike[str],
    context: str | int | Sequence[str | int] = "text",
    boundary_correction: bool = True,
    *,
    revision: str | Sequence[str] | None = None,
    language: str = "en",
    separator: str = " ",
    device: str | dict[str, str | int] = "auto",
    **settings: Any,
) -> pd.DataFrame:
    """Each word's surprisal in bits, as rows of text, position, word, context and surprisal.

    A text is a string, whose words lie between white space, or a list of words that `separator`
    joins. `model` is a Hugging Face id or a folder. `language` guides the search for sentences.
    Several revisions, such as training checkpoints, add the column `revision`.
    `settings` are the other keys of `scoring` in params.yaml, such as `entropy` or `window`.
    The result's `attrs["settings"]` records how the scores were made.
    """
    scoring = Scoring.parse(
        {"context": context, "boundary_correction": boundary_correction, **settings}
    )
    if isinstance(texts, Mapping | pd.DataFrame):
        raise ReadscaleError(f"texts is a {type(texts).__name__}. Give a list of its texts.")
    revisions = [revision] if isinstance(revision, str) else list(revision or [])
    given = [texts] if isinstance(texts, str) else list(texts)
    parsed = {n: _text(n, text, separator, language) for n, text in enumerate(given, 1)}
    keys = [(n, i) for n, text in parsed.items() for i in range(1, len(text.words) + 1)]
    words = pd.DataFrame(keys, columns=["text", "position"])
    return score_words(words, list(parsed.values()), os.fspath(model), revisions, device, scoring)


def score_words(
    keys: pd.DataFrame,
    texts: Sequence[Text],
    model: str,
    revisions: Sequence[str],
    device: str | dict[str, str | int],
    scoring: Scoring,
) -> pd.DataFrame:
    """`score` for texts that are already split, whose words have the text and position `keys`."""
    from readscale.scoring.memory import release_freed
    from readscale.scoring.model import load_model
    from readscale.scoring.scorer import score_texts

    words = keys.assign(word=[word for text in texts for word in text.words])
    plain = Variant().model_dump() | {"boundary_correction": scoring.boundary_correction[0]}
    axes = [key for key in plain if key == "context" or getattr(scoring, key) != (plain[key],)]
    # All are looked up first, so that a wrong one fails before any scoring.
    commits = {revision: hub.resolve_revision(model, revision) for revision in revisions}
    parts, records, weights, used = [], [], {}, []
    for revision in commits or [""]:
        loaded = load_model(model, commits[revision] if revision else None, scoring.dtype, device)
        used.append(loaded.revision)
        weights[f"{model}@{revision}"] = loaded.weights_digest
        with progress(f"Scoring with {model}") as advance:
            scored = score_texts(loaded, texts, scoring, on_progress=advance)
        del loaded
        release_freed()
        step = {"revision": revision} if len(commits) > 1 else {}
        for variant, scores in scored.items():
            labelled = words.assign(**variant.model_dump(include=set(axes)), **step)
            parts.append(labelled.join(scores.table[["surprisal", *scoring.entropy]]))
            records.append(scores.record)

    table = pd.concat(parts, ignore_index=True)
    hub.warn_of_shared_weights(weights)
    _warn_of_caveats(table, records)
    shared = {key: value for key, value in records[0].items() if key not in [*axes, "notes"]}
    table.attrs["settings"] = {"model": model, **shared, "revision": ", ".join(used)}
    return table


def _warn_of_caveats(table: pd.DataFrame, records: Sequence[dict[str, Any]]) -> None:
    for note in dict.fromkeys(note for record in records for note in record["notes"]):
        warn(note)
    if missing := table["surprisal"].isna().sum():
        warn(
            f"{missing} of {len(table)} scores are missing: nothing came before the word, "
            "or the tokenizer has no tokens for it."
        )


def _text(number: int, given: Any, separator: str, language: str) -> Text:
    is_list = isinstance(given, Sequence | np.ndarray | pd.Series) and not isinstance(given, str)
    words = list(given) if is_list else [given]
    for position, word in enumerate(words or [""], 1):
        where = f"Word {position} of text {number}" if is_list and words else f"Text {number}"
        if not isinstance(word, str):
            raise ReadscaleError(f"{where} is {word!r}. A text is a string or a list of strings.")
        if not word.strip():
            raise ReadscaleError(f"{where} is empty.")
        if any("\ud800" <= character <= "\udfff" for character in word):
            raise ReadscaleError(f"{where} is not valid Unicode: it was decoded wrongly.")
    if is_list:
        return text_from_words(words, [separator] * len(words), language)
    return text_from_string(given, language)
