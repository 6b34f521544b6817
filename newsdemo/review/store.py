"""One review in SQLite. A `Review` lives for one transaction."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from newsdemo.errors import UserError
from newsdemo.language import _
from newsdemo.review import odds, schema
from newsdemo.review.outcomes import Outcome, outcome
from newsdemo.review.records import Answer, Articles, Contents, Item, Kind, Settings, Worker
from newsdemo.text.spelling import plain

PATIENCE_SECONDS = 30
SETTINGS, WORKERS = TypeAdapter(Settings), TypeAdapter(list[Worker])
ITEM, ANSWER = TypeAdapter(Item), TypeAdapter(Answer)
ARTICLES: TypeAdapter[Articles] = TypeAdapter(Articles)


class Unavailable(UserError):
    """The fault is not the request's, so the same request may succeed later."""


class Gone(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            _(
                "No review has this link. The link may be cut short, or the review was deleted or "
                "has expired. A backup file brings it back, with the same links."
            )
        )


@contextmanager
def connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, PATIENCE_SECONDS, uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;")
            yield database
    except sqlite3.Error as error:
        if mode == "rw" and not path.exists():
            raise Gone from None
        raise Unavailable(
            _("The review could not be read or saved: {error}.", error=error)
        ) from error


@contextmanager
def opened(path: Path) -> Iterator["Review"]:
    """Whatever is done inside is on disk when the block ends, or is not done at all."""
    with connected(path, "rw") as database, database:
        database.execute("BEGIN IMMEDIATE")
        if database.execute("PRAGMA user_version").fetchone()[0] != schema.VERSION:
            raise Unavailable(_("This review was stored by a later newsdemo. Upgrade to open it."))
        yield Review(database)


def write(path: Path, contents: Contents) -> None:
    with connected(path, "rwc") as database, database:
        database.executescript(f"BEGIN; {schema.TABLES}")
        review = Review(database)
        review.run("INSERT INTO settings VALUES (?)", as_text(SETTINGS, contents.settings))
        review.run("INSERT INTO source VALUES (?)", contents.source)
        review.run("INSERT INTO workers VALUES (?)", as_text(WORKERS, contents.workers))
        review.insert("items", ITEM, Item, contents.items)
        texts = enumerate(as_text(ARTICLES, each) for each in contents.articles)
        database.executemany("INSERT INTO articles VALUES (?, ?)", texts)
        review.insert("answers", ANSWER, Answer, contents.answers)
        for name in dict.fromkeys(answer.reviewer for answer in contents.answers):
            review.enrol(name)
        for item in {answer.item for answer in contents.answers}:
            review.recount(item)
        review.reshift()


def as_text(adapter: TypeAdapter[Any], value: Any) -> str:
    return adapter.dump_json(value).decode()


class Review:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def run(self, query: str, *values: Any, **named: Any) -> list[sqlite3.Row]:
        return self.database.execute(query, values or named).fetchall()

    def value(self, query: str, *values: Any, **named: Any) -> Any:
        rows = self.run(query, *values, **named)
        return rows[0][0] if rows else None

    def insert(self, table: str, adapter: TypeAdapter[Any], of: type, rows: Iterable[Any]) -> None:
        names = [field.name for field in fields(of)]
        self.database.executemany(
            f"INSERT INTO {table} ({', '.join(names)}) VALUES (:{', :'.join(names)})",
            (adapter.dump_python(row, mode="json") for row in rows),
        )

    @cached_property
    def settings(self) -> Settings:
        return SETTINGS.validate_json(self.value("SELECT json FROM settings"))

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.run("UPDATE settings SET json = ?", as_text(SETTINGS, self.settings))

    def reshift(self) -> None:
        if self.settings.kind is not Kind.HEADLINES:
            known = self.run("SELECT odds, label FROM items WHERE odds + label IS NOT NULL")
            self.change(shift=odds.shift_for(list(map(tuple, known))))

    def item(self, id: int) -> Item:
        for row in self.run("SELECT * FROM items WHERE id = ?", id):
            return ITEM.validate_python(dict(row))
        raise UserError(_("This review has no such row. Reload the page."))

    def items(self, where: str = "1") -> list[Item]:
        rows = self.run(f"SELECT * FROM items WHERE {where} ORDER BY id")
        return [ITEM.validate_python(dict(row)) for row in rows]

    def articles(self, item: int) -> Articles:
        return ARTICLES.validate_json(self.value("SELECT json FROM articles WHERE item = ?", item))

    def workers(self) -> list[Worker]:
        return WORKERS.validate_json(self.value("SELECT json FROM workers"))

    def answers(self, where: str = "1", *values: Any) -> list[Answer]:
        rows = self.run(f"SELECT * FROM answers WHERE {where} ORDER BY id", *values)
        return [ANSWER.validate_python(dict(row)) for row in rows]

    def outcome(self, item: int) -> Outcome:
        return outcome(self.item(item), self.answers("item = ?", item))

    def contents(self) -> Contents:
        texts = self.run("SELECT json FROM articles ORDER BY item")
        return Contents(
            self.settings,
            self.value("SELECT content FROM source"),
            self.items(),
            [ARTICLES.validate_json(text) for (text,) in texts],
            self.workers(),
            self.answers(),
        )

    def enrolled(self, name: str) -> str | None:
        """The name as it was first spelled, if someone has joined under it."""
        return self.value("SELECT name FROM reviewers WHERE folded = ?", plain(name))

    def enrol(self, name: str) -> None:
        self.run("INSERT OR IGNORE INTO reviewers VALUES (?, ?)", plain(name), name)

    def add(self, answer: Answer) -> None:
        self.insert("answers", ANSWER, Answer, [answer])
        self.recount(answer.item)

    def recount(self, item: int) -> None:
        now = self.outcome(item)
        query = "UPDATE items SET answered = ?, status = ? WHERE id = ?"
        self.run(query, len(now.answers), now.status.value, item)
