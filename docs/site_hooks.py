"""MkDocs calls this on each page, so that one text serves both the site and the plain files."""

import re


def on_page_markdown(markdown: str, **_: object) -> str:
    """Unescape the bars in a table's code. GitHub needs the backslash, and MkDocs would show it."""
    return re.sub(r"`[^`\n]+`", lambda code: code[0].replace("\\|", "|"), markdown)
