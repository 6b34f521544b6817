"""The recipe for the built-in news language model."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from newsdemo.models.adapter import untrained
from newsdemo.models.batching import by_token_budget
from newsdemo.models.layout import CONTEXT_TOKENS, EOS, PAD, TARGET_TOKENS, UNKNOWN, Cue, Row, lay_out
from newsdemo.models.network import BLOCKED, Network
from newsdemo.records import Article
from newsdemo.text.sentences import lead
from newsdemo.text.spelling import tidy
from newsdemo.training.lessons import Lessons
from newsdemo.training.loop import Schedule, fit
from newsdemo.training.low_rank import adapt

RANK = 48
BATCH_TOKENS = 900
BATCHES_PER_STEP = 3
ROWS_PER_DRAW = 12_000
PREDICTIONS_PER_STEP = 500  # roughly; a constant divisor gives every token the same weight


def train(
    lessons: Lessons,
    dev: Sequence[Article],
    base: Path,
    schedule: Schedule,
    folder: Path,
    seed: int,
    start_from: Path | None = None,
) -> Path:
    """Train an adapter over the XLM-R weights in `base`, and return its file."""
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    adapter = folder / "news-model.safetensors"
    earlier = adapter if adapter.exists() else start_from
    trained = load_file(earlier) if earlier else {"shortlist": torch.tensor(lessons.shortlist())}
    shortlist = trained.pop("shortlist").long()
    network = untrained(base, shortlist)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    parameters = adapt(network.to(device), RANK, torch.bfloat16)
    network.load_state_dict(trained, strict=False)
    network.to(device)
    dev_rows = [
        Row(
            lessons.ids(lead(article.text, 3), CONTEXT_TOKENS),
            ((*lessons.ids(tidy(article.title), TARGET_TOKENS - 1), EOS),),
        )
        for article in dev
    ]

    def losses_from(step: int) -> Iterator[Iterable[Tensor]]:
        stream = islice(batches(lessons, seed), step * BATCHES_PER_STEP, None)
        while True:
            yield (
                loss(network, shortlist, rows) / PREDICTIONS_PER_STEP
                for rows in islice(stream, BATCHES_PER_STEP)
            )

    def checkpoint() -> float:
        halves = {name: value.detach().half().cpu() for name, value in parameters.items()}
        save_file(halves | {"shortlist": shortlist.int()}, adapter)
        total = sum(float(loss(network, shortlist, rows)) for rows in bucketed(dev_rows))
        return total / sum(len(row.targets[0]) for row in dev_rows)

    fit(parameters, losses_from, checkpoint, schedule, folder)
    return adapter


def bucketed(rows: Sequence[Row]) -> list[list[Row]]:
    groups = by_token_budget([len(row) for row in rows], BATCH_TOKENS)
    return [[rows[index] for index in group] for group in groups]


def batches(lessons: Lessons, seed: int) -> Iterator[list[Row]]:
    for draw in count(seed * 1000):
        groups = bucketed(lessons.draw(ROWS_PER_DRAW, draw))
        random.Random(draw).shuffle(groups)
        yield from groups


def loss(network: Network, shortlist: Tensor, rows: Sequence[Row]) -> Tensor:
    """The summed negative log-likelihood of the rows' targets."""
    batch, device = lay_out(rows), network.head.column.device
    ids, positions, mask, context, slots, previous, answers = (
        torch.from_numpy(getattr(batch, name)).to(device) for name in batch.__slots__
    )
    with torch.autocast(device.type, torch.bfloat16):
        hidden = network.body(ids, positions, mask)[0]
        at_masks = hidden.take_along_dim(slots[..., None], dim=1)
        columns = network.head(at_masks, previous, hidden[:, : context.shape[1]], context)
    copies = context[:, None] == answers[..., None]
    column = network.head.column[answers][..., None]
    listed = columns.gather(-1, column).masked_fill(
        (column == UNKNOWN) & copies.any(-1, keepdim=True), BLOCKED
    )
    copied = columns[..., len(shortlist) :].masked_fill(~copies, BLOCKED)
    likelihoods = torch.cat([listed, copied], dim=-1).logsumexp(-1)
    # A lead has three times a headline's tokens, and matters less.
    weights = torch.tensor([0.3 if row.cue is Cue.FOLDED_LEAD else 1.0 for row in rows])
    return -(likelihoods * (answers != PAD) * weights[:, None].to(device)).sum()
