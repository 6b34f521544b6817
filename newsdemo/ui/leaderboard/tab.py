"""The Leaderboard tab: choose files and methods, and watch the job that scores them."""

import secrets
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.limits import MAX_UPLOAD_MEGABYTES, MAX_UPLOAD_ROWS
from newsdemo.language import _
from newsdemo.methods import DOWNLOADING, METHODS
from newsdemo.records import Task
from newsdemo.scoring.jobs import PUBLIC_JOBS, PUBLIC_SECONDS, Job, Jobs, jobs_of
from newsdemo.scoring.plans import Plan, estimate, uploaded_gold
from newsdemo.scoring.systems import methods_for
from newsdemo.scoring.tables import duration
from newsdemo.shipped import EXAMPLES
from newsdemo.ui.events import REFRESH_SECONDS
from newsdemo.ui.leaderboard import view
from newsdemo.ui.leaderboard.plots import sweep_plot
from newsdemo.ui.leaderboard.results import GONE, QUIET, Results, Updates, Visit
from newsdemo.ui.markup import notice, paragraph, remarks

INTRO = _(
    "Score your predictions and our methods on one labelled file, by the shared task's metrics."
)
FORMATS = _(
    "Pairs need “first_title”, “second_title” and “quality”; headlines need “text” and "
    "“title”. The shared task's own files work as they are, and a file without labels gets "
    "predictions. JSONL, JSON, CSV, TSV or XLSX, gzip too, up to {size} MB and {rows:,} rows.",
    size=MAX_UPLOAD_MEGABYTES,
    rows=MAX_UPLOAD_ROWS,
)
EXAMPLE_FILES = {
    _("Example: pairs"): "pairs.jsonl",
    _("Example: headlines"): "articles.jsonl",
    _("Example: headline selection"): "headline-pairs.jsonl",
}


def build(desk: Desk, public: bool) -> None:
    with gr.Column(elem_id="leaderboard"):
        Leaderboard(desk, jobs_of(public))


