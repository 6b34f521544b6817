"""A board as a table: for the terminal, a spreadsheet, Markdown and LaTeX."""

import re
from collections.abc import Callable
from typing import Any

from newsdemo.language import _, number
from newsdemo.scoring import published
from newsdemo.scoring.board import Board, Standing, provenance

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "–": "--",
    "−": "$-$",
    "≤": r"$\le$",
}
NAME = 1  # the column that holds the rows' names


def duration(seconds: float) -> str:
    if seconds < 90:
        return _("<0.1 s") if seconds < 0.1 else _("{seconds:.2g} s", seconds=seconds)
    if seconds < 5400:
        return _("{minutes:.0f} min", minutes=seconds / 60)
    return _("{hours:.1f} h", hours=seconds / 3600)


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def cells(board: Board) -> list[list[str]]:
    """The header, then a rounded row for each standing."""
    main, *others = map(_, board.gold.metrics.titles.values())
    anchor = board.against if board.against in board.names else _("the leader")
    table = [
        [
            _("Rank"),
            _("System"),
            main,
            _("95% interval"),
            _("Differs from {anchor}", anchor=anchor),
            *others,
            _("Run time"),
        ]
    ]
    for each in board.standings():
        system = each.system
        first, *rest = (number(each.metrics[name], ".3f") for name in board.gold.metrics.titles)
        table.append(
            [
                str(each.rank),
                _("{name} (baseline)", name=system.name)
                if system.kind == "baseline"
                else system.name,
                first,
                "–".join(number(end, ".3f") for end in each.interval),
                difference(each),
                *rest,
                "" if system.seconds is None else duration(system.seconds),
            ]
        )
    return [[one_line(cell) for cell in row] for row in table]


def difference(standing: Standing) -> str:
    if standing.p_value is None:
        return "–"
    gap = number(standing.gap, "+.3f").replace("-", "−")
    chance = ("p≤" if standing.p_value < 0.001 else "p=") + number(
        max(0.001, standing.p_value), ".3f"
    )
    return (
        _("yes ({gap}, {chance})", gap=gap, chance=chance)
        if standing.differs
        else _("no ({gap}, {chance})", gap=gap, chance=chance)
    )


def heading(board: Board) -> str:
    gold = board.gold
    return one_line(_("{file}: {rows} scored", file=gold.name, rows=gold.counted(len(gold.scored))))


def run_time_notes(board: Board) -> list[str]:
    note = _(
        "Run time is not a benchmark: a model remembers rows that any method or visitor gave it "
        "lately, and a job pauses for other visitors."
    )
    return [note] if any(each.kind == "method" for each in board.systems) else []


def footnotes(board: Board) -> list[str]:
    """What a reader of the table needs in order to trust and reproduce it."""
    results = "; ".join(
        f"{name} {figure:.3f}" for name, figure in published.RESULTS[board.gold.task]
    )
    lines = [
        *map(str, board.refused),
        *board.notes,
        *run_time_notes(board),
        f"{published.caption(board.gold)}. {results}.",
        f"Signature: {board.signature}",
        *(f"{each.name}: {provenance(each)}" for each in board.systems if each.kind == "method"),
    ]
    return [one_line(line) for line in lines]


def aligned(table: list[list[str]], between: str) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [between.join(map(str.ljust, row, widths)) for row in table]


def as_plain_text(board: Board) -> str:
    rows = map(str.rstrip, aligned(cells(board), "  "))
    return "\n".join([heading(board), "", *rows, "", *footnotes(board)])


def as_markdown(board: Board) -> str:
    def plain(text: str) -> str:
        # Marks that would format, link or mention, and what would open a list.
        marks = r"[\\`*_\[\]<>|&#~$@!]|:(?=//)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )"
        return re.sub(marks, r"\\\g<0>", text)

    head, *rows = escaped(board, plain)
    rule = ["---" if place == NAME else "--:" for place in range(len(head))]
    table = [f"| {line} |" for line in aligned([head, rule, *rows], " | ")]
    notes = [f"- {plain(line)}" for line in footnotes(board)]
    return "\n".join([plain(heading(board)), "", *table, "", *notes, ""])


def as_latex(board: Board) -> str:
    def plain(text: str) -> str:
        return text.translate(str.maketrans(LATEX))

    table = escaped(board, plain)
    head, *rows = (f"{line} \\\\" for line in aligned(table, " & "))
    columns = "".join("l" if place == NAME else "r" for place in range(len(table[0])))
    caption = one_line(" ".join([f"{heading(board)}.", *map(str, board.gold.notes)]))
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}, and a Cyrillic font for Russian names.",
        r"\begin{table}",
        r"\centering",
        rf"\resizebox{{\linewidth}}{{!}}{{\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        rf"\caption{{{plain(caption)}}}",
        r"\end{table}",
        *(f"% {line}" for line in footnotes(board)),
    ]
    return "\n".join([*lines, ""])


def escaped(board: Board, plain: Callable[[str], str]) -> list[list[str]]:
    return [[plain(cell) for cell in row] for row in cells(board)]


def as_record(standing: Standing) -> dict[str, Any]:
    """A standing with nothing rounded."""
    return {
        "name": standing.system.name,
        "metrics": standing.metrics,
        "rank": standing.rank,
        "interval": list(standing.interval),
        "compared_with": standing.compared_with,
        "gap": standing.gap,
        "p_value": standing.p_value,
        "differs": standing.differs,
        "seconds": standing.system.seconds,
        "signature": standing.signature,
        "notes": list(map(str, standing.system.answers.notes)),
    }


def as_sheet(board: Board) -> list[dict[str, Any]]:
    """Flat rows for a spreadsheet: the standings, then the submissions that were not ranked."""
    rows = []
    for standing in board.standings():
        record = as_record(standing)
        low, high = record.pop("interval")
        front = {"rank": standing.rank, "name": record["name"], "kind": standing.system.kind}
        figures = record.pop("metrics") | {"interval_low": low, "interval_high": high}
        notes = " ".join([*map(str, board.gold.notes), *record["notes"]])
        rows.append(front | figures | record | {"notes": notes})
    return rows + [
        {"name": each.name, "kind": "not ranked", "notes": str(each.cause)}
        for each in board.refused
    ]
