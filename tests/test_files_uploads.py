import gzip
import json
import tracemalloc
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from newsdemo.errors import UserError
from newsdemo.files import uploads
from newsdemo.files.limits import MAX_UPLOAD_MEGABYTES
from newsdemo.files.uploads import check_upload
from newsdemo.files.writing import write_rows

MEGABYTE = b"a" * (1 << 20)


@pytest.mark.parametrize("name", ["big.gz", "big.xlsx"])
def test_what_unpacks_past_the_limit_is_refused_in_little_memory(tmp_path, name):
    path = tmp_path / name
    if name.endswith("gz"):
        path.write_bytes(gzip.compress(MEGABYTE) * (MAX_UPLOAD_MEGABYTES + 1))
    else:
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book, book.open("a", "w") as part:
            part.writelines([MEGABYTE] * (MAX_UPLOAD_MEGABYTES + 1))
    tracemalloc.start()
    with pytest.raises(UserError, match="more than 200 MB unpacked"):
        check_upload(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * len(MEGABYTE)


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv", "tsv.gz", "xlsx"])
def test_the_row_limit_counts_rows_not_lines(tmp_path, monkeypatch, extension):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_ROWS", 100)
    path = tmp_path / f"rows.{extension}"
    write_rows([{"text": "Мост\nоткрыт"}] * 100, path)
    check_upload(path)
    write_rows([{"text": "Мост\nоткрыт"}] * 101, path)
    with pytest.raises(UserError, match="more than 100 rows"):
        check_upload(path)


def test_an_array_on_one_line_has_rows_too(tmp_path):
    path = tmp_path / "rows.json"
    path.write_text(json.dumps([{"text": "a"}] * 200_001))
    with pytest.raises(UserError, match="more than 200,000 rows"):
        check_upload(path)
