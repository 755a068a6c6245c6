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


class PerplexitySettings(Schema):
    turn: Perplexity | None = None  # by default the models' median


class ContextSettings(Schema):
    short: ContextName = "sentence:1"
    full: ContextName = "sentence:all"
    from_position: dict[str, int] = {"en": 13, "ja": 7}  # in the sentence; else 1


class LanguageSettings(Schema):
    perplexities: dict[str, dict[str, Perplexity]] = {}  # by family and language


class Analyses(Schema):
    """Each key turns an analysis on. The first seven run unless they are set to null."""

    trend: NoSettings | None = NoSettings()
    differences: DifferenceSettings | None = DifferenceSettings()
    coefficient: NoSettings | None = NoSettings()
    ceiling: NoSettings | None = NoSettings()
    forms: NoSettings | None = NoSettings()
    effects: NoSettings | None = NoSettings()
    peak: NoSettings | None = NoSettings()
    remedies: NoSettings | None = None
    perplexity: PerplexitySettings | None = None
    uniformity: NoSettings | None = None
    context: ContextSettings | None = None
    languages: LanguageSettings | None = None
    errors: NoSettings | None = None
    specifications: NoSettings | None = None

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
    paper_value: Annotated[str, BeforeValidator(str)] = ""
    table: str
    where: Condition | None = None
    value: str = "estimate"
    differences: str = ""
    # The least and the most that the claim is about. Other models cannot test it.
    models: dict[Literal["parameters", "perplexity"], tuple[float, float]] = {}

    direction: Literal["positive", "negative", "none", "not positive", "not negative"] | None = None
    margin: Annotated[float | str, BeforeValidator(_margin)] = 0.0  # the least effect that matters
    against: float = 0.0  # the value that stands for no effect
    every: bool = False  # `where` may pick several rows, and the claim is about each of them

    supported: Condition | None = None
    contradicted: Condition | None = None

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
