"""OneStop: an EyeLink interest-area report with a row per reader and word."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from readscale.corpora.tables import Corpus, numbers, read_delimited, readings_table, words_table
from readscale.errors import ReadscaleError
from readscale.text import text_from_words

MEASURE_COLUMNS = {
    "first_fixation": "IA_FIRST_FIXATION_DURATION",
    "gaze": "IA_FIRST_RUN_DWELL_TIME",
    "go_past": "IA_REGRESSION_PATH_DURATION",
    "total": "IA_DWELL_TIME",
}
KEY_COLUMNS = {"participant_id": "reader", "unique_paragraph_id": "text", "IA_LABEL": "word"}


def read(files: Mapping[str, Path], languages: Sequence[str]) -> Corpus:
    (language,) = languages
    needed = [*KEY_COLUMNS, "IA_ID", "IA_SKIP", *MEASURE_COLUMNS.values()]
    rows = read_delimited(files["areas"], needed).rename(columns=KEY_COLUMNS)
    rows = rows.assign(language=language, position=numbers(rows["IA_ID"]) + 1)
    rows = rows.sort_values(["text", "position", "reader"])

    texts = {}
    for name, shown in rows[["text", "position", "word"]].drop_duplicates().groupby("text"):
        if list(shown["position"]) != list(range(1, len(shown) + 1)):
            raise ReadscaleError(
                f"{files['areas'].name}: text {name} has a gap in IA_ID, which counts from 0, "
                "or two different words at one IA_ID."
            )
        texts[name] = text_from_words(list(shown["word"]), [" "] * len(shown), language)

    readings = rows[["language", "text", "position", "reader"]].copy()
    for measure, column in MEASURE_COLUMNS.items():
        readings[measure] = numbers(rows[column]).replace(0, float("nan"))
    # The flag covers the first pass only: such a word keeps its times if it was read later.
    readings["first_pass_skip"] = numbers(rows["IA_SKIP"])
    return Corpus(words_table(language, texts), readings_table([readings]))
