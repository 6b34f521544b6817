"""The commands that group a feed and choose between headlines."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsdemo.cli.options import (
    MODELS,
    OUTPUT,
    Commands,
    Options,
    command,
    desk_for,
    in_chunks,
    method_name,
    whole,
)
from newsdemo.records import Task
from newsdemo.stories.settings import LOOSEST, TIGHTEST, TIGHTNESS, check_tightness

if TYPE_CHECKING:
    from newsdemo.stories.grouping import Progress


def add(commands: Commands) -> None:
    one = command(commands, stories, MODELS, OUTPUT)
    one.add_argument("file", type=Path, help="a feed: title or text, and url, host, timestamp")
    one.add_argument(
        "--tightness",
        type=float,
        default=TIGHTNESS,
        metavar="X",
        help=f"{LOOSEST} (whole topics) to {TIGHTEST} (close retellings); default {TIGHTNESS}",
    )
    one.add_argument(
        "--write", type=whole, default=0, metavar="N", help="write the N top stories' headlines"
    )
    one.add_argument("--by-story", action="store_true", help="a row for each story, top first")

    one = command(commands, pick, MODELS, OUTPUT)
    one.add_argument("file", type=Path, help="headline pairs: left_title, right_title")
    one.add_argument("--method", metavar="NAME", help="see `newsdemo methods`")


def stories(options: Options) -> None:
    """Group a feed's articles into stories, each under its best headline."""
    from dataclasses import replace

    from tqdm import tqdm

    from newsdemo.files.writing import write_rows
    from newsdemo.stories.feed import read_feed, story_row

    check_tightness(options.tightness)
    feed, desk = read_feed(options.file), desk_for(options)

    # A generator, so that a wrong -o is refused before the work and not after it.
    def rows() -> Iterator[dict[str, Any]]:
        with progress_bar() as progress:
            found = desk.stories(feed.articles, progress).stories(options.tightness)
        for at, story in enumerate(
            tqdm(found[: options.write], unit="headline", delay=2, leave=False)
        ):
            if story.sources.articles:
                found[at] = replace(story, headline=desk.headline(story.sources)[0].title)
        print(feed.summary(found), file=sys.stderr)
        yield from map(story_row, found) if options.by_story else feed.article_rows(found)

    write_rows(rows(), options.output)


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from tqdm import tqdm

    with tqdm(total=1, delay=2, bar_format="{l_bar}{bar}| {elapsed}", leave=False) as bar:

        def show(stage: str, share: float) -> None:
            bar.set_description(stage, refresh=False)
            bar.update(share - bar.n)

        yield show


def pick(options: Options) -> None:
    """Say which of two headlines is better: left, right or draw."""
    from newsdemo.files.predictions import pick_row
    from newsdemo.files.reading import read_headline_pairs
    from newsdemo.files.writing import write_rows

    desk, method = desk_for(options), method_name(options, Task.SELECTION)
    rows = (
        pick_row(pair, choice)
        for pairs in in_chunks(read_headline_pairs, options.file, 512, "pair")
        for pair, choice in zip(pairs, desk.pick(pairs, method), strict=True)
    )
    write_rows(rows, options.output)
