"""This module works out the value of an expression from the columns of a table."""

import difflib
import inspect
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS
from formulaic.utils.stateful_transforms import stateful_eval

from readscale.errors import ReadscaleError, first_line
from readscale.stats.mixed import contrasts, factors, functions
from readscale.stats.mixed.syntax import Node
from readscale.stats.mixed.values import (
    Factor,
    Memory,
    Unusable,
    apply_operator,
    apply_prefix,
    is_logical,
)

R_FUNCTIONS = functions.FUNCTIONS | factors.FUNCTIONS | contrasts.FUNCTIONS
PYTHON_TYPES = {kind.__name__: kind for kind in (int, float, str, bool)}
# These are formulaic's own functions, such as center(), and a few of Python's.
OTHER_FUNCTIONS = TRANSFORMS | PYTHON_TYPES | {f.__name__: f for f in (len, pow, list, sorted)}
# A column of the same name takes the place of any of these.
CONSTANTS = {
    **dict.fromkeys(["TRUE", "T", "True"], True),
    **dict.fromkeys(["FALSE", "F", "False"], False),
    **{"NULL": None, "None": None, "NA": np.nan, "Inf": np.inf, "pi": np.pi},
    **{name: TRANSFORMS[name] for name in ("Treatment", "Sum", "Helmert", "Poly", "Diff")},
    **PYTHON_TYPES,
}
ADVICE = {
    **dict.fromkeys(["s", "te", "ti"], "For a smooth curve, write ns(x, df = 4)"),
    **dict.fromkeys(["rcs", "pol"], "Write ns(x, df = 4) or poly(x, 2)"),
    **dict.fromkeys(["paste", "paste0"], "To cross two factors, write interaction(a, b)"),
    **dict.fromkeys(["reorder", "fct_relevel"], 'Write factor(x, levels = c("b", "a"))'),
    **dict.fromkeys(["matrix", "rbind"], "Write contrasts as cbind(c(…), c(…))"),
    **dict.fromkeys(["if_else", "case_when"], "Write ifelse(test, yes, no)"),
    "dummy": 'Write as.numeric(x == "level")',
    "Error": "Write a random term, such as (1 | subject)",
    "lmer": "Give only the formula as text",
}


def columns_of(node: Node, available: Collection[str] = ()) -> list[str]:
    """List the names in an expression that must be columns."""
    if node.kind == "name":
        return [node.value]
    return [name for name in node.names() if name in available or name not in CONSTANTS]


def refuse_absent(names: Collection[str], data: pd.DataFrame) -> None:
    for name in names:
        if name not in data:
            close = difflib.get_close_matches(name, map(str, data.columns), 1)
            guess = f" Did you mean {close[0]}?" if close else ""
            raise ReadscaleError(f"{name} is not a column of the data.{guess}")


def value_of(node: Node, table: pd.DataFrame, memories: dict[Any, Memory]) -> Any:
    """Evaluate a tree. Its calls fill `memories` on the fitted rows, and reuse them on others."""
    if node.kind == "constant":
        return node.value
    if node.kind == "name":
        return table[node.value] if node.value in table else CONSTANTS[node.value]
    if node.kind == "call" and node.value not in R_FUNCTIONS | OTHER_FUNCTIONS:
        advice = ADVICE.get(node.value, "Make it a column of the table before the fit")
        raise ReadscaleError(f"{node.value}() is not supported, in {node.text}. {advice}.")
    parts = [
        # The sum of C(cond, sum) is a name for contrasts, and no value.
        part.value
        if node.is_call("C") and place and part.kind == "name" and part.value not in CONSTANTS
        else value_of(part, table, memories)
        for place, part in enumerate(node.parts)
    ]
    memory = memories.setdefault(node, {})
    is_r = node.kind in ("operator", "index") or node.is_call(*R_FUNCTIONS)
    try:
        return _in_r(node, parts, memory) if is_r else _in_python(node, parts, table, memory)
    except Unusable as error:
        reason = str(error)
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        NameError,
        TypeError,
        ValueError,
    ) as error:
        reason = f"Python says: {first_line(error).rstrip('.')}"
        if is_r:
            reason = "a value in it is of the wrong kind or size"
        if node.is_call(*R_FUNCTIONS):
            reason += f". {_usage(node.value)}"
    raise ReadscaleError(f"Cannot evaluate {node.text}: {reason}.")


