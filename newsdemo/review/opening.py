"""An upload to the page, read within the host's terms."""

from pathlib import Path

from newsdemo.files.uploads import check_upload
from newsdemo.review.backup import is_backup, read_backup
from newsdemo.review.intake import Upload, contents_of, read_upload
from newsdemo.review.records import Contents
from newsdemo.review.terms import Terms


def examined(terms: Terms, path: Path, texts: Path | None, ours: bool) -> Upload | Contents:
    """A new file as it was read, or the review that a backup holds."""
    if is_backup(path):
        return read_backup(path, terms)
    terms.check_file(path)
    if texts:
        check_upload(texts)
    upload = read_upload(path, texts, ours)
    terms.check_articles(path.name, upload.articles)
    return upload


def to_store(found: Upload | Contents, overlap: float, seed: int) -> Contents:
    """A backup keeps its own overlap and seed."""
    return contents_of(found, overlap, seed) if isinstance(found, Upload) else found
