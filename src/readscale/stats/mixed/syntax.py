"""This module reads an expression such as `len - 5 > 0 & late` into a tree, as R reads it.

An argument that is not R but is Python, such as a list or a lambda, is kept whole as text.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

import pandas as pd

from readscale.errors import ReadscaleError

IN_QUOTES = r"`[^`]*`|'(?:\\.|[^'\\])*'|\"(?:\\.|[^\"\\])*\""
TOKEN = re.compile(
    rf"(?P<quoted>{IN_QUOTES})"
    r"|(?P<number>(?:\d+(?:_\d{3})*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?(?![\w.]))"
    r"|(?:[\w.]+::)?(?P<name>[\w.]+)"  # a package's name, as in splines::ns, is passed over
    r"|(?P<symbol>%[A-Za-z/*>]*%|\*\*|//|&&|\|[|>]|[<>=!]=|\S)"
)
COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
# These are in R's order, from the loosest to the tightest. `%`, `//` and `**` are Python's.
RANKS = [
    *(("|",), ("&",), ("not",), COMPARISONS, ("+", "-"), ("*", "/", "%", "//")),
    *(("%%", "%/%", "%in%"), (":",), ("sign",), ("^", "**")),
]
RANK = {symbol: rank for rank, symbols in enumerate(RANKS) for symbol in symbols}
PREFIXES = {"!": RANK["not"], "-": RANK["sign"], "+": RANK["sign"], "~": RANK["sign"]}
REFUSED = {
    "&&": "&& compares two single values. Write & to compare every row",
    "||": "|| compares two single values. Write | to compare every row",
    "$": "$ is not needed. Write the column's name alone, as in len for data$len",
    "|>": "|> is not supported. Write log(x) for x |> log()",
    "%>%": "%>% is not supported. Write log(x) for x %>% log()",
    "%*%": "%*% is not supported. Make the product a column of the table",
    "else": "if and else test one value. Write ifelse(test, yes, no) to test every row",
}


@dataclass(frozen=True)
class Node:
    """A node is one part of an expression. Two are equal if they mean the same.

    A `call` has the function's name as its value. `attribute`, `method` and `python` are Python.
    An attribute without a part is one of NumPy's.
    """

    kind: Literal["name", "constant", "operator", "call", "index", "attribute", "method", "python"]
    value: Any
    parts: tuple["Node", ...] = ()
    keywords: tuple[str, ...] = ()  # each argument's name, or ""
    text: str = field(default="", compare=False)

    def names(self) -> Iterator[str]:
        """Give every name that stands for a value, and not for a function or an argument."""
        if self.kind == "name":
            yield self.value
        elif self.kind == "python":
            yield from _python_names(self.text)
        for place, part in enumerate(self.parts):
            # The sum of C(cond, sum) is a kind of contrast.
            if not (self.is_call("C") and place and part.kind == "name"):
                yield from part.names()

    def is_call(self, *functions: str) -> bool:
        return self.kind == "call" and self.value in functions


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Node:
    reader = _Reader(text)
    node = reader.argument()
    if reader.next:
        raise reader.refusal()
    return node


def end_of_brackets(tokens: list[re.Match[str]], start: int) -> int:
    """Give the place after the bracket that closes the one at `start`."""
    depth = 0
    for place in range(start, len(tokens)):
        depth += (tokens[place][0] in ("(", "[", "{")) - (tokens[place][0] in (")", "]", "}"))
        if not depth:
            return place + 1
    raise ReadscaleError(f"A bracket or quote is not closed in {tokens[start].string!r}.")


class _Reader:
    """A reader moves through the tokens. It raises SyntaxError at whatever is not R."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.place = text, list(TOKEN.finditer(text)), 0

    @property
    def next(self) -> str:
        return self.tokens[self.place][0] if self.place < len(self.tokens) else ""

    def refusal(self) -> ReadscaleError:
        reasons = [REFUSED[token[0]] for token in self.tokens if token[0] in REFUSED]
        reason = reasons[0] if reasons else "check its brackets, commas and operators"
        return ReadscaleError(f"Cannot read {self.text}: {reason}.")

    def argument(self) -> Node:
        """Read as far as the next comma or closing bracket, as R or else as Python."""
        start = end = self.place
        while end < len(self.tokens) and self.tokens[end][0] not in (",", ")"):
            end = end_of_brackets(self.tokens, end)
        try:
            node = self._expression(0)
            if self.place == end:
                return node
        except SyntaxError:
            pass
        if any(re.fullmatch(r"%\w+%", t[0]) and t[0] not in RANK for t in self.tokens[start:end]):
            raise ReadscaleError(
                f"Cannot read {self.text}: the only operators between % signs are %in%, %% and "
                "%/%. For the opposite of %in%, write !x %in% c(…)."
            )
        self.place = end
        text = self._since(start)
        try:
            tree = ast.parse(_without_backticks(text), mode="eval")
        except SyntaxError:
            raise self.refusal() from None
        if isinstance(getattr(tree.body, "op", None), ast.And | ast.Or | ast.Not):
            raise ReadscaleError(f"Cannot read {text}: write &, | and ! for and, or and not.")
        sides = [
            side
            for part in ast.walk(tree)
            if isinstance(part, ast.Compare)
            for side in (part.left, *part.comparators)
        ]
        if any(isinstance(getattr(side, "op", None), ast.BitAnd | ast.BitOr) for side in sides):
            raise ReadscaleError(f"Put each comparison in {text} in brackets: (a > 0) & (b > 0).")
        return Node("python", ast.dump(tree), text=text)

    def _expression(self, loosest: int) -> Node:
        start = self.place
        if (prefix := self.next) in PREFIXES:
            self.place += 1
            operand = self._expression(max(PREFIXES[prefix], loosest * (prefix != "!")))
            node = Node("operator", prefix, (operand,), text=self._since(start))
        else:
            node = self._with_trailers(self._atom(), start)
        previous = ""
        while not (symbol := self.next).isalpha() and RANK.get(symbol, -1) >= loosest:
            if symbol in COMPARISONS and previous in COMPARISONS:
                raise ReadscaleError(
                    f"{self.text} has two comparisons in a row. Write a < x & x < b instead."
                )
            self.place += 1
            is_power, previous = symbol in ("^", "**"), symbol
            parts = (node, self._expression(RANK[symbol] + (not is_power)))
            node = Node("operator", "^" if is_power else symbol, parts, text=self._since(start))
        return node

    def _atom(self) -> Node:
        if not self.next:
            raise SyntaxError
        token, self.place = self.tokens[self.place], self.place + 1
        if token[0] == "(":
            inner = self._expression(0)
            self._take(")")
            return inner
        if token["number"] and re.fullmatch(r"0\d+", token[0]):  # which Python would not read
            return Node("constant", int(token[0]), text=token[0])
        if token["number"] or token[0][0] in "'\"":
            return Node("constant", ast.literal_eval(token[0].rstrip("L")), text=token[0])
        if token["symbol"]:
            raise SyntaxError
        name = token["name"] or token[0][1:-1]
        if self.next != "(":
            return Node("name", name, text=name)
        owner, *attributes = name.split(".")
        if owner == "np" and attributes:
            return _attributes(Node("attribute", attributes[0]), attributes[1:])
        if attributes and owner != "contr" and hasattr(pd.Series, attributes[0]):  # x.mean()
            return _attributes(Node("name", owner, text=owner), attributes)
        call = Node("call", name, *self._arguments())
        if name == "Q" and [part.kind for part in call.parts] == ["constant"]:  # formulaic's quote
            return Node("name", call.parts[0].value)
        return call

    def _with_trailers(self, node: Node, start: int) -> Node:
        while True:
            node = node if node.text else replace(node, text=self._since(start))
            if self.next == "(" and node.kind == "attribute":
                arguments, keywords = self._arguments()
                node = Node("method", None, (node, *arguments), keywords)
            elif re.fullmatch(r"(\.[^\W\d]\w*)+", self.next):
                node, self.place = _attributes(node, self.next.split(".")[1:]), self.place + 1
            elif self.next == "[" and node.kind != "attribute":
                self.place += 1
                of_column = self.next == ","
                self.place += of_column
                node = Node("index", of_column, (node, self._expression(0)))
                self._take("]")
            else:
                return node

    def _arguments(self) -> tuple[tuple[Node, ...], tuple[str, ...]]:
        self._take("(")
        arguments, keywords = [], []
        while self.next != ")":
            is_named = [token[0] for token in self.tokens[self.place + 1 : self.place + 2]] == ["="]
            keywords.append(self.next.strip("`'\"") if is_named else "")
            self.place += 2 * is_named
            arguments.append(self.argument())
            if self.next != ")":
                self._take(",")
        self.place += 1
        return tuple(arguments), tuple(keywords)

    def _take(self, symbol: str) -> None:
        if self.next != symbol:
            raise SyntaxError
        self.place += 1

    def _since(self, start: int) -> str:
        read = self.tokens[start : self.place]
        return self.text[read[0].start() : read[-1].end()] if read else ""


def _attributes(node: Node, names: list[str]) -> Node:
    for name in names:
        node = Node("attribute", name, (node,))
    return node


def _without_backticks(text: str) -> str:
    return re.sub(IN_QUOTES, lambda found: repr(found[0]) if found[0][0] == "`" else found[0], text)


def _python_names(text: str) -> list[str]:
    nodes = list(ast.walk(ast.parse(_without_backticks(text), mode="eval")))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in functions]
    own = {"np", "contr"} | {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    backticked = [found[1:-1] for found in re.findall(IN_QUOTES, text) if found[0] == "`"]
    return [*(node.id for node in names if node.id not in own), *backticked]
