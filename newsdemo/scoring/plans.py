"""What a visitor asked to be scored: on which rows, in what order, and how long it will take."""

import random
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.uploads import check_upload
from newsdemo.language import _
from newsdemo.methods import BEST, Method
from newsdemo.records import Task
from newsdemo.scoring import systems
from newsdemo.scoring.board import Board, Refusal, System
from newsdemo.scoring.gold import Gold, articles_of, read_gold, some_rows
from newsdemo.scoring.joining import joined
from newsdemo.scoring.systems import Tick
from newsdemo.text.sentences import SWEEP

# Rough costs on two cores of what is not a method's own work.
SECONDS_TO_READ_A_ROW = 3e-5
SECONDS_TO_SCORE_A_HEADLINE = 1e-3
SECONDS_TO_SCORE_A_BYTE = 4e-6
COMMANDS = {Task.PAIRS: "match", Task.HEADLINES: "headline", Task.SELECTION: "pick"}


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    seconds: float
    work: Callable[[Tick], System | Refusal]
    sentences: int | None = None  # set for a point of the sweep, which is no row of the board


def uploaded_gold(path: Path, articles: Path | None) -> Gold:
    for upload in filter(None, (path, articles)):
        check_upload(upload)
    gold = read_gold(path)
    return joined(gold, articles) if articles else gold


def estimate(desk: Desk, method: Method, gold: Gold) -> float:
    """Seconds for the method to run on the gold's items that have text."""
    if gold.task is not Task.HEADLINES:
        return method.seconds * desk.slowdown * len(gold.readable)
    articles = sum(len(articles_of(gold.items[place])) for place in gold.readable)
    read = articles if method.name == BEST else len(gold.readable)  # the rest read a story's first
    return method.seconds * desk.slowdown * read + SECONDS_TO_SCORE_A_HEADLINE * articles


@dataclass(frozen=True)
class Plan:
    desk: Desk
    whole: Gold
    submissions: Sequence[Path] = ()
    methods: Sequence[Method] = ()
    swept: Method | None = None  # also run with each count of sentences
    sample: int | None = None
    earlier: Board | None = None  # its rows are kept where they still apply

    @cached_property
    def gold(self) -> Gold:
        """The rows that every system is scored on, so that all are compared fairly."""
        gold, lacking = self.whole, self.whole.textless_rows
        if lacking and any(each.needs_text for each in (*self.methods, self.swept) if each):
            gold = gold.only(
                gold.readable,
                _(
                    "The board covers only the {count:,} of {total} that have text. Left out: "
                    "{rows}.",
                    count=len(gold.readable),
                    total=gold.counted(len(gold.items)),
                    rows=some_rows(lacking),
                ),
            )
        if self.sample and self.sample < len(gold.items):
            places = sorted(random.Random(0).sample(range(len(gold.items)), self.sample))
            note = _(
                "A random sample of {sample:,} of the {rows}.",
                sample=self.sample,
                rows=gold.counted(len(gold.items)),
            )
            gold = gold.only(places, note)
        if not gold.items:
            raise UserError(
                _("{file} has no text for our methods. Add an articles file.", file=gold.name)
            )
        return gold

    @cached_property
    def kept(self) -> list[System]:
        if not self.earlier or self.earlier.gold != self.gold:
            return []
        asked = {*map(str, self.submissions), *(method.name for method in self.methods)}
        return [s for s in self.earlier.systems if s.source in asked or s.kind == "baseline"]

    @cached_property
    def steps(self) -> list[Step]:
        """Quickest first, so that the board fills early."""
        gold = self.gold
        if not gold.scored and (self.submissions or self.swept):
            raise UserError(_("{file} has no labels to score against.", file=gold.name))
        if not gold.scored and not self.methods and systems.methods_for(gold):
            raise UserError(
                _("{file} has no labels. Choose a method to get its predictions.", file=gold.name)
            )
        baselines = systems.baselines_for(gold) if gold.scored or not self.methods else []
        done = {system.source for system in self.kept}
        steps = [self.reading(path) for path in self.submissions if str(path) not in done]
        steps += [
            Step(
                each.name,
                estimate(self.desk, each, gold),
                partial(systems.run, self.desk, each, gold),
            )
            for each in sorted((*baselines, *self.methods), key=lambda method: method.seconds)
            if each.name not in done
        ]
        if method := self.swept:
            run, seconds = (
                partial(systems.run, self.desk, method, gold),
                estimate(self.desk, method, gold),
            )
            steps += [
                Step(
                    _("{name}, sentences read: {count}", name=method.name, count=n),
                    seconds,
                    partial(run, sentences=n),
                    n,
                )
                for n in SWEEP
            ]
        return steps

    def reading(self, path: Path) -> Step:
        try:
            size = check_upload(path)
        except UserError as error:
            refusal = Refusal(path.name, str(error))
            return Step(path.name, 0, lambda tick: refusal)
        seconds = SECONDS_TO_READ_A_ROW * len(self.whole.items)
        if self.gold.task is Task.HEADLINES:
            seconds += SECONDS_TO_SCORE_A_BYTE * size * len(self.gold.items) / len(self.whole.items)
        whole = None if self.gold is self.whole else self.whole
        return Step(path.name, seconds, partial(systems.submitted, path, self.gold, whole))

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    def sampled(self, seconds: float) -> "Plan":
        """The same plan on a round number of rows that should take less than `seconds`."""
        fresh = replace(self, earlier=None)
        fitting = max(1, int(0.8 * len(self.gold.items) * seconds / fresh.seconds))
        unit = 10 ** max(0, len(str(fitting)) - 2)
        return replace(self, sample=min(fitting // unit * unit, len(self.gold.items)))

    @property
    def needs_the_page(self) -> bool:
        """The commands that run a method neither join articles nor pass over a row without text."""
        runs_ours = self.methods or self.swept
        return bool(runs_ours and (self.whole.is_joined or self.whole.textless_rows))

    def commands(self) -> list[str]:
        """The same work, on the visitor's own machine."""
        if self.needs_the_page:
            return ["newsdemo serve"]
        gold, verb = as_argument(self.whole.name), COMMANDS[self.whole.task]
        options = {method.name: f"--method {method.name}" for method in self.methods}
        for n in SWEEP if self.swept else ():
            name = self.swept and self.swept.name
            options[f"{name}-{n}"] = f"--method {name} --sentences {n}"
        uploads = [self.whole.name, *(path.name for path in self.submissions)]
        runs = {output_name(name, uploads): own for name, own in options.items()}
        lines = [f"newsdemo {verb} {gold} {own} -o {out}" for out, own in runs.items()]
        files = [*(as_argument(path.name) for path in self.submissions), *runs]
        return lines + [f"newsdemo score {gold} {' '.join(files)}"] * bool(self.whole.scored)


def output_name(run: str, uploads: Sequence[str]) -> str:
    """One that overwrites no upload, even where file names ignore case."""
    name = f"{run}.jsonl"
    return output_name(f"our-{run}", uploads) if name in map(str.casefold, uploads) else name


def as_argument(file: str) -> str:
    return shlex.quote(f"./{file}" if file.startswith("-") else file)
