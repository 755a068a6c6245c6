"""These classes describe the scores that a group published, or that a user gives."""

from typing import Annotated, Literal

from pydantic import Field

from readscale.corpora.formats import FORMATS
from readscale.corpora.layout import Encoding, Names, Written
from readscale.schema import AnyNumberOf, Schema, added_later

Unit = Literal["bits", "nats", "probability", "percent", "log_probability", "log10_probability"]


class GivenScores(Schema):
    unit: Unit | None = None
    file: str | None = None  # or else the corpus's own table
    column: Written | None = None
    columns: dict[Literal["text", "condition", "sentence", "position", "word", "token"], Names] = {}
    zero: Annotated[float, Field(gt=0, lt=1)] | None = None  # in place of a probability of 0
    corpus: str | None = None
    corpus_columns: dict[str, Names] = {}  # a file may name its keys likewise
    # These are the corpus's, unless the file has its own.
    missing: AnyNumberOf[Written] = added_later(())
    encoding: Encoding | None = added_later(None)
    quotes: Literal["keep", "strip"] | None = added_later(None)
    sheet: Written | None = added_later(None)
    corpus_sheet: Written | tuple[Written, ...] | None = added_later(None)

    @property
    def is_given(self) -> bool:
        return self.unit is not None


class Release(Schema):
    format: Literal[
        "pimentel_meister", "kuribayashi", "hoover", "wilcox_tacl", "wilcox_emnlp", "michaelov"
    ]
    corpus_format: str
    scores: dict[str, str]  # by language
    words: str | None = None
    # The files for further formats of corpora, in the same languages.
    other_corpora: dict[str, dict[Literal["scores", "words"], str]] = {}
    unit: Literal["bits", "nats"]
    context: str
    start_token: str
    window_scheme: str = "unstated"
    credit: str
    licence: str = "not stated"
    note: str = ""

    def paths_for(self, corpus_format: str, language: str) -> dict[str, str]:
        """Give the release's files for a corpus by their roles, or none if it has no scores."""
        words_format = FORMATS[corpus_format].same_words_as or corpus_format
        if language not in self.scores:
            return {}
        if words_format != self.corpus_format:
            return {str(role): p for role, p in self.other_corpora.get(words_format, {}).items()}
        return {"scores": self.scores[language]} | ({"words": self.words} if self.words else {})

    @property
    def has_correction(self) -> bool:
        return self.format == "pimentel_meister"

    @property
    def has_table(self) -> bool:
        """Say whether the authors' regression table came with the scores."""
        return self.format == "wilcox_tacl"

    @property
    def columns(self) -> set[str]:
        return {"surprisal", "shannon_sum"} if self.has_table else {"surprisal"}
