"""Named endpoints for gradio_client. Each waits in its tab's queue, and keeps its tab's limits."""

import base64
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import isgeneratorfunction
from pathlib import Path
from typing import Any

import gradio as gr
from gradio import FileData
from gradio.blocks import BlockFunction
from pydantic import ValidationError, validate_call

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.predictions import match_row
from newsdemo.files.uploads import check_upload
from newsdemo.language import _
from newsdemo.matching.perplexity import TITLES
from newsdemo.methods import BEST, method_for
from newsdemo.models.turns import urgent
from newsdemo.records import Task
from newsdemo.review import export
from newsdemo.review.folder import Reviews, leads, reviewers_key
from newsdemo.review.opening import examined, to_store
from newsdemo.review.records import DEFAULT_OVERLAP
from newsdemo.review.summary import progress_of
from newsdemo.review.terms import host_terms
from newsdemo.scoring import systems, tables
from newsdemo.scoring.jobs import jobs_of
from newsdemo.scoring.plans import Plan, uploaded_gold
from newsdemo.stories.feed import read_feed, story_row
from newsdemo.stories.settings import (
    MOST_ARTICLES,
    MOST_PUBLIC_ARTICLES,
    TIGHTNESS,
    check_tightness,
)
from newsdemo.text.pasted import pasted_story
from newsdemo.text.sentences import DEFAULT_SENTENCES
from newsdemo.ui.events import REFRESH_SECONDS
from newsdemo.ui.messages import shown_to_the_visitor
from newsdemo.ui.stories.job import GroupingJob

Reply = dict[str, Any]
Endpoint = Callable[..., Any]  # returns its reply, or yields its progress and then its reply


def mount(page: gr.Blocks, desk: Desk, public: bool) -> None:
    api = Endpoints(desk, public)
    queues: dict[str, list[Endpoint]] = {
        "compare": [api.compare],
        "headline": [api.headline],
        "stories": [api.stories],
        "leaderboard jobs": [api.leaderboard],
        "spot-check": [api.review, api.review_progress, api.review_export, api.review_delete],
    }
    for event in page.fns.values():  # a private event takes its function's name too
        event.api_name = f"page_{event.api_name}"
    page.validate_inputs = count_inputs  # type: ignore[method-assign]
    with page:
        for queue, endpoints in queues.items():
            for endpoint in endpoints:
                # With no limit of its own, an endpoint takes the one that its tab has set.
                gr.api(checked(endpoint), concurrency_id=queue, concurrency_limit=None)


def count_inputs(block_fn: BlockFunction, inputs: list[Any]) -> None:
    """Gradio's own check writes the inputs, and so a visitor's text, to the log."""
    if len(inputs) < len(block_fn.inputs):
        message = f"Send all {len(block_fn.inputs)} values, the optional ones too."
        raise gr.Error(message, print_exception=False)


def checked(endpoint: Endpoint) -> Endpoint:
    """Gradio publishes an endpoint's types, but passes it whatever was sent."""
    typed = validate_call(config={"arbitrary_types_allowed": True})(endpoint)

    @wraps(endpoint)
    def call(*given: Any) -> Any:
        with shown_to_the_visitor():
            try:
                return typed(**dict(zip(endpoint.__annotations__, given, strict=False)))
            except ValidationError as error:
                fault = error.errors()[0]
                raise UserError(f"{fault['loc'][0]}: {fault['msg']}.") from None

    @wraps(endpoint)
    def stream(*given: Any) -> Iterator[Reply]:
        with shown_to_the_visitor():
            yield from call(*given)

    return stream if isgeneratorfunction(endpoint) else call


def uploaded(file: FileData) -> Path:
    """The gate has already refused any path outside the folder of uploads."""
    if not Path(file.path).is_file():
        raise UserError(_("That upload is no longer on the server. Send the file again."))
    return Path(file.path)


