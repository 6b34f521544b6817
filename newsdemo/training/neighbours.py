"""Which articles of a file report the same story and which only look alike, judged by TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from newsdemo.records import Article
from newsdemo.text.spelling import stems

# The least cosine for one story, and the most for two. Pairs in between are too doubtful to use.
WITH_TEXT, TITLES_ALONE = (0.33, 0.18), (0.28, 0.1)
MOST = 4
BLOCK = 500


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    article: Article
    same_story: list[Article]
    look_alikes: list[Article]  # close titles over different texts


def neighbourhoods(articles: Sequence[Article]) -> list[Neighbourhood]:
    vectorizer = TfidfVectorizer(analyzer=partial(stems, letters=5), dtype=np.float32)
    whole = vectorizer.fit_transform(f"{each.title} {each.text[:400]}" for each in articles)
    titles = vectorizer.transform(each.title for each in articles)

    close, far = WITH_TEXT if any(each.text for each in articles) else TITLES_ALONE

    def best(scores: NDArray[np.float32], among: NDArray[np.bool_]) -> list[Article]:
        indices = np.flatnonzero(among)
        return [articles[index] for index in indices[np.argsort(-scores[indices])[:MOST]]]

    found = []
    for start in range(0, len(articles), BLOCK):
        cosines = ((part[start : start + BLOCK] @ part.T).toarray() for part in (whole, titles))
        for index, (overall, by_title) in enumerate(zip(*cosines, strict=True), start):
            overall[index] = np.nan  # neither near to itself nor far
            same = best(overall, overall >= close)
            alike = best(by_title, (overall < far) & (by_title > 0.05)) if same else []
            found.append(Neighbourhood(articles[index], same, alike))
    return found
