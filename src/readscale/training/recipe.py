"""What a user can choose about training. Importing this does not import torch."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from readscale.schema import AnyNumberOf, Schema, added_later

Positive = Annotated[int, Field(gt=0)]
Share = Annotated[float, Field(ge=0, lt=1)]


class TextSource(Schema):
    """In `config` and `files`, {language} stands for its code, or for its entry in `codes`."""

    title: str
    """This is what the results call the text."""
    dataset: str | None = None
    """This is a data set on the Hugging Face hub."""
    config: str | None = None
    """This is the data set's configuration. It may hold `{language}`."""
    revision: str | None = None
    """This is the data set's branch, tag or commit."""
    split: str = "train"
    """This is the data set's split."""
    files: AnyNumberOf[str] = ()
    """These are files of UTF-8 text, JSON lines, CSV or Parquet, in place of a data set. Their
    names may hold `{language}`.
    """
    column: str = "text"
    """This is the column that has the text."""
    simulated: Positive | None = None
    """This many sentences of an artificial language are used, in place of real text."""
    codes: dict[str, str] = {}
    """This gives the text that stands for `{language}`, where that is not the language's code."""
    labels: AnyNumberOf[str] = ()
    """These caveats are added to the results of every model that is trained on the text."""
    detokenise: bool = added_later(False)
    """Set this to `true` if the text has spaces before its punctuation, as WikiText does."""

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
    """This is `wikipedia` (the default), `public`, `wikitext-103`, `small-sample` or `simulated`.
    It may also be a mapping that describes a text of your own.
    """
    tokens: Positive | None = None
    """This is how many tokens of the text to use. A data set needs it, and is read only that far.
    By default all of a file is used.
    """
    vocabulary: Annotated[int, Field(ge=258)] = 8192
    """This is the number of tokens that the tokenizer has."""
    unit: Literal["passage", "sentence"] = "passage"
    """Under `passage`, a start token comes before each line, and short lines are joined up to 100
    tokens. Under `sentence`, each sentence has its own start token.
    """

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if self.text.dataset and not self.tokens:
            raise ValueError("a data set needs a budget of tokens")
        return self


class _Recipe(Schema):
    trainer: ClassVar[str]  # the module of this package that trains it
    fraction: Annotated[float, Field(gt=0, le=1)] = 1.0
    """This is the share of the text to train on. It may be a list."""


class NGramRecipe(_Recipe):
    trainer = "kneser_ney"
    kind: Literal["ngram"]
    """This makes the model an n-gram."""
    order: Annotated[int, Field(ge=2, le=5)] = 5
    """This is the n of the n-gram, from 2 to 5. It may be a list."""


class PcfgRecipe(_Recipe):
    trainer = "grammar"
    kind: Literal["pcfg"]
    """This makes the model a probabilistic context-free grammar."""
    treebank: str
    """This is a file or a folder of Penn-style trees."""


class NeuralRecipe(_Recipe):
    trainer = "neural"
    kind: Literal["transformer", "lstm"]
    """This chooses the kind of neural network."""
    layers: Positive
    """This is the number of layers."""
    width: Positive
    """This is the size of the embeddings."""
    hidden: Positive | None = None
    """This is the size of a Transformer's feed-forward layers, by default 4 × `width`. For an LSTM
    it is the size of the state, by default `width`.
    """
    heads: Positive = 1
    """This is the number of a Transformer's attention heads."""
    block: Annotated[int, Field(ge=2)] = 128
    """This is the number of tokens in one training sequence. It is also a Transformer's window."""
    dropout: Share = 0.0
    """This is the rate of dropout."""
    updates: Positive
    """This is the number of updates. A list gives checkpoints of one run."""
    batch: Positive = 2048
    """This is the number of tokens in an update."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.002
    """This is the highest learning rate of AdamW."""
    warmup: Positive = 100
    """The learning rate rises for this many updates."""
    schedule: Literal["inverse_sqrt", "cosine"] = "inverse_sqrt"
    """This says how the learning rate then falls. A cosine ends at a twentieth of the highest."""
    last_update: Positive | None = None
    """A cosine schedule ends at this update. By default that is the last checkpoint."""
    weight_decay: Share = 0.01
    """This is AdamW's weight decay."""
    betas: tuple[Share, Share] = (0.9, 0.98)
    """These are AdamW's two decay rates."""
    clip: Annotated[float, Field(gt=0)] | None = 1.0
    """The gradient's norm is clipped to this. `null` turns that off."""
    precision: Literal["auto", "float32"] = "auto"
    """Under `auto`, products are in bfloat16 where the hardware has it. An LSTM on a GPU always
    uses float32.
    """
    seed: Annotated[int, Field(ge=0)] = 0
    """This seeds the weights and the order of the text. It may be a list."""
    breaks: bool = False
    """If this is true, each sentence is cut at a random word and the pieces are shuffled, as in
    Kuribayashi et al. (2022). It may be a list.
    """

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
