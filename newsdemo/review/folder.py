"""The folder of reviews, and the keys in their links.

The reviewers' key is a hash of the lead's, and the file's name is a hash of that. So a key finds
its review without any list, and the reviewers' key tells nothing of the lead's.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from newsdemo.errors import UserError
from newsdemo.files.uploads import MEGABYTE
from newsdemo.language import _
from newsdemo.review import store
from newsdemo.review.intake import new_key
from newsdemo.review.records import Contents, Settings
from newsdemo.review.store import Gone, Review
from newsdemo.review.terms import Terms

SWEEP_SECONDS = 600


def is_lead(key: str) -> bool:
    return key.startswith("lead-")


def leads(key: str) -> str:
    """The key, if it is a lead's."""
    if not is_lead(key):
        raise UserError(_("Only the lead's link can do that."))
    return key


def reviewers_key(lead_key: str) -> str:
    return f"join-{digest(lead_key)}"


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


def has_expired(settings: Settings) -> bool:
    return settings.expires is not None and settings.expires <= datetime.now(UTC)


class Reviews:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.folder = terms.folder / "reviews"
        self.next_sweep = 0.0

    def path(self, key: str) -> Path:
        return self.folder / f"{digest(reviewers_key(key) if is_lead(key) else key)}.sqlite"

    def paths(self) -> list[Path]:
        return sorted(self.folder.glob("*.sqlite"))

    @contextmanager
    def opened(self, key: str) -> Iterator[Review]:
        with store.opened(self.path(key)) as review:
            if has_expired(review.settings):
                raise Gone
            yield review

    def create(self, contents: Contents) -> str:
        """Returns the lead's key. If a review already has the contents' key, this is a copy."""
        self.terms.check_articles(contents.settings.name, contents.articles)
        days = self.terms.days
        expires = datetime.now(UTC) + timedelta(days=days) if days else None
        settings = replace(contents.settings, expires=expires)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock"):
                self.remove_expired()
                if self.path(settings.key).exists():
                    settings = replace(settings, key=new_key())
                self.place(replace(contents, settings=settings))
        except OSError as error:
            raise UserError(
                _(
                    "The review could not be stored: {cause}. The server's owner can name another "
                    "folder in NEWSDEMO_DATA.",
                    cause=error.strerror,
                )
            ) from None
        return settings.key

    def place(self, contents: Contents) -> None:
        draft, path = self.folder / "draft", self.path(contents.settings.key)
        self.check_room(len(contents.source))
        for left_by_a_crash in (draft, path):
            remove(left_by_a_crash)
        try:
            store.write(draft, contents)
            self.check_room(draft.stat().st_size)
            draft.rename(path)
        finally:
            remove(draft)

    def check_room(self, needed: int) -> None:
        limit = self.terms.storage_megabytes
        if sum(path.stat().st_size for path in self.paths()) + needed > limit * MEGABYTE:
            raise UserError(
                _(
                    "This review does not fit in the server's {limit:,} MB of storage. Existing "
                    "reviews are kept. Delete one, or ask the owner to raise NEWSDEMO_STORAGE_MB.",
                    limit=limit,
                )
            )

    def delete(self, lead_key: str) -> None:
        if not self.path(lead_key).exists():
            raise Gone
        remove(self.path(lead_key))

    def sweep(self) -> None:
        """Cheap enough to call at every visit."""
        if time.monotonic() >= self.next_sweep:
            self.next_sweep = time.monotonic() + SWEEP_SECONDS
            self.remove_expired()

    def remove_expired(self) -> None:
        for path in self.paths():
            with suppress(UserError):  # a damaged review, or a later release's, is left alone
                with store.opened(path) as review:
                    expired = has_expired(review.settings)
                if expired:
                    remove(path)


def remove(path: Path) -> None:
    for each in (path, path.with_name(f"{path.name}-journal")):
        each.unlink(missing_ok=True)