def _in_r(node: Node, parts: list[Any], memory: Memory) -> Any:
    if node.kind == "index":
        return _pick(parts[0], parts[1], of_column=node.value)
    if node.kind == "operator":
        return (apply_prefix if len(parts) == 1 else apply_operator)(node.value, *parts)
    function = R_FUNCTIONS[node.value]
    unnamed, named = _matched(node, parts, function)
    has_memory = "memory" in inspect.signature(function).parameters
    return function(*unnamed, **named, **({"memory": memory} if has_memory else {}))


def _matched(
    node: Node, parts: list[Any], function: Callable[..., Any]
) -> tuple[list[Any], dict[str, Any]]:
    """Match arguments as R does: the named ones first, and then the others in their order."""
    parameters = inspect.signature(function).parameters
    spellings = {_in_rs_spelling(name): name for name in parameters}
    spellings["data"] = "x"  # formulaic's name for it
    unnamed, named = _split_arguments(node, parts)
    named = {spellings.get(keyword, keyword): value for keyword, value in named.items()}
    for name, parameter in parameters.items():
        if unnamed and name not in named and parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
            named[name] = unnamed.pop(0)
    try:
        inspect.signature(function).bind(
            *unnamed, **named, **{n: {} for n in parameters if n == "memory"}
        )
    except TypeError:
        hint = ". To compare two values, write ==" * (node.value == "I")
        raise Unusable(f"its arguments do not fit. {_usage(node.value)}{hint}") from None
    return unnamed, named


def _split_arguments(node: Node, values: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    pairs = list(zip(node.keywords, values, strict=True))
    return [value for key, value in pairs if not key], {key: value for key, value in pairs if key}


def _in_rs_spelling(parameter: str) -> str:
    return parameter.rstrip("_").replace("_", ".").replace("boundary", "Boundary")


def _usage(function: str) -> str:
    shown = [
        "…" if parameter.kind == parameter.VAR_POSITIONAL else _in_rs_spelling(name)
        for name, parameter in inspect.signature(R_FUNCTIONS[function]).parameters.items()
        if name != "memory" and parameter.kind != parameter.VAR_KEYWORD
    ]
    hint = f". For each row's own, write p{function}(x, y)" * (function in ("min", "max"))
    return f"Here it is {function}({', '.join(shown)}){hint}"


def _pick(values: Any, index: Any, of_column: bool) -> Any:
    if of_column:
        matrix = pd.DataFrame(dict(values) if isinstance(values, dict) else np.asarray(values))
        if np.ndim(index) or not 1 <= index <= matrix.shape[1]:
            raise Unusable(f"choose one column, from 1 to {matrix.shape[1]}")
        return matrix.iloc[:, index - 1]
    if is_logical(index) or (np.ndim(index) == 0 and index == 0):  # the same in Python, or not R
        return values[index]
    raise Unusable("rows cannot be picked by number. Make it a column of the table before the fit")


def _in_python(node: Node, parts: list[Any], table: pd.DataFrame, memory: Memory) -> Any:
    parts = [part.values if isinstance(part, Factor) else part for part in parts]
    if node.kind == "attribute":
        return getattr(parts[0] if parts else np, node.value)
    if node.kind == "python":
        stateless = {name: R_FUNCTIONS[name] for name in (*functions.ELEMENTWISE, "log")}
        names = (
            CONSTANTS | TRANSFORMS | stateless | {"factor": TRANSFORMS["C"]} | dict(table.items())
        )
        return stateful_eval(node.text, names, None, memory, None)
    function = parts.pop(0) if node.kind == "method" else OTHER_FUNCTIONS[node.value]
    unnamed, named = _split_arguments(node, parts)
    if getattr(function, "__is_stateful_transform__", False):
        named["_state"] = memory
    return function(*unnamed, **named)
