"""The limits on an upload, checked before any of it is kept in memory."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from newsdemo.errors import UserError
from newsdemo.files.formats import ZIP, scan_rows, unpacked
from newsdemo.files.limits import MAX_UPLOAD_MEGABYTES, MAX_UPLOAD_ROWS
from newsdemo.files.table_rows import HEADER_WITHIN_ROWS

MEGABYTE = 1 << 20
MOST_LINES = 25 * MAX_UPLOAD_ROWS  # a row may span lines, but each blank line takes time too


def check_upload(path: Path) -> int:
    """Refuse a file past the limits. Returns its unpacked size in bytes."""

    def within(amount: int, most: int, what: str) -> None:
        if amount > most:
            raise UserError(
                f"{path.name} has more than {what}, the limit for an upload. Split it, or use the "
                "newsdemo command, which takes bigger files."
            )

    megabytes = (MAX_UPLOAD_MEGABYTES * MEGABYTE, f"{MAX_UPLOAD_MEGABYTES} MB unpacked")
    rows = f"{MAX_UPLOAD_ROWS:,} rows"
    size = lines = objects = 0
    with unpacked(path) as stream:
        is_workbook = stream.read(len(ZIP)) == ZIP
        stream.seek(0)
        for block in blocks(stream):
            size += len(block)
            lines += max(block.count(b"\n"), block.count(b"\r"))
            objects += block.count(b",") + block.count(b"{")
            within(size, *megabytes)
        if is_workbook:
            try:
                with ZipFile(stream) as book:
                    # zipfile stops at a part's declared size, so an understated one gains nothing.
                    within(size := sum(part.file_size for part in book.infolist()), *megabytes)
                    for part in book.infolist():
                        # A count of tags is a hundred times as quick as parsing the sheet.
                        lines = sum(block.count(b"</row>") for block in blocks(book.open(part)))
                        within(lines, MAX_UPLOAD_ROWS + HEADER_WITHIN_ROWS, rows)
            except (BadZipFile, RuntimeError):
                raise UserError(f"{path.name} is damaged or has a password.") from None
            return size
    within(lines, MOST_LINES, f"{MOST_LINES:,} lines")
    if max(lines, objects) >= MAX_UPLOAD_ROWS:
        within(sum(1 for _ in islice(scan_rows(path), MAX_UPLOAD_ROWS + 1)), MAX_UPLOAD_ROWS, rows)
    return size


def blocks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, MEGABYTE), b"")
