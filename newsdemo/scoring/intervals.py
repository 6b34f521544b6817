"""The bootstrap: intervals, and the paired test between two rows of a board."""

from collections.abc import Sequence

import numpy as np

from newsdemo.scoring.metrics import Metrics, Numbers

RESAMPLES = 1000
SEED = 2021
SETTINGS = f"bootstrap:{RESAMPLES},seed={SEED}"
SIGNIFICANCE = 0.05
FEWEST_ROWS_TO_TEST = 20


def resampled(metrics: Metrics, systems: Sequence[Numbers]) -> list[Numbers]:
    """Each system's main metric on each resample of the rows.

    The resamples depend only on the number of rows. So systems scored at different times are
    still paired, and a system's interval does not depend on what else is on the board.
    """
    if not systems:
        return []
    columns, count = np.hstack(systems).T.copy(), len(systems[0])
    chance = np.random.default_rng(SEED)
    sums = np.empty((RESAMPLES, len(columns)))
    for resample in sums:
        times_drawn = np.bincount(chance.integers(count, size=count), minlength=count)
        # Not `@`, whose threads crawl while a model has the cores.
        np.einsum("cr,r->c", columns, times_drawn.astype(float), out=resample)
    return [metrics.formula(own)[metrics.main] for own in np.hsplit(sums, len(systems))]


def interval(samples: Numbers) -> tuple[float, float]:
    low, high = np.quantile(samples, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    return float(low), float(high)


def p_value(gap: float, resampled_gaps: Numbers) -> float:
    """Two-sided: how often resampling alone moves the gap by as much as the gap itself."""
    as_far = np.abs(resampled_gaps - gap) >= abs(gap) - 1e-12
    return float((1 + as_far.sum()) / (1 + len(as_far)))
