"""A quick start, a small heap and a clean end for the command's process."""

import atexit
import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
HEAP = {
    M_ARENA_MAX: 1,  # with a heap for each thread, what one request frees is no use to the next
    M_MMAP_THRESHOLD: 8 << 20,  # a text's keys and values would leave holes in it
    M_TRIM_THRESHOLD: 64 << 20,
}


@contextmanager
def kept_for_good() -> Iterator[None]:
    """What is made here is never garbage, so the collector skips it, now and later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def keep_heap_small() -> None:
    if platform.libc_ver()[0] == "glibc":
        from ctypes import CDLL

        for setting, value in HEAP.items():
            CDLL(None).mallopt(setting, value)


def leave(code: int) -> NoReturn:
    """End the process without taking the interpreter apart.

    That would abort if a background thread were inside a network.
    """
    atexit._run_exitfuncs()  # temporary folders are removed here
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):  # either may be closed, or absent
            stream.flush()
    os._exit(code)
