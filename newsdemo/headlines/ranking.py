"""Putting candidate headlines in order.

The weights were chosen on `articles-dev` and the set-aside stories. Weights learned by
regression on these and six more signals did no better on unseen articles.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from newsdemo.headlines.consensus import Crowd
from newsdemo.headlines.excerpt import Excerpt
from newsdemo.models.interfaces import Draft
from newsdemo.text.morphology import has_verb, look_up
from newsdemo.text.spelling import words

SHARPNESS = 3.0  # how much more a fluent draft's vote counts
LONG = 14  # words


def ranked(drafts: Mapping[Excerpt, Sequence[Draft]]) -> list[str]:
    """The titles of all of a story's drafts, best first."""
    crowd = Crowd(vote for own in drafts.values() for vote in votes(own))
    # One article's drafts agree on its mistakes too. Agreement between outlets means more.
    trust = 2.5 - 2.3 / len(drafts)

    def merit(draft: Draft, known: set[tuple[str, str]]) -> float:
        pairs = word_pairs(draft.title)
        return (
            draft.fluency
            + trust * crowd.agreement(draft.title)
            + 0.3 * len(pairs & known) / max(1, len(pairs))
            + 0.2 * has_verb(draft.title)
            - 0.1 * max(0, len(draft.title.split()) - LONG)
        )

    merits = []
    for read, own in drafts.items():
        known = word_pairs(" ".join(read))
        merits += [(merit(draft, known), draft.title) for draft in own]
    return [title for _, title in sorted(merits, reverse=True)]


def votes(drafts: Sequence[Draft]) -> list[tuple[str, float]]:
    """One article's vote, divided among its drafts."""
    weights = {draft.title: math.exp(SHARPNESS * draft.fluency) for draft in drafts}
    return [(title, weight / sum(weights.values())) for title, weight in weights.items()]


def word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(look_up(word).lemma for word in words(text)))
