"""Many texts at once, each on cores of its own.

A decoding step is too small to share well between cores, so a file goes faster in lanes. They take
a second copy of the network, which one visitor's request would not repay.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
MOST_LANES = 4
FEWEST_ITEMS = 16
IN_A_LANE = ContextVar("in_a_lane", default=False)


def in_lanes(work: Callable[[T], R], items: Sequence[T], lanes: int) -> list[R]:
    if lanes == 1 or len(items) < FEWEST_ITEMS:
        return list(map(work, items))
    context = copy_context()  # it holds the visitor's language
    context.run(IN_A_LANE.set, True)
    return list(threads(lanes).map(lambda item: context.copy().run(work, item), items))


@cache
def threads(lanes: int) -> ThreadPoolExecutor:
    """Kept, because glibc gives each new thread another heap, and each would hoard 60 MB."""
    return ThreadPoolExecutor(lanes)
