"""Headlines for a file."""

from functools import partial
from pathlib import Path

from benchmarks.side_by_side import tables
from benchmarks.side_by_side.inputs import Inputs
from benchmarks.side_by_side.quality import rouge_and_bleu
from benchmarks.side_by_side.turns import Side, Work, chunked, sides, take_turns
from newsdemo import Desk
from newsdemo.models.lanes import FEWEST_ITEMS
from newsdemo.models.loading import Precision

CHUNK, SLOWER_EVERY = 32, 14
FOR_THE_LANES = "В Твери открыли новый мост через Волгу."
DECODERS = "newsdemo also checks and ranks its candidates. The baseline is a plain beam of 4."


def run(inputs: Inputs) -> None:
    chunks, both = chunked(inputs.articles, CHUNK), writers(inputs, in_lanes=True)
    take_turns(both, chunks, inputs.warm_articles, slower_every=inputs.every(SLOWER_EVERY))
    tables.show("Headlines for a file", tables.totals(both, chunks, rouge_and_bleu), DECODERS)


def writers(inputs: Inputs, in_lanes: bool = False) -> list[Side]:
    baseline = partial(usual, inputs.checkpoint("news-model"))
    return sides(partial(ours, in_lanes), baseline, inputs.full)


def ours(in_lanes: bool, precision: Precision) -> Work:
    desk = Desk(precision=precision)
    if in_lanes and desk.headline_model.lanes > 1:  # loading their graphs is not to be timed
        desk.headline([FOR_THE_LANES] * FEWEST_ITEMS)
    return lambda articles: [each.title for each in desk.headline([a.text for a in articles])]


def usual(folder: Path, precision: str) -> Work:
    from benchmarks.side_by_side.usual import beam, news, weights

    model = news.News(*weights.load(folder, precision), weights.tokenizer())
    return lambda articles: beam.headlines(model, [article.text for article in articles])
