"""These functions turn a fit's estimates into values that JSON can hold, and back again."""

from dataclasses import asdict
from typing import Any

import numpy as np

from readscale.stats.mixed.fitting import Estimates
from readscale.stats.mixed.optimiser import Convergence

ARRAYS = ("beta", "beta_covariance")
ARRAYS_BY_TERM = ("relative", "modes", "whitened", "traces")


def as_plain_values(estimates: Estimates) -> dict[str, Any]:
    values = asdict(estimates)
    values |= {name: values[name].tolist() for name in ARRAYS}
    return values | {name: [own.tolist() for own in values[name]] for name in ARRAYS_BY_TERM}


def from_plain_values(values: dict[str, Any]) -> Estimates:
    values = values | {name: np.array(values[name]) for name in ARRAYS}
    values |= {name: list(map(np.array, values[name])) for name in ARRAYS_BY_TERM}
    values["convergence"] = Convergence(**values["convergence"])
    return Estimates(**values)