class Leaderboard:
    def __init__(self, desk: Desk, jobs: Jobs) -> None:
        self.desk, self.jobs = desk, jobs
        self.visit = gr.State(Visit())
        self.visitor = gr.BrowserState("")  # the same in all of a browser's tabs
        gr.HTML(paragraph(INTRO, "intro"))
        with gr.Row(elem_classes="upload", equal_height=True):
            self.gold = gr.File(label=_("Gold file"), min_width=280, elem_id="gold")
            self.submissions = gr.File(
                label=_("Submissions (optional)"),
                file_count="multiple",
                min_width=280,
                elem_id="submissions",
            )
        self.summary = gr.HTML(remarks([FORMATS]), elem_id="gold-summary")
        with gr.Row(elem_classes="chips"):
            examples = {file: gr.Button(name, size="sm") for name, file in EXAMPLE_FILES.items()}
        self.methods = gr.CheckboxGroup(
            label=_("Our methods"),
            info=_(
                "With rough run times. Trivial baselines are always added. About, below, says what"
                " each is."
            ),
            visible=False,
        )
        with gr.Accordion(_("More options"), open=False) as self.more:
            self.articles = gr.File(
                label=_("Articles (url, title, text) for a gold of URLs"),
                elem_id="articles",
                elem_classes="upload",
            )
            self.swept = gr.Dropdown(
                label=_("Plot ROUGE against the sentences read, 1 to 10"),
                info=_("Runs the method ten more times."),
                filterable=False,
                visible=False,
            )

        with gr.Row(elem_classes="actions"):
            self.score = gr.Button(_("Score"), variant="primary", interactive=False)
            self.cancel = gr.Button(_("Cancel"), visible=False)
        self.status = gr.HTML(elem_id="job")
        self.sample = gr.Button(visible=False)
        own = [self.visitor, self.summary, self.methods, self.more, self.swept]
        own += [self.score, self.cancel, self.status, self.sample]
        self.results = Results(self.visit)

        outputs = [*own, *self.results.outputs]
        read = {"fn": self.on_files, "inputs": [self.visit, self.gold, self.articles]}
        read |= {"outputs": outputs, **QUIET}
        asked = {self.visit, self.visitor, self.submissions, self.methods, self.swept}
        run = {"inputs": asked | {self.results.format}, "outputs": outputs, **QUIET}
        run |= {"concurrency_id": "leaderboard jobs", "concurrency_limit": 2 * PUBLIC_JOBS}
        files = (self.gold, self.articles)
        changes = [event for file in files for event in (file.upload, file.clear)]
        gr.on(changes, trigger_mode="always_last", **read)
        self.score.click(self.on_score, **run)
        self.sample.click(partial(self.on_score, sample=True), **run)
        self.cancel.click(self.on_cancel, self.visit, **QUIET)
        for file, button in examples.items():
            button.click(
                partial(self.on_example, file), self.visit, [*files, self.submissions], **QUIET
            ).success(**read).success(self.on_score, **run)

    def on_example(self, file: str, visit: Visit) -> tuple[str, None, None]:
        # Gradio serves files from the temporary folder, but not from an installed package.
        return str(shutil.copy(EXAMPLES / file, visit.folder)), None, None

    def on_files(self, visit: Visit, path: str | None, articles: str | None) -> Iterator[Updates]:
        visit.gold = None
        emptied = {
            **({} if visit.busy else self.results.cleared()),
            **dict.fromkeys([self.methods, self.swept, self.sample], gr.update(visible=False)),
            self.summary: remarks([_("Reading…") if path else FORMATS]),
            self.score: gr.update(interactive=False),
            self.status: "",
        }
        yield emptied
        if not path:
            return
        try:
            visit.gold = gold = uploaded_gold(Path(path), Path(articles) if articles else None)
        except UserError as error:
            yield emptied | {self.summary: notice(error) + remarks([FORMATS])}
            return
        offered = [each for each in methods_for(gold) if each.name not in self.desk.withheld]
        methods = offered if gold.readable else []
        choices = [
            (f"{each.name} ({duration(estimate(self.desk, each, gold))})", each.name)
            for each in methods
        ]
        quick = [each.name for each in methods if not (each.slow or each.name in DOWNLOADING)]
        can_sweep = gold.task is Task.HEADLINES and bool(gold.scored and methods)
        sweeps = [(_("No plot"), ""), *((each.name, each.name) for each in methods if can_sweep)]
        yield emptied | {
            self.summary: view.summary(gold),
            self.methods: gr.update(choices=choices, value=quick, visible=bool(methods)),
            self.swept: gr.update(choices=sweeps, value="", visible=can_sweep),
            self.more: gr.skip() if gold.readable else gr.update(open=True),
            self.score: gr.update(
                value=_("Score") if gold.scored else _("Predict"), interactive=True
            ),
        }

    def on_score(self, given: dict[Any, Any], sample: bool = False) -> Iterator[Updates]:
        visit: Visit = given[self.visit]
        visitor = str(given[self.visitor] or secrets.token_urlsafe())
        try:
            plan = self.plan(visit, given)
            if self.jobs.is_too_long(plan):
                smaller = plan.sampled(PUBLIC_SECONDS)
                if not sample:
                    offer = _(
                        "Score a random sample of {rows}",
                        rows=plan.gold.counted(len(smaller.gold.items)),
                    )
                    yield {
                        self.status: view.too_long(plan),
                        self.sample: gr.update(value=offer, visible=True),
                    }
                    return
                plan = smaller
            visit.job = job = self.jobs.start(visitor, plan)
        except UserError as error:
            yield {self.status: notice(error)}
            return
        try:
            yield {self.visitor: visitor} | self.buttons(busy=True) | self.results.cleared("")
            yield from self.watch(job)
        finally:
            job.cancel()  # the page was closed
        ending = job.ending and notice(_("{ending} Finished rows are kept.", ending=job.ending))
        yield {self.status: ending} | self.buttons(busy=False)
        # Said again, since of updates that come in a burst the page may take only the last.
        shown = self.results.shown(visit, job.board, given[self.results.format])
        if job.plan.swept and job.sweep:
            shown[self.results.sweep] = sweep_plot(job.plan.swept.name, job.sweep)
        yield shown | {self.status: ending} | self.buttons(busy=False)

    def plan(self, visit: Visit, given: dict[Any, Any]) -> Plan:
        if visit.busy:
            raise UserError(_("This page already has a job running. Wait for it, or cancel it."))
        if visit.gold is None:
            raise UserError(GONE)
        return Plan(
            self.desk,
            visit.gold,
            [Path(path) for path in dict.fromkeys(given[self.submissions] or ())],
            [each for each in methods_for(visit.gold) if each.name in (given[self.methods] or ())],
            METHODS.get((Task.HEADLINES, given[self.swept])),
            earlier=visit.board,
        )

    def watch(self, job: Job) -> Iterator[Updates]:
        board, sweep, is_over = None, job.sweep, False
        while not is_over:
            is_over = job.done.wait(REFRESH_SECONDS)
            updates: Updates = {self.status: view.progress(job.progress)}
            if job.board is not board:
                updates[self.results.table] = view.standings(board := job.board)
            if job.sweep is not sweep and job.plan.swept:
                updates[self.results.sweep] = sweep_plot(job.plan.swept.name, sweep := job.sweep)
            yield updates

    def buttons(self, busy: bool) -> Updates:
        return {
            self.score: gr.update(interactive=not busy),
            self.cancel: gr.update(visible=busy),
            self.sample: gr.update(visible=False),
        }

    def on_cancel(self, visit: Visit) -> None:
        if visit.job:
            visit.job.cancel()
