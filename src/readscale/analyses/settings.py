"""This module lists the analyses that a study can ask for, and imports none of them."""

import ast
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from readscale.schema import Schema
from readscale.scoring.settings import ContextName

Perplexity = Annotated[float, Field(gt=1)]


class NoSettings(Schema):
    """These are the settings of an analysis that takes no options."""


class PerplexitySettings(Schema):
    turn: Perplexity | None = None  # by default the models' median


class ContextSettings(Schema):
    short: ContextName = "sentence:1"
    full: ContextName = "sentence:all"
    from_position: dict[str, int] = {"en": 13, "ja": 7}  # in the sentence; else 1


class LanguageSettings(Schema):
    perplexities: dict[str, dict[str, Perplexity]] = {}  # by family and language


class Analyses(Schema):
    """Each key turns an analysis on. The first three run unless they are set to null."""

    trend: NoSettings | None = NoSettings()
    ceiling: NoSettings | None = NoSettings()
    forms: NoSettings | None = NoSettings()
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
    "ceiling": "ceilings",
    "forms": "form_gains contrasts links responses",
    "perplexity": "perplexity_correlations perplexity_slopes slope_counts "
    "factor_levels factor_effects",
    "uniformity": "variation position_curves position_slopes "
    "category_effects category_correlations",
    "context": "context_gains gain_by_size baseline_tests training_effects "
    "long_context long_context_tests",
    "languages": "language_means language_trends language_points language_correlations",
    "errors": "subsets subset_errors quintiles quintile_slopes",
    "specifications": "specifications specification_counts",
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


class Claim(Schema):
    """A claim is decided by the one row of `table` that `where` picks."""

    claim: str
    paper_value: Annotated[str, BeforeValidator(str)] = ""
    table: str
    where: Condition | None = None
    value: str = "estimate"
    supported: Condition
    contradicted: Condition | None  # null where no result could speak against it
    differences: str = ""
