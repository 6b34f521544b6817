"""How two articles are laid out for the judge, our cross-encoder.

Beside its id, each token carries three marks: which part of the pair it is in, and where the
other article has its word and its stem. A network would take far more pairs than we have to
learn that "Твери" is "Тверь", and the marks also tell of words past the end of its window.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from newsdemo.models.batching import rounded_up
from newsdemo.models.layout import BOS, BOS_POSITION, CONTEXT_POSITION, EOS, PAD, Ids
from newsdemo.models.vocabulary import Vocabulary
from newsdemo.text.gist import Gist, meaning

TITLE_TOKENS, SIDE_TOKENS = 48, 80
FULL_STOP = 5
# The rows of the table of marks: 0 for no word, 4 parts, 3 places of a word and 3 of a stem.
PART, WORD, STEM, MARKS = 1, 5, 8, 11

Token = tuple[int, int, int, int]  # an id and its marks


@dataclass(frozen=True, slots=True)
class PairBatch:
    ids: Ids  # [row, token]
    positions: Ids  # [row, token]
    marks: Ids  # [row, token, 3]


def pair_row(first: Gist, second: Gist, vocabulary: Vocabulary) -> tuple[Token, ...]:
    one, other = side(first, second, PART, vocabulary), side(second, first, PART + 2, vocabulary)
    return (bare(BOS), bare(EOS), *one, bare(EOS), *other, bare(EOS))


def side(own: Gist, other: Gist, part: int, vocabulary: Vocabulary) -> list[Token]:
    word_place, stem_place = finder(other, meaning), finder(other, lambda word: word[:4])

    def marked(words: Sequence[str], kind: int) -> list[Token]:
        marks = [(kind, WORD + word_place(word), STEM + stem_place(word)) for word in words]
        pieces = zip(map(vocabulary.split, words), marks, strict=True)
        return [(token, *mark) for tokens, mark in pieces for token in tokens]

    tokens = marked(own.title, part)[:TITLE_TOKENS]
    if own.lead:
        tokens += [bare(FULL_STOP), *marked(own.lead[: SIDE_TOKENS - len(tokens)], part + 1)]
    return tokens[:SIDE_TOKENS]


def finder(article: Gist, key: Callable[[str], str]) -> Callable[[str], int]:
    """Where the article has a word: 2 in its title, 1 in its lead and 0 nowhere."""
    places = dict.fromkeys(map(key, article.lead), 1) | dict.fromkeys(map(key, article.title), 2)
    return lambda word: places.get(key(word), 0)


def bare(token: int) -> Token:
    return (token, 0, 0, 0)


def pair_batch(rows: Sequence[Sequence[Token]], step: int = 1) -> PairBatch:
    """Rows padded on the right, at the positions where the news model reads its context."""
    length = rounded_up(max(map(len, rows)), step)
    table = np.array([[*row, *[bare(PAD)] * (length - len(row))] for row in rows], dtype=np.int64)
    positions = np.array([BOS_POSITION, *range(CONTEXT_POSITION, CONTEXT_POSITION + length - 1)])
    return PairBatch(
        table[..., 0].copy(), np.tile(positions, (len(rows), 1)), table[..., 1:].copy()
    )
