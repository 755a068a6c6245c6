"""This module lists the analyses that a study can ask for, and imports none of them."""

import ast
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from readscale.schema import Schema
from readscale.scoring.settings import ContextName

Perplexity = Annotated[float, Field(gt=1)]


class NoSettings(Schema):
    """These are the settings of an analysis that takes no options."""


class DifferenceSettings(Schema):
    all_pairs: bool = False
    """If this is true, every model is compared with every other."""


class PerplexitySettings(Schema):
    turn: Perplexity | None = None
    """The models are divided at this perplexity. By default it is their median."""


class ContextSettings(Schema):
    short: ContextName = "sentence:1"
    """This is the short context."""
    full: ContextName = "sentence:all"
    """This is the context that it is compared with."""
    from_position: dict[str, int] = {"en": 13, "ja": 7}
    """The analysis of long contexts uses words from this place in the sentence on, by language. In
    other languages it uses all.
    """


class LanguageSettings(Schema):
    perplexities: dict[str, dict[str, Perplexity]] = {}
    """These are perplexities from elsewhere, by family and language."""


class Analyses(Schema):
    """Each key turns an analysis on. The first seven run unless they are set to null."""

    trend: NoSettings | None = NoSettings()
    """This gives the slope of ΔLL on model size."""
    differences: DifferenceSettings | None = DifferenceSettings()
    """This gives the paired differences between models."""
    coefficient: NoSettings | None = NoSettings()
    """This lists the effect of surprisal in ms per bit, for protocols with `folds: texts`."""
    ceiling: NoSettings | None = NoSettings()
    """This estimates how much of the variance any model could explain."""
    forms: NoSettings | None = NoSettings()
    """This compares the forms of predictability."""
    effects: NoSettings | None = NoSettings()
    """This gives an experiment's observed and predicted effects."""
    peak: NoSettings | None = NoSettings()
    """This finds the turning point."""
    remedies: NoSettings | None = None
    """This gives the slope on size when each model has its best temperature, layer or context."""
    perplexity: PerplexitySettings | None = None
    """This relates ΔLL to perplexity."""
    uniformity: NoSettings | None = None
    """This asks how evenly reading times are spread over a sentence."""
    context: ContextSettings | None = None
    """This compares a short context with a long one."""
    languages: LanguageSettings | None = None
    """This averages over languages, and compares them."""
    errors: NoSettings | None = None
    """This finds the words on which larger models err most."""
    specifications: NoSettings | None = None
    """This gives the slope on size under every protocol and setting."""

    def chosen(self) -> dict[str, Schema]:
        return {name: settings for name, settings in self if settings is not None}

    def possible_tables(self) -> list[str]:
        return [table for name in self.chosen() for table in TABLES[name].split()]


TABLES = {
    "trend": "trends wins by_text left_out_texts",
    "differences": "differences",
    "coefficient": "summed_coefficients",
    "effects": "effects",
    "remedies": "remedies remedy_points",
    "peak": "peaks peak_points pooled_slopes",
    "ceiling": "ceilings",
    "forms": "form_gains contrasts links responses",
    "perplexity": "perplexity_correlations perplexity_slopes turn_slopes slope_counts "
    "factor_levels factor_effects",
    "uniformity": "variation position_curves position_slopes "
    "category_effects category_correlations",
    "context": "context_gains gain_by_size baseline_tests training_effects "
    "long_context long_context_tests",
    "languages": "language_means language_trends language_points language_correlations",
    "errors": "subsets subset_errors tested_subsets quintiles quintile_slopes",
    "specifications": "specifications specification_counts",
}


