"""What the server keeps for one open page."""

import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import gradio as gr
from gradio.blocks import BlockFunction
from gradio.state_holder import SessionState


class RenewingBlocks(gr.Blocks):
    """Starts a state's hour anew whenever an event uses it.

    Gradio takes a page for closed once its connection has dropped, even if it comes back. It then
    deletes each state an hour after an event last returned it, and never one that none returned.
    """

    async def postprocess_data(
        self, block_fn: BlockFunction, predictions: Any, state: SessionState | None
    ) -> Any:
        for each in block_fn.inputs:
            if state and each.stateful:
                state[each._id] = state[each._id]
        return await super().postprocess_data(block_fn, predictions, state)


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
