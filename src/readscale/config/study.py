"""These classes describe a study, with every name from the catalogue filled in."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from readscale.analyses.settings import Analyses, Claim
from readscale.config.score_sources import Model
from readscale.corpora.layout import Layout
from readscale.corpora.sources import Source
from readscale.external_scores.release import Release
from readscale.figure_settings import FigureSettings
from readscale.regression.protocol import Protocol
from readscale.schema import AnyNumberOf, Language, OneOrMore, Schema
from readscale.scoring.settings import Scoring
from readscale.training.recipe import Training


class Corpus(Layout):
    title: str
    format: str
    languages: OneOrMore[Language]
    measures: AnyNumberOf[str]
    files: dict[str, Source] = {}  # pinned ones
    path: AnyNumberOf[str] = ()  # the user's own, in their place
    words: str | None = None
    labels: AnyNumberOf[str] = ()
    licence: str = "not stated"
    credit: str = ""
    push: bool = True  # whether DVC gets its words and times

    is_users_table: bool = False  # as against a corpus of the catalogue; no user writes this key

    @property
    def layout(self) -> Layout:
        return Layout(**self.model_dump(include=set(Layout.model_fields)))


class Family(Schema):
    models: dict[str, Model]
    languages: OneOrMore[Language]
    evaluate_on: OneOrMore[Language] | None = None  # or `all`
    codes: dict[Language, str] = {}  # what stands for {language} in an id, if not its own code
    scoring: Scoring
    published: Release | None = None
    train: Training | None = None
    labels: AnyNumberOf[str] = ()


class Study(Schema):
    study: Annotated[str, Field(pattern=r"\S", max_length=200)]
    note: str = ""
    corpora: dict[str, Corpus]
    families: dict[str, Family]
    scoring: Scoring
    protocols: dict[str, Protocol]
    analyses: Analyses = Analyses()
    claims: tuple[Claim, ...] = ()
    figures: FigureSettings = FigureSettings()

    @model_validator(mode="after")
    def _claims_have_their_tables(self) -> Self:
        tables = ["results", *self.analyses.possible_tables()]
        for claim in self.claims:
            if claim.table not in tables:
                raise ValueError(
                    f"claims: no analysis of this study gives the table {claim.table!r}. "
                    f"Choices: {', '.join(tables)}"
                )
        return self
