"""Guessing how a headline goes on, without the network.

A pass through the network costs as much for its weights as for about ten prefixes. So each pass
also takes the prefixes that the search is likely to ask for next. A wrong guess only wastes time.
"""

import math
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush

from newsdemo.models.layout import EOS, Tokens

# The chance that a headline goes on as it did before, by how many tokens agree.
AS_THE_TEXT = {1: 0.45, 2: 0.7}
AS_ANOTHER_BEAM = {1: 0.6, 2: 0.85}


class Guesser:
    """What followed the same last tokens in the text, or in another beam."""

    def __init__(self, context: Tokens) -> None:
        self.follows = {
            context[at - size : at]: (context[at], chance)
            for size, chance in AS_THE_TEXT.items()
            for at in reversed(range(size, len(context)))
        }

    def learn(self, prefix: Tokens, token: int, log_probability: float) -> None:
        for size, chance in AS_ANOTHER_BEAM.items():
            self.follows[prefix[-size:]] = (token, chance * math.exp(log_probability / 2))

    def after(self, needed: Mapping[Tokens, float], longest: int) -> Iterator[Tokens]:
        """Continuations, likeliest first, of prefixes that are each so likely to be kept."""
        front = sorted((-chance, prefix) for prefix, chance in needed.items())
        while front:
            chance, prefix = heappop(front)
            if prefix not in needed:
                yield prefix
            token, odds = self.follows.get(prefix[-2:]) or self.follows.get(prefix[-1:], (EOS, 0))
            if token != EOS and len(prefix) < longest:
                heappush(front, (chance * odds, (*prefix, token)))
