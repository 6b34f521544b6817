"""The Spot-check tab: the form that makes a review, and the place where a review is shown."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gradio as gr

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.language import Phrase, _
from newsdemo.review.folder import Reviews
from newsdemo.review.intake import Upload
from newsdemo.review.opening import examined, to_store
from newsdemo.review.records import DEFAULT_OVERLAP, Contents, Kind
from newsdemo.review.terms import host_terms
from newsdemo.shipped import EXAMPLES
from newsdemo.ui.events import Updates, quiet
from newsdemo.ui.markup import notice, paragraph, remarks
from newsdemo.ui.spot_check.calls import Calls
from newsdemo.ui.spot_check.terms import before_upload, what_was_read
from newsdemo.ui.translation import script

INTRO = _("Check a file's labels with your colleagues, the likeliest mistakes first.")
FORMATS = _(
    "Labelled or unlabelled pairs, Toloka's raw votes, articles whose headlines need checking,"
    " or a review's backup. JSONL, JSON, CSV, TSV or XLSX, gzip too."
)
EMPTY = paragraph(
    _("The rows to check appear here, one at a time. Upload a file, or try an example."), "empty"
)
EXAMPLE_FILES = {
    _("Example: pairs, four of them mislabelled"): "pairs-to-check.jsonl",
    _("Example: headlines"): "articles.jsonl",
}
START, RESTORE = _("Start the review"), _("Restore the review")
QUIET = quiet("spot-check", 2)
TEMPLATE = '<div class="view" tabindex="-1"></div><p class="word" role="status"></p>'

# The key is in the address's fragment, which a browser sends to no server and no other site.
FOLLOW_A_LINK = """() => {
    const linked = () => location.hash.startsWith("#review=");
    const tab = () => document.querySelector("[data-tab-id=spot-check]");
    addEventListener("hashchange", () => linked() && tab()?.click());
    return { __type__: "update", ...(linked() && { selected: "spot-check" }) };
}"""
OPEN = "key => { if (key) location.hash = `review=${key}`; }"
CLOSE = """file => { if (file && location.hash.startsWith("#review=")) location.hash = ""; }"""


def build(desk: Desk, public: bool, page: gr.Blocks, tabs: gr.Tabs) -> gr.File:
    reviews = Reviews(host_terms(public))
    with gr.Column(elem_id="spot-check"):
        gr.HTML(paragraph(INTRO, "intro"), elem_classes="at-home")
        # Server functions keep no session and wait in no queue, so answers outlive a restart.
        shown = gr.HTML(
            html_template=TEMPLATE,
            js_on_load=script("spot_check/tab.js"),
            server_functions=[Calls(desk, reviews, public).call],
            elem_id="review",
        )
        with gr.Column(elem_classes="at-home"):
            form = Form(reviews, shown)
            gr.HTML(EMPTY)
    page.load(None, outputs=tabs, js=FOLLOW_A_LINK, api_visibility="private")
    if reviews.terms.days:
        page.load(reviews.sweep, **QUIET)
    return form.file


class Form:
    def __init__(self, reviews: Reviews, shown: gr.HTML) -> None:
        self.reviews = reviews
        terms = Phrase(lambda: before_upload(reviews.terms))
        gr.HTML(terms, elem_id="review-terms")
        self.file = gr.File(label=_("File to check"), elem_id="review-file", elem_classes="upload")
        self.found = gr.HTML(remarks([FORMATS]), elem_id="review-found")
        with gr.Row(elem_classes="chips"):
            examples = {file: gr.Button(name, size="sm") for name, file in EXAMPLE_FILES.items()}
        self.ours = gr.Checkbox(label=_("Check our headlines, not the file's"), visible=False)
        with gr.Accordion(_("Articles to join, overlap and seed"), open=False):
            self.texts = gr.File(
                label=_("Articles (url, title, text) for a file of URLs"),
                elem_id="review-articles",
                elem_classes="upload",
            )
            with gr.Row():
                self.overlap = gr.Number(
                    100 * DEFAULT_OVERLAP,
                    label=_("Overlap, %"),
                    info=_("The share that is dealt to two reviewers, to measure their agreement."),
                )
                self.seed = gr.Number(
                    0,
                    label=_("Seed"),
                    info=_("Draws the random sample and the overlap."),
                    precision=0,
                )
        with gr.Row(elem_classes="actions"):
            self.start = gr.Button(START, variant="primary", interactive=False)
        self.key = gr.Textbox(visible=False)

        read = {self.file, self.texts, self.ours}
        # A file that another tab puts here is in place before this tab is first drawn.
        changes = [self.file.change, self.texts.change, self.ours.input, shown.load]
        outputs = [self.found, self.ours, self.start]
        gr.on(changes, self.on_file, read, outputs, trigger_mode="always_last", **QUIET)
        self.file.change(None, self.file, js=CLOSE, api_visibility="private")
        outputs = [self.found, self.start, self.file, self.texts, self.key]
        started = self.start.click(
            self.on_start, read | {self.overlap, self.seed}, outputs, **QUIET
        )
        started.success(None, self.key, js=OPEN, api_visibility="private")
        for file, button in examples.items():
            button.click(partial(self.on_example, file), outputs=self.file, **QUIET)

    def on_example(self, file: str) -> str | None:
        # Gradio serves files from its cache, but not from an installed package.
        return self.file.move_resource_to_block_cache(EXAMPLES / file)

    def read(self, given: Updates) -> Upload | Contents:
        if not given[self.file]:
            raise UserError(_("Upload a file first."))
        texts = Path(given[self.texts]) if given[self.texts] else None
        return examined(self.reviews.terms, Path(given[self.file]), texts, bool(given[self.ours]))

    def on_file(self, given: Updates) -> Iterator[Updates]:
        yield {
            self.found: remarks([_("Reading…") if given[self.file] else FORMATS]),
            self.start: gr.update(value=START, interactive=False),
            self.ours: gr.skip() if given[self.file] else gr.update(visible=False, value=False),
        }
        if not given[self.file]:
            return
        try:
            found = self.read(given)
        except UserError as error:
            yield {self.found: notice(error) + remarks([FORMATS])}
            return
        is_new = isinstance(found, Upload)
        yield {
            self.found: what_was_read(found),
            self.ours: gr.update(
                visible=isinstance(found, Upload) and found.kind is Kind.HEADLINES
            ),
            self.start: gr.update(value=START if is_new else RESTORE, interactive=True),
        }

    def on_start(self, given: Updates) -> Iterator[Updates]:
        yield {self.start: gr.update(value=_("Storing…"), interactive=False), self.key: ""}
        try:
            overlap, seed = (given[self.overlap] or 0) / 100, given[self.seed] or 0
            found = to_store(self.read(given), overlap, seed)
            yield {self.key: self.reviews.create(found), self.file: None, self.texts: None}
        except UserError as error:
            yield {self.found: notice(error), self.start: gr.update(value=START, interactive=True)}
