"""The better of two headlines: accuracy, with half a point where only one side says draw."""

from collections.abc import Sequence

import numpy as np

from newsdemo.scoring.metrics import Metrics, Numbers, ratio


def points(prediction: str, label: str) -> float:
    return 1.0 if prediction == label else 0.5 if "draw" in (prediction, label) else 0.0


def statistics(predictions: Sequence[str], labels: Sequence[str]) -> Numbers:
    return np.array([(points(*row), 1.0) for row in zip(predictions, labels, strict=True)])


def formula(sums: Numbers) -> dict[str, Numbers]:
    return {"accuracy": ratio(*sums.T)}


METRICS = Metrics({"accuracy": "Accuracy"}, "accuracy:draw=0.5,no-bad", statistics, formula)
