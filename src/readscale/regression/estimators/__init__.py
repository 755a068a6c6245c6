"""An estimator fits one formula to reading times. This table lists those that a protocol can name.

Each is a module of this package, named as in the table, with a function
`regress(formula, sample, protocol, start) -> Regression`. If its regressions have a `model`, it
also has `restore(formula, sample, protocol, state)`, which makes a stored baseline's again.

A module is imported only where it is used, so an edit to one leaves the others' fits valid.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Estimator:
    # The values that a protocol's attributes must have, and what a user is told otherwise.
    requires: Mapping[str, object] = field(default_factory=dict)
    refusal: str = ""
    # The protocol's keys that only this estimator reads. Other estimators' fits do not record them.
    settings: tuple[str, ...] = ()
    fits_smooths: bool = False
    needs_events: bool = False
    citation: str = ""


_OF_EVENTS = {
    "rows": "readers",
    "partition": "quarters",
    "lags": 0,
    "standardise": False,
    "centre": "none",
    "is_plain_sum": True,
}
ESTIMATORS = {
    "linear": Estimator(
        requires={"has_smooths": False},
        refusal="smooths and the free form need the additive estimator",
    ),
    "additive": Estimator(
        requires={"is_held_out": True},
        refusal="an additive model needs folds, or the partition quarters",
        settings=("smoothing", "basis", "bootstrap"),
        fits_smooths=True,
        citation="Wood 2017",
    ),
    "deconvolution": Estimator(
        requires=_OF_EVENTS | {"transform": "none"},
        refusal="a deconvolution needs readers' untransformed times, the partition quarters, "
        "`lags: 0` and a plain sum of columns",
        settings=("deconvolution",),
        needs_events=True,
        citation="Shain & Schuler 2024",
    ),
    "linear_deconvolution": Estimator(
        requires=_OF_EVENTS | {"has_smooths": False},
        refusal="a linear deconvolution needs readers' times, the partition quarters, `lags: 0`, "
        "a plain sum of columns and no free form",
        needs_events=True,
        citation="after Shain & Schuler 2021",
    ),
}


def estimator_module(name: str) -> str:
    return f"{__name__}.{name}"