class Endpoints:
    def __init__(self, desk: Desk, public: bool) -> None:
        self.desk, self.jobs, self.reviews = desk, jobs_of(public), Reviews(host_terms(public))
        self.most_articles = MOST_PUBLIC_ARTICLES if public else MOST_ARTICLES

    @urgent()
    def compare(self, first: str, second: str, method: str = BEST, prompt: str = TITLES) -> Reply:
        """Say whether two articles report the same event."""
        found = self.desk.comparison(first, second, method, prompt)
        return match_row(found.pair, found.verdict) | {
            "perplexity": found.gauge.verdict.perplexity,
            "perplexity_threshold": found.gauge.verdict.perplexity_threshold,
            "reasons": list(map(str, found.reasons)),
            "russian": found.russian,
            "signature": found.signature,
        }

    @urgent()
    def headline(
        self, text: str, sentences: int = DEFAULT_SENTENCES, method: str = BEST, seed: int = 0
    ) -> Reply:
        """Write a headline for an article, or for several with lines of --- between them."""
        [written] = self.desk.headline(pasted_story(text), method, sentences, seed)
        return {
            "title": written.title,
            "alternatives": list(written.alternatives),
            "unsupported": [written.title[start:end] for start, end in written.unsupported],
            "signature": self.desk.signature(method, Task.HEADLINES),
        }

    def stories(self, feed: FileData, tightness: float = TIGHTNESS) -> Iterator[Reply]:
        """Group a feed's articles into stories, each under its best headline."""
        check_tightness(tightness)
        check_upload(uploaded(feed))
        read = read_feed(uploaded(feed), self.most_articles)
        job = GroupingJob(self.desk, read.articles)
        try:
            while not job.ends_soon():
                yield {"step": str(job.stage), "share": job.share}
        finally:
            job.cancel()  # the client has left
        found = job.grouping.result().stories(tightness)
        yield {
            "stories": list(map(story_row, found)),
            "articles": list(read.article_rows(found)),
            "summary": str(read.summary(found)),
        }

    def leaderboard(
        self,
        request: gr.Request,
        gold: FileData,
        submissions: list[FileData] | None = None,
        methods: list[str] | None = None,
        articles: FileData | None = None,
    ) -> Iterator[Reply]:
        """Score submissions and our methods on a gold file. One with no labels gets predictions."""
        truth = uploaded_gold(uploaded(gold), uploaded(articles) if articles else None)
        files = list(dict.fromkeys(map(uploaded, submissions or ())))
        ours = [method_for(truth.task, name) for name in dict.fromkeys(methods or ())]
        plan = Plan(self.desk, truth, files, [each for each in ours if not each.baseline])
        job = self.jobs.start(str(request.session_hash), plan)
        try:
            while not job.done.wait(REFRESH_SECONDS):
                yield {"step": str(job.progress.step), "share": job.progress.share}
        finally:
            job.cancel()  # the client has left
        board = job.board
        yield {
            "standings": list(map(tables.as_record, board.standings())),
            "predictions": {
                each.name: list(systems.prediction_rows(board.gold, each))
                for each in board.systems
                if each.kind == "method"
            },
            "refused": list(map(str, board.refused)),
            "notes": [str(note) for note in (*board.notes, job.ending) if note],
        }

    def review(
        self,
        file: FileData,
        articles: FileData | None = None,
        overlap: float = DEFAULT_OVERLAP,
        seed: int = 0,
        our_headlines: bool = False,
    ) -> Reply:
        """Start a spot-check review of a file, or restore one from its backup."""
        texts = uploaded(articles) if articles else None
        found = examined(self.reviews.terms, uploaded(file), texts, our_headlines)
        contents = to_store(found, overlap, seed)
        key = self.reviews.create(contents)
        notes = list(map(str, contents.settings.notes))
        return {"lead_key": key, "reviewers_key": reviewers_key(key), "notes": notes}

    def review_progress(self, key: str) -> Reply:
        """How many of a review's items have been checked."""
        with self.reviews.opened(key) as review:
            progress = progress_of(review)
        return {"items": progress.total, "checked": progress.checked}

    def review_export(self, lead_key: str) -> Reply:
        """A review's file with its labels corrected, in base64."""
        with self.reviews.opened(leads(lead_key)) as review:
            contents = review.contents()
        made = export.corrected(contents)
        return {"name": made.name, "content": base64.b64encode(made.content).decode()}

    def review_delete(self, lead_key: str) -> Reply:
        """Remove a review, its texts and every answer."""
        self.reviews.delete(leads(lead_key))
        return {"deleted": True}
