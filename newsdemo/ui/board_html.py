"""The Leaderboard tab's pieces of HTML. Every text from a file goes through `escape`."""

from collections.abc import Iterable, Sequence
from html import escape

from newsdemo.methods import Method
from newsdemo.records import Article, Story, Task
from newsdemo.scoring import published, tables
from newsdemo.scoring.analysis import Analysis, Calibration, Case, rounded
from newsdemo.scoring.board import Board, provenance
from newsdemo.scoring.gold import Gold, articles_of, some_rows
from newsdemo.scoring.jobs import PUBLIC_SECONDS, Progress
from newsdemo.scoring.plans import Plan
from newsdemo.ui.markup import paragraph

EXCERPT_CHARACTERS = 400
NEEDS = {
    Task.PAIRS: "first_title and second_title (or first_text, second_text)",
    Task.HEADLINES: "a text column",
    Task.SELECTION: "left_title and right_title",
}
EMPTY = '<p class="empty">The board will appear here. Upload a gold file, or try an example.</p>'


def remarks(lines: Iterable[str]) -> str:
    return "".join(paragraph(line, "muted") for line in lines)


def notice(message: object) -> str:
    return f'<p class="notice" role="alert">{escape(str(message))}</p>'


def table(head: Sequence[str], rows: Iterable[Sequence[str]], style: str) -> str:
    """The rows' cells are HTML already."""
    top = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in head)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    whole = f'<table class="{style}"><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scrolls" tabindex="0">{whole}</div>'


def summary(gold: Gold) -> str:
    count, readable = len(gold.items), len(gold.readable)
    facts = [f"{count:,} {gold.noun}", "labelled" if gold.scored else "no labels: predictions only"]
    if readable < count:
        facts.append(f"{readable:,} with text ({readable / count:.0%})" if readable else "no text")
    lacking = f"Our methods need {NEEDS[gold.task]}, or an articles file. Rows without: "
    advice = [f"{lacking}{some_rows(gold.textless_rows)}."] if readable < count else []
    line = f"<p>Task: <b>{gold.task}</b> · {' · '.join(facts)}</p>"
    return line + remarks([*gold.notes, *advice])


def glossary(methods: Iterable[Method]) -> str:
    rows = [(escape(each.name), escape(each.task), escape(each.summary)) for each in methods]
    listed = table(["Method", "Task", "What it does"], rows, "glossary")
    return f"<details><summary>What each method is</summary>{listed}</details>"


def progress(now: Progress) -> str:
    left = tables.duration(max(1, now.seconds_left))
    return (
        f'<label class="under-way"><span>{escape(now.step)}</span>'
        f'<span class="muted">{now.share:.0%} · about {left} left</span>'
        f'<progress value="{now.share:.3f}"></progress></label>'
    )


def too_long(plan: Plan) -> str:
    message = (
        f"This job would take about {tables.duration(plan.seconds)}, and this shared host allows "
        f"{tables.duration(PUBLIC_SECONDS)}. Score a sample, or install newsdemo and run:"
    )
    commands = "\n".join(plan.commands())
    return f"{notice(message)}<pre>{escape(commands)}</pre>"


def standings(board: Board, chosen: str | None = None) -> str:
    gold = board.gold
    refused = "".join(map(notice, board.refused))
    if not gold.scored:
        title = f"{gold.name}: predictions for {len(gold.items):,} {gold.noun}"
        return f"<h3>{escape(title)}</h3>{refused}{remarks(board.notes)}"
    head, *rows = tables.cells(board)
    shown = [[escape(cell) for cell in row] for row in rows]
    for row, standing in zip(shown, board.standings(), strict=True):
        name, pressed = standing.system.name, str(standing.system.name == chosen).lower()
        button = f'<button data-row="{escape(name)}" aria-pressed="{pressed}">'
        row[tables.NAME] = f"{button}{row[tables.NAME]}</button>"
    results = [(escape(name), f"{figure:.3f}") for name, figure in published.RESULTS[gold.task]]
    return (
        f"<h3>{escape(tables.heading(board))}</h3>{table(head, shown, 'standings')}{refused}"
        f"{remarks(board.notes)}"
        f"<details{' open' * published.is_public_test(gold)}>"
        f"<summary>{escape(published.caption(gold))}</summary>"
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
    signature = escape(f"{board.signature}|{provenance(analysis.system)}")
    signature = signature.replace("|", "|<wbr>")
    return f'{matrix}<h4>Signature</h4><p><code class="signature">{signature}</code></p>'


def calibrated(analysis: Analysis, result: Calibration) -> str:
    threshold = rounded(analysis.on_scale(result.threshold))
    return (
        f"<p>Chosen on {result.chosen_on} pairs: a {analysis.scale} threshold of "
        f"<b>{threshold}</b>. On the other {result.scored_on:,} it "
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
    return f'<div class="case"><p class="muted">{escape(line)}</p>{body}</div>'


def excerpt(caption: str, article: Article) -> str:
    def cut(text: str) -> str:
        return escape(text[:EXCERPT_CHARACTERS]) + "…" * (len(text) > EXCERPT_CHARACTERS)

    label = f'<span class="muted">{caption}: </span>' if caption else ""
    text = cut(article.text) if article.readable else cut(article.url)
    return f'{label}<b lang="ru">{cut(article.title)}</b><p lang="ru">{text}</p>'
