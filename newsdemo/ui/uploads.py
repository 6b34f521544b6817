"""The folder from which Gradio serves uploads and downloads, and the working copies beside it.

Gradio's default is shared with every other Gradio app on the machine, and outlives the server.
"""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from filelock import FileLock

from newsdemo.ui.visits import WorkingCopies

PREFIX = "newsdemo-uploads-"
# Gradio's own timer misses folders, broken uploads and the files of components that it has remade.
TIDY_SECONDS = 300
KEPT_SECONDS = 2 * 3600 - TIDY_SECONDS


@dataclass(frozen=True, slots=True)
class Uploads:
    folder: Path
    copies: Path  # counted, but kept for as long as their pages are

    def holds(self, path: str) -> bool:
        """By its spelling alone: on Windows, looking up a path can contact another machine."""
        return self.folder in Path(path).parents and ".." not in Path(path).parts

    def tidied_size(self) -> int:
        """The bytes in use, once all that is stale is gone."""
        size, stale = 0, time.time() - KEPT_SECONDS
        for path in sorted(self.folder.rglob("*"), reverse=True):
            with suppress(OSError):  # Gradio deletes too, and a folder may still hold a file
                found = path.stat()
                if found.st_mtime >= stale:
                    size += found.st_size
                elif path.is_dir():
                    path.rmdir()
                else:
                    path.unlink()
        for parent, _, names in os.walk(self.copies):
            for name in names:
                with suppress(OSError):
                    size += Path(parent, name).stat().st_size
        return size

    def tidy_until(self, stopped: threading.Event) -> None:
        while not stopped.wait(TIDY_SECONDS):
            with suppress(OSError):  # a folder went while it was being listed
                self.tidied_size()


@contextmanager
def own_uploads() -> Iterator[Uploads]:
    """Enter this before the page is built: each component looks up the folder as it is made."""
    remove_abandoned()
    with (
        TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as made,
        FileLock(Path(made, "lock")),
    ):
        folder, copies = Path(made, "served").resolve(), Path(made, "copies")
        folder.mkdir()
        copies.mkdir()
        WorkingCopies.root = copies
        os.environ["GRADIO_TEMP_DIR"] = str(folder)
        uploads, stopped = Uploads(folder, copies), threading.Event()
        threading.Thread(target=uploads.tidy_until, args=[stopped], daemon=True).start()
        try:
            yield uploads
        finally:
            stopped.set()
            WorkingCopies.root = None


def remove_abandoned() -> None:
    """A running server holds its lock, and one that was killed does not."""
    for served in Path(gettempdir()).glob(f"{PREFIX}*/served"):
        with suppress(OSError), FileLock(served.with_name("lock"), timeout=0):
            shutil.rmtree(served.parent, ignore_errors=True)
