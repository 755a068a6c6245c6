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
    """This is what the report calls the corpus."""
    format: str
    """This is the layout of its files. It is `table` for your own data. The others are
    `natural_stories`, `meco_means`, `meco_readers`, `maze`, `maze_stories`, `brown_means`,
    `provo_means`, `dundee` and `bccwj_eyetrack`.
    """
    languages: OneOrMore[Language]
    """These are the languages to use, as ISO 639-1 codes such as `en`. A corpus of the catalogue
    has all its own by default.
    """
    measures: AnyNumberOf[str]
    """These are the measures to predict, such as `gaze` or `self_paced`. By default they are all
    that the corpus has.
    """
    files: dict[str, Source] = {}
    """These are files to download, in place of a `path`. Each has a `path` within a mirror, a
    `sha256` and perhaps a `url`.
    """
    path: AnyNumberOf[str] = ()
    """This is your table of times, or your copy of a corpus. It may be a file, a list of files, a
    folder or a wildcard.
    """
    words: str | None = None
    """This is a second table that lists every word, for when the times lack some. It has `text` and
    `word`, and may have `position`, `sentence` and covariates.
    """
    labels: AnyNumberOf[str] = ()
    """These caveats are added to every table and figure, as `simulated` is."""
    licence: str = "not stated"
    """The report gives this as the licence of the corpus."""
    credit: str = ""
    """The report gives this as the source to cite."""
    push: bool = True
    """Set this to `false` to keep the words and times of a licensed corpus out of DVC."""

    is_users_table: bool = False
    """readscale sets this for a corpus that is not in the catalogue."""

    @property
    def layout(self) -> Layout:
        return Layout(**self.model_dump(include=set(Layout.model_fields)))


class Family(Schema):
    models: dict[str, Model]
    """These are the family's models. Give a list of catalogue names, hub ids or folders such as
    `./name`. Or give a mapping from names to the keys of a model.
    """
    languages: OneOrMore[Language]
    """These are the languages that the models were trained on, as ISO 639-1 codes."""
    evaluate_on: OneOrMore[Language] | None = None
    """These are the languages to test the models in, or `all`. By default they are the family's
    own. Results in any other are labelled `outside its languages`.
    """
    codes: dict[Language, str] = {}
    """This gives the text that stands for `{language}` in a model's id, for each language. By
    default it is the language's code.
    """
    scoring: Scoring
    """These keys of `scoring` differ from the study's, as in `{dtype: bfloat16}`."""
    published: Release | None = None
    """readscale sets this for a family of published scores."""
    train: Training | None = None
    """This says what text the family's models are trained on. Any key of a recipe may stand here
    too, as the default for all of them.
    """
    labels: AnyNumberOf[str] = ()
    """These caveats are added to every result of the family."""


class Study(Schema):
    study: Annotated[str, Field(pattern=r"\S", max_length=200)]
    """This names the study, and its experiment in MLflow."""
    note: str = ""
    """This text is shown at the top of the report."""
    corpora: dict[str, Corpus]
    """These are the reading times to predict, each under a name."""
    families: dict[str, Family]
    """These are the language models, in named groups."""
    scoring: Scoring
    """These settings say how the models score words. A family may change them for itself."""
    protocols: dict[str, Protocol]
    """These are the regressions to run, each under a name. The default is `wilcox2023`."""
    analyses: Analyses = Analyses()
    """These are the analyses to run across the regressions."""
    claims: tuple[Claim, ...] = ()
    """These are statements that the study is to support or contradict."""
    figures: FigureSettings = FigureSettings()
    """These settings change the size and the wording of the figures."""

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
