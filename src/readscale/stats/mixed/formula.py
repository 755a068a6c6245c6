"""Splits an lme4 formula into its parts. formulaic makes the matrices from each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from formulaic import Formula as TermList
from formulaic.errors import FormulaicError

from readscale.errors import ReadscaleError, first_line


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
    if unsupported := re.search(r"%in%|\boffset\(", formula):
        raise ReadscaleError(f"{unsupported[0].rstrip('(')} is not supported, in {formula!r}.")
    sides = _split(_as_python(formula.replace("as.factor(", "factor(")), "~")
    if len(sides) != 2 or not all(sides):
        raise ReadscaleError(f"The formula {formula!r} must read `response ~ terms`.")
    fixed: list[str] = []
    random: list[RandomPart] = []
    for summand in _split(sides[1].replace("-", "\0-"), "+\0"):
        summand = summand.replace("\0", "")
        is_enclosed = summand[:1] == "(" and [*_outermost(summand)] == [len(summand) - 1]
        if is_enclosed and len(bars := _split(summand[1:-1], "|")) > 1:
            random += _random_parts(summand, bars)
        elif "|" in summand and not re.match(r"\w+\(", summand):
            raise ReadscaleError(f"Write a random term by itself, as (x | group): {summand}")
        elif summand:
            fixed.append(summand)
    if len(set(random)) < len(random):
        raise ReadscaleError(f"The formula {formula!r} has the same random term twice.")
    return Formula(sides[0], " + ".join(fixed).replace("+ -", "-") or "1", tuple(random))


def terms_of(expression: str) -> list[tuple[str, ...]]:
    """`a * b` is 1, a, b and a:b. Each term is given as its factors, quoted where need be."""
    try:
        terms = TermList(expression)
    except (FormulaicError, SyntaxError) as error:
        raise ReadscaleError(f"Cannot read {expression!r}: {first_line(error)}") from None
    return [
        tuple(
            quoted(factor.expr) if factor.eval_method.value == "lookup" else factor.expr
            for factor in term.factors
        )
        for term in terms
    ]


def _as_python(formula: str) -> str:
    """Python evaluates what is inside a function, where ^ is no power and a name has no dot."""

    def translate(found: re.Match[str]) -> str:
        return found["quoted"] or (f"`{found['dotted']}`" if found["dotted"] else "**")

    in_quotes, dotted = r"`[^`]*`|'[^']*'|\"[^\"]*\"", r"\b[^\W\d]\w*(?:\.\w+)+(?![\w.(])"
    return re.sub(rf"(?P<quoted>{in_quotes})|(?P<dotted>{dotted})|\^", translate, formula)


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
            depth += (character in "([") - (character in ")]")
        if not depth and not quote:
            yield index
    if depth or quote:
        raise ReadscaleError(f"A bracket or quote is not closed in {text.replace(chr(0), '')!r}.")


def quoted(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"
