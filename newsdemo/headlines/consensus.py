"""How well a headline agrees with a weighted crowd of other texts."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

from newsdemo.text.spelling import words

Gram = str | tuple[str, str]


class Crowd:
    """The mean bag of words and of word pairs. Comparing with it costs the same for any crowd."""

    def __init__(self, texts: Iterable[tuple[str, float]]) -> None:
        self.bags: list[defaultdict[Gram, float]] = [defaultdict(float), defaultdict(float)]
        weighted = list(texts)
        total = sum(weight for _, weight in weighted)
        for text, weight in weighted:
            for bag, own in zip(self.bags, grams(text), strict=True):
                for gram in own:
                    bag[gram] += weight / total
        self.sizes = [sum(bag.values()) for bag in self.bags]

    def agreement(self, headline: str) -> float:
        """The mean of two F-scores, as ROUGE-1 and ROUGE-2 would give against the mean bag."""
        return sum(
            sum(bag.get(gram, 0.0) for gram in own) / max(1.0, len(own) + size)
            for bag, size, own in zip(self.bags, self.sizes, grams(headline), strict=True)
        )


def grams(text: str) -> tuple[Collection[Gram], Collection[Gram]]:
    found = words(text)
    return dict.fromkeys(found), dict.fromkeys(pairwise(found))
