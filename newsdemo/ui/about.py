"""The About panel: what each method is, how accurate, and whose work it rests on."""

from html import escape

import gradio as gr

from newsdemo.language import Phrase, _, number
from newsdemo.methods import DEFAULTS, TABLE, Method
from newsdemo.records import Task
from newsdemo.scoring.gold import METRICS
from newsdemo.ui.markup import heading, paragraph, remarks, table

# From docs/results.md, on the files that MEASURED describes. Other methods show no figure.
FIGURES: dict[Task, dict[str, float]] = {
    Task.PAIRS: {
        "best": 0.879,
        "judge": 0.834,
        "swap": 0.854,
        "perplexity": 0.713,
        "perplexity-comma": 0.714,
        "catboost-states": 0.741,
        "catboost-vectors": 0.718,
        "catboost-perplexities": 0.748,
        "svc": 0.599,
        "cross-encoder": 0.836,
        "cross-encoder-vote": 0.842,
        "overlap": 0.712,
        "always-ok": 0.610,
    },
    Task.HEADLINES: {"best": 0.193, "lead": 0.144},
    Task.SELECTION: {"ranker": 0.774, "longer": 0.671},
}
MEASURED = {
    Task.PAIRS: _("F1 from 0 to 1, on 2,776 pairs of headlines labelled by crowd workers."),
    Task.HEADLINES: _("ROUGE from 0 to 1: overlap with the real headline, on 392 articles."),
    Task.SELECTION: _("Accuracy from 0 to 1: agreement with crowd workers on the better headline."),
}
TITLES = {
    Task.PAIRS: _("Same event or not"),
    Task.HEADLINES: _("Writing a headline"),
    Task.SELECTION: _("Choosing a story's headline"),
}
CAUTION = _(
    "The models read Russian only, and they make mistakes. Check a verdict against its evidence, "
    "and a headline against its article, before you publish."
)
CREDITS = (
    _(
        "Methods: Tikhonova, Pisarevskaya, Shavrina and Shliazhko, “Using Generative Pretrained "
        "Transformer-3 Models for Russian News Clustering and Title Generation tasks”; Glazkova, "
        "“Towards News Aggregation in Russian: a BERT-based Approach to News Article Similarity "
        "Detection”. Both are from Dialogue 2021."
    ),
    _(
        "Labels: Gusev and Smurov's Russian News Clustering and Headline Selection Shared Task "
        "(CC BY 4.0) and tgcontest (Apache-2.0), by Toloka's crowd workers; ParaPhraser.ru, by "
        "Pivovarova and colleagues; and our own model-labelled pairs."
    ),
    _(
        "Articles: Telegram's Data Clustering Contest and public news collections. They belong to "
        "their publishers. Our own models are built on XLM-RoBERTa (MIT)."
    ),
)


def build() -> None:
    with gr.Accordion(_("About: methods, accuracy and credits"), open=False, elem_id="about"):
        gr.HTML(Phrase(panel), padding=False)


def described(method: Method) -> str:
    return Phrase(lambda: f"{method.name}: {_(method.summary)}")


def panel() -> str:
    credits = f"<section>{heading(_('Credits'))}{remarks(CREDITS)}</section>"
    return (
        f'<div class="stack">{paragraph(CAUTION, "")}{"".join(map(section, Task))}{credits}</div>'
    )


def section(task: Task) -> str:
    head = [_("Method"), _("What it does"), _(METRICS[task].titles[METRICS[task].main])]
    rows = table(head, (row(method) for method in TABLE if method.task is task), "glossary")
    return f"<section>{heading(TITLES[task])}{remarks([MEASURED[task]])}{rows}</section>"


def row(method: Method) -> list[str]:
    name, figure = method.name, FIGURES[method.task].get(method.name)
    if name == DEFAULTS[method.task]:
        name = _("<b>{name}</b> (default)", name=name)
    return [name, escape(_(method.summary)), "–" if figure is None else number(figure, ".2f")]
