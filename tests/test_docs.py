"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from readscale.pipeline.plan import validate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "data/README.md"]


def examples(language):
    return [
        pytest.param(code, id=page.stem)
        for page in PAGES
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
    ]


@pytest.mark.parametrize("code", examples("yaml"))
def test_a_study_in_the_manual_is_valid(code, tmp_path):
    (tmp_path / "params.yaml").write_text(code, "utf-8")
    assert all(validate(tmp_path / "params.yaml")[1].comparisons.values())


@pytest.mark.parametrize("code", examples("python"))
def test_python_in_the_manual_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
