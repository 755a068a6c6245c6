"""A formula and a table become a response, fixed effects and random terms, all of them checked."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from readscale.errors import ReadscaleError
from readscale.stats.mixed.columns import Columns, Floats, Ints, evaluate, mentions, refuse_missing
from readscale.stats.mixed.formula import Formula, RandomPart


@dataclass(frozen=True)
class RandomTerm:
    part: RandomPart
    columns: Columns
    codes: Ints  # each row's level
    levels: pd.Index


@dataclass(frozen=True)
class Design:
    response: Columns
    fixed: Columns
    terms: tuple[RandomTerm, ...]
    data: pd.DataFrame  # the columns that were used

    @property
    def y(self) -> Floats:
        return self.response.values[:, 0]

    def without_random_terms(self) -> "Design":
        return replace(self, terms=())

    def replayed(self, data: pd.DataFrame, with_response: bool = True) -> "Design":
        """The same design on other rows. Its groups have those rows' own levels."""
        for name in self.data.columns.intersection(data.columns):
            if _holds_numbers(data[name]) != _holds_numbers(self.data[name]):
                raise ReadscaleError(f"{name} holds numbers in one table and text in the other.")
        return Design(
            response=_replay(self.response, self.data, data) if with_response else self.response,
            fixed=_replay(self.fixed, self.data, data),
            terms=tuple(
                _term(t.part, _replay(t.columns, self.data, data), data) for t in self.terms
            ),
            data=data,
        )


def build_design(formula: Formula, data: pd.DataFrame) -> Design:
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise ReadscaleError("The data must be a pandas DataFrame with at least one row.")
    used = used_columns(formula, data)
    unused_levels = used.select_dtypes("category").columns
    used = used.assign(
        **{name: used[name].cat.remove_unused_categories() for name in unused_levels}
    )
    design = Design(
        response=evaluate(f"0 + I({formula.response})", used),
        fixed=evaluate(formula.fixed, used),
        terms=tuple(_term(part, evaluate(part.effects, used), used) for part in formula.random),
        data=used,
    )
    _check(formula, design)
    return design


def used_columns(formula: Formula, data: pd.DataFrame) -> pd.DataFrame:
    return data[[name for name in data if mentions(str(formula), name)]]


def _holds_numbers(column: pd.Series) -> bool:
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return is_numeric_dtype(column.cat.categories if is_categorical else column.infer_objects())


def _replay(columns: Columns, fitted: pd.DataFrame, data: pd.DataFrame) -> Columns:
    few = slice(None, None, max(2, len(fitted) // 7))
    if not np.allclose(evaluate(columns.recipe, fitted.iloc[few]).values, columns.values[few]):
        raise ReadscaleError(
            f"A term in {columns.recipe.formula} depends on the other rows, so it would mean "
            "something else in new ones. Use scale() or center(), or compute it beforehand."
        )
    return evaluate(columns.recipe, data)


def _term(part: RandomPart, columns: Columns, data: pd.DataFrame) -> RandomTerm:
    if absent := [name for name in part.group if name not in data]:
        raise ReadscaleError(f"The group {absent[0]} is not a column of the data.")
    keys = data[list(part.group)].reset_index(drop=True)
    refuse_missing(keys)
    groups = keys.groupby(list(part.group), sort=True, observed=True)
    return RandomTerm(part, columns, groups.ngroup().to_numpy(), groups.size().index)


def _check(formula: Formula, design: Design) -> None:
    rows, fixed = len(design.y), design.fixed
    if len(design.response.names) != 1:
        raise ReadscaleError(f"The response {formula.response} must be one numeric column.")
    if np.ptp(design.y) == 0:
        raise ReadscaleError(f"The response {formula.response} is the same in every row.")
    if rows <= len(fixed.names):
        raise ReadscaleError(f"{rows} rows are too few for {len(fixed.names)} fixed effects.")
    for columns in (fixed, *(term.columns for term in design.terms)):
        if (index := _first_dependent(columns.values)) is not None:
            raise ReadscaleError(
                f"{columns.names[index]} is collinear with the terms before it "
                f"({', '.join(columns.names[:index]) or 'it is all zero'}). Remove it."
            )
    if _first_dependent(np.column_stack([fixed.values, design.y])) is not None:
        raise ReadscaleError(f"The fixed effects give the response {formula.response} exactly.")
    for term in design.terms:
        group, effects = term.part.group_name, len(term.levels) * len(term.columns.names)
        if not effects:
            raise ReadscaleError(f"{term.part} has no effects.")
        if len(term.levels) == 1:
            raise ReadscaleError(f"The group {group} has only one level, so it has no variance.")
        if effects >= rows:
            raise ReadscaleError(
                f"The group {group} has {effects} random effects for {rows} rows, so they "
                "cannot be told from the residuals."
            )


def _first_dependent(values: Floats) -> int | None:
    unexplained = np.abs(np.diag(np.linalg.qr(values, mode="r")))
    dependent = np.flatnonzero(
        unexplained <= 1e-10 * np.linalg.norm(values, axis=0)[: len(unexplained)]
    )
    return int(dependent[0]) if len(dependent) else None
