"""How the Headline tab draws a headline, its evidence and the sweep."""

from html import escape

from newsdemo.headlines.excerpt import Excerpt, Headline
from newsdemo.headlines.support import rests_on
from newsdemo.records import Story
from newsdemo.scoring.headlines import METRICS, headline_metrics
from newsdemo.text.sentences import passages, sentences
from newsdemo.text.spelling import is_russian
from newsdemo.ui import markup

FEWEST_WORDS = 12


def result(story: Story, written: Headline, asked: int, real: str, signature: str) -> str:
    parts = [markup.paragraph(notice, "notice") for notice in notices(story)]
    if written.unsupported:
        parts.append(
            f'<p class="notice">Marked words are not in the text read: {checked(written)}</p>'
        )
    if written.alternatives:
        items = "".join(f"<li>{escape(title)}</li>" for title in written.alternatives)
        parts.append(
            f'<section class="card"><h3>Alternatives</h3><ul lang="ru">{items}</ul></section>'
        )
    if known := references(story, real):
        parts.append(scores(written.title, known))
    for index, article in enumerate(story.articles):
        name = f"Article {index + 1}" if len(story.articles) > 1 else "The article"
        read = written.excerpts[index] if index < len(written.excerpts) else ()
        parts.append(evidence(name, article.text, read, asked, written.title))
    parts.append(markup.paragraph(f"Model: {signature}.", "muted"))
    return f'<div class="stack">{"".join(parts)}</div>'


def notices(story: Story) -> list[str]:
    found = []
    if not all(is_russian(article.text[:2000]) for article in story.articles):
        found.append("This does not look like Russian, so do not rely on the headline.")
    if all(len(article.text.split()) < FEWEST_WORDS for article in story.articles):
        found.append("The text is too short to sum up. Paste a few sentences.")
    return found


def references(story: Story, real: str) -> list[str]:
    """The real headline as typed, or else those that were pasted above their texts."""
    pasted = [each.title for each in story.articles if each.title]
    return [real] if real.strip() else pasted


def checked(written: Headline) -> str:
    return f'<span lang="ru">{markup.marked(written.title, written.unsupported, "doubt")}</span>'


def scores(title: str, known: list[str]) -> str:
    values = headline_metrics([title], [known])
    cells = "".join(
        f"<div><dt>{label}</dt><dd>{values[name]:.2f}</dd></div>"
        for name, label in METRICS.titles.items()
    )
    note = "Overlap from 0 to 1. BLEU counts characters, as the shared task's does."
    return (
        f'<section class="card"><h3>Against the real headline</h3><dl class="figures">{cells}</dl>'
        f"{markup.paragraph(note, 'muted')}</section>"
    )


def evidence(name: str, text: str, read: Excerpt, asked: int, title: str) -> str:
    inner = {
        index: f'<span class="read"><sup>{index + 1}</sup>'
        f"{markup.marked(sentence, rests_on(title, sentence))}</span>"
        for index, sentence in enumerate(read)
    }
    available = len(sentences(text, asked))
    count = "1 sentence" if len(read) == 1 else f"{len(read)} sentences"
    why = ""
    if len(read) < available:
        why = f" of the {asked} asked for: this model or method reads no further"
    elif available < asked:
        why = ", which is all there is"
    note = "Numbered sentences were read. The headline rests on the marked words."
    return (
        f'<section class="card excerpt"><h3>{name}: {count} read{why}</h3>'
        f"{markup.paragraph(note, 'muted')}{markup.article(passages(text), inner)}</section>"
    )


def sweep(story: Story, rows: dict[int, Headline], real: str) -> str:
    known = references(story, real)
    lines = []
    for count, written in rows.items():
        bar = ""
        if known:
            rouge = headline_metrics([written.title], [known])["rouge"]
            bar = f'<td class="plot">{rouge:.2f}<i style="width:{rouge:.0%}"></i></td>'
        lines.append(f'<tr><th scope="row">{count}</th><td>{checked(written)}</td>{bar}</tr>')
    head = f"<tr><th>Read</th><th>Headline</th>{'<th>ROUGE</th>' if known else ''}</tr>"
    return (
        '<section class="card"><h3>The headline for each number of sentences</h3>'
        f'<table class="sweep"><thead>{head}</thead><tbody>{"".join(lines)}</tbody></table>'
        "</section>"
    )
