"""The network's weights for tokens and for places in the context, as probabilities."""

import numpy as np

from newsdemo.models.layout import UNKNOWN, Floats, Ids


class Chances:
    """Of each output column, for each of a row's predictions.

    Most predictions are asked about one column or none, so only the context's few columns are
    worked out at once. `homes` is each place's column; `odds` multiplies those of its words.
    """

    def __init__(self, words: Floats, places: Floats, homes: Ids, odds: float) -> None:
        self.words, self.width = words, words.shape[1] + len(homes)
        self.columns = columns = np.unique(homes)
        self.order = {column: at for at, column in enumerate(columns.tolist())}
        listed = columns[columns < words.shape[1]]
        self.own = np.zeros((len(words), len(columns)))
        np.add.at(self.own.T, np.searchsorted(columns, homes), places.T)
        self.own[:, : len(listed)] += words[:, listed]
        self.own[:, columns > UNKNOWN] *= odds
        others = np.maximum(0, 1 - words[:, listed].sum(1, np.float64))
        self.totals = others + self.own.sum(1)

    def of(self, prediction: int, column: int) -> float:
        at = self.order.get(column)
        weight = self.words[prediction, column] if at is None else self.own[prediction, at]
        return float(weight / self.totals[prediction])

    def all(self, prediction: int) -> Floats:
        weights = np.zeros(self.width, np.float32)
        weights[: self.words.shape[1]] = self.words[prediction]
        weights[self.columns] = self.own[prediction]
        weights /= float(self.totals[prediction])
        return weights
