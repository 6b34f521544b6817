"""The commands that list the methods and score their answers."""

from pathlib import Path

from newsdemo.cli.options import OUTPUT, Commands, Options, command
from newsdemo.errors import UserError


def add(commands: Commands) -> None:
    one = command(commands, score, OUTPUT)
    one.add_argument("gold", type=Path)
    one.add_argument("submissions", type=Path, nargs="+", metavar="submission")
    one.add_argument("--json", action="store_true", help="a line of JSON for each submission")

    command(commands, methods)


def score(options: Options) -> None:
    """Score submissions against a gold file, under the official metrics."""
    from newsdemo.files.writing import write_rows
    from newsdemo.scoring.report import as_rows, as_text, score_files

    board = score_files(options.gold, options.submissions)
    if options.json or options.output:
        if board.systems:  # an empty board must not replace an earlier one
            write_rows(as_rows(board), options.output)
    else:
        print(as_text(board))
    if board.refused:
        raise UserError(" ".join(map(str, board.refused)))


def methods(options: Options) -> None:
    """List the methods."""
    from newsdemo.methods import DEFAULTS, TABLE

    for method in TABLE:
        default = " The default." if DEFAULTS[method.task] == method.name else ""
        print(f"{method.task:<20}{method.name:<25}{method.summary}{default}")
