"""The Leaderboard tab's pieces of HTML. Every text from a file goes through `safe`."""

import html
from collections.abc import Iterable, Sequence

from newsdemo.records import Article, Story, Task
from newsdemo.scoring import published, tables
from newsdemo.scoring.analysis import Analysis, Calibration, Case
from newsdemo.scoring.board import Board, provenance
from newsdemo.scoring.gold import Gold, articles_of
from newsdemo.scoring.jobs import PUBLIC_SECONDS, Progress
from newsdemo.scoring.plans import Plan

EXCERPT_CHARACTERS = 400
EMPTY = '<p class="empty">The board will appear here. Upload a gold file, or try an example.</p>'


def safe(text: object) -> str:
    # gr.HTML passes its value through a template, to which these marks mean something.
    return html.escape(str(text)).translate({ord(mark): f"&#{ord(mark)};" for mark in "{}$`@"})


def paragraphs(lines: Iterable[object], style: str) -> str:
    return "".join(f'<p class="{style}">{safe(line)}</p>' for line in lines)


def notice(message: object) -> str:
    return f'<p class="notice" role="alert">{safe(message)}</p>'


def table(head: Sequence[str], rows: Iterable[Sequence[str]], style: str) -> str:
    """The rows' cells are HTML already."""
    top = "".join(f'<th scope="col">{safe(cell)}</th>' for cell in head)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    whole = f'<table class="{style}"><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scrolls" tabindex="0">{whole}</div>'


def summary(gold: Gold) -> str:
    count, readable = len(gold.items), len(gold.readable)
    facts = [f"{count:,} {gold.noun}", "labelled" if gold.scored else "no labels: predictions only"]
    if readable < count:
        facts.append(f"{readable:,} with text ({readable / count:.0%})" if readable else "no text")
    advice = ["Submissions can be scored. For our methods, add an articles file."] * (not readable)
    line = f"<p><b>{safe(gold.task.capitalize())}</b> · {' · '.join(facts)}</p>"
    return line + paragraphs([*gold.notes, *advice], "muted")


def progress(now: Progress) -> str:
    left = tables.duration(max(1, now.seconds_left))
    return (
        f'<label class="under-way"><span>{safe(now.step)}</span>'
        f'<span class="muted">{now.share:.0%} · about {left} left</span>'
        f'<progress value="{now.share:.3f}"></progress></label>'
    )


def too_long(plan: Plan) -> str:
    message = (
        f"This job would take about {tables.duration(plan.seconds)}, and this shared host allows "
        f"{tables.duration(PUBLIC_SECONDS)}. Score a sample, or install newsdemo and run:"
    )
    commands = "\n".join(plan.commands())
    return f"{notice(message)}<pre>{safe(commands)}</pre>"


def standings(board: Board, chosen: str | None = None) -> str:
    gold = board.gold
    refused = "".join(map(notice, board.refused))
    if not gold.scored:
        return (
            f"<h3>{safe(gold.name)}: predictions for {len(gold.items):,} {gold.noun}</h3>{refused}"
        )
    head, *rows = tables.cells(board)
    shown = [[safe(cell) for cell in row] for row in rows]
    for row, standing in zip(shown, board.standings(), strict=True):
        name, pressed = standing.system.name, str(standing.system.name == chosen).lower()
        button = f'<button data-row="{safe(name)}" aria-pressed="{pressed}">'
        row[tables.NAME] = f"{button}{row[tables.NAME]}</button>"
    results = [(safe(name), f"{figure:.3f}") for name, figure in published.RESULTS[gold.task]]
    return (
        f"<h3>{safe(tables.heading(board))}</h3>{table(head, shown, 'standings')}{refused}"
        f"{paragraphs(board.notes, 'muted')}"
        f"<details{' open' * published.is_public_test(gold)}>"
        f"<summary>{safe(published.caption(gold))}</summary>"
        f"{table(['System', head[2]], results, 'published')}</details>"
    )


def particulars(board: Board, analysis: Analysis) -> str:
    """The row's confusion matrix, where its task has one, and its signature."""
    if not board.gold.scored:
        return ""
    matrix = ""
    if counts := analysis.confusion():
        head = ["", *(f"Said {name}" for name in next(iter(counts.values())))]
        rows = [
            [
                f"Gold {true}",
                *(f"<b>{n:,}</b>" if said == true else f"{n:,}" for said, n in row.items()),
            ]
            for true, row in counts.items()
        ]
        matrix = f"<h4>Confusion matrix</h4>{table(head, rows, 'confusion')}"
    signature = safe(f"{board.signature}|{provenance(analysis.system)}")
    return f'{matrix}<h4>Signature</h4><p><code class="signature">{signature}</code></p>'


def calibrated(analysis: Analysis, result: Calibration) -> str:
    return (
        f"<p>Chosen on {result.chosen_on} pairs: a {analysis.scale} threshold of "
        f"<b>{analysis.on_scale(result.threshold):.4g}</b>. On the other {result.scored_on:,} it "
        f"gives <b>F1 {result.metrics['f1']:.3f}</b>, where the row's own answers give "
        f"{result.metrics_before['f1']:.3f}.</p>"
        '<p class="muted">Only you see this. The board keeps the row\'s own answers.</p>'
    )


def cases(analysis: Analysis) -> str:
    title = "Worst errors" if analysis.gold.scored else "First predictions"
    if analysis.gold.task is Task.HEADLINES and analysis.gold.scored:
        title = "Headlines furthest from the real ones"
    shown = "".join(map(case, analysis.cases()))
    return f"<h4>{title}</h4>{shown or '<p>None: every answer agrees with the gold.</p>'}"


def case(one: Case) -> str:
    articles = articles_of(one.item)
    if isinstance(one.item, Story):
        facts = [one.figure]
        real = next((each for each in articles if each.title), articles[0])
        sides = [("Written", Article(one.prediction or "(empty)")), ("Article", real)]
    else:
        facts = [f"gold {one.label}" if one.label else "", f"said {one.prediction}", one.figure]
        sides = [("", each) for each in articles]
    line = " · ".join(filter(None, [f"Row {one.number}", *facts]))
    body = "".join(f"<div>{excerpt(*side)}</div>" for side in sides)
    return f'<div class="case"><p class="muted">{safe(line)}</p>{body}</div>'


def excerpt(caption: str, article: Article) -> str:
    def cut(text: str) -> str:
        return safe(text[:EXCERPT_CHARACTERS]) + "…" * (len(text) > EXCERPT_CHARACTERS)

    label = f'<span class="muted">{caption}: </span>' if caption else ""
    text = cut(article.text) if article.readable else cut(article.url)
    return f'{label}<b lang="ru">{cut(article.title)}</b><p lang="ru">{text}</p>'
