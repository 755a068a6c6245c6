"""A regression protocol, as data."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from readscale.schema import AnyNumberOf, OneOrMore, Schema


class Protocol(Schema):
    """ΔLL compares `controls + predictors` with `controls + against`, all at lags 0 to `lags`."""

    controls: AnyNumberOf[Literal["length", "frequency"]] = ("length", "frequency")
    predictors: OneOrMore[str] = ("surprisal",)
    against: AnyNumberOf[str] = ()
    lags: Annotated[int, Field(ge=0)] = 2
    folds: Annotated[int, Field(ge=2)] = 10
    skips: Literal["zero", "excluded"] = "zero"
    interval: Literal["texts", "rows"] = "texts"
    # Take every predictor, and each model's rows, from the authors' own tables.
    published_table: bool = False

    @model_validator(mode="after")
    def _compares_something(self) -> Self:
        if set(self.predictors) <= set(self.against):
            raise ValueError("predictors must hold something that against does not")
        if self.published_table and self.lags > 2:
            raise ValueError("the published tables have lags up to 2 only")
        return self

    @property
    def model_columns(self) -> list[str]:
        """What a language model must supply."""
        return list(dict.fromkeys([*self.predictors, *self.against]))

    def terms(self, names: tuple[str, ...] | list[str]) -> list[str]:
        return [f"{name}_lag{lag}" for name in names for lag in range(self.lags + 1)]
