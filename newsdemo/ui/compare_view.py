"""How the Compare tab draws a comparison."""

import math
from html import escape

from newsdemo.matching.comparison import Comparison
from newsdemo.matching.perplexity import PROMPTS, title_of
from newsdemo.records import Article
from newsdemo.text.sentences import passages
from newsdemo.ui import markup

REACH = 50  # the gauge runs from the calibrated threshold divided by this to it multiplied by this


def highest_threshold(found: Comparison) -> int:
    """High enough for the visitor to turn this verdict round."""
    usual = max(4 * found.calibrated.perplexity_threshold, found.verdict.perplexity_threshold)
    return math.ceil(max(usual, 1.2 * found.verdict.perplexity))


def rounded(perplexity: float) -> float:
    return round(perplexity, 1 if perplexity < 200 else None)


def verdict(found: Comparison) -> str:
    same = found.verdict.same_event
    sign, words = ("=", "Same event") if same else ("≠", "Different events")
    close = '<span class="muted">a close call</span>' if found.close else ""
    notices = []
    if not found.russian:
        notices.append("This does not look like Russian, so do not rely on the verdict.")
    if found.used != found.asked:
        notices.append(f"That prompt needs a text, so {PROMPTS[found.used]} was used instead.")
    return (
        f'<section class="card {"same" if same else "different"}" aria-live="polite">'
        f'<h2><span class="sign" aria-hidden="true">{sign}</span>{words}{close}</h2>'
        + "".join(markup.paragraph(notice, "notice") for notice in notices)
        + gauge(found)
        + markup.paragraph(footnote(found), "muted")
        + "</section>"
    )


def gauge(found: Comparison) -> str:
    """Perplexity against the threshold, on a logarithmic scale."""
    value, threshold = found.verdict.perplexity, found.verdict.perplexity_threshold

    def place(perplexity: float) -> str:
        steps = math.log(perplexity / found.calibrated.perplexity_threshold, REACH)
        return f"{50 + 50 * max(-1, min(1, steps)):.1f}%"

    return (
        f'<div class="gauge" style="--value:{place(value)};--threshold:{place(threshold)}">'
        f'<div class="tag value">Perplexity <b>{rounded(value):,}</b></div>'
        '<div class="track"><i class="needle"></i><i class="cut"></i></div>'
        f'<div class="tag threshold">Threshold <b>{rounded(threshold):,}</b></div>'
        '<div class="ends muted"><span>← same event</span><span>different events →</span></div>'
        "</div>"
    )


def footnote(found: Comparison) -> str:
    calibrated = f"{rounded(found.calibrated.perplexity_threshold):,}"
    origin = (
        "The threshold was"
        if found.moved_to is None
        else f"You moved the threshold from {calibrated}, which was"
    )
    return (
        "Perplexity is how much the two articles, read as one, surprise the model. It is a rough "
        f"guide, and often misses a changed place or number. {origin} chosen on {found.chosen_on}. "
        f"Model: {found.signature}."
    )


def what_was_read(found: Comparison) -> str:
    sides = side(found.pair.first, "First") + side(found.pair.second, "Second")
    return f'<div class="sides">{sides}</div>'


def side(article: Article, which: str) -> str:
    how = "taken as the headline" if article.title else "no headline, so the lead stands in"
    rest = (
        part for part in passages(article.text) if not (part.heading and part.text == article.title)
    )
    return (
        f'<section class="card">{markup.paragraph(f"{which} article: {how}", "muted")}'
        f'<h3 lang="ru">{escape(title_of(article))}</h3>{markup.article(rest, {})}</section>'
    )
