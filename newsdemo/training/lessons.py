"""What the news language model is taught: rows drawn from articles, with no labels."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from newsdemo.models.layout import CONTEXT_TOKENS, EOS, TARGET_TOKENS, UNKNOWN, Cue, Row
from newsdemo.models.vocabulary import Vocabulary
from newsdemo.records import Article
from newsdemo.text.sentences import lead
from newsdemo.text.spelling import fold, stems, tidy
from newsdemo.training.neighbours import Neighbourhood, neighbourhoods

SHORTLIST = 20_000
# A headline that says much more than the text does would teach the model to invent.
LEAST_SUPPORT = 0.45
LEAST_SUPPORT_OF_ANOTHER_OUTLET = 0.8
# Sentences read, and how often. Short contexts teach more per second.
SENTENCES = {1: 14, 2: 34, 3: 26, 4: 10, 5: 5, 7: 8, 10: 2, 15: 1}


class Lessons:
    """An endless, seeded mix. Each source file is a list of articles and has a weight."""

    def __init__(
        self, sources: Sequence[Sequence[Article]], weights: Sequence[float], vocabulary: Vocabulary
    ) -> None:
        self.vocabulary = vocabulary
        self.pool = [found for source in sources for found in neighbourhoods(source)]
        shares = np.repeat(weights, [len(source) for source in sources])
        has_text = np.array([bool(each.article.text) for each in self.pool])
        has_company = np.array([bool(each.same_story) for each in self.pool])
        # How a row is made, its share of the rows in percent, and each article's chance.
        self.kinds = [
            (self.headline, 66, shares * has_text),
            (self.title_alone, 9, np.where(has_text, 1.0, shares)),
            (self.title_from_title, 18, shares * has_company),
            (self.title_from_lead, 4, shares * has_text * has_company),
            (self.lead_from_title, 3, shares * has_text),
        ]

    def shortlist(self) -> list[int]:
        """The commonest tokens, which the output layer covers. The special ones come first."""
        texts = [tidy(f"{each.article.title} {each.article.text[:300]}") for each in self.pool]
        texts += [fold(text) for text in texts[::3]]
        counts = Counter(token for text in texts for token in self.vocabulary.split(text))
        return sorted({*range(UNKNOWN + 1), *dict(counts.most_common(SHORTLIST))})

    def draw(self, count: int, seed: int) -> list[Row]:
        """Up to `count` lessons. Within one draw no article is used twice in the same way."""
        chance, generator = random.Random(seed), np.random.default_rng(seed)
        lessons = []
        for make, percent, weights in self.kinds:
            size = min(count * percent // 100, int(np.count_nonzero(weights)))
            if size:
                chosen = generator.choice(len(weights), size, False, weights / weights.sum())
                lessons += [make(self.pool[index], chance) for index in chosen]
        chance.shuffle(lessons)
        return [row for row in lessons if row.targets]

    def headline(self, near: Neighbourhood, chance: random.Random) -> Row:
        [count] = chance.choices(list(SENTENCES), list(SENTENCES.values()))
        text, own = lead(near.article.text, count), near.article.title
        known = stems(text)
        titles = [own] if support(own, known) >= LEAST_SUPPORT else []
        # A second headline for the same context costs a quarter of a new row.
        spare = [
            other.title
            for other in near.same_story
            if support(other.title, known) >= LEAST_SUPPORT_OF_ANOTHER_OUTLET
        ]
        titles += chance.sample(spare, min(1, len(spare)))
        return self.headline_row(text, titles)

    def headline_row(self, text: str, titles: Sequence[str]) -> Row:
        targets = tuple((*self.ids(tidy(title), TARGET_TOKENS - 1), EOS) for title in titles)
        return Row(self.ids(text, CONTEXT_TOKENS), targets)

    def title_alone(self, near: Neighbourhood, chance: random.Random) -> Row:
        return Row((), (self.ids(fold(near.article.title)),), Cue.FOLDED_HEADLINE)

    def title_from_title(self, near: Neighbourhood, chance: random.Random) -> Row:
        other = chance.choice(near.same_story)
        context = self.ids(fold(other.title) + ("," if chance.random() < 0.1 else ""))
        return Row(context, (self.ids(fold(near.article.title)),), Cue.FOLDED_HEADLINE)

    def title_from_lead(self, near: Neighbourhood, chance: random.Random) -> Row:
        other = chance.choice(near.same_story)
        context = self.ids(fold(other.title)) + self.ids(fold(lead(other.text, 3)))
        return Row(context, (self.ids(fold(near.article.title)),), Cue.FOLDED_HEADLINE)

    def lead_from_title(self, near: Neighbourhood, chance: random.Random) -> Row:
        context = self.ids(fold(chance.choice([near.article, *near.same_story]).title))
        return Row(context, (self.ids(fold(lead(near.article.text, 3))),), Cue.FOLDED_LEAD)

    def ids(self, text: str, limit: int = TARGET_TOKENS) -> tuple[int, ...]:
        return self.vocabulary.ids(text, limit)


def support(title: str, known: set[str]) -> float:
    needed = stems(title)
    return len(needed & known) / max(1, len(needed))
