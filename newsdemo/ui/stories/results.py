"""The lower half of the Stories tab: the list, its controls, and the ways out of it."""

from dataclasses import dataclass
from typing import Any

import gradio as gr

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.writing import write_rows
from newsdemo.language import _
from newsdemo.stories.coverage import Coverage
from newsdemo.stories.edition import Edition
from newsdemo.stories.feed import Feed, pair_row, story_row
from newsdemo.stories.settings import LOOSEST, TIGHTEST, TIGHTNESS
from newsdemo.ui.compare.tab import Boxes
from newsdemo.ui.events import Updates, quiet
from newsdemo.ui.markup import notice, paragraph
from newsdemo.ui.messages import forgive, shown_to_the_visitor
from newsdemo.ui.stories.view import listing
from newsdemo.ui.translation import script
from newsdemo.ui.visits import WorkingCopies

QUIET = quiet("stories page", 4)

SAVE = """(file) => {
    Object.assign(document.createElement('a'), {href: file.url, download: file.orig_name}).click();
}"""
LONGEST_QUERY = 200
GONE = _("This page has no stories now. Upload the feed again.")


@dataclass
class Visit(WorkingCopies):
    """What one open page holds. No other page can reach it."""

    feed: Feed | None = None
    edition: Edition | None = None
    page: int = 1

    def grouped(self) -> Edition:
        if self.edition is None:
            raise UserError(GONE)
        return self.edition


class StoryList:
    def __init__(self, desk: Desk, visit: gr.State) -> None:
        self.desk = desk
        with gr.Column(visible=False) as self.box:
            with gr.Row():
                self.search = gr.Textbox(
                    label=_("Search"),
                    info=_("Words of a headline, in any form, or an outlet."),
                    max_lines=1,
                    min_width=260,
                )
                tightness = gr.Slider(
                    LOOSEST,
                    TIGHTEST,
                    TIGHTNESS,
                    step=0.05,
                    label=_("Tightness"),
                    info=_("Lower gathers whole topics; higher keeps only close retellings."),
                    min_width=260,
                    elem_id="tightness",
                )
            self.summary = gr.HTML(padding=False, elem_id="feed-summary")
            with gr.Row(elem_classes="chips"):
                whole = gr.Button(_("Download the feed with its stories"), size="sm")
                short = gr.Button(_("Download the list of stories"), size="sm")
                self.review = gr.Button(_("Spot-check the doubtful links"), size="sm")
            self.stories = gr.HTML(
                js_on_load=script("stories/results.js"), padding=False, elem_id="story-list"
            )
        saved = gr.File(visible="hidden")
        forgive(tightness, lambda typed: min(max(typed or TIGHTNESS, LOOSEST), TIGHTEST))

        self.outputs = [self.box, self.search, self.summary, self.stories]
        self.cut = [visit, tightness]
        drawn = [self.box, self.summary, self.stories]
        view = {"inputs": [*self.cut, self.search], "outputs": drawn, **QUIET}
        self.redraw = {"fn": self.on_view, **view}
        gr.on([tightness.change, self.search.change], trigger_mode="always_last", **self.redraw)
        self.stories.select(self.on_page, **view)
        self.stories.edit(self.on_write, **view)
        for button, make in ((whole, self.on_feed), (short, self.on_list)):
            button.click(make, self.cut, saved, **QUIET).success(None, saved, js=SAVE, **QUIET)

    def send_to(self, tabs: gr.Tabs, comparing: Boxes, to_review: gr.File) -> None:
        boxes = [comparing.first, comparing.second, tabs]
        comparing.compare_after(self.stories.submit(self.on_compare, self.cut, boxes, **QUIET))
        self.review.click(self.on_review, self.cut, [to_review, tabs], **QUIET)

    def cleared(self) -> Updates:
        return {self.box: gr.update(visible=False), self.search: "", self.stories: ""}

    def drawn(
        self, visit: Visit, tightness: float, query: str, opened: Coverage | None = None
    ) -> Updates:
        edition = visit.grouped()
        page = edition.page(tightness, (query or "")[:LONGEST_QUERY], visit.page)
        return {
            self.box: gr.update(visible=True),
            self.summary: paragraph(edition.feed.summary(edition.stories(tightness)), "count"),
            self.stories: listing(page, edition.written, opened),
        }

    def on_view(self, visit: Visit, tightness: float, query: str) -> Any:
        visit.page = 1
        if visit.feed is None:  # seen only if the list is still on show, as after a restart
            return {self.summary: notice(GONE), self.stories: ""}
        return self.drawn(visit, tightness, query) if visit.edition else gr.skip()

    @shown_to_the_visitor()
    def on_page(self, visit: Visit, tightness: float, query: str, asked: gr.EventData) -> Updates:
        visit.page = int(asked.page)
        return self.drawn(visit, tightness, query)

    @shown_to_the_visitor()
    def on_write(self, visit: Visit, tightness: float, query: str, asked: gr.EventData) -> Updates:
        edition = visit.grouped()
        story = edition.story_of(asked.row, tightness)
        if not edition.written.pop(story.rows, None):
            edition.written[story.rows] = self.desk.headline(story.sources)[0].title
        return self.drawn(visit, tightness, query, story)

    @shown_to_the_visitor()
    def on_compare(self, visit: Visit, tightness: float, asked: gr.EventData) -> tuple[Any, ...]:
        first, second = (visit.grouped().as_pasted(row, tightness) for row in asked.rows)
        return first, second, gr.Tabs(selected="compare")

    @shown_to_the_visitor()
    def on_review(self, visit: Visit, tightness: float) -> tuple[str, gr.Tabs]:
        if not (pairs := visit.grouped().grouping.doubtful_pairs(tightness)):
            raise UserError(_("No link in this feed is in doubt, so there is nothing to check."))
        path = visit.emptied("review") / "doubtful-links.jsonl"
        write_rows(map(pair_row, pairs), path)
        return str(path), gr.Tabs(selected="spot-check")

    @shown_to_the_visitor()
    def on_feed(self, visit: Visit, tightness: float) -> str:
        edition = visit.grouped()
        path = visit.emptied("download") / f"stories-{edition.feed.path.name[-100:]}"
        path.write_bytes(edition.feed.with_stories(edition.stories(tightness)))
        return str(path)

    @shown_to_the_visitor()
    def on_list(self, visit: Visit, tightness: float) -> str:
        path = visit.emptied("download") / "stories.xlsx"
        write_rows(map(story_row, visit.grouped().stories(tightness)), path)
        return str(path)
