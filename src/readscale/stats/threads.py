"""Keeping small problems on one thread, where waking more costs more than they save."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from typing import Any

from threadpoolctl import ThreadpoolController


def one_thread(*, if_small: bool) -> AbstractContextManager[object]:
    return _thread_pools().limit(limits=1, user_api="blas") if if_small else nullcontext()


@cache
def _thread_pools() -> Any:
    import_module("scipy.linalg")  # it has a BLAS of its own, which is found only once loaded
    return ThreadpoolController()
