"""Getting a system's answers, from its file or by running it, a chunk at a time."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.predictions import headline_row, match_row, pick_row
from newsdemo.methods import METHODS, Method
from newsdemo.records import Task
from newsdemo.scoring.board import Refusal, System
from newsdemo.scoring.gold import Gold
from newsdemo.scoring.metrics import Numbers
from newsdemo.scoring.submissions import Answers, read_submission

# Told the share of the work that is done, between chunks. It may raise to stop the work.
Tick = Callable[[float], None]

CHUNK_SECONDS = 0.5
CHUNK_ITEMS = 200
ROW_WRITERS: dict[Task, Callable[[Any, Any], dict[str, Any]]] = {
    Task.PAIRS: match_row,
    Task.HEADLINES: headline_row,
    Task.SELECTION: pick_row,
}


def unwatched(_: float) -> None:
    """The tick of work that nobody is watching."""


def methods_for(gold: Gold) -> list[Method]:
    """The methods that a visitor may choose for the gold's task."""
    return [each for each in METHODS.values() if each.task is gold.task and not each.baseline]


def baselines_for(gold: Gold) -> list[Method]:
    """The trivial baselines that can answer for every item of the gold."""
    own = [each for each in METHODS.values() if each.task is gold.task and each.baseline]
    return [each for each in own if not (each.needs_text and gold.textless_rows)]


def submitted(
    path: Path, gold: Gold, whole: Gold | None = None, tick: Tick = unwatched
) -> System | Refusal:
    """If the gold is part of a `whole`, that is what the submission has to cover."""
    try:
        answers = read_submission(path, whole or gold)
    except UserError as error:
        return Refusal(path.name, str(error))
    if whole:
        places = {number: place for place, number in enumerate(whole.numbers)}
        answers = answers.only([places[number] for number in gold.numbers])
    return System(path.name, "submission", answers, statistics(gold, answers, tick), str(path))


def run(
    desk: Desk, method: Method, gold: Gold, tick: Tick = unwatched, **options: int
) -> System | Refusal:
    def ask(items: Sequence[Any]) -> Sequence[Any]:
        if gold.task is Task.HEADLINES:
            return [each.title for each in desk.headline(items, method=method.name, **options)]
        return (desk.match if gold.task is Task.PAIRS else desk.pick)(items, method=method.name)

    results: list[Any] = []
    try:
        ask(gold.items[:1])  # loading the model is no part of the run time
        size = min(CHUNK_ITEMS, math.ceil(CHUNK_SECONDS / (method.seconds * desk.slowdown)))
        started = time.perf_counter()
        for chunk in chunks(gold.items, size, tick):
            results += ask(chunk)
    except UserError as error:
        return Refusal(method.name, str(error))
    seconds = time.perf_counter() - started
    answers = Answers(results)
    if gold.task is Task.PAIRS:
        said, scores = [each.same_event for each in results], [each.score for each in results]
        answers = Answers(said, scores, results[0].threshold)
    return System(
        method.name,
        "baseline" if method.baseline else "method",
        answers,
        statistics(gold, answers, lambda _: tick(1)),
        source=method.name,
        model=method.signature(desk),
        seconds=seconds,
        results=results,
    )


def statistics(gold: Gold, answers: Answers, tick: Tick) -> Numbers:
    parts = [
        gold.metrics.statistics(
            [answers.predictions[place] for place in chunk], [gold.labels[place] for place in chunk]
        )
        for chunk in chunks(gold.scored, CHUNK_ITEMS, tick)
    ]
    return np.vstack(parts) if parts else np.empty((0, 0))


def chunks(items: Sequence[Any], size: int, tick: Tick) -> Iterator[Sequence[Any]]:
    for start in range(0, len(items), size):
        tick(start / len(items))
        yield items[start : start + size]


def prediction_rows(gold: Gold, system: System) -> Iterator[dict[str, Any]]:
    """What the commands would have written for one of our methods."""
    rows = map(ROW_WRITERS[gold.task], gold.items, system.results)
    for row, number in zip(rows, gold.numbers, strict=True):
        # With rows left out, a position no longer says which row a prediction is for.
        yield row | {"row": number} if gold.is_part else row
