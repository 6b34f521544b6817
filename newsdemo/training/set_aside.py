"""The quarter of the training pairs that no network sees, kept for fitting thresholds."""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from newsdemo.records import Article, Pair
from newsdemo.text.spelling import fold


def identity(article: Article) -> str:
    """Reprints under one headline count as one article."""
    return fold(article.title or article.text)


def linked(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """The pairs in groups that share no article."""
    sides = [identity(article) for pair in pairs for article in (pair.first, pair.second)]
    names, nodes = np.unique(sides, return_inverse=True)
    links = coo_array((np.ones(len(pairs)), (nodes[::2], nodes[1::2])), shape=(len(names),) * 2)
    _, labels = connected_components(links, directed=False)
    groups: dict[int, list[Pair]] = {}
    for pair, node in zip(pairs, nodes[::2], strict=True):
        groups.setdefault(labels[node], []).append(pair)
    return list(groups.values())


def split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The pairs to train on and those set aside. No article is in both; row order is ignored."""
    aside: set[Pair] = set()
    for group in linked(pairs):
        name = min(identity(article) for pair in group for article in (pair.first, pair.second))
        if zlib.crc32(name.encode()) % 4 == 0:
            aside.update(group)
    return [pair for pair in pairs if pair not in aside], [pair for pair in pairs if pair in aside]
