"""This module applies a protocol's exclusion rules to a table, and says what it could not apply."""

import ast
import re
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
            for name in re.findall(r"(\w+) (?:!=|not in) ", " ".join(possible)):
                if name in table and (count := table[name].isna().sum()):
                    notes.append(f"The exclusion {reason} holds in {count:,} rows with no {name}.")
        if absent := ", ".join(name for name in names_in(rule) if name not in table):
            extent = "partly left out" if possible else "left out"
            notes.append(f"The exclusion {reason} was {extent}: there is no {absent}.")
    return masks, notes


def _alternatives(rule: str) -> list[str]:
    tree = ast.parse(rule, mode="eval").body
    is_or = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or)
    return [f"({ast.unparse(part)})" for part in (getattr(tree, "values", []) if is_or else [tree])]


def _unknown_categories(table: pd.DataFrame, reason: str, rule: str) -> Iterator[str]:
    """Yield a note for each category that a rule names but no row has, such as a misspelt reader.

    A comparison that does not suit the column's type raises an error.
    """
    for node in ast.walk(ast.parse(rule)):
        if not (isinstance(node, ast.Compare) and getattr(node.left, "id", None) in table):
            continue
        name, other = ast.unparse(node.left), node.comparators[0]
        is_numeric = table[name].dtype.kind in "biuf"
        if not is_numeric and isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            raise ReadscaleError(
                f"exclude.{reason}: {name} holds names, which have no order. List them, as in "
                f"`{name} in ['1', '2']`."
            )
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
    for name in used.select_dtypes(["str", "category"]):
        if re.search(rf"(^|\(|and |or |not ){name}($|\)| and| or)", rule):
            raise ReadscaleError(
                f"exclude.{reason}: {name} holds categories, so compare it with one, as in "
                f"`{name} == '{used[name].dropna().iloc[0]}'`."
            )
    for name in used.select_dtypes("float"):  # for a column of 0 and 1
        rule = re.sub(rf"\bnot {name}(?=$|\)| and| or)", f"({name} == 0)", rule)
    try:
        holds = used.eval(rule, resolvers=[R_CONSTANTS])
        return pd.Series(np.where(holds.fillna(0), True, False), index=table.index)
    except (AttributeError, NameError, NotImplementedError, TypeError, ValueError) as error:
        raise ReadscaleError(
            f"exclude.{reason}: cannot apply {rule!r}: {first_line(error)}"
        ) from None
