"""The shape of every metric: statistics for each row, then a formula over their sums.

The formula works along the last axis, so one call also scores all the bootstrap's resamples.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Metrics:
    titles: dict[str, str]  # the first metric ranks the board
    settings: str
    statistics: Callable[[Sequence[Any], Sequence[Any]], Numbers]  # (predictions, labels)
    formula: Callable[[Numbers], dict[str, Numbers]]

    @property
    def main(self) -> str:
        return next(iter(self.titles))

    def figures(self, statistics: Numbers) -> dict[str, float]:
        return {name: float(value) for name, value in self.formula(statistics.sum(0)).items()}


def ratio(part: Numbers, whole: Numbers) -> Numbers:
    """Zero where there is nothing to divide by."""
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole != 0)
