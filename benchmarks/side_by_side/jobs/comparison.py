"""One comparison: the default verdict, its evidence and the perplexity beside it."""

from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.side_by_side import tables
from benchmarks.side_by_side.inputs import Inputs, pasted, without_repeats
from benchmarks.side_by_side.quality import f1
from benchmarks.side_by_side.turns import Work, chunked, sides, take_turns
from newsdemo import Desk, Pair
from newsdemo.matching.evidence import evidence
from newsdemo.matching.perplexity import TITLES
from newsdemo.models.loading import Precision
from newsdemo.text.gist import gist
from newsdemo.text.pasted import pasted_pair

PAIRS = 30
# Only doubtful pairs reach the judge, so the usual warm-up might leave it cold.
FOR_THE_JUDGE = ("В Твери открыли мост", "Новый мост открылся в Твери")


def run(inputs: Inputs) -> None:
    chunks = chunked(list(islice(without_repeats(inputs.pairs), PAIRS)), 1)
    baseline = partial(usual, inputs.checkpoint("news-model"), inputs.checkpoint("judge"))
    both = sides(ours, baseline, inputs.full)
    take_turns(both, chunks, inputs.warm_pairs)
    tables.show(f"One comparison, {len(chunks)} times", tables.latencies(both, chunks, f1))


def ours(precision: Precision) -> Work:
    desk = Desk(precision=precision)
    desk.compare(*FOR_THE_JUDGE, "judge")
    return lambda pairs: [desk.comparison(*pasted(pair)).verdict.same_event for pair in pairs]


def usual(news_folder: Path, judge_folder: Path, precision: str) -> Work:
    from benchmarks.side_by_side.usual import judge, likelihoods, news, weights

    tokenizer = weights.tokenizer()
    reader = likelihoods.Likelihoods(news.News(*weights.load(news_folder, precision), tokenizer))
    best = judge.Best(judge.Judge(*weights.load(judge_folder, precision)))
    best.judge.log_odds([(gist(FOR_THE_JUDGE[0], ""), gist(FOR_THE_JUDGE[1], ""))])

    def compare(given: Pair) -> bool:
        pair = pasted_pair(*pasted(given))
        reader.perplexity([pair], TITLES)
        evidence(pair.first, pair.second)
        return bool(best.score([pair])[0] >= best.threshold)

    return lambda pairs: list(map(compare, pairs))
