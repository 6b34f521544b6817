"""What the server keeps for one open page."""

import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar


class WorkingCopies:
    """A page's own files, which are not served, and go when its state does."""

    root: ClassVar[Path | None] = None  # a running server names a folder of its own

    @cached_property
    def scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="newsdemo-", dir=self.root)

    @property
    def folder(self) -> Path:
        return Path(self.scratch.name)

    def emptied(self, name: str) -> Path:
        """A folder for one kind of file, so that a page keeps only the latest."""
        path = self.folder / name
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        return path
