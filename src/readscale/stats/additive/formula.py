"""This module reads an additive model's formula, in which every variable is a plain column."""

import re
from dataclasses import dataclass
from functools import lru_cache

from readscale.errors import ReadscaleError
from readscale.stats.mixed.formula import RandomPart, parse_formula

NAME = r"(?:`[^`]+`|[^\W\d]\w*)"
SMOOTH = rf"(s|te)\(\s*({NAME}(?:\s*,\s*{NAME})*)\s*(?:,\s*k\s*=\s*(\d+)\s*)?\)"
DEFAULT_KNOTS = {"s": 10, "te": 5}


@dataclass(frozen=True)
class Term:
    columns: tuple[str, ...]
    knots: int = 2  # for each column; a natural spline with two is a line

    @property
    def is_linear(self) -> bool:
        return self.knots == 2


@dataclass(frozen=True)
class AdditiveFormula:
    response: str
    terms: tuple[Term, ...]
    group: str | None
    varying: tuple[str | None, ...]  # the columns whose slopes vary by group; None is the intercept

    @property
    def predictors(self) -> list[str]:
        fixed = [column for term in self.terms for column in term.columns]
        return list(dict.fromkeys([*fixed, *filter(None, self.varying)]))


@lru_cache
def parse_additive(formula: str) -> AdditiveFormula:
    parts = parse_formula(formula)
    summands = [summand.strip() for summand in re.findall(r"(?:`[^`]*`|[^+`])+", parts.fixed)]
    groups = list(dict.fromkeys(column for part in parts.random for column in part.group))
    if len(groups) > 1:
        raise ReadscaleError(f"Random terms must share one group, not {' and '.join(groups)}.")
    parsed = AdditiveFormula(
        response=_column(parts.response),
        terms=tuple(dict.fromkeys(_term(summand) for summand in summands if summand != "1")),
        group=groups[0] if groups else None,
        varying=tuple(dict.fromkeys(map(_varying, parts.random))),
    )
    if parsed.response in parsed.predictors:
        raise ReadscaleError(f"The response {parsed.response} is also a predictor.")
    return parsed


def _column(text: str) -> str:
    if not re.fullmatch(NAME, text):
        raise ReadscaleError(
            f"Cannot read {text!r}. An additive model always has an intercept, and its terms may "
            "be plain columns, s(x, k=10), te(x, z, k=5) or (1 + x || group)."
        )
    return text.strip("`")


def _term(text: str) -> Term:
    if not (smooth := re.fullmatch(SMOOTH, text)):
        return Term((_column(text),))
    kind, names, knots = smooth.groups()
    term = Term(tuple(map(_column, re.findall(NAME, names))), int(knots or DEFAULT_KNOTS[kind]))
    if kind == "s" and len(term.columns) > 1:
        raise ReadscaleError(f"{text} has several columns. Use te() for those.")
    if term.knots < 3:
        raise ReadscaleError(f"k must be at least 3, in {text}.")
    return term


def _varying(part: RandomPart) -> str | None:
    if part.effects == "1":
        return None
    if not (slope := re.fullmatch(rf"0\s*\+\s*({NAME})", part.effects)):
        raise ReadscaleError(
            f"{part} must be independent effects of plain columns, as in (1 + x || group)."
        )
    return _column(slope[1])
