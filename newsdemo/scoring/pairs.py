"""Same event or not: F1 of the class OK."""

from collections.abc import Sequence

import numpy as np

from newsdemo.scoring.metrics import Metrics, Numbers, ratio


def statistics(predictions: Sequence[bool], labels: Sequence[bool]) -> Numbers:
    said, true = np.asarray(predictions, dtype=bool), np.asarray(labels, dtype=bool)
    return np.column_stack([said & true, said, true]).astype(float)


def formula(sums: Numbers) -> dict[str, Numbers]:
    hits, said, true = sums.T
    return {
        "f1": ratio(2 * hits, said + true),
        "precision": ratio(hits, said),
        "recall": ratio(hits, true),
    }


METRICS = Metrics(
    {"f1": "F1", "precision": "Precision", "recall": "Recall"}, "f1:OK", statistics, formula
)
