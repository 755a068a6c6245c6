"""This module finds the variables of an expression such as `a * log(b)`, and expands its terms.

A variable is a column or a call. formulaic does the expanding, and sees only a stand-in for each
variable, because it would read the inside of a call as Python.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from formulaic import Formula as TermList
from formulaic.errors import FormulaicError

from readscale.errors import ReadscaleError
from readscale.stats.mixed.syntax import REFUSED, TOKEN, Node, end_of_brackets, parse_expression

JOINERS = ("+", "-", "*", "/", ":", "^", "**", "(", ")")
STAND_IN = r"_v\d+_"
COVARIANCE_STRUCTURES = ("us", "diag", "cs", "ar1")


@dataclass(frozen=True)
class Variable:
    text: str  # as a formula would have it
    node: Node

    @property
    def name(self) -> str:
        """Give the text that begins the names of its coefficients."""
        if self.text[0] in "`{":
            return self.text[1:-1]
        return self.text


@dataclass(frozen=True)
class Terms:
    outline: str  # the expression, with stand-ins
    variables: dict[str, Variable]  # by stand-in
    expanded: tuple[tuple[str, ...], ...]  # each term's stand-ins, or "1"


@lru_cache(maxsize=1024)
def read_terms(expression: str) -> Terms:
    tokens, place = list(TOKEN.finditer(expression)), 0
    outline: list[str] = []
    stand_ins: dict[Variable, str] = {}
    while place < len(tokens):
        token, end = tokens[place], place + 1
        is_name = token["name"] not in (None, ".") or (token["quoted"] or " ")[0] == "`"
        if is_name or token[0] == "{":
            end = end if is_name else end_of_brackets(tokens, place)
            while end < len(tokens) and tokens[end][0] in ("(", "["):
                end = end_of_brackets(tokens, end)
            variable = _variable(expression[token.start() : tokens[end - 1].end()])
            outline.append(stand_ins.setdefault(variable, f"_v{len(stand_ins)}_"))
        else:
            outline.append(_joiner(tokens, place))
        place = end
    try:
        expanded = tuple(tuple(f.expr for f in t.factors) for t in TermList(" ".join(outline)))
    except (FormulaicError, SyntaxError, TypeError, StopIteration):
        raise ReadscaleError(
            f"Cannot read {expression!r}. Join its terms with +, -, *, : or /, and put any "
            "arithmetic inside I()."
        ) from None
    return Terms(
        " ".join(outline), {key: variable for variable, key in stand_ins.items()}, expanded
    )


def quoted(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


def _variable(text: str) -> Variable:
    if text[0] == "{":
        inner = _tidied(text[1:-1].strip())
        return Variable(f"{{{inner}}}", parse_expression(inner))
    if re.match(rf"({'|'.join(COVARIANCE_STRUCTURES)})\s*\([^(]*\|", text):
        raise ReadscaleError(
            f"The covariance structure of {text} is not supported. Write (x | group) for "
            "correlated effects, or (x || group) for uncorrelated ones."
        )
    node = parse_expression(text)
    is_column = node.kind == "name" and not text.startswith("Q(")
    return Variable(quoted(node.value) if is_column else _tidied(text), node)


def _tidied(text: str) -> str:
    """Space an expression as formulaic does, unless that would drop brackets that R needs."""
    node = parse_expression(text)
    try:
        (term,) = TermList(f"0 + {{{text}}}")
        tidy = str(term.factors[0].expr)
        return tidy if parse_expression(tidy) == node else text
    except (FormulaicError, SyntaxError, ValueError, ReadscaleError):
        return text


def _joiner(tokens: list[re.Match[str]], place: int) -> str:
    """Give what formulaic should see for a token between variables, or say why it cannot be."""
    token, expression = tokens[place], tokens[place].string
    before = tokens[place - 1][0] if place else ""
    after = tokens[place + 1][0] if place + 1 < len(tokens) else ""
    if token[0] in JOINERS:
        return token[0]
    if token[0] == "%in%" and after not in ("(", "c"):
        return ":"
    is_intercept = token[0] in ("0", "1") and not {before, after} & {"*", "/"}
    symbols = [other[0] for other in tokens]
    is_bracketed = symbols[:place].count("(") > symbols[:place].count(")")
    is_plain_one = token[0] == "1" and before != "-" and not {":", "/"} & set(symbols)
    if is_intercept and is_bracketed and not is_plain_one and before not in ("^", "**"):
        raise ReadscaleError(
            f"Cannot read {expression!r}: put the intercept's {token[0]} outside the brackets, "
            "or for arithmetic, write I(x - 1)."
        )
    if token["number"] and (is_intercept or before in ("^", "**", ":") or after == ":"):
        return token[0]
    if token[0] in ("|", "||"):
        raise ReadscaleError(f"Write a random term by itself, as (x | group): {expression}")
    if token["quoted"]:
        reason = "write a column's name without quotes, or in backticks"
    elif token[0] == ".":
        reason = "the dot for all other columns is not supported. Name each of them, as in a + b"
    elif token[0] in (",", "="):
        reason = "give data, reml and weights to lmer as arguments, outside the formula's text"
    elif token[0] == "%in%":
        reason = "to nest a term in several others, write a:b:c. To match values, write I(x %in% y)"
    elif token[0] in REFUSED:
        reason = REFUSED[token[0]]
    else:
        reason = f"{token[0]} belongs inside I(), as in I(x / 2), I(x > 0) or I(!late)"
    raise ReadscaleError(f"Cannot read {expression!r}: {reason}.")
