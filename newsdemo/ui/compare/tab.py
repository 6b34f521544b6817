"""The Compare tab: two articles in, a verdict out."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gradio as gr
from gradio.events import Dependency

from newsdemo.desk import Desk
from newsdemo.language import _
from newsdemo.matching.comparison import Comparison
from newsdemo.matching.perplexity import PROMPTS, TITLES
from newsdemo.methods import DEFAULTS, TABLE
from newsdemo.models.turns import urgent
from newsdemo.records import Task
from newsdemo.shipped import EXAMPLES
from newsdemo.ui import about, evidence_view
from newsdemo.ui.compare import view
from newsdemo.ui.markup import paragraph
from newsdemo.ui.messages import shown_to_the_visitor

INTRO = _("Paste two news articles to see whether they report the same event.")
EMPTY = paragraph(_("The verdict appears here. Paste two articles, or try an example."), "empty")
NOT_YET = paragraph(_("Each headline appears here, word by word, after a comparison."), "muted")
HINT = _("A headline, a text, or a headline line and its text")
LOWEST_THRESHOLD = 1  # no perplexity is lower
QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}


@dataclass(frozen=True, slots=True)
class Boxes:
    """The way in for another tab: an event fills the boxes, and `compare_after` runs them."""

    first: gr.Textbox
    second: gr.Textbox
    compare_after: Callable[[Dependency], None]


def build(desk: Desk) -> Boxes:
    gr.HTML(paragraph(INTRO, "intro"), padding=False)
    with gr.Row():
        first, second = (
            gr.Textbox(
                label=label,
                placeholder=HINT,
                lines=6,
                max_lines=10,
                min_width=300,
                autoscroll=False,
            )
            for label in (_("First article"), _("Second article"))
        )
    with gr.Row(elem_classes="actions"):
        button = gr.Button(_("Compare them"), variant="primary", scale=0, elem_id="compare")
        labels, texts = examples()
        chosen = gr.Examples(
            texts,
            [first, second],
            label=_("Invented examples"),
            example_labels=labels,
            api_visibility="private",
        )
    result = gr.HTML(EMPTY, padding=False, elem_id="verdict")
    details = gr.HTML(padding=False, elem_id="compared")
    with gr.Accordion(
        _("What each article gives away of the other's headline"), open=False
    ) as fold:
        shading = gr.HTML(NOT_YET, padding=False, elem_id="shading")
    method, prompt, threshold = settings(desk.withheld)
    last, unfolded = gr.State(None), gr.State(False)

    @shown_to_the_visitor()
    @urgent()
    def compare(one: str, other: str, name: str, asked: str, before: Comparison | None) -> Any:
        found = desk.comparison(one, other, name, asked)
        if before and before.gauge.used == found.gauge.used:
            found = found.with_threshold(before.gauge.moved_to)
        slider = gr.Slider(
            value=view.rounded(found.gauge.verdict.perplexity_threshold),
            maximum=view.highest_threshold(found.gauge),
            interactive=True,
        )
        sides = evidence_view.sides(found.pair, found.evidence)
        return found, view.result(found), sides, NOT_YET, slider

    def compare_again(*given: Any) -> Any:
        return compare(*given) if given[-1] else gr.skip()

    def move(value: float | None, before: Comparison | None) -> Any:
        if before is None or value is None:
            return gr.skip()
        moved = before.with_threshold(max(value, LOWEST_THRESHOLD))
        return moved, view.result(moved)

    @shown_to_the_visitor()
    @urgent()
    def shade(found: Comparison | None, is_open: bool) -> Any:
        return view.shaded(desk.helps(found.pair)) if found and is_open else gr.skip()

    model: dict[str, Any] = {"concurrency_id": "compare", "concurrency_limit": 4}
    run: dict[str, Any] = model | {
        "inputs": [first, second, method, prompt, last],
        "outputs": [last, result, details, shading, threshold],
        "show_progress_on": result,
        "api_visibility": "private",
        "trigger_mode": "always_last",
    }

    def follow(event: Dependency) -> None:
        event.success(shade, [last, unfolded], shading, **model, **QUIET)
        # An old verdict must not stand beside new texts.
        event.failure(lambda: (None, EMPTY, "", NOT_YET), outputs=run["outputs"][:4], **QUIET)

    def compare_after(event: Dependency) -> None:
        follow(event.success(compare, **run))

    follow(gr.on([button.click, first.submit, second.submit], compare, **run))
    follow(gr.on([method.input, prompt.input], compare_again, **run))
    follow(fold.expand(lambda: True, outputs=unfolded, **QUIET))
    fold.collapse(lambda: False, outputs=unfolded, **QUIET)
    compare_after(chosen.load_input_event)
    # Unchecked, since the number box is empty or out of range while it is being typed in.
    typed: dict[str, Any] = {"preprocess": False, "trigger_mode": "always_last"}
    threshold.input(move, [threshold, last], [last, result], **typed, **QUIET)
    return Boxes(first, second, compare_after)


def settings(withheld: frozenset[str]) -> tuple[gr.Dropdown, gr.Radio, gr.Slider]:
    offered = [
        (about.described(each), each.name)
        for each in TABLE
        if each.task is Task.PAIRS and not each.baseline and each.name not in {*PROMPTS, *withheld}
    ]
    with gr.Accordion(_("Method, prompt and threshold"), open=False):
        method = gr.Dropdown(
            [*offered, (_("perplexity: The gauge's own verdict."), TITLES)],
            value=DEFAULTS[Task.PAIRS],
            label=_("Method"),
            filterable=False,
        )
        prompt = gr.Radio(
            [(_(label), name) for name, label in PROMPTS.items()],
            value=TITLES,
            label=_("Prompt"),
            info=_("Which parts the gauge's model reads as one string."),
        )
        threshold = gr.Slider(
            LOWEST_THRESHOLD,
            100,
            step=0.1,
            label=_("Threshold"),
            info=_("A perplexity up to this means the same event."),
            interactive=False,
            buttons=[],
            elem_id="threshold",
        )
    return method, prompt, threshold


def examples() -> tuple[list[str], list[list[str]]]:
    """The first example pair of each kind, as it would be pasted."""
    rows = map(json.loads, (EXAMPLES / "pairs.jsonl").read_bytes().splitlines())
    kinds: dict[str, list[str]] = {}
    for row in sorted(rows, key=lambda row: row["quality"] != "OK"):
        sides = [f"{row[f'{side}_title']}\n{row[f'{side}_text']}" for side in ("first", "second")]
        kinds.setdefault(row["kind"].capitalize(), sides)
    return list(map(_, kinds)), list(kinds.values())
