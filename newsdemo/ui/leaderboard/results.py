"""The lower half of the Leaderboard tab: the board, one row in detail, and the downloads."""

from dataclasses import dataclass, replace

import gradio as gr

from newsdemo.errors import UserError
from newsdemo.language import _
from newsdemo.scoring import exports
from newsdemo.scoring.analysis import Analysis
from newsdemo.scoring.board import MAX_NAME_CHARACTERS, Board
from newsdemo.scoring.gold import Gold
from newsdemo.scoring.jobs import Job
from newsdemo.ui.events import Updates, quiet
from newsdemo.ui.leaderboard import view
from newsdemo.ui.leaderboard.plots import threshold_plot
from newsdemo.ui.messages import shown_to_the_visitor
from newsdemo.ui.visits import WorkingCopies

QUIET = quiet("leaderboard page", 4)
CHOOSE_ROW = """element.addEventListener('click', (event) => {
    const button = event.target.closest('tr')?.querySelector('[data-row]');
    if (button) trigger('select', {row: button.dataset.row});
});"""
GONE = _("This page has no gold file now. Upload it again.")


@dataclass
class Visit(WorkingCopies):
    """What one open page holds. No other page can reach it."""

    gold: Gold | None = None
    job: Job | None = None
    board: Board | None = None
    row: str | None = None

    @property
    def busy(self) -> bool:
        return self.job is not None and not self.job.done.is_set()

    def finished(self) -> Board:
        if self.board is None and self.gold is None:
            raise UserError(GONE)
        if self.board is None or self.busy:
            raise UserError(
                _("There is no finished board on this page. Press Score, or wait for it.")
            )
        return self.board

    def analysis(self) -> Analysis:
        board = self.finished()
        return Analysis(board.gold, board.system(self.row))


class Results:
    def __init__(self, visit: gr.State) -> None:
        self.table = gr.HTML(view.EMPTY, js_on_load=CHOOSE_ROW, elem_id="board")
        self.sweep = gr.HTML(elem_id="rouge-sweep")
        with gr.Column(visible=False) as self.below:
            with gr.Row(elem_classes="chips") as self.downloads:
                self.boards = {
                    extension: gr.DownloadButton(_("Board as {name}", name=name), size="sm")
                    for name, extension in exports.BOARD_FORMATS.items()
                }
            with gr.Row() as self.own:
                formats = list(exports.PREDICTION_FORMATS.items())
                self.format = gr.Radio(formats, value=formats[0][1], label=_("Predictions as"))
                self.files = gr.File(
                    label=_("Our methods' predictions"),
                    interactive=False,
                    min_width=280,
                    elem_id="predictions",
                )
            with gr.Row():
                self.row = gr.Dropdown(label=_("Row in detail"), filterable=False)
                self.name = gr.Textbox(
                    label=_("Its name"),
                    max_length=MAX_NAME_CHARACTERS,
                    max_lines=1,
                    submit_btn=_("Rename"),
                    min_width=260,
                )
                self.against = gr.Dropdown(label=_("Test differences against"), filterable=False)
            with gr.Row():
                with gr.Column(scale=2, min_width=280):
                    self.particulars = gr.HTML(elem_id="particulars")
                with gr.Column(scale=3, min_width=280) as self.scored:
                    self.plot = gr.HTML(elem_id="thresholds")
                    self.calibrate = gr.Button(size="sm")
            self.cases = gr.HTML(elem_id="cases")

        parts = [*self.boards.values(), *vars(self).values()]
        self.outputs = [part for part in parts if isinstance(part, gr.blocks.Block)]
        self.table.select(self.on_click, visit, self.outputs, **QUIET)
        self.row.input(self.on_row, [visit, self.row], self.outputs, **QUIET)
        self.name.submit(self.on_rename, [visit, self.name], self.outputs, **QUIET)
        self.against.input(self.on_against, [visit, self.against], self.outputs, **QUIET)
        self.format.input(self.on_format, [visit, self.format], self.outputs, **QUIET)
        self.calibrate.click(self.on_calibrate, visit, self.outputs, **QUIET)

    def cleared(self, table: str = view.EMPTY) -> Updates:
        return {self.table: table, self.sweep: "", self.below: gr.update(visible=False)}

    def shown(self, visit: Visit, board: Board, extension: str) -> Updates:
        visit.board = board
        if not board.systems:
            return {self.table: view.standings(board)}
        visit.row = min(board.order, key=lambda name: board.system(name).kind == "baseline")
        return self.whole(visit) | self.on_format(visit, extension)

    def whole(self, visit: Visit) -> Updates:
        board = visit.finished()
        is_ranked = bool(board.gold.scored)
        anchors = [(_("The leader"), ""), *((name, name) for name in board.order)]
        anchor = board.against if board.against in board.names else ""
        files = {
            button: str(exports.board_file(board, extension, visit.folder))
            for extension, button in self.boards.items()
            if is_ranked
        }
        return {
            **files,
            **self.detail(visit),
            self.below: gr.update(visible=True),
            self.downloads: gr.update(visible=is_ranked),
            self.name: gr.update(value=visit.row, visible=is_ranked),
            self.against: gr.update(choices=anchors, value=anchor, visible=is_ranked),
        }

    def detail(self, visit: Visit) -> Updates:
        board, analysis = visit.finished(), visit.analysis()
        has_scores = analysis.scores is not None
        return {
            self.table: view.standings(board, visit.row),
            self.row: gr.update(choices=board.order, value=visit.row),
            self.name: visit.row,
            self.particulars: view.particulars(board, analysis),
            self.scored: gr.update(visible=has_scores),
            self.plot: threshold_plot(analysis) if has_scores else "",
            self.calibrate: _("Calibrate on {count} of these", count=analysis.calibration_size),
            self.cases: view.cases(analysis),
        }

    def on_click(self, visit: Visit, event: gr.EventData) -> Updates:
        return self.on_row(visit, event.row)

    @shown_to_the_visitor()
    def on_row(self, visit: Visit, name: str) -> Updates:
        visit.row = visit.finished().system(name).name
        return self.detail(visit)

    @shown_to_the_visitor()
    def on_rename(self, visit: Visit, name: str) -> Updates:
        before = visit.finished()
        visit.board = before.renaming(visit.row, name)
        visit.row = dict(zip(before.names, visit.board.names, strict=True))[str(visit.row)]
        return self.whole(visit)

    @shown_to_the_visitor()
    def on_against(self, visit: Visit, name: str) -> Updates:
        visit.board = replace(visit.finished(), against=name or None)
        return self.whole(visit)

    @shown_to_the_visitor()
    def on_format(self, visit: Visit, extension: str) -> Updates:
        paths = exports.prediction_files(visit.finished(), extension, visit.folder)
        return {self.files: list(map(str, paths)), self.own: gr.update(visible=bool(paths))}

    @shown_to_the_visitor()
    def on_calibrate(self, visit: Visit) -> Updates:
        analysis = visit.analysis()
        result = analysis.calibrate()
        return {self.plot: threshold_plot(analysis, result) + view.calibrated(analysis, result)}
