"""These classes describe the scores that a group published, or that a user gives."""

from typing import Annotated, Literal

from pydantic import Field

from readscale.corpora.formats import FORMATS
from readscale.corpora.layout import Encoding, Names, Written
from readscale.schema import AnyNumberOf, Schema, added_later

Unit = Literal["bits", "nats", "probability", "percent", "log_probability", "log10_probability"]


class GivenScores(Schema):
    unit: Unit | None = None
    """This is the unit of your scores. `log_probability` is the natural logarithm."""
    file: str | None = None
    """This is the file that has the scores. By default they are in the corpus's own table."""
    column: Written | None = None
    """This is the column that has the scores. A file's may go unnamed if it is called `surprisal`,
    `logprob`, `probability` or `cloze`.
    """
    columns: dict[Literal["text", "condition", "sentence", "position", "word", "token"], Names] = {}
    """This names the file's columns for `text`, `position`, `word` or `token`, if they are not
    under the usual names.
    """
    zero: Annotated[float, Field(gt=0, lt=1)] | None = None
    """This probability is used in place of 0, which is otherwise an error."""
    corpus: str | None = None
    """This names the only corpus that the model is used on, if the study has several."""
    corpus_columns: dict[str, Names] = {}
    """readscale sets this to the corpus's own columns, whose names a file may share."""
    missing: AnyNumberOf[Written] = added_later(())
    """These are marks for no value in the file. By default they are the corpus's."""
    encoding: Encoding | None = added_later(None)
    """This is the file's encoding. By default it is the corpus's."""
    quotes: Literal["keep", "strip"] | None = added_later(None)
    """This says what to do with quotes in the file. By default it is as for the corpus."""
    sheet: Written | None = added_later(None)
    """This is the file's sheet. By default it is the corpus's."""
    corpus_sheet: Written | tuple[Written, ...] | None = added_later(None)
    """readscale sets this to the corpus's own sheet."""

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
