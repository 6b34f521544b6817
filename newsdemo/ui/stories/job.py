"""A feed being grouped in the background, for as long as somebody waits for it."""

from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

from newsdemo.desk import Desk
from newsdemo.language import _
from newsdemo.models.turns import background, give_way
from newsdemo.records import Article
from newsdemo.ui.events import REFRESH_SECONDS


class GroupingJob:
    def __init__(self, desk: Desk, articles: Sequence[Article]) -> None:
        self.stage, self.share, self.cancelled = _("Loading the models"), 0.0, False
        worker = ThreadPoolExecutor(1)
        self.grouping = worker.submit(background()(desk.stories), articles, self.report)
        worker.shutdown(wait=False)

    def report(self, stage: str, share: float) -> None:
        give_way()
        if self.cancelled:
            raise CancelledError
        self.stage, self.share = stage, share

    def ends_soon(self) -> bool:
        """Waits until it is time to show the progress again."""
        return bool(wait([self.grouping], REFRESH_SECONDS).done)

    def cancel(self) -> None:
        self.cancelled = True
