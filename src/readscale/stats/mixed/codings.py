"""This module reports how a design turned each factor into numbers."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from formulaic.transforms.contrasts import TreatmentContrasts

from readscale.stats.mixed.columns import Recipe
from readscale.stats.mixed.design import Design
from readscale.stats.mixed.factors import dictionary_order, listed


@dataclass(frozen=True)
class Coding:
    name: str
    levels: list[Any]
    contrasts: Any  # formulaic's
    is_reduced: bool  # some term has one column fewer than there are levels
    is_sorted: bool  # nobody chose the levels' order
    place: str

    @property
    def matrix(self) -> pd.DataFrame:
        return self.contrasts.get_coding_matrix(self.levels, reduced_rank=self.is_reduced)

    @property
    def reference(self) -> Any:
        if not (self.is_reduced and isinstance(self.contrasts, TreatmentContrasts)):
            return None
        return self.contrasts.get_drop_field(self.levels, reduced_rank=False)

    def __str__(self) -> str:
        if not self.is_reduced:
            how = "there is an effect for each level, and no reference level"
        elif self.reference is None:
            kind = getattr(self.contrasts, "kind", type(self.contrasts).__name__)
            how = f"{kind}, with the levels in the order {listed(self.levels)}"
        else:
            how = f"the reference level is {self.reference}"
            is_default = self.is_sorted and self.contrasts == TreatmentContrasts()
            if is_default and (usual := dictionary_order(self.levels)[0]) != self.reference:
                choice = f"reference={ {self.name: usual}!r}"
                how += f". R usually takes {usual}; for that, give {choice}"
        return f"{self.name}{self.place}: {how}"


def codings_of(design: Design) -> list[Coding]:
    """List the factors of the fixed effects, and any that a random term codes in another way."""
    codings = _codings(design.fixed.recipe, "")
    for term in design.terms:
        known = [(c.name, c.levels, c.is_reduced, c.reference) for c in codings]
        codings += [
            c
            for c in _codings(term.columns.recipe, f", by {term.part.group_name}")
            if (c.name, c.levels, c.is_reduced, c.reference) not in known
        ]
    return codings


def _codings(recipe: Recipe, place: str) -> list[Coding]:
    terms = [term for row in recipe.spec.structure for term in row.scoped_terms]
    reduced = {own.factor.expr for term in terms for own in term.factors if own.reduced}
    codings = []
    for factor, state in recipe.spec.factor_contrasts.items():
        name = recipe.variables[factor.expr].name
        is_sorted = recipe.memories.get(name, {}).get("is_sorted", False)
        is_sorted &= name not in recipe.reference
        levels, is_reduced = list(state.levels), factor.expr in reduced
        codings.append(Coding(name, levels, state.contrasts, is_reduced, is_sorted, place))
    order = [variable.name for variable in recipe.variables.values()]
    return sorted(codings, key=lambda coding: order.index(coding.name))
