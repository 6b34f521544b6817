"""The file that a board is measured on."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from newsdemo.files import reading
from newsdemo.files.formats import read_rows
from newsdemo.files.limits import MAX_REFERENCE_CHARACTERS
from newsdemo.files.rows import Row
from newsdemo.language import Phrase, _, number
from newsdemo.records import Article, HeadlinePair, Pair, Story, Task
from newsdemo.scoring import headlines, pairs, selection
from newsdemo.scoring.metrics import Metrics

Item = Pair | Story | HeadlinePair
Columns = tuple[str, ...]
Key = tuple[str, ...]

METRICS = {
    Task.PAIRS: pairs.METRICS,
    Task.HEADLINES: headlines.METRICS,
    Task.SELECTION: selection.METRICS,
}
KEY_COLUMNS: dict[Task, list[Columns]] = {
    Task.PAIRS: [("first_url", "second_url"), ("first_id", "second_id"), ("id",)],
    Task.HEADLINES: [("id",), ("url",)],
    Task.SELECTION: [("left_url", "right_url"), ("left_id", "right_id"), ("id",)],
}
LABEL_READERS: dict[Task, Callable[[Row, str], Any]] = {
    Task.PAIRS: reading.same_event,
    Task.SELECTION: reading.better,
}


@dataclass(frozen=True)
class Gold:
    name: str
    task: Task
    items: Sequence[Item]
    labels: Sequence[Any]  # None where an item is not scored; a story's is its real headlines
    numbers: Sequence[int]  # the row of the file at which each item starts
    keys: dict[Columns, list[Key]]
    notes: tuple[str, ...] = ()
    is_part: bool = False  # some of the file's items are left out
    is_joined: bool = False  # it has words from a file of articles

    @property
    def metrics(self) -> Metrics:
        return METRICS[self.task]

    def counted(self, count: int) -> str:
        return {
            Task.PAIRS: _("{count:pair|pairs}", count=count),
            Task.HEADLINES: _("{count:story|stories}", count=count),
            Task.SELECTION: _("{count:headline pair|headline pairs}", count=count),
        }[self.task]

    @cached_property
    def scored(self) -> list[int]:
        return [place for place, label in enumerate(self.labels) if label is not None]

    @cached_property
    def readable(self) -> list[int]:
        """The items that have the words that a method needs."""
        return [place for place, item in enumerate(self.items) if is_readable(item)]

    @cached_property
    def textless_rows(self) -> list[int]:
        readable = set(self.readable)
        return [number for place, number in enumerate(self.numbers) if place not in readable]

    @cached_property
    def fingerprint(self) -> str:
        """Of the keys and labels in order, so the format that they were saved in does not count."""
        content = json.dumps([self.task, next(iter(self.keys.values()), None), self.labels])
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    def only(self, places: Sequence[int], note: str) -> "Gold":
        def kept(values: Sequence[Any]) -> list[Any]:
            return [values[place] for place in places]

        keys = {columns: kept(values) for columns, values in self.keys.items()}
        parts = kept(self.items), kept(self.labels), kept(self.numbers)
        return Gold(self.name, self.task, *parts, keys, (*self.notes, note), is_part=True)


def articles_of(item: Item) -> tuple[Article, ...]:
    if isinstance(item, Story):
        return item.articles
    return (item.first, item.second) if isinstance(item, Pair) else (item.left, item.right)


def is_readable(item: Item) -> bool:
    if isinstance(item, Story):
        return any(article.text for article in item.articles)
    return all(article.readable for article in articles_of(item))


def read_gold(path: Path) -> Gold:
    """The file's task, items and labels. A file may have no labels at all, but not just some."""
    rest = read_rows(path)
    first = next(rest)
    task, rows = reading.task_of(first), chain([first], rest)
    if task is Task.HEADLINES:
        groups = grouped(reading.by_story(rows))
    elif "worker_id" in first and (columns := key_columns(task, [first])):
        groups = grouped((key_of(row, columns[0]), row) for row in rows)
    else:
        groups = [[row] for row in rows]
    heads = [group[0] for group in groups]
    items = [as_item(task, group, place) for place, group in enumerate(groups)]
    labels = [label_of(task, group) for group in groups]
    if "review_status" in first:  # a review's export, which keeps the rows that nobody labelled
        labels = ["open" if label is None else label for label in labels]
    if None in labels and any(label is not None for label in labels):
        raise heads[labels.index(None)].error(
            _(
                "no {column}, though other rows have one ({count:,} without in all). Label every "
                "row or none",
                column="title" if task is Task.HEADLINES else "quality",
                count=labels.count(None),
            )
        )
    keys = {each: [key_of(row, each) for row in heads] for each in key_columns(task, heads)}
    gold = Gold(
        path.name,
        task,
        items,
        [None if label in ("bad", "tie", "open") else label for label in labels],
        [row.number for row in heads],
        keys,
    )
    return replace(gold, notes=tuple(notes_on(gold, labels, sum(map(len, groups)))))


