"""The functions that `import readscale` offers."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from readscale.atomic import write_file
from readscale.console import progress
from readscale.errors import ReadscaleError, first_line, warn
from readscale.scoring import hub
from readscale.scoring.settings import Scoring, Variant
from readscale.text import Text, text_from_string, text_from_words

File = str | os.PathLike[str]


def score(
    texts: str | Iterable[str | Sequence[str]],
    model: File,
    context: str | int | Sequence[str | int] = "text",
    boundary_correction: bool = True,
    *,
    revision: str | Sequence[str] | None = None,
    language: str = "en",
    separator: str = " ",
    device: str | dict[str, str | int] = "auto",
    **settings: Any,
) -> pd.DataFrame:
    """Give each word of some texts its surprisal under a language model, in bits.

    Parameters
    ----------
    texts
        One text or a list of them. A text is a string, whose words lie between white space, or a
        list of words.
    model
        A Hugging Face id, or the folder of a model.
    context
        What the model sees before a word: "text", "sentence", or a number of words. A list gives
        the scores for each.
    boundary_correction
        Whether each space is charged to the word that it ends, and not to the next one.
    revision
        A branch, tag or commit on the hub. A list, as of checkpoints, adds the column `revision`.
    language
        The ISO 639-1 code of the texts, which guides the search for sentences.
    separator
        What joins the words of a text that is given as a list.
    device
        "auto", a torch device such as "cpu", or an accelerate device map.
    **settings
        Any other key of `scoring` in params.yaml, such as `entropy` or `window`.

    Returns
    -------
    pandas.DataFrame
        A row per word and context, with `text`, `position`, `word`, `context` and `surprisal`.
        Its `attrs["settings"]` records how the scores were made.

    Examples
    --------
    >>> import readscale
    >>> scores = readscale.score("If you were to journey", "gpt2", boundary_correction=False)
    >>> scores["surprisal"].round(1).tolist()
    [7.8, 0.8, 5.4, 2.1, 14.6]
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


def evaluate(
    table: pd.DataFrame | File | Sequence[File],
    model: File | Sequence[File] = (),
    language: str | None = None,
    protocol: str | Sequence[str] = "wilcox2023",
    columns: Mapping[str, str | Sequence[str]] | None = None,
    *,
    scores: Mapping[str, str | Mapping[str, Any]] | None = None,
    context: str | int | Sequence[str | int] = "text",
    boundary_correction: bool = True,
    figures: File | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Measure how well each model's surprisal predicts the reading times in a table.

    Parameters
    ----------
    table
        A DataFrame, a file, a folder or a list of files, with a row per word and reader.
    model
        A Hugging Face id or a model's folder, or a list of them.
    language
        The ISO 639-1 code of the texts, such as "en".
    protocol
        The name of the regression to run, or a list of names.
    columns
        The table's column for each role, where the usual names do not serve: {"gaze": "GD"}.
    scores
        Scores of your own. It maps a column of the table, a file or FILE:COLUMN to its unit, or
        to the keys that such a model has in params.yaml.
    context, boundary_correction
        As for `score`.
    figures
        A folder to write the report and its figures to.
    **settings
        Any other key of a table corpus in params.yaml, such as `where` or `time_unit`.

    Returns
    -------
    pandas.DataFrame
        A row per model, measure and protocol, with the columns of results.csv. Its
        `attrs["corpus"]` says how the table was read.

    Examples
    --------
    These readers slow down by 10 ms for each bit, so the scores clearly help.

    >>> import numpy as np, pandas as pd, readscale
    >>> random = np.random.default_rng(0)
    >>> table = pd.DataFrame({"text": np.repeat(range(6), 50), "position": [*range(50)] * 6})
    >>> table["word"] = random.choice(["the", "old", "harbour", "was", "very", "quiet"], 300)
    >>> table["bits"] = random.gamma(2, 3, 300)
    >>> table["gaze"] = 200 + 10 * table["bits"] + random.normal(0, 20, 300)
    >>> results = readscale.evaluate(table, language="en", scores={"bits": "bits"})
    >>> int(results["n_rows"].item()), results["dll_low"].item() > 0
    (288, True)
    """
    from readscale.config.adhoc import table_study
    from readscale.pipeline.in_memory import run_study

    if language is None:
        raise ReadscaleError("Give the language of the texts, such as en.")
    if figures and Path(figures).exists() and not Path(figures).is_dir():
        raise ReadscaleError(f"figures: {figures} is a file. Name a folder.")
    values = scores.values() if isinstance(scores, Mapping) else [None] * bool(scores)
    if not all(isinstance(given, str | Mapping) for given in values):
        raise ReadscaleError(
            "scores must map each column or file to its unit, as {'cloze': 'bits'}."
        )
    own = {
        os.fspath(source): {"unit": given} if isinstance(given, str) else given
        for source, given in (scores or {}).items()
    }
    with TemporaryDirectory() as folder, _as_files(table, settings, Path(folder)) as corpus:
        scoring = {"context": context, "boundary_correction": boundary_correction}
        corpus["columns"] = columns
        report = run_study(
            table_study(corpus, language, _names(model), own, _names(protocol), scoring)
        )
    for name, content in report.files().items() if figures else ():
        write_file(Path(figures or "") / name, content)
    report.results.attrs["corpus"] = report.summaries["table"]
    return report.results


@contextmanager
def _as_files(table: Any, settings: dict[str, Any], folder: Path) -> Iterator[dict[str, Any]]:
    """The corpus's entry. A DataFrame is saved, so that it meets the checks that a file does."""
    corpus = {"path": table} | settings
    for key in {"path", "words"} & corpus.keys():
        if isinstance(frame := corpus[key], pd.DataFrame):
            mixed = {name: "str" for name, kind in frame.dtypes.items() if kind.name == "object"}
            corpus[key] = folder / ("DataFrame" if key == "path" else key)
            try:
                frame.astype(mixed).rename(columns=str).to_parquet(corpus[key])
            except (ValueError, TypeError, NotImplementedError) as error:
                raise ReadscaleError(f"Cannot read the DataFrame: {first_line(error)}") from None
    corpus["path"] = _names(corpus["path"])
    if corpus.get("words"):
        corpus["words"] = os.fspath(corpus["words"])
    try:
        yield corpus
    except ReadscaleError as error:
        raise ReadscaleError(str(error).replace(f"{folder}{os.sep}", "")) from None


def _names(given: Any) -> list[str]:
    names = given if isinstance(given, list | tuple) else [given]
    for name in names:
        if not isinstance(name, str | os.PathLike):
            raise ReadscaleError(f"A name or a path was expected, not a {type(name).__name__}.")
    return [os.fspath(name) for name in names]


def score_words(
    keys: pd.DataFrame,
    texts: Sequence[Text],
    model: str,
    revisions: Sequence[str],
    device: str | dict[str, str | int],
    scoring: Scoring,
) -> pd.DataFrame:
    """`score` for texts that are already split, whose words have the text and position `keys`."""
    from readscale.scoring.loading import load_model
    from readscale.scoring.memory import release_freed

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
            scored = loaded.score(texts, scoring, on_progress=advance)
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
