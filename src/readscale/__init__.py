"""Which language models predict human reading times best?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from readscale.errors import ReadscaleError, ReadscaleWarning
from readscale.version import VERSION

if TYPE_CHECKING:
    from readscale.api import evaluate, score
    from readscale.stats.inference import permutation_test
    from readscale.stats.mixed.comparison import likelihood_ratio_test
    from readscale.stats.mixed.model import lmer

__all__ = [
    "ReadscaleError",
    "ReadscaleWarning",
    "evaluate",
    "likelihood_ratio_test",
    "lmer",
    "permutation_test",
    "score",
]

__version__ = VERSION

# Imported on first use, so that a command loads only the libraries that it needs.
_HOMES = {
    "evaluate": "readscale.api",
    "likelihood_ratio_test": "readscale.stats.mixed.comparison",
    "lmer": "readscale.stats.mixed.model",
    "permutation_test": "readscale.stats.inference",
    "score": "readscale.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'readscale' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
