"""Writes the manual's pages that are made from the code. The tests fail if one is out of date."""

from pathlib import Path

from readscale.corpora.raw.tools import tools
from readscale.corpora.tabular.columns import USUAL_NAMES

HELPERS = {
    "label/version": "(checked for joined conditions)",
    "label/spelt": "(checked for lost words)",
}


def columns_page() -> str:
    lines = [
        "# Recognised column names",
        "",
        "<!-- docs/generate.py writes this page. -->",
        "",
        "Letter case, spaces and punctuation do not count, so `Word Number` is `word_number`. "
        "A name before a semicolon is preferred to one after it. If your table has two of equal "
        "rank, you are asked to choose. To use another name, write `--column ROLE=NAME`.",
        "",
        "| Role | Names |",
        "|---|---|",
    ]
    for role, ranks in USUAL_NAMES.items():
        names = "; ".join(", ".join(f"`{name}`" for name in rank.split()) for rank in ranks)
        lines.append(f"| {HELPERS.get(role, f'`{role}`')} | {names} |")
    lines += [
        "",
        "`condition` and `region` are sought only in an [experiment](guides/experiments.md). "
        "`token` and `score` are for [a file of scores](own-data.md#your-own-scores).",
        "",
        "## The tools' own names",
        "",
        "These are used in [a tool's export](guides/raw-exports.md), besides the names above.",
        "",
        "| Tool | Known by | Role | Names |",
        "|---|---|---|---|",
    ]
    for tool in tools():
        signs = [f"its {tool.file.capitalize()} layout"] * bool(tool.file)
        about = f"{tool.name} | {', '.join([*signs, *(f'`{name}`' for name in tool.header)])}"
        for role in dict.fromkeys([*tool.columns, *tool.otherwise]):
            choices = [*tool.columns.get(role, ()), *tool.otherwise.get(role, ())]
            if any(choices) and not role.startswith("label/"):
                names = "; ".join(f"`{choice}`" for choice in choices if choice)
                lines.append(f"| {about} | `{role}` | {names} |")
                about = " | "
    return "\n".join(lines) + "\n"


PAGES = {Path(__file__).with_name("columns.md"): columns_page}

if __name__ == "__main__":
    for path, write in PAGES.items():
        path.write_text(write(), "utf-8")
