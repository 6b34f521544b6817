"""Where a host keeps its reviews, how many it takes, and for how long."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from newsdemo.errors import UserError
from newsdemo.files.limits import MAX_UPLOAD_MEGABYTES, MAX_UPLOAD_ROWS
from newsdemo.files.uploads import MEGABYTE, check_upload
from newsdemo.language import _
from newsdemo.review.records import Articles
from newsdemo.settings import setting

STORAGE_MEGABYTES = 2000
PUBLIC_MEGABYTES, PUBLIC_ITEMS, PUBLIC_DAYS = 50, 20_000, 30


@dataclass(frozen=True, slots=True)
class Terms:
    folder: Path
    storage_megabytes: int = STORAGE_MEGABYTES
    review_megabytes: int = MAX_UPLOAD_MEGABYTES
    review_items: int = MAX_UPLOAD_ROWS
    days: int = 0  # 0 keeps a review until it is deleted

    @property
    def on_a_space(self) -> bool:
        return "SPACE_ID" in os.environ

    @property
    def survives_a_restart(self) -> bool:
        folder = self.folder.resolve()
        if self.on_a_space:
            return any(map(os.path.ismount, (folder, *folder.parents[:-1])))
        return not folder.is_relative_to(Path(tempfile.gettempdir()).resolve())

    def check_file(self, path: Path) -> None:
        if check_upload(path) > self.review_megabytes * MEGABYTE:
            raise self.too_big(
                path.name, _("{review_megabytes:,} MB", review_megabytes=self.review_megabytes)
            )

    def check_articles(self, name: str, articles: list[Articles]) -> None:
        if len(articles) > self.review_items:
            raise self.too_big(
                name, _("{review_items:,} pairs or headlines", review_items=self.review_items)
            )
        # One long article, joined to many pairs, makes a large review out of small files.
        characters = sum(len(each.title) + len(each.text) for sides in articles for each in sides)
        if characters > self.review_megabytes * MEGABYTE:
            raise self.too_big(
                name, _("{review_megabytes:,} MB of text", review_megabytes=self.review_megabytes)
            )

    def too_big(self, name: str, limit: str) -> UserError:
        return UserError(
            _(
                "{name} has more than {limit}, this host's limit for a review. Split it, or run "
                "newsdemo on your own machine.",
                name=name,
                limit=limit,
            )
        )


def host_terms(public: bool) -> Terms:
    return Terms(
        Path(os.environ.get("NEWSDEMO_DATA") or user_data_path("newsdemo")).expanduser().absolute(),
        setting("NEWSDEMO_STORAGE_MB", STORAGE_MEGABYTES),
        setting("NEWSDEMO_REVIEW_MB", PUBLIC_MEGABYTES if public else MAX_UPLOAD_MEGABYTES),
        setting("NEWSDEMO_REVIEW_ITEMS", PUBLIC_ITEMS if public else MAX_UPLOAD_ROWS),
        setting("NEWSDEMO_REVIEW_DAYS", PUBLIC_DAYS if public else 0),
    )
