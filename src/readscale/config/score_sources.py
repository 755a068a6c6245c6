"""A model's entry in params.yaml becomes a source of scores, of one of the kinds defined here.

The rest of the code asks a source what it needs to know, and does not test which kind it is.
Each kind names the module in `pipeline/stages/score` that makes its scores.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from readscale.config import catalogue
from readscale.corpora.sources import Source, local_source
from readscale.external_scores.release import GivenScores, Release, Unit
from readscale.labels import Label
from readscale.regression.protocol import Protocol
from readscale.schema import Language, OneOrMore, Schema
from readscale.scoring.hub import pin_revision
from readscale.scoring.settings import Scoring, Variant
from readscale.training.recipe import Recipe, TextSource, Training

Revision = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, int) else v)]
Tokens = Annotated[int, Field(ge=0)]
# The format of each corpus that a model scores, by the corpus's name and language.
Places = Mapping[tuple[str, str], str]
# How a model was pinned in earlier plans: its `name`, and its source's fields.
EarlierPins = Sequence[Mapping[str, Any]]
# This stands in the list of a family's models where only covariates are tested.
NO_MODEL = "no-model"


class Checkpoint(Schema):
    revision: Revision | None = None
    id: str | None = None  # for a checkpoint that is a folder of its own
    training_tokens: Tokens


class Model(GivenScores):
    """These are the keys that a model can have in params.yaml."""

    id: str
    languages: OneOrMore[Language] | None = None  # if not its family's
    revision: Revision | None = None
    parameters: Annotated[int, Field(gt=0)] | None = None
    training_tokens: Tokens | None = None
    checkpoints: tuple[Checkpoint, ...] = ()
    recipe: Annotated[Recipe, Field(discriminator="kind")] | None = None  # if it is trained here
    architecture: str | None = None  # its entry's name, which a grid of recipes shares
    is_held: bool = False  # `readscale.analyse` sets this for a model that is already in memory

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.is_given != bool(self.file or self.column):
            units = ", ".join(get_args(Unit))
            raise ValueError(f"scores of your own need a file or a column, and a unit: {units}")
        if self.is_given and (self.revision or self.checkpoints):
            raise ValueError("scores of your own have no revision or checkpoints")
        return self


class BaseSource(Schema):
    module: ClassVar[str]
    is_one_per_language: ClassVar[bool] = False
    id: str

    @property
    def labels(self) -> Sequence[str]:
        """Give the caveats that every result from this source carries."""
        return ()

    @property
    def training(self) -> dict[str, Any]:
        """Give the result columns that say how the model was trained."""
        return {}

    def variants(self, scoring: Scoring) -> list[Variant]:
        """List the combinations of scoring settings that this source has scores for."""
        return scoring.variants()

    def supplies(self, protocol: Protocol) -> bool:
        """Say whether this source has every predictor that a protocol needs."""
        return not protocol.published_table

    def pinned(self, name: str, places: Places, earlier: EarlierPins) -> Self:
        """Return this source with its files or weights fixed, for the model called `name`."""
        return self


class Pretrained(BaseSource):
    """These scores come from running a model from the hub, a folder or an ARPA file."""

    module = "model"
    kind: Literal["pretrained"] = "pretrained"
    scoring: Scoring
    revision: str | None  # once pinned, the one under which its files were first seen
    content: str = ""  # the hub's commit, or the digest of a folder's weights, as it is now

    def pinned(self, name: str, places: Places, earlier: EarlierPins) -> Self:
        revision, content = pin_revision(name, self.id, self.revision, earlier)
        return self.model_copy(update={"revision": revision, "content": content})


class Trained(BaseSource):
    """These scores come from running a model that the `train` stage made."""

    module, is_one_per_language = "model", True
    kind: Literal["trained"] = "trained"
    scoring: Scoring
    recipe: Annotated[Recipe, Field(discriminator="kind")]
    architecture: str | None
    text: TextSource

    @property
    def labels(self) -> Sequence[str]:
        return self.text.labels

    @property
    def training(self) -> dict[str, Any]:
        recipe = self.recipe.model_dump(mode="json")
        title = Path(recipe["treebank"]).name if "treebank" in recipe else self.text.title
        names = {"kind": "kind", "fraction": "data_fraction", "seed": "training_seed"}
        names |= {"updates": "updates", "breaks": "breaks"}
        columns = {column: recipe[key] for key, column in names.items() if key in recipe}
        return columns | {"architecture": self.architecture, "training_text": title}


class Published(BaseSource):
    """These scores were made by another group, and are read from the files that it published."""

    module = "published"
    kind: Literal["published"] = "published"
    release: Release
    files: dict[str, dict[str, Source]] = {}  # by corpus/language, and by role

    @property
    def labels(self) -> Sequence[str]:
        return (Label.PUBLISHED,)

    def variants(self, scoring: Scoring) -> list[Variant]:
        corrections = scoring.boundary_correction if self.release.has_correction else (False,)
        return [Variant(context=self.release.context, boundary_correction=c) for c in corrections]

    def supplies(self, protocol: Protocol) -> bool:
        has_table = self.release.has_table or not protocol.published_table
        return has_table and set(protocol.model_columns) <= self.release.columns

    def pinned(self, name: str, places: Places, earlier: EarlierPins) -> Self:
        files = {
            f"{corpus}/{language}": self.files_for(corpus_format, language)
            for (corpus, language), corpus_format in places.items()
        }
        return self.model_copy(update={"files": files})

    def files_for(self, corpus_format: str, language: str) -> dict[str, Source]:
        return {
            role: catalogue.pinned_source(path.replace("{}", self.id), f"models.{self.id}")
            for role, path in self.release.paths_for(corpus_format, language).items()
        }


class Given(BaseSource):
    """These scores are the user's own, in a file or in a column of the corpus's table."""

    module = "given"
    kind: Literal["given"] = "given"
    settings: GivenScores
    file: Source | None = None

    @property
    def labels(self) -> Sequence[str]:
        return (Label.GIVEN,)

    def variants(self, scoring: Scoring) -> list[Variant]:
        return [Variant(context="unstated", boundary_correction=False)]

    def supplies(self, protocol: Protocol) -> bool:
        return super().supplies(protocol) and set(protocol.model_columns) <= {"surprisal"}

    def pinned(self, name: str, places: Places, earlier: EarlierPins) -> Self:
        path = self.settings.file
        return self.model_copy(update={"file": local_source(Path(path)) if path else None})


class Held(BaseSource):
    """These scores come from running a model that a Python program holds in memory."""

    module = "model"
    kind: Literal["held"] = "held"
    scoring: Scoring


class NoModel(BaseSource):
    """This source has no scores. It lets a study test covariates without any language model."""

    module = "absent"
    kind: Literal["absent"] = "absent"

    def variants(self, scoring: Scoring) -> list[Variant]:
        return [Variant(context="unstated", boundary_correction=False)]

    def supplies(self, protocol: Protocol) -> bool:
        return not protocol.model_columns


ScoreSource = Annotated[
    Pretrained | Trained | Published | Given | Held | NoModel, Field(discriminator="kind")
]
SOURCES: tuple[type[BaseSource], ...] = get_args(get_args(ScoreSource)[0])


def source_of(
    model: Model, scoring: Scoring, release: Release | None, training: Training | None
) -> ScoreSource:
    """Decide a model's kind of source, from its own keys and its family's."""
    if model.is_given:
        settings = GivenScores(**model.model_dump(include=set(GivenScores.model_fields)))
        return Given(id=model.id, settings=settings)
    if model.id == NO_MODEL:
        return NoModel(id=model.id)
    if model.is_held:
        return Held(id=model.id, scoring=scoring)
    if release:
        return Published(id=model.id, release=release)
    if training and model.recipe:
        return Trained(
            id=model.id,
            scoring=scoring,
            recipe=model.recipe,
            architecture=model.architecture,
            text=training.text,
        )
    return Pretrained(id=model.id, scoring=scoring, revision=model.revision)
