"""Our figures against the libraries that the official scripts call."""

import random

import numpy as np
import pytest
from nltk.translate.bleu_score import corpus_bleu
from razdel import tokenize
from rouge_metric import PyRouge
from scipy.stats import bootstrap
from sklearn.metrics import f1_score, precision_score, recall_score

from newsdemo.scoring import intervals, pairs, selection
from newsdemo.scoring.headlines import headline_metrics

WORDS = ["В", "Твери", "открыли", "мост", "Мост", "«Волга»", "1,5", "из-за", "ёлки,", "—", "и"]


def official(titles, references):
    def prepared(text):
        return " ".join(token.text for token in tokenize(text.strip())).lower()

    ours = [prepared(title) for title in titles]
    theirs = [[prepared(title) for title in real] for real in references]
    rouge = PyRouge(rouge_n=(1, 2), rouge_l=True, multi_ref_mode="best").evaluate(ours, theirs)
    parts = {f"rouge_{kind}": rouge[f"rouge-{kind}"]["f"] for kind in "12l"}
    words = [[each.split() for each in real] for real in theirs], [each.split() for each in ours]
    bleus = {"bleu": corpus_bleu(theirs, ours), "word_bleu": corpus_bleu(*words)}
    return {"rouge": sum(parts.values()) / 3, **parts, **bleus}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(40))
def test_headline_figures_are_the_official_ones(seed):
    chance = random.Random(seed)

    def title(fewest):
        words = chance.choices(WORDS[: 3 + seed % 9], k=chance.randint(fewest, 2 + seed % 11))
        return chance.choice([" ", " ", "\n", "\xa0"]).join(words)

    titles = [title(0) for _ in range(chance.choice([1, 2, 30]))]
    references = [[title(1) for _ in range(chance.randint(1, 4))] for _ in titles]
    expected = official(titles, references)
    assert headline_metrics(titles, references) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(30))
def test_pair_figures_are_the_official_ones(seed):
    chance = np.random.default_rng(seed)
    labels, said = (chance.random(1 + seed * 7) < chance.choice([0, 0.3, 0.6, 1]) for _ in "ab")
    functions = {"f1": f1_score, "precision": precision_score, "recall": recall_score}
    expected = {name: each(labels, said, zero_division=0) for name, each in functions.items()}
    figures = pairs.METRICS.figures(pairs.statistics(said, labels))
    assert figures == pytest.approx(expected, abs=1e-12)


def test_a_draw_on_one_side_earns_half_a_point():
    said = ["left", "draw", "right", "draw", "left"]
    labels = ["left", "left", "left", "draw", "draw"]
    assert selection.METRICS.figures(selection.statistics(said, labels)) == {"accuracy": 0.6}


def noisy(labels, chance):
    return pairs.statistics(labels ^ (chance.random(len(labels)) < 0.2), labels)


def test_the_interval_agrees_with_scipy_whatever_else_is_scored():
    chance = np.random.default_rng(0)
    labels = chance.random(400) < 0.5
    one, other = noisy(labels, chance), noisy(labels, chance)
    (alone,) = intervals.resampled(pairs.METRICS, [one])
    assert (intervals.resampled(pairs.METRICS, [other, one])[1] == alone).all()
    theirs = bootstrap(
        one.T,
        lambda hits, said, true, axis: 2 * hits.sum(axis) / (said + true).sum(axis),
        paired=True,
        method="percentile",
        rng=chance,
    )
    assert intervals.interval(alone) == pytest.approx(tuple(theirs.confidence_interval), abs=0.006)


def test_equally_good_systems_differ_about_one_time_in_twenty():
    chance = np.random.default_rng(1)
    labels = chance.random(200) < 0.5
    systems = [noisy(labels, chance) for _ in range(800)]
    f1 = [pairs.METRICS.figures(each)["f1"] for each in systems]
    samples = intervals.resampled(pairs.METRICS, systems)
    p = [
        intervals.p_value(f1[n] - f1[n + 1], samples[n] - samples[n + 1]) for n in range(0, 800, 2)
    ]
    assert 0.02 < np.mean(np.array(p) < 0.05) < 0.09
