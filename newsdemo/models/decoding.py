"""Writing with the news model: beam search, sampling and scoring over one tree of prefixes."""

import math
import re
from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from newsdemo.models import layout
from newsdemo.models.guessing import Guesser
from newsdemo.models.interfaces import TOP_K, Draft, Penalty, no_penalty
from newsdemo.models.layout import EOS, TARGET_TOKENS, UNKNOWN, Row, Tokens
from newsdemo.models.prefix_tree import PrefixTree

if TYPE_CHECKING:
    from newsdemo.models.news import NewsModel

LONGEST = 48  # tokens in a headline
CHOICES = 12  # next tokens looked at for each beam
REWARD = 0.7  # for each token; without it, search ends before the longer headlines are reached
HOPELESS = 2.0  # how far a beam may fall below the best finished headline
SPREAD = 3.0  # and below the best beam of its length
USUAL_GAIN = -0.4  # stands in for a token's log-probability until the network has given it
UNREAD: Tokens = (UNKNOWN,)  # a beam that only holds a place


class Beam(NamedTuple):
    score: float  # the log-probability, less what was paid in penalties
    tokens: Tokens
    paid: float


def best_first(beams: list[Beam], cost: Callable[[Tokens], float]) -> Iterator[Beam]:
    """Costs are slow to work out and never refunded, so a beam pays on reaching the front."""
    beams.sort()
    while beams:
        beam = beams.pop()
        due = beam.paid if beam.tokens is UNREAD else cost(beam.tokens)
        if due <= beam.paid:
            yield beam
        elif due < math.inf:
            insort(beams, Beam(beam.score + beam.paid - due, beam.tokens, due))


class NewsReading:
    def __init__(self, model: "NewsModel", context: Tokens) -> None:
        self.model, self.context = model, context
        self.tree, self.guesser = PrefixTree(model, context), Guesser(context)
        self.choices: dict[Tokens, list[tuple[float, int]]] = {}

    def beam(self, width: int, penalty: Penalty = no_penalty) -> list[Draft]:
        """Search as far as the tree reaches, grow it where that fell short, and search again.

        The last search lacks nothing, so the result is that of a plain beam search.
        """

        @cache
        def cost(tokens: Tokens) -> float:
            finished = tokens[-1] == EOS
            title = self.text(tokens[:-1] if finished else tokens)
            ruled_out = not title if finished else len(tokens) > LONGEST
            return math.inf if ruled_out else penalty(title, finished)

        while True:
            finished, lacking = self.search(width, cost)
            if not lacking:
                drafts = [
                    Draft(self.text(each.tokens[:-1]), each.score + each.paid, len(each.tokens))
                    for each in finished
                ]
                return sorted(drafts, key=lambda draft: -draft.fluency)
            needed = {prefix: math.exp(-0.2 * behind) for prefix, behind in lacking.items()}
            self.tree.grow(needed, self.guesser.after(needed, LONGEST))

    def search(
        self, width: int, cost: Callable[[Tokens], float]
    ) -> tuple[list[Beam], dict[Tokens, float]]:
        """Finished headlines, and the beams not yet in the tree with how far behind each was."""
        alive, length = [Beam(0.0, (), 0.0)], 0
        finished: list[Beam] = []
        lacking: dict[Tokens, float] = {}
        while alive and len(finished) < 4 * width:
            length += 1
            grown = []
            for score, tokens, paid in alive:
                if tokens in self.tree.next:
                    grown += [
                        Beam(score + gain, (*tokens, token), paid)
                        for gain, token in self.after(tokens)
                    ]
                else:
                    grown.append(Beam(score + USUAL_GAIN, UNREAD, paid))
                    if tokens is not UNREAD:
                        lacking[tokens] = alive[0].score - score
            if all(each.tokens is UNREAD for each in grown):
                break
            ends = (each.score + REWARD * (len(each.tokens) - length) for each in finished)
            least, alive = max(ends, default=-math.inf) - HOPELESS, []
            for beam in best_first(grown, cost):
                if beam.score <= least:
                    break
                (finished if beam.tokens[-1] == EOS else alive).append(beam)
                if len(alive) == width:
                    break
                least = max(least, alive[0].score - SPREAD) if alive else least
        return finished, lacking

    def sample(self, seed: int) -> str:
        generator = np.random.default_rng(seed)
        tokens: Tokens = ()
        while len(tokens) < LONGEST:
            if tokens not in self.tree.next:
                self.tree.grow([tokens], self.guesser.after({tokens: 1.0}, LONGEST))
            gains, options = zip(*self.after(tokens)[:TOP_K], strict=True)
            token = options[generator.choice(TOP_K, p=np.exp(gains) / np.exp(gains).sum())]
            if token == EOS:
                break
            tokens += (token,)
        return self.text(tokens)

    def score(self, titles: Sequence[str]) -> list[Draft]:
        targets = [(*self.model.ids(title, TARGET_TOKENS - 1), EOS) for title in titles]
        self.tree.grow(target[:at] for target in targets for at in range(len(target)))
        drafts = []
        for title, target in zip(titles, targets, strict=True):
            [columns] = layout.lay_out(Row(self.context, (target,)), self.model.columns).answers
            chances = [self.tree.chance(target[:at], column) for at, column in enumerate(columns)]
            logs = self.model.logarithms(chances, columns)
            drafts.append(Draft(title, float(logs.sum()), len(target)))
        return drafts

    def after(self, prefix: Tokens) -> list[tuple[float, int]]:
        """The log-probabilities of the likeliest next tokens, and those tokens, best first."""
        if prefix not in self.choices:
            chances = self.tree.chances(prefix)
            chances[[layout.BOS, layout.PAD, UNKNOWN]] = 0
            best = np.argpartition(chances, -CHOICES)[-CHOICES:]
            gains, tokens = np.log(chances[best] + layout.TINY), self.tree.token_of[best]
            found = sorted(zip(gains.tolist(), tokens.tolist(), strict=True), reverse=True)
            self.guesser.learn(prefix, found[0][1], found[0][0])
            self.choices[prefix] = found
        return self.choices[prefix]

    def text(self, tokens: Tokens) -> str:
        # XLM-R's tokenizer spells № as No.
        return re.sub(r"\bNo(?= ?\d| ?$)", "№", self.model.vocabulary.text(tokens))