# These columns stay even if they are empty in every row, since a blank there has a meaning.
KEPT_COLUMNS = {
    "peaks": ("ppl_low", "ppl_high"),
    "perplexity_correlations": ("estimate", "low", "high", "p_value"),
}
# These tables give their estimate as `relative` too, so a claim's margin may be a percentage.
WITH_RELATIVE = (
    *("trends", "contrasts", "perplexity_slopes", "turn_slopes", "factor_effects"),
    *("context_gains", "gain_by_size", "training_effects"),
)
# These columns repeat the papers' own tests, which take rows or related models to be independent.
PAPERS_TESTS = {
    "perplexity_correlations": "low high p_value",
    "perplexity_slopes": "p_one_tailed",
    "slope_counts": "p_value",
    "category_effects": "p_value",
    "category_correlations": "low high p_value",
    "context_gains": "p_permutation",
    "gain_by_size": "p_permutation",
    "baseline_tests": "estimate",
    "long_context_tests": "p_value",
    "language_correlations": "low high p_value",
    "contrasts": "p_permutation p_permutation_by",
    "subsets": "low high p_value",
}


def analysis_module(name: str) -> str:
    return f"readscale.analyses.{'residuals' if name == 'errors' else name}"


def _condition(condition: str) -> str:
    try:
        ast.parse(" ".join(condition.split()), mode="eval")
    except SyntaxError:
        raise ValueError("write a condition such as `high < 0`") from None
    return " ".join(condition.split())


Condition = Annotated[str, AfterValidator(_condition)]


def _margin(margin: Any) -> float | str:
    if not re.fullmatch(r"\d*\.?\d+(e-?\d+)?%?", text := str(margin)):
        raise ValueError("give a number of 0 or more, or a share of the models' ΔLL such as 10%")
    return text if text.endswith("%") else float(text)


class Claim(Schema):
    """A claim is decided by the row of `table` that `where` picks.

    It gives either a `direction`, for the rule that all studies share, or conditions of its own.
    """

    claim: str
    """This is the claim, as a sentence."""
    paper_value: Annotated[str, BeforeValidator(str)] = ""
    """This is what the paper reported. It is only shown."""
    table: str
    """This is the analysis's table that decides the claim, such as `trends`."""
    where: Condition | None = None
    """This condition picks one row of that table."""
    value: str = "estimate"
    """This is the column to judge."""
    differences: str = ""
    """This says how the study differs from the paper. It is only shown."""
    models: dict[Literal["parameters", "perplexity"], tuple[float, float]] = {}
    """This is the range of `parameters` or `perplexity` that the claim is about. Models outside it
    cannot test the claim.
    """

    direction: Literal["positive", "negative", "none", "not positive", "not negative"] | None = None
    """`positive` and `negative` claim an effect. The others claim that there is none."""
    margin: Annotated[float | str, BeforeValidator(_margin)] = 0.0
    """This is the smallest effect that matters. It is a number, or a percentage of the models' mean
    ΔLL.
    """
    against: float = 0.0
    """This is the value that stands for no effect."""
    every: bool = False
    """If this is true, `where` may pick several rows, and the claim is about each of them."""

    supported: Condition | None = None
    """This is a rule of your own in place of a `direction`, such as `high < 0`."""
    contradicted: Condition | None = None
    """This is your rule for the opposite verdict, such as `low > 0`."""

    @model_validator(mode="after")
    def _has_one_rule(self) -> Self:
        if bool(self.direction) == bool(self.supported) or (self.direction and self.contradicted):
            raise ValueError("give either a `direction`, or `supported` and `contradicted`")
        if self.supported and (self.margin or self.against or self.every):
            raise ValueError("`margin`, `against` and `every` need a `direction`")
        if self.denies_effect and not self.margin_size:
            raise ValueError("a claim of no effect needs a `margin` above 0")
        if self.has_relative_margin and (self.value != "estimate" or self.against):
            raise ValueError("a margin in percent is only for `estimate`, against 0")
        if self.has_relative_margin and self.table not in WITH_RELATIVE:
            raise ValueError(f"a margin in percent needs one of {', '.join(WITH_RELATIVE)}")
        return self

    @property
    def denies_effect(self) -> bool:
        return self.direction in ("none", "not positive", "not negative")

    @property
    def has_relative_margin(self) -> bool:
        return isinstance(self.margin, str)

    @property
    def margin_size(self) -> float:
        return float(self.margin[:-1]) / 100 if isinstance(self.margin, str) else self.margin
