"""Giving the official files' bare URLs their words, from a file of articles."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from newsdemo.errors import UserError
from newsdemo.files.formats import read_rows
from newsdemo.files.reading import as_article
from newsdemo.language import _
from newsdemo.records import Article, Pair, Story
from newsdemo.scoring.gold import Gold, Item, articles_of, some_rows


def address(url: str) -> str:
    """One spelling for the ways in which scrapers write a page's URL."""
    host, slash, rest = url.partition("#")[0].split("://", 1)[-1].partition("/")
    return (host.lower().removeprefix("www.") + slash + unquote(rest)).rstrip("/")


def joined(gold: Gold, path: Path) -> Gold:
    """The gold with the titles and texts that it lacked. Its labels stay as they are."""
    wanted = {address(each.url) for item in gold.items for each in articles_of(item)} - {""}
    if not wanted:
        raise UserError(
            _("{file} has no URLs to join {other_file} by.", file=gold.name, other_file=path.name)
        )
    found: dict[str, Article] = {}
    rivals = []
    for row in read_rows(path):
        if "url" not in row:
            raise row.lacks("url")
        if (key := address(row.text("url"))) in wanted and (article := as_article(row)).readable:
            first = found.setdefault(key, article)
            if (first.title, first.text) != (article.title, article.text):
                rivals.append(row.number)

    def filled(own: Article) -> Article:
        other = found.get(address(own.url), own)
        title, text = own.title or other.title, own.text or other.text
        return Article(title, text, own.url, own.timestamp or other.timestamp)

    def completed(item: Item) -> Item:
        if isinstance(item, Story):
            return replace(item, articles=tuple(map(filled, item.articles)))
        if isinstance(item, Pair):
            return replace(item, first=filled(item.first), second=filled(item.second))
        return replace(item, left=filled(item.left), right=filled(item.right))

    notes = [
        _(
            "{file} has {count:,} of the {total:article|articles}.",
            file=path.name,
            count=len(found),
            total=len(wanted),
        )
    ]
    if rivals:
        notes.append(
            _("Later versions of an article in it are not used: {rows}.", rows=some_rows(rivals))
        )
    items = list(map(completed, gold.items))
    return replace(gold, items=items, notes=(*gold.notes, *notes), is_joined=items != gold.items)
