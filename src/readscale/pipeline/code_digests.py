"""These functions digest the code that a computation runs, so that an edit to it is noticed.

Comments, docstrings and layout do not count, and every version of Python gives the same digest.
"""

import ast
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from readscale.pipeline.fingerprints import digest

PACKAGE = Path(__file__).parents[1]
# A module may have a file of the same name beside it, which is then part of its code.
TEMPLATE_SUFFIXES = (".html", ".yaml")

# No digest covers these modules and packages, nor follows their imports.
EXEMPT = (
    # These decide a stored value only through settings and files that are fingerprinted.
    "config",
    "corpora.sources",
    "corpora.transfers",
    "schema",
    "scoring.hub",
    "stats.deconvolution.settings",
    "training.recipe",
    "pipeline.pins",
    "pipeline.specs",
    "pipeline.stages.plan",
    # These find, move and store values, and report on them, without changing any.
    "atomic",
    "console",
    "errors",
    "execution",
    "version",
    "pipeline.artifacts",
    "pipeline.code_digests",
    "pipeline.codecs",
    "pipeline.fingerprints",
    "pipeline.folders",
    "pipeline.inputs",
    "pipeline.locks",
    "pipeline.methods",
    "pipeline.output_folders",
    "pipeline.stage",
    "pipeline.store",
    "pipeline.stored_inputs",
    "pipeline.sync_marker",
    # These serve the commands and the public functions, whose answers are not stored.
    "api",
    "cli",
    "commands",
    "project",
    "corpora.wordlist",
    "pipeline.fitted_rows",
    "pipeline.in_memory",
    "stats.mixed.comparison",
    "stats.mixed.satterthwaite",
    "stats.mixed.summary",
)


@dataclass(frozen=True)
class ParsedModule:
    digest: str
    imports: frozenset[str]  # the modules of readscale that it imports, anywhere in the file


def code_digest(*modules: str, without: Collection[str] = ()) -> str:
    """Digest these modules, and all of readscale that they import except `without`."""
    return digest({name: parse(name).digest for name in modules_behind(modules, without)})


def modules_behind(modules: Iterable[str], without: Collection[str] = ()) -> set[str]:
    """Return these modules, all that they import directly or not, and the packages of them all."""
    reached: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if not (name in reached or name in without or is_exempt(name)):
            reached.add(name)
            waiting += [name.rpartition(".")[0], *parse(name).imports]
    return reached


def is_exempt(module: str) -> bool:
    return module == "readscale" or f"{module}.".startswith(
        tuple(f"readscale.{name}." for name in EXEMPT)
    )


@cache
def parse(module: str) -> ParsedModule:
    path = _file_of(module)
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    imports: list[ast.Import | ast.ImportFrom] = []
    code = _spell(ast.parse(path.read_bytes(), path), imports)
    templates = [path.with_suffix(suffix) for suffix in TEMPLATE_SUFFIXES]
    return ParsedModule(
        digest(code, [file.read_text("utf-8") for file in templates if file.is_file()]),
        frozenset(name for node in imports for name in _imported_by(node, package)),
    )


@cache
def _file_of(module: str) -> Path:
    place = PACKAGE.joinpath(*module.split(".")[1:])
    return place / "__init__.py" if (place / "__init__.py").is_file() else place.with_suffix(".py")


def _imported_by(node: ast.Import | ast.ImportFrom, package: str) -> Iterator[str]:
    parents = []
    if isinstance(node, ast.ImportFrom):
        parents = package.split(".")[: 1 - node.level or None] if node.level else []
        parents += [node.module] if node.module else []
    for alias in node.names:
        name = ".".join([*parents, alias.name])
        if name.startswith("readscale."):
            # `from a import b` names either the module a.b, or something inside a.
            is_module = alias.name.islower() and _file_of(name).is_file()
            yield name if is_module or not parents else ".".join(parents)


def _spell(node: Any, imports: list[ast.Import | ast.ImportFrom]) -> str:
    """Write a syntax tree as text without its docstrings, and add its imports to `imports`.

    Unlike `ast.dump`, this leaves out empty fields, which new versions of Python keep adding.
    """
    if isinstance(node, list):
        return ",".join([_spell(item, imports) for item in node if not _is_docstring(item)])
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return f"f({_spell_f_string(node, imports)})"
    if not isinstance(node, ast.AST):
        return str(node)
    if isinstance(node, ast.Import | ast.ImportFrom):
        imports.append(node)
    fields = [
        f"{name}({text})"
        for name, value in sorted(ast.iter_fields(node))
        if value is not None and (text := _spell(value, imports))
    ]
    return type(node).__name__ + "".join(fields)


def _spell_f_string(node: Any, imports: list[ast.Import | ast.ImportFrom]) -> str:
    """Write an f-string as one text, since versions of Python cut it into different pieces."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_spell_f_string(piece, imports) for piece in node.values)
    if isinstance(node, ast.FormattedValue):
        layout = _spell_f_string(node.format_spec, imports) if node.format_spec else ""
        return f"<{_spell(node.value, imports)}!{node.conversion}:{layout}>"
    return node.value.encode(errors="surrogatepass").hex()


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
