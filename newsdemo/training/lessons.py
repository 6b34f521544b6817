"""What the news language model is taught: rows drawn from articles, with no labels."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

from newsdemo.models.layout import CONTEXT_TOKENS, EOS, TARGET_TOKENS, UNKNOWN, Cue, Row, token_ids
from newsdemo.records import Article
from newsdemo.text.sentences import lead
from newsdemo.text.spelling import fold, stems, tidy

SHORTLIST = 20_000
SAME_STORY = 0.4  # TF-IDF cosine
# A headline that says much more than the text does would teach the model to invent.
LEAST_SUPPORT = 0.55
LEAST_SUPPORT_OF_ANOTHER_OUTLET = 0.8
# Sentences read, and how often. Short contexts teach more per second.
SENTENCES = {1: 14, 2: 34, 3: 26, 4: 10, 5: 5, 7: 8, 10: 2, 15: 1}


class Lessons:
    """An endless, seeded mix. Each source file is a list of articles and has a weight."""

    def __init__(
        self, sources: Sequence[Sequence[Article]], weights: Sequence[float], tokenizer: Tokenizer
    ) -> None:
        self.tokenizer = tokenizer
        self.articles = list(chain(*sources))
        self.neighbours = [others for source in sources for others in same_story(source)]
        shares = np.repeat(weights, [len(source) for source in sources])
        has_text = np.array([bool(article.text) for article in self.articles])
        has_neighbour = np.array([bool(others) for others in self.neighbours])
        # (how a row is made, its share of the rows, each article's chance of being used)
        self.kinds = [
            (self.headline, 60, shares * has_text),
            (self.title_alone, 14, np.where(has_text, 1.0, shares)),
            (self.title_from_title, 18, shares * has_neighbour),
            (self.title_from_lead, 5, shares * has_text),
            (self.lead_from_title, 3, shares * has_text),
        ]

    def shortlist(self) -> list[int]:
        """The commonest tokens, which the output layer covers. The special ones come first."""
        texts = [tidy(f"{article.title} {article.text[:300]}") for article in self.articles]
        texts += [fold(text) for text in texts[::3]]
        encoded = self.tokenizer.encode_batch(texts, add_special_tokens=False)
        counts = Counter(token for text in encoded for token in text.ids)
        return sorted({*range(UNKNOWN + 1), *dict(counts.most_common(SHORTLIST))})

    def draw(self, count: int, seed: int) -> list[Row]:
        """About `count` rows. Within one draw no article is used twice in the same way."""
        chance, generator = random.Random(seed), np.random.default_rng(seed)
        rows = []
        for make, percent, weights in self.kinds:
            size = min(count * percent // 100, np.count_nonzero(weights))
            if size:
                chosen = generator.choice(len(weights), size, False, weights / weights.sum())
                rows += [make(self.articles[i], self.neighbours[i], chance) for i in chosen]
        chance.shuffle(rows)
        return [row for row in rows if row.targets]

    def headline(self, article: Article, others: list[Article], chance: random.Random) -> Row:
        [count] = chance.choices(list(SENTENCES), list(SENTENCES.values()))
        text = lead(article.text, count)
        known = stems(text)
        titles = [article.title] if support(article.title, known) >= LEAST_SUPPORT else []
        # A second headline for the same context costs a quarter of a new row.
        spare = [
            other.title
            for other in others
            if support(other.title, known) >= LEAST_SUPPORT_OF_ANOTHER_OUTLET
        ]
        titles += chance.sample(spare, min(1, len(spare)))
        targets = tuple((*self.ids(tidy(title), TARGET_TOKENS - 1), EOS) for title in titles)
        return Row(self.ids(text, CONTEXT_TOKENS), targets)

    def title_alone(self, article: Article, others: list[Article], chance: random.Random) -> Row:
        return Row((), (self.ids(fold(article.title)),), Cue.FOLDED_HEADLINE)

    def title_from_title(
        self, article: Article, others: list[Article], chance: random.Random
    ) -> Row:
        context = fold(chance.choice(others).title) + ("," if chance.random() < 0.1 else "")
        return Row(self.ids(context), (self.ids(fold(article.title)),), Cue.FOLDED_HEADLINE)

    def title_from_lead(
        self, article: Article, others: list[Article], chance: random.Random
    ) -> Row:
        other = chance.choice(others) if others else Article(text=article.text)
        context = self.ids(fold(other.title)) + self.ids(fold(lead(other.text, 3)))
        return Row(context, (self.ids(fold(article.title)),), Cue.FOLDED_HEADLINE)

    def lead_from_title(
        self, article: Article, others: list[Article], chance: random.Random
    ) -> Row:
        context = self.ids(fold(chance.choice([article, *others]).title))
        return Row(context, (self.ids(fold(lead(article.text, 3))),), Cue.FOLDED_LEAD)

    def ids(self, text: str, limit: int = TARGET_TOKENS) -> tuple[int, ...]:
        return token_ids(self.tokenizer, text, limit)


def support(title: str, known: set[str]) -> float:
    needed = stems(title)
    return len(needed & known) / max(1, len(needed))


def same_story(articles: Sequence[Article], most: int = 4) -> list[list[Article]]:
    """For each article, its nearest others that probably report the same event."""
    vectors = TfidfVectorizer(analyzer=partial(stems, letters=5)).fit_transform(
        f"{article.title} {article.text[:400]}" for article in articles
    )
    titles = [fold(article.title) for article in articles]
    found = []
    for start in range(0, len(articles), 1000):
        block = (vectors[start : start + 1000] @ vectors.T).toarray()
        for own, cosines in zip(titles[start:], block, strict=False):
            close = np.flatnonzero(cosines >= SAME_STORY)
            nearest = [i for i in close[np.argsort(-cosines[close])] if titles[i] != own]
            found.append([articles[i] for i in nearest[:most]])
    return found
