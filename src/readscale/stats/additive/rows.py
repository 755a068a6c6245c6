"""This module reads and checks the columns that an additive model's formula names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_complex_dtype, is_numeric_dtype

from readscale.errors import ReadscaleError
from readscale.stats.additive.formula import AdditiveFormula
from readscale.stats.mixed.columns import Floats, refuse_missing


@dataclass(frozen=True)
class Rows:
    numbers: dict[str, Floats]
    groups: pd.Series  # without random terms, all rows are in one group
    varying: list[Floats]  # what each random effect multiplies


def read_rows(formula: AdditiveFormula, data: pd.DataFrame, fitting: bool) -> Rows:
    if not isinstance(data, pd.DataFrame) or (fitting and data.empty):
        raise ReadscaleError("The data must be a pandas DataFrame with at least one row.")
    names = [formula.response] * fitting + formula.predictors
    numbers = {name: _numbers(name, _column(name, data)) for name in names}
    ones = np.ones(len(data))
    groups = _column(formula.group, data) if formula.group else pd.Series(ones)
    if fitting:
        for name, values in numbers.items():
            if np.ptp(values) == 0:
                role = "response" if name == formula.response else "column"
                raise ReadscaleError(f"The {role} {name} is the same in every row.")
        if formula.group and groups.nunique() in (1, len(data)):
            raise ReadscaleError(
                f"The group {formula.group} has only one level, or only one row in each, so its "
                "variance cannot be estimated."
            )
    return Rows(numbers, groups, [numbers[name] if name else ones for name in formula.varying])


def _column(name: str, data: pd.DataFrame) -> pd.Series:
    if name not in data:
        raise ReadscaleError(f"{name} is not a column. Columns: {', '.join(map(str, data))}.")
    column = data[name]
    if column.ndim > 1:
        raise ReadscaleError(f"The data has several columns named {name}.")
    if column.hasnans:
        refuse_missing(column.to_frame())
    return column.infer_objects()


def _numbers(name: str, column: pd.Series) -> Floats:
    if not is_numeric_dtype(column) or is_complex_dtype(column):
        raise ReadscaleError(f"{name} must hold numbers or truth values, not {column.dtype}.")
    values = column.to_numpy(float)
    if infinite := np.isinf(values).sum():
        raise ReadscaleError(f"{name} is infinite in {infinite} rows.")
    return values
