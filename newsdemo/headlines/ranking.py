"""Putting candidate headlines in order, by a weighted sum of a few signals."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from newsdemo.headlines.consensus import Crowd
from newsdemo.headlines.excerpt import Excerpt
from newsdemo.headlines.support import is_content
from newsdemo.models.interfaces import Draft
from newsdemo.text.morphology import has_verb, look_up
from newsdemo.text.spelling import words

SHARPNESS = 3.0  # how much more a fluent candidate's vote counts
# The shipped weights are fitted on the built-in model's scores. Any other model gets these.
UNFITTED = {"fluency": 0.1, "agrees_with_own_drafts": 0.1, "agrees_with_story": 1.0}


@dataclass(frozen=True, slots=True)
class Candidate:
    draft: Draft
    read: Excerpt
    from_lead: bool


def ranked(candidates: Sequence[Candidate], weights: Mapping[str, float]) -> list[str]:
    scores = [
        sum(weights.get(name, 0) * value for name, value in each.items())
        for each in signals(candidates)
    ]
    order = sorted(range(len(candidates)), key=lambda index: -scores[index])
    return [candidates[index].draft.title for index in order]


def signals(candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    """What the ranker knows about each candidate."""
    by_article: dict[Excerpt, list[Draft]] = {}
    for candidate in candidates:
        by_article.setdefault(candidate.read, []).append(candidate.draft)
    votes = {read: shares(drafts) for read, drafts in by_article.items()}
    story = Crowd(vote for each in votes.values() for vote in each)
    leads = Crowd((read[0], 1.0) for read in votes)
    own = {read: Crowd(each) for read, each in votes.items()}
    lemmas = {read: [lemmas_of(sentence) for sentence in read] for read in votes}
    company = 1 - 1 / max(1, len(votes))  # 0 for a lone article, near 1 for a big story

    def describe(candidate: Candidate) -> dict[str, float]:
        draft, sentences = candidate.draft, lemmas[candidate.read]
        title, size = draft.title, len(draft.title.split())
        used = lemmas_of(title)
        content = [lemma for lemma in used if is_content(lemma)] or used
        pairs = {pair for sentence in sentences for pair in pairwise(sentence)}
        return {
            "fluency": draft.fluency,
            "log_probability": draft.log_probability / 10,
            "words": size / 10,
            "words_over_12": max(0, size - 12) / 10,
            "from_lead": float(candidate.from_lead),
            "has_verb": float(has_verb(title)),
            "in_one_sentence": max(share(content, set(sentence)) for sentence in sentences),
            "word_pairs_in_text": share(list(pairwise(used)), pairs),
            "agrees_with_own_drafts": own[candidate.read].agreement(title),
            "agrees_with_leads": leads.agreement(title),
            "agrees_with_story": company * story.agreement(title),
        }

    return [describe(candidate) for candidate in candidates]


def shares(drafts: Sequence[Draft]) -> list[tuple[str, float]]:
    """One article's vote, divided among its drafts."""
    weights = [math.exp(SHARPNESS * draft.fluency) for draft in drafts]
    return [
        (draft.title, weight / sum(weights)) for draft, weight in zip(drafts, weights, strict=True)
    ]


def lemmas_of(text: str) -> list[str]:
    return [look_up(word).lemma for word in words(text)]


def share(items: Sequence[object], known: Container[object]) -> float:
    return sum(item in known for item in items) / max(1, len(items))
