"""The `newsdemo` command. Each command imports what it needs, so that `--help` is instant."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from newsdemo import __version__
from newsdemo.cli import (
    gpu,
    headlines,
    matching,
    paper_recipes,
    recipes,
    review,
    scoring,
    serving,
    stories,
)
from newsdemo.cli.options import Parser
from newsdemo.cli.process import leave
from newsdemo.errors import UserError


def run(arguments: Sequence[str] | None = None) -> NoReturn:
    """`main` as a whole process."""
    leave(main(arguments))


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        options = parser().parse_args(arguments)
        from newsdemo.models.cores import limit_thread_pools  # `--help` has left by now

        limit_thread_pools()
        options.run(options)
        sys.stdout.flush()  # a closed pipe may show only now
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
    top = Parser(prog="newsdemo", description="Same-event verdicts and headlines for Russian news.")
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for group in (serving, matching, headlines, stories, scoring, review, gpu):
        group.add(commands)
    train = commands.add_parser("train", help="Train a model or a method.")
    named = train.add_subparsers(required=True, metavar="RECIPE")
    recipes.add(named)
    paper_recipes.add(named)
    return top