def notes_on(gold: Gold, labels: list[Any], rows: int) -> Iterable[str]:
    if gold.task is not Task.HEADLINES and rows > len(labels):
        yield (
            _(
                "{rows:vote|votes} on {count:pair|pairs}. A pair's label is its control answer, or"
                " else the majority of the votes that were not rejected.",
                rows=rows,
                count=len(labels),
            )
        )
    unscored = {
        "tie": _("with tied votes"),
        "bad": _("labelled bad"),
        "open": _("left without a label"),
    }
    for label, what in unscored.items():
        if left_out := [n for n, own in zip(gold.numbers, labels, strict=True) if own == label]:
            yield _("Pairs {what} are not scored: {rows}.", what=what, rows=some_rows(left_out))
    if gold.keys:
        seen: dict[Any, int] = {}
        repeats = [
            number
            for number, *keys in zip(gold.numbers, *gold.keys.values(), strict=True)
            if any(map(all, keys)) and seen.setdefault(tuple(keys), number) != number
        ]
        if repeats:
            yield _("Rows that repeat an earlier one each count: {rows}.", rows=some_rows(repeats))


def some_rows(numbers: Sequence[int], of_the_gold: bool = False, most: int = 5) -> str:
    """Such as "7 (rows 2, 5, 6, 8, 9, …)"."""
    shown = ", ".join(map(str, numbers[:most])) + (", …" if len(numbers) > most else "")
    if of_the_gold:
        where = (
            _("gold rows {shown}", shown=shown)
            if len(numbers) > 1
            else _("gold row {shown}", shown=shown)
        )
    else:
        where = (
            _("rows {shown}", shown=shown) if len(numbers) > 1 else _("row {shown}", shown=shown)
        )
    return Phrase(lambda: f"{number(len(numbers))} ({where})")


def grouped(keyed: Iterable[tuple[Any, Row]]) -> list[list[Row]]:
    groups = defaultdict(list)
    for key, row in keyed:
        groups[key].append(row)
    return list(groups.values())


def key_of(row: Row, columns: Columns) -> Key:
    return tuple(map(row.key, columns))


def key_columns(task: Task, rows: Sequence[Row]) -> list[Columns]:
    """The ways in which these rows can be told apart."""
    present = set().union(*(row.header.places for row in rows))
    candidates = filter(present.issuperset, KEY_COLUMNS[task])
    return [each for each in candidates if any(all(key_of(row, each)) for row in rows)]


def as_item(task: Task, rows: list[Row], place: int) -> Item:
    if task is Task.HEADLINES:
        own = rows[0].id("id")
        return Story(tuple(map(reading.as_article, rows)), place if own is None else own)
    return reading.as_pair(rows[0]) if task is Task.PAIRS else reading.as_headline_pair(rows[0])


def label_of(task: Task, rows: list[Row]) -> Any:
    if task is Task.HEADLINES:
        for row in rows:
            if len(row.text("title")) > MAX_REFERENCE_CHARACTERS:
                raise row.misread(
                    "title", _("is over {limit:,} characters", limit=MAX_REFERENCE_CHARACTERS)
                )
        return tuple(title for row in rows if (title := row.text("title"))) or None
    read = LABEL_READERS[task]
    if "golden_quality" in rows[0] and (control := read(rows[0], "golden_quality")) is not None:
        return control
    if "worker_id" not in rows[0]:
        return read(rows[0], "quality")
    votes = Counter(read(row, "quality") for row in rows if row.text("status") != "REJECTED")
    del votes[None]
    leaders = [label for label, count in votes.items() if count == max(votes.values())]
    return leaders[0] if len(leaders) == 1 else "tie"
