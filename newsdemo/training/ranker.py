"""Fitting the weights that rank candidate headlines."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge
from tqdm import tqdm

from newsdemo.headlines.best import candidates
from newsdemo.headlines.excerpt import excerpt
from newsdemo.headlines.ranking import Candidate, signals
from newsdemo.models.interfaces import Model
from newsdemo.records import Pair
from newsdemo.scoring.headlines import headline_metrics
from newsdemo.text.sentences import DEFAULT_SENTENCES
from newsdemo.training.set_aside import linked

ARTICLES = 500
Choice = tuple[list[Candidate], list[str]]  # candidates, and the real headlines


def choices(model: Model, unseen: Sequence[Pair]) -> list[Choice]:
    """Each sampled article alone, and each story that the `OK` pairs link."""
    stories = linked([pair for pair in unseen if pair.same_event])
    random.Random(0).shuffle(stories)
    found: list[Choice] = []
    with tqdm(total=ARTICLES, unit="article") as bar:
        for pairs in stories:
            sides = dict.fromkeys(each for pair in pairs for each in (pair.first, pair.second))
            articles = [each for each in sides if each.title and each.text][:6]
            alone = [
                (candidates(model, excerpt(model, each.text, DEFAULT_SENTENCES)), [each.title])
                for each in articles
            ]
            together = [candidate for own, _ in alone for candidate in own]
            found += [*alone, (together, [each.title for each in articles])]
            bar.update(len(articles))
            if bar.n >= ARTICLES:
                break
    return [choice for choice in found if len(choice[0]) > 1]


def fit_ranker(examples: Sequence[Choice]) -> dict[str, float]:
    """Ridge regression of each candidate's ROUGE, relative to its rivals', on its signals."""
    inputs, gains = [], []
    for rivals, real in examples:
        described = signals(rivals)
        values = np.array([list(each.values()) for each in described])
        rouge = np.array([headline_metrics([each.draft.title], [real])["rouge"] for each in rivals])
        inputs.append(values - values.mean(axis=0))
        gains.append(rouge - rouge.mean())
    fitted = Ridge(alpha=3.0, fit_intercept=False).fit(np.vstack(inputs), np.concatenate(gains))
    return dict(zip(described[0], fitted.coef_.round(4).tolist(), strict=True))
