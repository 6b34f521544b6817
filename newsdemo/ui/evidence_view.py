"""Two articles side by side, with the facts that they share or dispute marked."""

from collections.abc import Sequence
from html import escape

from newsdemo.language import _
from newsdemo.matching.evidence import BACKING_SENTENCES, Evidence, Finding, Status, evidence
from newsdemo.records import Article, Pair
from newsdemo.text.sentences import passages, sentences
from newsdemo.text.spelling import tidy
from newsdemo.ui import markup

FACTS = _("Numbers, places, names and dates:")
MEANINGS = {
    Status.SHARED: _("in both"),
    Status.CONFLICT: _("conflicts"),
    Status.ONE_SIDED: _("on one side only"),
}


def sides(pair: Pair, found: Evidence | None = None) -> str:
    found = found or evidence(pair.first, pair.second)
    first = side(pair.first, found.first, _("First article"))
    second = side(pair.second, found.second, _("Second article"))
    used = {finding.status for finding in (*found.first, *found.second)}
    key = " ".join(
        f"{tag(each)}{escape(str(MEANINGS[each]))}</mark>" for each in MEANINGS if each in used
    )
    legend = f'<p class="legend">{FACTS} {key}</p>' if key else ""
    return f'<div class="stack evidence"><div class="sides">{first}{second}</div>{legend}</div>'


def side(article: Article, findings: Sequence[Finding], label: str) -> str:
    title = tidy(article.title)
    rest = (part for part in passages(article.text) if not (part.heading and part.text == title))
    read = sentences(article.text, BACKING_SENTENCES)
    stating = {finding.claim.sentence for finding in findings}
    inner = {at: marked(line, findings) for at, line in enumerate(read) if line in stating}
    when = f" · {article.timestamp:%Y-%m-%d %H:%M} UTC" if article.timestamp else ""
    heading = f'<h3 lang="ru">{marked(title, findings)}</h3>' if title else ""
    return (
        f'<section class="card">{markup.paragraph(label + when, "muted")}'
        f"{heading}{markup.article(rest, inner)}</section>"
    )


def marked(sentence: str, findings: Sequence[Finding]) -> str:
    own = ((each.claim.fact, each.status) for each in findings if each.claim.sentence == sentence)
    return markup.tagged(sentence, ((fact.start, fact.end, tag(status)) for fact, status in own))


def tag(status: Status) -> str:
    return f'<mark class="{status}" title="{MEANINGS[status]}">'
