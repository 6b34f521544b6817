"""A baseline with no model: how many character trigrams the two articles share."""

from collections.abc import Sequence

from newsdemo.records import Article, Pair, Verdict
from newsdemo.shipped import manifest
from newsdemo.text.sentences import lead
from newsdemo.text.spelling import fold


def trigrams(article: Article, with_text: bool) -> set[str]:
    text = lead(article.text, 2) if with_text or not article.title else ""
    folded = f" {fold(f'{article.title} {text}')} "
    return {folded[start : start + 3] for start in range(len(folded) - 2)}


def score(pair: Pair) -> float:
    """The cosine of the two sets. It uses no file-wide statistics, so a pair stands alone."""
    with_text = bool(pair.first.text and pair.second.text)
    first, second = trigrams(pair.first, with_text), trigrams(pair.second, with_text)
    return len(first & second) / max(1, len(first) * len(second)) ** 0.5


def verdicts(pairs: Sequence[Pair]) -> list[Verdict]:
    threshold = manifest()["overlap_threshold"]
    return [Verdict(score(pair), threshold) for pair in pairs]
