"""How long the server keeps a visitor's files."""

import os
import time

import pytest

from newsdemo.ui.leaderboard import results as board
from newsdemo.ui.stories import results as stories
from newsdemo.ui.uploads import own_uploads


@pytest.fixture
def uploads(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("newsdemo.ui.uploads.TIDY_SECONDS", 0.01)
    monkeypatch.setenv("GRADIO_TEMP_DIR", "")  # so that it is put back
    with own_uploads() as own:
        yield own


def test_an_old_download_goes_though_nobody_uploads(uploads):
    old, new = uploads.folder / "old.csv", uploads.folder / "new.csv"
    new.touch()
    old.touch()
    os.utime(old, (time.time() - 2 * 3600,) * 2)
    deadline = time.monotonic() + 10
    while old.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert list(uploads.folder.iterdir()) == [new]


@pytest.mark.parametrize("tab", [board, stories])
def test_a_working_copy_is_counted_and_kept_in_the_servers_folder_but_not_served(uploads, tab):
    visit = tab.Visit()
    (copy := visit.folder / "feed.csv").write_bytes(b"x" * 1000)
    os.utime(copy, (0, 0))
    assert uploads.tidied_size() == 1000
    assert copy.resolve().is_relative_to(uploads.folder.parent)
    assert not uploads.holds(str(copy))
    visit.scratch.cleanup()
