"""What a code digest covers, and how methods get their ids."""

import graphlib
import re
from pathlib import Path

import pytest
from methods.update import updated

from readscale.analyses.settings import Analyses, analysis_module
from readscale.pipeline import code_digests, methods
from readscale.pipeline.code_digests import PACKAGE, is_exempt, modules_behind, parse
from readscale.pipeline.methods import METHODS, STAGES, explain_change, method_digest, read_table

MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in PACKAGE.rglob("*.py")
}
SAMPLE = """
import math
from readscale import errors

class Shape:
    sides: int = 4

    def describe(self, width, *rest, name="é", **more):
        size = {"a": [1, 2.5, None], "b": b"x"}[name] if width > 0 else ...
        return f"{name!r:>{width}} has " f"{size:.2f}{math.pi=}" "%" + (lambda x=1: x)()
"""


@pytest.fixture
def digest_of(tmp_path, monkeypatch):
    """Digest a module `readscale.a.b` in a package of the given files."""

    def digest(files):
        for name, code in ({"a/__init__.py": "", "errors.py": ""} | files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(code.encode())
        clear()
        return code_digests.code_digest("readscale.a.b")

    def clear():
        parse.cache_clear()
        code_digests._file_of.cache_clear()

    monkeypatch.setattr(code_digests, "PACKAGE", tmp_path)
    yield digest
    clear()


def test_the_table_is_not_behind_the_code():
    current = {method: method_digest(method) for method in METHODS}
    listed = {method: entry["digest"] for method, entry in read_table().items()}
    assert listed == current, "Run `make methods`, and commit the table."
    assert all(step["reason"] for entry in read_table().values() for step in entry["ids"])


def test_every_module_is_in_some_digest_or_is_exempt():
    stages = [f"{STAGES}.{name}" for name in ("analyse", "track", "compare")]
    covered = modules_behind([*stages, *map(analysis_module, Analyses.model_fields)])
    for method in METHODS.values():
        covered |= modules_behind(method.modules, method.without)
    assert {module for module in MODULES - covered if not is_exempt(module)} == set()
    assert {f"readscale.{name}" for name in code_digests.EXEMPT} <= MODULES


def test_no_modules_import_each_other():
    imports = {module: parse(module).imports for module in MODULES}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == MODULES


def test_no_module_imports_a_private_name():
    pattern = r"^\s*from readscale\S* import (?:\([^)]*|.*)\b_\w+"
    assert not [p for p in PACKAGE.rglob("*.py") if re.search(pattern, p.read_text("utf-8"), re.M)]


def test_the_digest_is_the_same_on_every_python(digest_of):
    """Python 3.11, 3.12, 3.13 and 3.14 all gave this value."""
    assert digest_of({"a/b.py": SAMPLE}) == "979c1367441633472dcfe2e18c1f94f9"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import math", '"""A docstring."""\n\n\nimport math  # a comment'),
        ("**more):\n", '**more,\n    ):\n        """Another."""\n'),
        ('"a"', "'a'"),
        ("\n", "\r\n"),
    ],
)
def test_comments_docstrings_and_layout_do_not_count(digest_of, old, new):
    assert digest_of({"a/b.py": SAMPLE.replace(old, new)}) == digest_of({"a/b.py": SAMPLE})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("= 4", "= 4.0"), ("= 4", '= "4"'), ("> 0", ">= 0"), ("!r", "!s"), (".2f", ".3f")],
        *[(" has ", " has  "), ("None]", "None, None]"), ("*rest, ", ""), ('"é"', '"e"')],
    ],
)
def test_any_change_to_the_code_counts(digest_of, old, new):
    assert digest_of({"a/b.py": SAMPLE.replace(old, new)}) != digest_of({"a/b.py": SAMPLE})


@pytest.mark.parametrize(
    "importing",
    ["from readscale.a import c", "import readscale.a.c", "from . import c", "from .c import X"],
)
def test_a_digest_follows_imports_packages_and_templates(digest_of, importing):
    files = {"a/b.py": f"def late():\n    {importing}", "a/c.py": "X = 1", "a/c.html": "<p>"}
    changes = [{"a/c.py": "X = 2"}, {"a/__init__.py": "Y = 1"}, {"a/c.html": "<b>"}]
    first = digest_of(files)
    assert first not in [digest_of(files | change) for change in changes]
    assert digest_of(files | {"a/c.py.orig": "X = 3", "a/d.py": "Z = 1"}) == first


def test_an_id_is_kept_only_where_the_outputs_were_seen_to_be_the_same():
    names = ["same", "refactored", "changed", "unseen", "forced"]
    table = {name: {"digest": "old", "ids": [{"id": "first", "reason": "r"}]} for name in names}
    digests = dict.fromkeys([*names, "added"], "new") | {"same": "old"}
    differing = {"refactored": [], "forced": [], "changed": [Path("a result")]}
    entries = updated(table, digests, differing, ["forced"], lambda name: f"why {name}")
    assert {name: entry["digest"] for name, entry in entries.items()} == digests
    assert {name: entry["ids"][-1]["reason"] for name, entry in entries.items()} == {
        "same": "r",
        "refactored": "r",
        "added": "its first version",
    } | {name: f"why {name}" for name in ("changed", "unseen", "forced")}
    assert len({step["id"] for step in entries["changed"]["ids"]}) == 2


def test_a_change_is_explained_by_every_reason_since(monkeypatch):
    ids = [{"id": id_, "reason": f"why {id_}"} for id_ in "abc"]
    monkeypatch.setattr(methods, "read_table", lambda: {"m": {"ids": ids}})
    monkeypatch.setattr(methods, "method_id", lambda _: "c")
    assert [explain_change("m", earlier) for earlier in (None, "b", "c")] == [
        *("why b; why c", "why c", "")
    ]
    assert "edited or newer code" in explain_change("m", "x")
