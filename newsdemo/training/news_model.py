"""The recipe for the built-in news language model."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from newsdemo.models.adapter import untrained
from newsdemo.models.batching import by_token_budget
from newsdemo.models.layout import (
    PAD,
    TINY,
    Cue,
    Row,
    lay_out,
    stack,
)
from newsdemo.models.loading import BUILTIN_ADAPTER, base_vocabulary, base_weights, device
from newsdemo.models.network import Network
from newsdemo.models.news import shortlist_of
from newsdemo.text.sentences import lead
from newsdemo.training.articles import sources, titled_articles
from newsdemo.training.lessons import Lessons
from newsdemo.training.loop import Schedule, fit, open_run
from newsdemo.training.low_rank import adapt, blender

RANK = 48
TITLES_WEIGHT = 4.0
BATCH_TOKENS = 900
BATCHES_PER_STEP = 3
ROWS_PER_DRAW = 12_000
PREDICTIONS_PER_STEP = 500  # roughly; a constant divisor gives every token the same weight


@dataclass(frozen=True, slots=True)
class Recipe:
    articles: list[Path]
    weights: list[float]  # one for each file of articles
    set_aside: list[Path]
    titles: list[Path]
    dev: Path
    start_from: Path | None
    schedule: Schedule
    seed: int
    keep: float  # the share of the starting weights that is blended into the result


def train(recipe: Recipe, folder: Path) -> Path:
    """Train an adapter over XLM-R, and return its file, which `--models` takes."""
    dev = titled_articles(recipe.dev)
    open_run(folder, recipe)
    lessons = Lessons(
        sources(recipe.articles, recipe.titles, recipe.set_aside),
        recipe.weights + [TITLES_WEIGHT] * len(recipe.titles),
        base_vocabulary(),
    )
    torch.set_flush_denormal(True)  # tiny probabilities are slow on a CPU
    torch.manual_seed(recipe.seed)
    adapter = folder / BUILTIN_ADAPTER.name
    earlier = adapter if adapter.exists() else recipe.start_from
    shortlist = torch.tensor(shortlist_of(earlier) if earlier else lessons.shortlist())
    columns = {token: column for column, token in enumerate(shortlist.tolist())}
    network = untrained(base_weights(), shortlist)
    parameters = adapt(network, RANK, torch.bfloat16)
    if recipe.start_from:
        network.load_state_dict(load_file(recipe.start_from), strict=False)
    network.to(device())
    blend = blender(parameters, recipe.keep)
    unseen = [lessons.headline_row(lead(each.text, 3), [each.title]) for each in dev]

    def losses_from(step: int) -> Iterator[Iterable[Tensor]]:
        stream = islice(batches(lessons, recipe.seed), step * BATCHES_PER_STEP, None)
        while True:
            yield (
                loss(network, columns, rows) / PREDICTIONS_PER_STEP
                for rows in islice(stream, BATCHES_PER_STEP)
            )

    def checkpoint() -> float:
        save_file(blend() | {"shortlist": shortlist.int()}, adapter)
        total = sum(float(loss(network, columns, group)) for group in bucketed(unseen))
        return total / sum(len(row.targets[0]) for row in unseen)

    fit(parameters, losses_from, checkpoint, recipe.schedule, folder)
    return adapter


def bucketed(rows: Sequence[Row]) -> list[list[Row]]:
    groups = by_token_budget([len(row) for row in rows], BATCH_TOKENS)
    return [[rows[index] for index in group] for group in groups]


def batches(lessons: Lessons, seed: int) -> Iterator[list[Row]]:
    for draw in count(seed * 1000):
        groups = bucketed(lessons.draw(ROWS_PER_DRAW, draw))
        random.Random(draw).shuffle(groups)
        yield from groups


def loss(network: Network, columns: dict[int, int], rows: Sequence[Row]) -> Tensor:
    """The summed negative log-likelihood of the rows' targets."""
    where = network.head.key.weight.device
    batch = stack([lay_out(row, columns) for row in rows])
    mask, ids, positions, context, homes, slots, previous, answers = (
        torch.from_numpy(part).to(where) for part in batch
    )
    with torch.autocast(where.type, torch.bfloat16):
        hidden = network.body(ids, positions, mask)[0]
        at_masks = hidden.take_along_dim(slots[..., None], dim=1)
        states = hidden[:, : context.shape[1]]
        words, places = network.head(at_masks, previous, states, context, homes)
    listed = words.shape[-1]
    written = words.gather(-1, answers.clamp(max=listed - 1)[..., None])[..., 0]
    copied = (places * (homes[:, None] == answers[..., None])).sum(-1)
    chances = (written * (answers < listed) + copied) / (1 + places.sum(-1))
    likelihoods = (chances + TINY).log() * (answers != PAD)
    # A lead has three times a headline's tokens, and matters less.
    weights = [0.3 if row.cue is Cue.FOLDED_LEAD else 1.0 for row in rows]
    return -(likelihoods.sum(1) * torch.tensor(weights, device=where)).sum()
