"""Which language models predict human reading times best?"""

from typing import TYPE_CHECKING, Any

from readscale.errors import ReadscaleError, ReadscaleWarning

if TYPE_CHECKING:
    from readscale.api import score

__all__ = ["ReadscaleError", "ReadscaleWarning", "score"]


def __getattr__(name: str) -> Any:
    # On first use, so that commands which score nothing never import torch.
    if name == "score":
        from readscale.api import score

        return score
    raise AttributeError(f"module 'readscale' has no attribute {name!r}")
