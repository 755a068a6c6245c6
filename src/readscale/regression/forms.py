"""These are the forms in which predictability may act on reading time (Shain et al. 2024)."""

from typing import Any

USUAL, FREE = "surp_1", "free"
POWERS = {"surp_1/2": 1 / 2, "surp_3/4": 3 / 4, USUAL: 1, "surp_4/3": 4 / 3, "surp_2": 2}
FORMS = ("prob", *POWERS, FREE)
# The column of a second model, whose surprisal stands beside the first's.
OTHER = "other_surprisal"


def check_form(form: str) -> str:
    parts = form.split("+")
    if form != FREE and len(set(parts) & {"prob", *POWERS}) < len(parts):
        raise ValueError(f"choose {', '.join(FORMS)}, or a sum of fixed ones such as surp_1+prob")
    return form


def column_of(form: str) -> str:
    """Name a single form's predictor. For `free` it is surprisal, which is then smoothed."""
    return "surprisal" if form in (USUAL, FREE) else form.replace("/", "_")


def transform(form: str, bits: Any) -> Any:
    return 2.0**-bits if form == "prob" else bits ** POWERS.get(form, 1)
