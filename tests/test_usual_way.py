"""The benchmark's baseline computes what the product does, or its ratios would mean nothing."""

import json
from itertools import islice

import pytest

from benchmarks.side_by_side import tables
from benchmarks.side_by_side.processes import Cost
from benchmarks.side_by_side.turns import Side
from benchmarks.side_by_side.usual import beam, judge, likelihoods, news, weights
from newsdemo import Desk
from newsdemo.files.reading import read_pairs
from newsdemo.matching import swap
from newsdemo.matching.best import expit
from newsdemo.matching.perplexity import PROMPTS
from newsdemo.models.layout import COPY_ODDS, EOS, Cue
from newsdemo.models.loading import BUILTIN_ADAPTER, JUDGE_ADAPTER
from newsdemo.shipped import EXAMPLES, WEIGHTS
from newsdemo.text.gist import gist

PAIRS = list(islice(read_pairs(EXAMPLES / "pairs.jsonl"), 2))


@pytest.fixture(scope="module")
def scores():
    full = Desk(precision="full")
    return lambda method: [verdict.score for verdict in full.match(PAIRS, method)]


@pytest.fixture(scope="module")
def model():
    return news.News(*weights.converted(BUILTIN_ADAPTER), weights.tokenizer())


def test_perplexities_and_the_swap_test_equal_full_precision(model, scores):
    reader = likelihoods.Likelihoods(model)
    for name in PROMPTS:
        assert reader.perplexity(PAIRS, name) == pytest.approx(scores(name), abs=1e-3)
    thresholds = json.loads((WEIGHTS / "swap.json").read_bytes())["thresholds"]
    both = zip(reader.swap(PAIRS), PAIRS, strict=True)
    margins = [score - thresholds[swap.reading(pair)] for score, pair in both]
    assert margins == pytest.approx(scores("swap"), abs=1e-3)


def test_verdicts_equal_full_precision(model, scores):
    usual = judge.Judge(*weights.converted(JUDGE_ADAPTER))
    gists = [[gist(side.title, side.text) for side in (p.first, p.second)] for p in PAIRS]
    judged = [expit(odds) for odds in usual.log_odds(gists)]
    assert judged == pytest.approx(scores("judge"), abs=1e-3)
    assert judge.Best(usual).score(PAIRS) == pytest.approx(scores("best"), abs=1e-3)


def test_the_cached_search_scores_its_headlines_as_one_pass_does(model):
    contexts = [
        model.ids(pair.first.text, size) for pair, size in zip(PAIRS, (16, 24), strict=True)
    ]
    found = beam.search(model, contexts)
    rows = [
        likelihoods.Row(context, (*tokens, EOS), Cue.HEADLINE, COPY_ODDS[Cue.HEADLINE])
        for context, (_, tokens) in zip(contexts, found, strict=True)
    ]
    logs = likelihoods.log_probabilities(model, rows)
    per_token = [log / len(row.target) for log, row in zip(logs, rows, strict=True)]
    assert [score for score, _ in found] == pytest.approx(per_token, abs=1e-3)


def test_a_side_that_ran_a_share_is_compared_on_that_share():
    ours = Side("ours", list, False, {0: Cost(1, 1, 1), 1: Cost(9, 9, 1)}, {0: ["a"], 1: ["b"]})
    slow = Side("slow", list, True, {0: Cost(4, 4, 2)}, {0: ["c"]})
    lines = tables.totals([ours, slow], [[1], [2]], lambda rows, said: {"Said": "".join(said)})
    assert [(line["Rows"], line["Ratio"][:4], line["Said"]) for line in lines] == [
        ("2 of 2", "1.00", "ab"),
        ("1 of 2", "4.00", "c"),
        ("1 of 2", "1.00", "a"),
    ]
