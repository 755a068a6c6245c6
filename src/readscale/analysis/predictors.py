"""A row per word of one language, with its time and its predictors at every lag."""

import math
import string
from collections.abc import Sequence

import pandas as pd

from readscale.analysis.protocol import Protocol
from readscale.corpora.tables import times_of_words
from readscale.errors import ReadscaleError


def word_rows(
    words: pd.DataFrame, readings: pd.DataFrame, measure: str, protocol: Protocol
) -> pd.DataFrame:
    """What all models share. No row is excluded here, so that lags are true neighbours."""
    words = words.reset_index(drop=True)
    rows = words[["text", "sentence", "position"]].assign(
        time=times_of_words(words, readings, measure, protocol.skips)
    )
    if protocol.published_table:
        return rows
    controls = pd.DataFrame({"length": words["word"].str.len().astype(float)})
    if "frequency" in protocol.controls:
        controls["frequency"] = unigram_surprisal(words["word"], words["language"].iloc[0])
    return rows.join(_lagged(controls, protocol.controls, rows["text"], protocol.lags))


def model_rows(rows: pd.DataFrame, scores: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    """One model's predictors, for the same words."""
    keys = ["text", "position"]
    if rows[keys].to_numpy().tolist() != scores[keys].to_numpy().tolist():
        raise ReadscaleError("The scores are not for this corpus's words. Run `dvc repro`.")
    if protocol.published_table:
        terms = protocol.terms([*protocol.controls, *protocol.model_columns])
        return pd.DataFrame({term: scores[f"table/{term}"] for term in terms})
    return _lagged(scores, protocol.model_columns, rows["text"], protocol.lags)


def unigram_surprisal(words: pd.Series, language: str) -> pd.Series:
    """−log2 of wordfreq's probability, missing for a word that it does not know."""
    import wordfreq

    listed = {"no": "nb"}.get(language, language)
    if listed not in wordfreq.available_languages():  # it would use a related language instead
        raise ReadscaleError(
            f"wordfreq has no frequencies for the language {language!r}. "
            "Use a protocol with `controls: [length]`."
        )

    def bits(word: str) -> float:
        probability = wordfreq.word_frequency(word.strip(string.punctuation), listed)
        return -math.log2(probability) if probability else math.nan

    return words.map(bits)


def _lagged(table: pd.DataFrame, names: Sequence[str], texts: pd.Series, lags: int) -> pd.DataFrame:
    columns = {
        f"{name}_lag{lag}": table[name].groupby(texts).shift(lag)
        for name in names
        for lag in range(lags + 1)
    }
    return pd.DataFrame(columns, index=table.index)
