"""Turns a Vega-Lite chart into files, with no browser and no network."""

import io
from typing import Any

import vl_convert
from pypdf import PdfReader, PdfWriter


def render(chart: dict[str, Any]) -> dict[str, bytes]:
    return {
        "pdf": _in_fixed_order(vl_convert.vegalite_to_pdf(chart)),
        "png": vl_convert.vegalite_to_png(chart, scale=2),
    }


def _in_fixed_order(pdf: bytes) -> bytes:
    """The converter writes resources in random order, which would change the hash on every run."""
    writer, output = PdfWriter(), io.BytesIO()
    for page in PdfReader(io.BytesIO(pdf)).pages:
        _sort_keys(page["/Resources"])
        writer.add_page(page)  # which numbers objects as it meets them
    writer.write(output)
    return output.getvalue()


def _sort_keys(node: Any) -> None:
    node = node.get_object()
    if isinstance(node, dict):
        for key in sorted(node):
            node[key] = node.pop(key)
            _sort_keys(node[key])


def viewer_script() -> str:
    """Vega, Vega-Lite and vegaEmbed, safe to put inside a script element."""
    return vl_convert.javascript_bundle().replace("</script", "<\\/script")  # type: ignore[call-arg]
