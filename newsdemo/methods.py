"""Every method by name. The page, the commands, the Python API and the leaderboard read this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from newsdemo.errors import UserError
from newsdemo.headlines import best, plain, selection
from newsdemo.matching import overlap, perplexity
from newsdemo.records import Task, Verdict


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    task: Task
    summary: str
    # Takes the desk, then a batch of pairs, or a story's texts with a sentence count and a seed.
    run: Callable[..., Any]
    seconds: float = 0.0005  # for a pair or an article, with the built-in model on 2 cores
    uses_model: bool = False
    baseline: bool = False  # trivial, and always on the leaderboard
    needs_text: bool = True
    slow: bool = False  # run on the leaderboard only when asked for


def prompted(name: str) -> Method:
    return Method(
        name,
        Task.PAIRS,
        f"Joint perplexity of {perplexity.PROMPTS[name]}.",
        lambda desk, pairs: perplexity.verdicts(
            desk.perplexity_model, pairs, name, desk.calibration.thresholds
        ),
        seconds=0.06 if "text" in name else 0.028,
        uses_model=True,
        slow=name != perplexity.TITLES,
    )


TABLE = (
    *map(prompted, perplexity.PROMPTS),
    Method(
        "overlap",
        Task.PAIRS,
        "Character trigrams that the articles share; no model.",
        lambda desk, pairs: overlap.verdicts(pairs),
    ),
    Method(
        "always-ok",
        Task.PAIRS,
        "Answers OK to every pair.",
        lambda desk, pairs: [Verdict(1.0, 0.5) for _ in pairs],
        baseline=True,
        needs_text=False,
    ),
    Method(
        "best",
        Task.HEADLINES,
        "Several candidates, checked against the text and ranked.",
        lambda desk, texts, count, seed: best.write(desk.headline_model, texts, count),
        seconds=0.35,
        uses_model=True,
    ),
    Method(
        "beam",
        Task.HEADLINES,
        "The paper's beam search, unchecked.",
        lambda desk, texts, count, seed: plain.beam(desk.headline_model, texts, count),
        seconds=0.35,
        uses_model=True,
        slow=True,
    ),
    Method(
        "top-k",
        Task.HEADLINES,
        "The paper's top-k sampling, seeded and unchecked.",
        lambda desk, texts, count, seed: plain.top_k(desk.headline_model, texts, count, seed),
        seconds=0.25,
        uses_model=True,
        slow=True,
    ),
    Method(
        "lead",
        Task.HEADLINES,
        "The first sentence.",
        lambda desk, texts, count, seed: plain.lead(texts),
        baseline=True,
    ),
    Method(
        "random-lead",
        Task.HEADLINES,
        "The first or the second sentence, at random.",
        lambda desk, texts, count, seed: plain.random_lead(texts, seed),
        baseline=True,
    ),
    Method(
        "longer",
        Task.SELECTION,
        "The longer headline wins.",
        lambda desk, pairs: [selection.longer(pair) for pair in pairs],
        baseline=True,
    ),
    Method(
        "always-draw",
        Task.SELECTION,
        "Calls every pair a draw.",
        lambda desk, pairs: ["draw" for _ in pairs],
        baseline=True,
        needs_text=False,
    ),
)
METHODS = {method.name: method for method in TABLE}
DEFAULTS = {Task.PAIRS: perplexity.TITLES, Task.HEADLINES: "best", Task.SELECTION: "longer"}


def names(task: Task) -> list[str]:
    return [method.name for method in TABLE if method.task is task]


def method_for(task: Task, name: str) -> Method:
    if name not in names(task):
        raise UserError(f"No method “{name}” for {task}. Choose from: {', '.join(names(task))}.")
    return METHODS[name]
