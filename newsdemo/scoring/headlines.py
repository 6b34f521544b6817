"""Headlines: ROUGE and BLEU as the shared task computes them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from razdel import tokenize
from rouge_metric import PyRouge

from newsdemo.scoring.metrics import Metrics, Numbers, ratio

ROUGE = PyRouge(rouge_n=(1, 2), rouge_l=True, multi_ref_mode="best", mode="individual")
ROUGES = {"rouge_1": "rouge-1", "rouge_2": "rouge-2", "rouge_l": "rouge-l"}
ORDERS = range(1, 5)


def headline_metrics(
    titles: Sequence[str], references: Sequence[Sequence[str]]
) -> dict[str, float]:
    """The official figures for the titles, each against its own references."""
    return METRICS.figures(statistics(titles, references))


def prepared(title: str) -> str:
    return " ".join(token.text for token in tokenize(title.strip())).lower()


def statistics(titles: Sequence[str], references: Sequence[Sequence[str]]) -> Numbers:
    rows = []
    for title, real in zip(titles, references, strict=True):
        ours, theirs = prepared(title), [prepared(each) for each in real]
        (rouge,) = ROUGE.evaluate([ours], [theirs])
        rows.append(
            [
                1,
                *(rouge[kind][part] for kind in ROUGES.values() for part in "pr"),
                # The official scorer passes strings, so its BLEU counts characters.
                *bleu_counts(ours, *theirs),
                *bleu_counts(*words_as_letters(ours, *theirs)),
            ]
        )
    return np.array(rows, dtype=float).reshape(-1, 27)


def formula(sums: Numbers) -> dict[str, Numbers]:
    count, rouge, characters, words = np.split(sums.T, [1, 7, 17])
    precision, recall = ratio(rouge[::2], count), ratio(rouge[1::2], count)
    rouges = ratio(2 * precision * recall, precision + recall)
    return {
        "rouge": rouges.mean(0),
        **dict(zip(ROUGES, rouges, strict=True)),
        "bleu": bleu(characters),
        "word_bleu": bleu(words),
    }


def words_as_letters(*texts: str) -> list[str]:
    """Each distinct word as one character, so that a count of characters is one of words."""
    letters: dict[str, str] = {}
    return [
        "".join([letters.setdefault(word, chr(32 + len(letters))) for word in text.split()])
        for text in texts
    ]


def bleu_counts(title: str, *references: str) -> list[int]:
    """What NLTK's corpus_bleu adds up for one row. Importing NLTK takes over a second."""
    anywhere = "\n".join(references)
    matched = []
    for order in ORDERS:
        grams = Counter([title[at : at + order] for at in range(len(title) - order + 1)])
        found = ((gram, times) for gram, times in grams.items() if gram in anywhere)
        matched.append(
            sum(1 if times == 1 else clipped(gram, times, references) for gram, times in found)
        )
    written = [max(1, len(title) - order + 1) for order in ORDERS]
    closest = min(map(len, references), key=lambda length: (abs(length - len(title)), length))
    return [len(title), closest, *matched, *written]


def clipped(gram: str, times: int, references: Sequence[str]) -> int:
    """How many of the gram's occurrences one reference matches. str.count would miss overlaps."""
    most = 0
    for reference in references:
        count, at = 0, -1
        while (at := reference.find(gram, at + 1)) >= 0:
            count += 1
        if count >= times:
            return times
        most = max(most, count)
    return most


def bleu(sums: Numbers) -> Numbers:
    length, closest, matched, written = sums[0], sums[1], sums[2:6], sums[6:]
    brevity = np.exp(np.minimum(0, 1 - ratio(closest, length)))
    return brevity * ratio(matched, written).prod(0) ** (1 / len(ORDERS))


METRICS = Metrics(
    {
        "rouge": "ROUGE",
        "rouge_1": "ROUGE-1",
        "rouge_2": "ROUGE-2",
        "rouge_l": "ROUGE-L",
        "bleu": "BLEU",
        "word_bleu": "Word BLEU",
    },
    "rouge:best-ref,razdel,lower|bleu:characters",
    statistics,
    formula,
)
