"""Small pieces of HTML. Whatever text they are given stays text."""

from collections.abc import Iterable, Sequence
from html import escape

from newsdemo.language import Phrase, _
from newsdemo.text.sentences import Passage

SHOWN_CHARACTERS = 6000
DROPPED = _("Dropped: not part of the news")


def paragraph(text: str, kind: str) -> str:
    return Phrase(lambda: f'<p class="{kind}">{escape(str(text))}</p>')


def remarks(lines: Sequence[str]) -> str:
    return Phrase(lambda: "".join(paragraph(line, "muted") for line in lines))


def notice(message: object) -> str:
    return f'<p class="notice" role="alert">{escape(str(message))}</p>'


def heading(text: str, level: int = 3) -> str:
    return f"<h{level}>{escape(str(text))}</h{level}>"


def table(head: Sequence[str], rows: Iterable[Sequence[str]], style: str) -> str:
    """The rows' cells are HTML already."""
    top = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in head)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    whole = f'<table class="{style}"><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scrolls" tabindex="0">{whole}</div>'


def progress(step: str, share: float, more: str = "") -> str:
    return (
        f'<label class="under-way"><span>{escape(str(step))}</span>'
        f'<span class="muted">{share:.0%}{more and f" · {more}"}</span>'
        f'<progress value="{share:.3f}"></progress></label>'
    )


def marked(text: str, spans: Iterable[tuple[int, int]], kind: str = "") -> str:
    return tagged(text, ((start, end, f'<mark class="{kind}">') for start, end in spans))


def tagged(text: str, marks: Iterable[tuple[int, int, str]]) -> str:
    """Each span under its own opening <mark> tag. One that overlaps the last is passed over."""
    parts, done = [], 0
    for start, end, tag in marks:
        if start >= done:
            parts += [escape(text[done:start]), f"{tag}{escape(text[start:end])}</mark>"]
            done = end
    return "".join(parts) + escape(text[done:])


def article(passages: Iterable[Passage], inner: dict[int, str]) -> str:
    """A text in paragraphs. `inner` has ready HTML for some kept sentences, counted from 0."""
    lines: dict[int, list[str]] = {}
    kept = size = 0
    for passage in passages:
        text = escape(passage.text)
        if passage.heading:
            shown = f'<b class="heading">{text}</b>'
        elif passage.dropped:
            shown = f'<s class="dropped" title="{DROPPED}">{text}</s>'
        else:
            shown = inner.get(kept, text)
            kept += 1
        size += len(passage.text)
        too_long = size > SHOWN_CHARACTERS and kept > max(inner, default=-1) + 1
        lines.setdefault(passage.paragraph, []).append("…" if too_long else shown)
        if too_long:
            break
    body = "".join(f"<p>{' '.join(line)}</p>" for line in lines.values())
    return f'<div class="article" lang="ru">{body}</div>'
