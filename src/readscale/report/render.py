"""Turns a Vega-Lite chart into files, with no browser and no network."""

import re
from typing import Any

import vl_convert


def render(chart: dict[str, Any]) -> dict[str, bytes]:
    return {
        "pdf": _in_fixed_order(vl_convert.vegalite_to_pdf(chart)),
        "png": vl_convert.vegalite_to_png(chart, scale=2),
    }


def _in_fixed_order(pdf: bytes) -> bytes:
    """The converter lists resources in random order, which would change the hash on every run.

    The order of a dictionary's entries means nothing in PDF, and sorting them moves no object.
    """
    entries = rb"(?m)(?:^ +/[a-z]+\d+ \d+ 0 R\n){2,}"
    return re.sub(entries, lambda run: b"".join(sorted(run[0].splitlines(keepends=True))), pdf)


def viewer_script() -> str:
    """Vega, Vega-Lite and vegaEmbed, safe to put inside a script element."""
    return vl_convert.javascript_bundle().replace("</script", "<\\/script")  # type: ignore[call-arg]
