"""The Stories tab: a feed in, and a list of events out."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import gradio as gr

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.uploads import check_upload
from newsdemo.language import _
from newsdemo.shipped import EXAMPLES
from newsdemo.stories.edition import Edition
from newsdemo.stories.feed import read_feed
from newsdemo.stories.settings import MOST_ARTICLES, MOST_PUBLIC_ARTICLES
from newsdemo.ui.compare.tab import Boxes
from newsdemo.ui.events import Updates
from newsdemo.ui.markup import notice, paragraph, progress
from newsdemo.ui.stories.job import GroupingJob
from newsdemo.ui.stories.results import QUIET, StoryList, Visit

INTRO = _("Upload a day's news to see it as stories, each under its best headline.")

EMPTY = paragraph(_("The stories appear here. Upload a feed, or try the example."), "empty")


def build(desk: Desk, public: bool, tabs: gr.Tabs, comparing: Boxes, to_review: gr.File) -> None:
    with gr.Column(elem_id="stories"):
        tab = StoriesTab(desk, MOST_PUBLIC_ARTICLES if public else MOST_ARTICLES)
        tab.list.send_to(tabs, comparing, to_review)


def formats(most: int) -> str:
    return _(
        "A row needs a title or a text; url, host and timestamp add who carried a story and "
        "who was first. JSONL, JSON, CSV, TSV or XLSX, gzip too, up to {most:,} articles. "
        "10,000 take a few minutes.",
        most=most,
    )


class StoriesTab:
    def __init__(self, desk: Desk, most: int) -> None:
        self.desk, self.most = desk, most
        self.visit = visit = gr.State(Visit())
        gr.HTML(paragraph(INTRO, "intro"), padding=False)
        self.feed = feed = gr.File(label=_("Feed"), elem_id="feed", elem_classes="upload")
        with gr.Row(elem_classes="beside", elem_id="feed-hint"):
            gr.HTML(paragraph(formats(most), "muted"), padding=False, min_height=0)
            example = gr.Button(_("Example: an invented day"), size="sm")
        with gr.Row(elem_classes="beside"):
            self.status = gr.HTML(EMPTY, padding=False, elem_id="grouping")
            self.cancel = gr.Button(_("Cancel"), size="sm", visible=False)
        self.list = StoryList(desk, visit)

        outputs = [self.status, self.cancel, *self.list.outputs]
        reset = {"fn": self.on_file, "inputs": [visit, feed], "outputs": outputs, **QUIET}
        # A feed takes every core and much memory, so visitors take turns.
        run = reset | {"fn": self.on_run, "concurrency_id": "stories", "concurrency_limit": 1}
        run |= {"inputs": visit, "trigger_mode": "multiple"}
        chosen = example.click(self.on_example, outputs=feed, **QUIET)
        for event in (feed.upload(**reset), chosen.success(**reset)):
            event.success(**run).success(**self.list.redraw)
        gr.on([feed.clear, self.cancel.click], self.on_clear, visit, [feed, *outputs], **QUIET)

    def on_example(self) -> str | None:
        # Gradio serves files from its cache, but not from an installed package.
        return self.feed.move_resource_to_block_cache(EXAMPLES / "feed.jsonl")

    def on_clear(self, visit: Visit) -> Updates:
        visit.feed = visit.edition = None
        return {self.feed: None} | self.showing(EMPTY)

    def on_file(self, visit: Visit, path: str | None) -> Updates:
        """A wrong file is refused at once, without waiting for its turn."""
        visit.feed = visit.edition = None
        if not path:
            return self.showing(EMPTY)
        try:
            check_upload(Path(path))
            # A copy, since Gradio deletes uploads after an hour, and the download is made from it.
            visit.feed = read_feed(Path(shutil.copy(path, visit.emptied("feed"))), self.most)
        except UserError as error:
            return self.showing(notice(error))
        return self.showing(progress(_("Waiting for a turn"), 0), busy=True)

    def on_run(self, visit: Visit) -> Iterator[Updates]:
        feed = visit.feed
        if feed is None or visit.edition:
            yield {self.status: gr.skip()}
            return
        job = GroupingJob(self.desk, feed.articles)
        try:
            while not job.ends_soon() and visit.feed is feed:
                yield {self.status: progress(job.stage, job.share)}
        finally:
            job.cancel()  # as when the page is closed
        if visit.feed is None:
            yield {self.status: EMPTY}  # a last report may have crossed with the cancelling
        elif visit.feed is feed:
            try:
                visit.edition = Edition(feed, job.grouping.result())
                yield {self.status: "", self.cancel: gr.update(visible=False)}
            except UserError as error:
                yield self.showing(notice(error))

    def showing(self, status: str, busy: bool = False) -> Updates:
        return {self.status: status, self.cancel: gr.update(visible=busy)} | self.list.cleared()
