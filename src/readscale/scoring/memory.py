"""This module returns unused memory to Linux, so that a model's weights are not held twice."""

import ctypes
import gc
import mmap
import platform

import torch
from torch import Tensor

HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def discard(weight: Tensor) -> None:
    """Release the memory pages of a tensor that will not be read again.

    Deleting it is not enough: it is usually part of a mapped file that other tensors keep open.
    """
    if HAS_GLIBC and weight.is_contiguous():
        page = mmap.PAGESIZE
        first, end = -(-weight.data_ptr() // page), (weight.data_ptr() + weight.nbytes) // page
        if end > first:
            start, length = ctypes.c_void_p(first * page), ctypes.c_size_t((end - first) * page)
            ctypes.CDLL(None).madvise(start, length, mmap.MADV_DONTNEED)


def release_freed() -> None:
    gc.collect()
    torch.cuda.empty_cache()  # which does nothing where no GPU was used
    if HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
