"""This module splits an lme4 formula into its response, its fixed and its random terms."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from readscale.errors import ReadscaleError
from readscale.stats.mixed.expressions import columns_of
from readscale.stats.mixed.syntax import IN_QUOTES, parse_expression
from readscale.stats.mixed.terms import quoted as quoted
from readscale.stats.mixed.terms import read_terms


@dataclass(frozen=True)
class RandomPart:
    """Effects that vary by a group, and may be correlated with each other."""

    effects: str
    group: tuple[str, ...]  # columns, whose combinations are the levels
    uncorrelated: bool = field(default=False, compare=False)  # it is one part of a `||`

    @property
    def group_name(self) -> str:
        return ":".join(self.group)

    def __str__(self) -> str:
        return f"({self.effects} | {':'.join(map(quoted, self.group))})"


@dataclass(frozen=True)
class Formula:
    response: str
    fixed: str
    random: tuple[RandomPart, ...]

    def __str__(self) -> str:
        return " + ".join([f"{self.response} ~ {self.fixed}", *map(str, self.random)])


def parse_formula(formula: str) -> Formula:
    if not isinstance(formula, str):
        raise ReadscaleError('Give the formula as text, such as "time ~ bits + (1 | reader)".')
    sides = _split(_respelled(formula), "~")
    if len(sides) != 2 or not all(sides):
        raise ReadscaleError(f"The formula {formula!r} must read `response ~ terms`.")
    fixed: list[str] = []
    random: list[RandomPart] = []
    for summand in _split(sides[1].replace("-", "\0-"), "+\0"):
        summand = inner = summand.replace("\0", "")
        while inner[:1] == "(" and [*_outermost(inner)] == [len(inner) - 1]:
            inner = inner[1:-1].strip()
        if inner != summand and len(bars := _split(inner, "|")) > 1:
            random += _random_parts(summand, bars)
        elif re.match(r"-\s*offset\s*\(", summand):
            raise ReadscaleError(f"R would ignore the minus in {summand}. Write offset(-x).")
        elif summand:
            fixed.append(summand)
    if len(set(random)) < len(random):
        raise ReadscaleError(f"The formula {formula!r} has the same random term twice.")
    joined = re.sub(rf"({IN_QUOTES})|\+ -", lambda found: found[1] or "-", " + ".join(fixed)) or "1"
    read_terms(joined)  # to refuse now what could never be fitted
    return Formula(sides[0], joined, tuple(random))


def terms_of(expression: str) -> list[tuple[str, ...]]:
    """`a * b` is 1, a, b and a:b. Each term is given as its factors, quoted where need be."""
    terms = read_terms(expression)
    texts = {key: variable.text for key, variable in terms.variables.items()}
    return [tuple(texts.get(factor, factor) for factor in term) for term in terms.expanded]


def columns_in(formula: str | Formula, available: Collection[str] = ()) -> list[str]:
    """List the columns that a formula mentions, each once. It may lack `response ~`.

    Functions, arguments' names, contrasts and text in quotes are no columns. Inside a call, nor
    is a constant such as `T` or `pi`, unless `available` has a column of that name.

    >>> columns_in("log(rt) ~ C(cond, sum) + scale(word.len, scale = F) + (1 | subj)")
    ['rt', 'cond', 'word.len', 'subj']
    """
    if isinstance(formula, str):
        has_response = len(_split(formula, "~")) > 1
        formula = parse_formula(formula if has_response else f"1 ~ {formula}")
    nodes = [parse_expression(formula.response)]
    for expression in (formula.fixed, *(part.effects for part in formula.random)):
        nodes += [variable.node for variable in read_terms(expression).variables.values()]
    names = [name for node in nodes for name in columns_of(node, available)]
    return list(dict.fromkeys([*names, *(name for part in formula.random for name in part.group)]))


def _respelled(formula: str) -> str:
    """Spell powers, dotted columns and as.factor in the one way that coefficients' names have."""

    def respell(found: re.Match[str]) -> str:
        others = {"^": "**", "as.factor(": "factor("}
        return f"`{found['dotted']}`" if found["dotted"] else others.get(found[0], found[0])

    kept = rf"{IN_QUOTES}|\bcontr\.(?:sum|treatment|helmert|poly|SAS|sdif)\b"
    dotted = r"(?<![\w.])[^\W\d]\w*(?:\.\w+)+(?![\w.]|\s*\(|\s*=[^=])"
    return re.sub(rf"{kept}|\bas\.factor\(|(?P<dotted>{dotted})|\^", respell, formula)


def _random_parts(summand: str, bars: list[str]) -> Iterator[RandomPart]:
    effects, *between, groups = bars
    if between not in ([], [""]) or not effects or not groups:
        raise ReadscaleError(f"{summand} must read (effects | group) or (effects || group).")
    separate = [":".join(term) for term in terms_of(effects)]
    blocks = [term if term == "1" else f"0 + {term}" for term in separate] if between else [effects]
    for group in terms_of(f"0 + {groups}"):  # a/b is a and a:b
        columns = tuple(re.sub(r"^(?:factor|C)\((.*)\)$", r"\1", name).strip("`") for name in group)
        yield from (RandomPart(block, columns, bool(between)) for block in blocks)


def _split(text: str, separators: str) -> list[str]:
    cuts = [index for index in _outermost(text) if text[index] in separators]
    return [text[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _outermost(text: str) -> Iterator[int]:
    """The places after which no bracket or quote is open."""
    depth, quote = 0, ""
    for index, character in enumerate(text):
        if quote or character in "`'\"":
            quote = "" if character == quote else quote or character
        else:
            depth += (character in "([{") - (character in ")]}")
        if not depth and not quote:
            yield index
    if depth or quote:
        raise ReadscaleError(f"A bracket or quote is not closed in {text.replace(chr(0), '')!r}.")
