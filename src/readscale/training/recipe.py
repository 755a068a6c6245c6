"""What a user can choose about training. Importing this does not import torch."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from readscale.schema import AnyNumberOf, Schema, added_later

Positive = Annotated[int, Field(gt=0)]
Share = Annotated[float, Field(ge=0, lt=1)]


class TextSource(Schema):
    """In `config` and `files`, {language} stands for its code, or for its entry in `codes`."""

    title: str
    dataset: str | None = None
    config: str | None = None
    revision: str | None = None
    split: str = "train"
    files: AnyNumberOf[str] = ()
    column: str = "text"
    simulated: Positive | None = None  # sentences of an artificial language
    codes: dict[str, str] = {}
    labels: AnyNumberOf[str] = ()
    detokenise: bool = added_later(False)  # if spaces stand around its punctuation

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(map(bool, (self.dataset, self.files, self.simulated))) != 1:
            raise ValueError("give either a dataset or files")
        return self

    def filled(self, template: str, language: str) -> str:
        return template.replace("{language}", self.codes.get(language, language))


class Training(Schema):
    """What the models of a family share."""

    text: TextSource
    tokens: Positive | None = None
    vocabulary: Annotated[int, Field(ge=258)] = 8192
    unit: Literal["passage", "sentence"] = "passage"

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if self.text.dataset and not self.tokens:
            raise ValueError("a data set needs a budget of tokens")
        return self


class _Recipe(Schema):
    trainer: ClassVar[str]  # the module of this package that trains it
    fraction: Annotated[float, Field(gt=0, le=1)] = 1.0


class NGramRecipe(_Recipe):
    trainer = "kneser_ney"
    kind: Literal["ngram"]
    order: Annotated[int, Field(ge=2, le=5)] = 5


class PcfgRecipe(_Recipe):
    trainer = "grammar"
    kind: Literal["pcfg"]
    treebank: str


class NeuralRecipe(_Recipe):
    trainer = "neural"
    kind: Literal["transformer", "lstm"]
    layers: Positive
    width: Positive
    hidden: Positive | None = None  # of the feed-forward layers, or the LSTM's state
    heads: Positive = 1
    block: Annotated[int, Field(ge=2)] = 128
    dropout: Share = 0.0
    updates: Positive
    batch: Positive = 2048  # tokens
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.002
    warmup: Positive = 100
    schedule: Literal["inverse_sqrt", "cosine"] = "inverse_sqrt"
    last_update: Positive | None = None  # where a cosine ends
    weight_decay: Share = 0.01
    betas: tuple[Share, Share] = (0.9, 0.98)
    clip: Annotated[float, Field(gt=0)] | None = 1.0
    precision: Literal["auto", "float32"] = "auto"
    seed: Annotated[int, Field(ge=0)] = 0
    breaks: bool = False

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.kind == "transformer" and self.width % (2 * self.heads):
            raise ValueError("width must be an even multiple of heads")
        if self.batch % self.block:
            raise ValueError("batch must be a multiple of block")
        if self.updates > (self.last_update or self.updates):
            raise ValueError("updates must not pass last_update")
        return self


Recipe = NGramRecipe | PcfgRecipe | NeuralRecipe
RECIPES: dict[str, type[Recipe]] = {
    "ngram": NGramRecipe,
    "pcfg": PcfgRecipe,
    "lstm": NeuralRecipe,
    "transformer": NeuralRecipe,
}
