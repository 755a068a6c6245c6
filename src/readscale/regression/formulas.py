"""This module writes a protocol's two formulas, less what a corpus cannot supply or identify."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from readscale.regression.estimators import ESTIMATORS
from readscale.regression.forms import FREE
from readscale.regression.protocol import COVARIATES, PLACEHOLDER, Protocol, names_in, split_lag
from readscale.stats.mixed.formula import Formula, RandomPart, parse_formula, quoted, terms_of


@dataclass(frozen=True)
class Formulas:
    baseline: Formula
    full: Formula
    notes: list[str]


def write_formulas(protocol: Protocol, data: pd.DataFrame) -> Formulas:
    response = "log(time)" if protocol.transform == "log" else "time"
    written = parse_formula(f"{response} ~ {protocol.right_side}")
    lacking = [
        name
        for name in names_in(protocol.right_side)
        if name != PLACEHOLDER
        and (name not in data or (_may_be_constant(name) and data[name].nunique() < 2))
    ]
    notes = [f"Left out, as the corpus lacks it: {', '.join(lacking)}."] if lacking else []
    lacking += [name for name in names_in(protocol.right_side) if _is_unwanted(name, protocol)]
    widest = protocol.terms(protocol.model_columns)
    possible = [part for part in written.random if not set(part.group) & set(lacking)]
    random = [part for part in possible if _is_identified(part, widest, lacking, data)]
    if unidentified := [part.group_name for part in possible if part not in random]:
        groups = ", ".join(dict.fromkeys(unidentified))
        notes.append(f"Left out, as these rows cannot identify them: random effects by {groups}.")

    def filled(names: tuple[str, ...]) -> Formula:
        predictors = [term for term in protocol.terms(names) if not _is_unwanted(term, protocol)]
        kept = tuple(block for part in random for block in _filled_parts(part, predictors, lacking))
        fixed = _fill(written.fixed, predictors, lacking)
        if protocol.forms == (FREE,) and ESTIMATORS[protocol.estimator_name].fits_smooths:
            fixed = re.sub(r"\bsurprisal_lag\d+\b", rf"s(\g<0>, k={protocol.basis})", fixed)
        return Formula(response, fixed, kept)

    return Formulas(filled(protocol.against), filled(protocol.predictors), notes)


def _is_unwanted(name: str, protocol: Protocol) -> bool:
    base, lag = split_lag(name)
    return base in protocol.without or (lag > 0 and "spillover" in protocol.without)


def _may_be_constant(name: str) -> bool:
    """Say whether a column may lack variation, as `sentence_last_lag1` does in single sentences."""
    return name in COVARIATES or name.startswith("sentence_last_lag")


def _filled_parts(
    part: RandomPart, predictors: Sequence[str], lacking: Sequence[str]
) -> list[RandomPart]:
    apart: list[Sequence[str]] = [[name] for name in predictors] if part.uncorrelated else []
    blocks = dict.fromkeys(_fill(part.effects, names, lacking) for names in apart or [predictors])
    return [replace(part, effects=block) for block in blocks if block != "0"]


def _fill(expression: str, predictors: Sequence[str], lacking: Sequence[str]) -> str:
    terms = list(_terms(expression, predictors, lacking))
    return " + ".join(terms if "1" in terms else ["0", *terms])


def _terms(expression: str, predictors: Sequence[str], lacking: Sequence[str]) -> Iterator[str]:
    for factors in terms_of(expression):
        term = ":".join(factors)
        if set(names_in(term)) & set(lacking):
            continue
        if PLACEHOLDER in names_in(term):
            yield from (term.replace(PLACEHOLDER, quoted(name)) for name in predictors)
        else:
            yield term


def _is_identified(
    part: RandomPart, predictors: Sequence[str], lacking: Sequence[str], data: pd.DataFrame
) -> bool:
    levels = data.groupby(list(part.group), observed=True).ngroups
    return levels > 1 and levels * len(list(_terms(part.effects, predictors, lacking))) < len(data)
