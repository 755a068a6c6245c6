"""This module applies a protocol's exclusion rules to a table, and says what it could not apply."""

import ast
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from readscale.errors import ReadscaleError, first_line
from readscale.regression.protocol import names_in

R_CONSTANTS = {"TRUE": True, "FALSE": False}


def apply_rules(
    table: pd.DataFrame, rules: Mapping[str, str]
) -> tuple[dict[str, pd.Series], list[str]]:
    """Give a mask of the rows that each rule excludes, and notes for the result."""
    masks: dict[str, pd.Series] = {}
    notes: list[str] = []
    for reason, rule in rules.items():
        possible = [part for part in _alternatives(rule) if set(names_in(part)) <= set(table)]
        if possible:
            notes += _unknown_categories(table, reason, " or ".join(possible))
            masks[reason] = _applies(table, reason, " or ".join(possible))
        if absent := ", ".join(name for name in names_in(rule) if name not in table):
            extent = "partly left out" if possible else "left out"
            notes.append(f"The exclusion {reason} was {extent}: there is no {absent}.")
    return masks, notes


def _alternatives(rule: str) -> list[str]:
    tree = ast.parse(rule, mode="eval").body
    is_or = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or)
    return [f"({ast.unparse(part)})" for part in (getattr(tree, "values", []) if is_or else [tree])]


def _unknown_categories(table: pd.DataFrame, reason: str, rule: str) -> Iterator[str]:
    """Find the comparisons that can never be true, as after a slip in a reader's name."""
    for node in ast.walk(ast.parse(rule)):
        if not (isinstance(node, ast.Compare) and getattr(node.left, "id", None) in table):
            continue
        name, other = ast.unparse(node.left), node.comparators[0]
        is_numeric = table[name].dtype.kind in "biuf"
        for part in getattr(other, "elts", [other]):
            if not isinstance(part, ast.Constant):
                continue
            if isinstance(part.value, str) == is_numeric:
                holds = "numbers, which need no" if is_numeric else "categories, which need"
                raise ReadscaleError(
                    f"exclude.{reason}: {name} holds {holds} quotes, but it is compared with "
                    f"{part.value!r}."
                )
            if not is_numeric and not (table[name] == part.value).any():
                yield f"The exclusion {reason} names {part.value!r}, but no row has that {name}."


def _applies(table: pd.DataFrame, reason: str, rule: str) -> pd.Series:
    used = table[names_in(rule)]
    # A column of 0 and 1 can then follow `not`.
    truths = [name for name, values in used.items() if f"not {name}" in rule and _is_0_or_1(values)]
    try:
        holds = used.astype(dict.fromkeys(truths, bool)).eval(rule, resolvers=[R_CONSTANTS])
        return pd.Series(np.where(holds.fillna(0), True, False), index=table.index)
    except (AttributeError, NameError, NotImplementedError, TypeError, ValueError) as error:
        raise ReadscaleError(
            f"exclude.{reason}: cannot apply {rule!r}: {first_line(error)}"
        ) from None


def _is_0_or_1(values: pd.Series) -> bool:
    return bool(values.isin([0, 1]).all())
