"""Rows that a server has not met, so that none is answered from its memory."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

from side_by_side.samples import as_file, numbered

from newsdemo.files.reading import read_articles, read_pairs
from newsdemo.shipped import EXAMPLES
from newsdemo.stories.feed import read_feed

ARTICLES, FEED = EXAMPLES / "articles.jsonl", EXAMPLES / "feed.jsonl"


class Unseen:
    """Deals each file's rows once. When a file runs out, it comes round again, numbered."""

    def __init__(
        self, folder: Path, pairs: Path, articles: Path = ARTICLES, feed: Path = FEED
    ) -> None:
        self.pairs = laps([each for each in read_pairs(pairs) if each.first.readable])
        self.articles = laps([each for each in read_articles(articles) if each.text])
        self.feed = laps(read_feed(feed).articles)
        self.paths = (folder / f"{number}.jsonl" for number in count())

    def pair_file(self, size: int) -> Path:
        return as_file(list(islice(self.pairs, size)), next(self.paths))

    def feed_file(self, size: int) -> Path:
        return as_file(list(islice(self.feed, size)), next(self.paths))

    def pasted_pair(self, length: int) -> tuple[str, str]:
        """Two boxes, each with the text of `length` articles. With none, it is two headlines."""
        pairs = list(islice(self.pairs, max(1, length)))
        first, second = (
            "\n".join([side[0].title, *(each.text for each in side[:length])])
            for side in ([pair.first for pair in pairs], [pair.second for pair in pairs])
        )
        return first, second

    def pasted_story(self, length: int) -> str:
        """A box with `length` articles. With none, it is one sentence."""
        if not length:
            return f"{next(self.articles).title}."
        return "\n---\n".join(each.text for each in islice(self.articles, length))


def laps(rows: Sequence[Any]) -> Iterator[Any]:
    if not rows:
        raise SystemExit("A file has no row with text.")
    return (numbered(row, lap) for lap in count() for row in rows)
