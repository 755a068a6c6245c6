"""This module keeps small fits to one thread, since waking more costs more than they save."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

FEW_COLUMNS = 1000


def threads_for(columns: int) -> AbstractContextManager[Any]:
    """Give a context for dense matrices of this size. Small ones get one BLAS thread within it."""
    return _libraries().limit(limits=1, user_api="blas") if columns < FEW_COLUMNS else nullcontext()


@cache
def _libraries() -> Any:
    return ThreadpoolController()
