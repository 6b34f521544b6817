"""The Leaderboard tab's pieces of HTML. Every text from a file goes through `escape`."""

from html import escape

from newsdemo.language import _, number
from newsdemo.records import Article, Story, Task
from newsdemo.scoring import published, tables
from newsdemo.scoring.analysis import Analysis, Calibration, Case, rounded
from newsdemo.scoring.board import Board, provenance
from newsdemo.scoring.gold import Gold, articles_of, some_rows
from newsdemo.scoring.jobs import PUBLIC_SECONDS, Progress
from newsdemo.scoring.plans import Plan
from newsdemo.ui import markup
from newsdemo.ui.markup import heading, notice, paragraph, remarks, table

EXCERPT_CHARACTERS = 400
NEEDS = {
    Task.PAIRS: _("first_title and second_title (or first_text, second_text)"),
    Task.HEADLINES: _("a text column"),
    Task.SELECTION: _("left_title and right_title"),
}
EMPTY = paragraph(_("The board appears here. Upload a gold file, or try an example."), "empty")


def summary(gold: Gold) -> str:
    count, readable = len(gold.items), len(gold.readable)
    facts = [
        gold.counted(count),
        _("labelled") if gold.scored else _("no labels: predictions only"),
    ]
    if readable < count:
        facts.append(
            _("{readable:,} with text ({share:.0%})", readable=readable, share=readable / count)
            if readable
            else _("no text")
        )
    advice = []
    if readable < count:
        advice = [
            _(
                "Our methods need {needs}, or an articles file. Rows without: {rows}.",
                needs=NEEDS[gold.task],
                rows=some_rows(gold.textless_rows),
            )
        ]
    line = f"<p>{_('Task')}: <b>{_(gold.task)}</b> · {' · '.join(facts)}</p>"
    return line + remarks([*gold.notes, *advice])


def progress(now: Progress) -> str:
    left = tables.duration(max(1, now.seconds_left))
    return markup.progress(now.step, now.share, _("about {left} left", left=left))


def too_long(plan: Plan) -> str:
    message = _(
        "This job would take about {time}, and this shared host allows {limit}. Score a "
        "sample, or install newsdemo and run:",
        time=tables.duration(plan.seconds),
        limit=tables.duration(PUBLIC_SECONDS),
    )
    commands = "\n".join(plan.commands())
    then = [_("Then upload the same files to the page that it serves.")] * plan.needs_the_page
    return f"{notice(message)}<pre>{escape(commands)}</pre>{remarks(then)}"


def standings(board: Board, chosen: str | None = None) -> str:
    gold = board.gold
    refused = "".join(map(notice, board.refused))
    if not gold.scored:
        title = _(
            "{file}: predictions for {rows}", file=gold.name, rows=gold.counted(len(gold.items))
        )
        return f"<h3>{escape(title)}</h3>{refused}{remarks(board.notes)}"
    head, *rows = tables.cells(board)
    shown = [[escape(cell) for cell in row] for row in rows]
    for row, standing in zip(shown, board.standings(), strict=True):
        name, pressed = standing.system.name, str(standing.system.name == chosen).lower()
        button = f'<button data-row="{escape(name)}" aria-pressed="{pressed}">'
        row[tables.NAME] = f"{button}{row[tables.NAME]}</button>"
    results = [
        (escape(str(name)), number(figure, ".3f")) for name, figure in published.RESULTS[gold.task]
    ]
    return (
        f"<h3>{escape(tables.heading(board))}</h3>{table(head, shown, 'standings')}{refused}"
        f"{remarks([*board.notes, *tables.run_time_notes(board)])}"
        f"<details{' open' * published.is_public_test(gold)}>"
        f"<summary>{escape(published.caption(gold))}</summary>"
        f"{table([_('System'), head[2]], results, 'published')}</details>"
    )


def particulars(board: Board, analysis: Analysis) -> str:
    """The row's confusion matrix, where its task has one, and its signature."""
    if not board.gold.scored:
        return ""
    matrix = ""
    if counts := analysis.confusion():
        head = ["", *(_("Said {name}", name=name) for name in next(iter(counts.values())))]
        rows = [
            [
                _("Gold {true}", true=true),
                *(f"<b>{number(n)}</b>" if said == true else number(n) for said, n in row.items()),
            ]
            for true, row in counts.items()
        ]
        matrix = heading(_("Confusion matrix"), 4) + table(head, rows, "confusion")
    signature = escape(f"{board.signature}|{provenance(analysis.system)}")
    signature = signature.replace("|", "|<wbr>")
    return (
        matrix + heading(_("Signature"), 4) + f'<p><code class="signature">{signature}</code></p>'
    )


def calibrated(analysis: Analysis, result: Calibration) -> str:
    threshold = rounded(analysis.on_scale(result.threshold))
    found = _(
        "Chosen on {chosen:pair|pairs}: a {scale} threshold of <b>{threshold}</b>. On the "
        "other {others:,} it gives <b>F1 {after:.3f}</b>, where the row's own answers give "
        "{before:.3f}.",
        chosen=result.chosen_on,
        scale=_(analysis.scale),
        threshold=threshold,
        others=result.scored_on,
        after=result.metrics["f1"],
        before=result.metrics_before["f1"],
    )
    return f"<p>{found}</p>" + remarks(
        [_("Only you see this. The board keeps the row's own answers.")]
    )


def cases(analysis: Analysis) -> str:
    title = _("Worst errors") if analysis.gold.scored else _("First predictions")
    if analysis.gold.task is Task.HEADLINES and analysis.gold.scored:
        title = _("Headlines furthest from the real ones")
    shown = "".join(map(case, analysis.cases()))
    return heading(title, 4) + (
        shown or paragraph(_("None: every answer agrees with the gold."), "")
    )


def case(one: Case) -> str:
    articles = articles_of(one.item)
    if isinstance(one.item, Story):
        facts = [one.figure]
        real = next((each for each in articles if each.title), articles[0])
        sides = [(_("Written"), Article(one.prediction or _("(empty)"))), (_("Article"), real)]
    else:
        facts = [
            _("gold {label}", label=one.label) if one.label else "",
            _("said {prediction}", prediction=one.prediction),
            one.figure,
        ]
        sides = [("", each) for each in articles]
    line = " · ".join(filter(None, [_("Row {number}", number=one.number), *facts]))
    body = "".join(f"<div>{excerpt(*side)}</div>" for side in sides)
    return f'<div class="case"><p class="muted">{escape(line)}</p>{body}</div>'


def excerpt(caption: str, article: Article) -> str:
    def cut(text: str) -> str:
        return escape(text[:EXCERPT_CHARACTERS]) + "…" * (len(text) > EXCERPT_CHARACTERS)

    label = f'<span class="muted">{caption}: </span>' if caption else ""
    text = cut(article.text) if article.readable else cut(article.url)
    return f'{label}<b lang="ru">{cut(article.title)}</b><p lang="ru">{text}</p>'
