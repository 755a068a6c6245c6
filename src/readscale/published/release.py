"""What a group says about the scores that it published."""

from typing import Literal

from readscale.schema import Schema


class Release(Schema):
    format: Literal["pimentel_meister", "kuribayashi", "hoover", "wilcox_tacl", "wilcox_emnlp"]
    corpus_format: str
    scores: dict[str, str]  # by language
    words: str | None = None
    unit: Literal["bits", "nats"]
    context: str
    start_token: str
    window_scheme: str = "unstated"
    credit: str
    licence: str = "not stated"
    note: str = ""

    @property
    def has_correction(self) -> bool:
        return self.format == "pimentel_meister"

    @property
    def has_table(self) -> bool:
        """Whether the authors' regression table came with the scores."""
        return self.format == "wilcox_tacl"

    @property
    def columns(self) -> set[str]:
        return {"surprisal", "shannon_sum"} if self.has_table else {"surprisal"}
