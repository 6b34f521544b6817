"""The `newsdemo` command. Each command imports what it needs, so that `--help` is instant."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar

from newsdemo import __version__
from newsdemo.errors import UserError
from newsdemo.records import Task
from newsdemo.training.commands import add_recipes, positive

if TYPE_CHECKING:
    from newsdemo.desk import Desk

T = TypeVar("T")
Options = argparse.Namespace


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        options = parser().parse_args(arguments)
        options.run(options)
    except UserError as error:
        print("newsdemo:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `newsdemo match FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def parser() -> Parser:
    models = Parser(add_help=False)
    models.add_argument(
        "--models", metavar="NAME", help="builtin (the default), rugpt3, a Hub id or a folder"
    )
    models.add_argument("--headline-model", metavar="NAME", help="another model for headlines")
    models.add_argument("--precision", choices=["8bit", "full"], default="8bit")
    models.add_argument("--calibration", metavar="FILE", help="thresholds from `calibrate`")
    output = Parser(add_help=False)
    output.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write here, in its extension's format"
    )

    top = Parser(prog="newsdemo", description="Same-event verdicts and headlines for Russian news.")
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Options], None], *parents: Parser) -> Parser:
        made = commands.add_parser(
            run.__name__, parents=parents, help=run.__doc__, description=run.__doc__
        )
        made.set_defaults(run=run)
        return made

    one = command(serve, models)
    one.add_argument("--port", type=int, help="by default the first free one from 7860")
    one.add_argument("--host", help="by default 127.0.0.1, which only this machine can reach")

    one = command(match, models, output)
    one.add_argument("file", type=Path, help="pairs: first_title, second_title, first_text, …")
    one.add_argument("--method", metavar="NAME", help="see `newsdemo methods`")

    one = command(headline, models, output)
    one.add_argument("file", type=Path, help="articles: text, and sample_id to group a story")
    one.add_argument("--method", metavar="NAME", help="see `newsdemo methods`")
    one.add_argument("--sentences", type=int, default=7, metavar="N", help="1 to 15; default 7")
    one.add_argument("--seed", type=int, default=0, help="for the methods that draw at random")

    one = command(score, output)
    one.add_argument("gold", type=Path)
    one.add_argument("submissions", type=Path, nargs="+", metavar="submission")
    one.add_argument("--json", action="store_true", help="a line of JSON for each submission")

    one = command(calibrate, models, output)
    one.add_argument("file", type=Path, help="labelled pairs")
    one.add_argument("--pairs", type=positive, default=100, metavar="N", help="default 100")
    one.add_argument("--seed", type=int, default=0, help="for choosing those pairs")

    command(methods)
    add_recipes(commands.add_parser("train", help="Train a model."))
    return top


def serve(options: Options) -> None:
    """Run the app."""
    from newsdemo.ui.page import launch

    launch(desk_for(options), options.host, options.port)


def match(options: Options) -> None:
    """Say whether each pair of articles reports the same event."""
    from newsdemo.files.predictions import match_row
    from newsdemo.files.reading import read_pairs
    from newsdemo.files.writing import write_rows

    desk, method = desk_for(options), method_name(options, Task.PAIRS)
    rows = (
        match_row(pair, verdict)
        for pairs in in_chunks(read_pairs, options.file, 256, "pair")
        for pair, verdict in zip(pairs, desk.match(pairs, method), strict=True)
    )
    write_rows(rows, options.output)


def headline(options: Options) -> None:
    """Write a headline for each article or story."""
    from newsdemo.files.predictions import headline_row
    from newsdemo.files.reading import read_stories
    from newsdemo.files.writing import write_rows

    desk, method = desk_for(options), method_name(options, Task.HEADLINES)
    rows = (
        headline_row(story, written.title)
        for stories in in_chunks(read_stories, options.file, 16, "headline")
        for story, written in zip(
            stories, desk.headline(stories, method, options.sentences, options.seed), strict=True
        )
    )
    write_rows(rows, options.output)


def score(options: Options) -> None:
    """Score submissions against a gold file, under the official metrics."""
    from newsdemo.files.writing import write_rows
    from newsdemo.scoring.report import as_rows, as_text, score_files

    board = score_files(options.gold, options.submissions)
    if options.json or options.output:
        write_rows(as_rows(board), options.output)
    else:
        print(as_text(board))
    if board.refused:
        raise UserError(" ".join(map(str, board.refused)))


def calibrate(options: Options) -> None:
    """Choose perplexity thresholds on labelled pairs, for use with --calibration."""
    from newsdemo.files.reading import read_pairs
    from newsdemo.files.writing import write_rows

    if options.output and options.output.suffix.lower() not in (".json", ".jsonl"):
        raise UserError("Thresholds are stored as JSON. Give -o a name that ends in .json.")
    pairs = list(read_pairs(options.file))
    os.environ.pop("NEWSDEMO_CALIBRATION", None)  # old thresholds would bring their own model
    found = desk_for(options).calibrate(pairs, options.pairs, options.seed)
    write_rows([found.as_json()], options.output)


def methods(options: Options) -> None:
    """List the methods."""
    from newsdemo.methods import DEFAULTS, TABLE

    for method in TABLE:
        default = " The default." if DEFAULTS[method.task] == method.name else ""
        print(f"{method.task:<20}{method.name:<25}{method.summary}{default}")


def desk_for(options: Options) -> "Desk":
    from newsdemo.desk import Desk

    return Desk(
        options.models,
        headline_model=options.headline_model,
        precision=options.precision,
        calibration=options.calibration,
    )


def method_name(options: Options, task: Task) -> str:
    from newsdemo.methods import DEFAULTS, method_for

    return method_for(task, options.method or DEFAULTS[task]).name


def in_chunks(
    read: Callable[[Path], Iterator[T]], path: Path, size: int, unit: str
) -> Iterator[list[T]]:
    """A file's items a few at a time, with a progress bar."""
    from tqdm import tqdm

    # Reading is cheap beside the model. A first pass finds a broken row before any work is done.
    total = sum(1 for _ in read(path))
    items = read(path)
    with tqdm(total=total, unit=unit, delay=2) as bar:
        while chunk := list(islice(items, size)):
            yield chunk
            bar.update(len(chunk))
