"""What the commands share: their common options, and a desk and a progress bar made from them."""

import argparse
import math
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeAlias, TypeVar

from newsdemo.errors import UserError
from newsdemo.records import Task

if TYPE_CHECKING:
    from newsdemo.desk import Desk

T = TypeVar("T")
Options = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[Parser]"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


ONE_MODEL = Parser(add_help=False)
ONE_MODEL.add_argument(
    "--models", metavar="NAME", help="builtin (the default), rugpt3, a Hub id or a folder"
)
ONE_MODEL.add_argument("--precision", choices=["8bit", "full"], default="8bit")
MODELS = Parser(add_help=False, parents=[ONE_MODEL])
MODELS.add_argument("--headline-model", metavar="NAME", help="another model for headlines")
MODELS.add_argument("--calibration", metavar="FILE", help="thresholds from `calibrate`")
MODELS.add_argument("--trained", metavar="FOLDER", help="methods from `train`, in place of ours")
OUTPUT = Parser(add_help=False)
OUTPUT.add_argument(
    "-o", "--output", type=Path, metavar="FILE", help="write here, in its extension's format"
)


def command(commands: Commands, run: Callable[[Options], None], *parents: Parser) -> Parser:
    """A command that is named after its function, and described by its docstring."""
    name = run.__name__.replace("_", "-")
    made = commands.add_parser(name, parents=parents, help=run.__doc__, description=run.__doc__)
    made.set_defaults(run=run)
    return made


def whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of up to 9 digits")
    return int(text)


def positive(text: str) -> int:
    amount(text)
    return whole(text)


def amount(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def share(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a number from 0 to under 1")
    return float(text)


def desk_for(options: Options) -> "Desk":
    from newsdemo.desk import Desk

    return Desk(
        options.models,
        headline_model=options.headline_model,
        precision=options.precision,
        calibration=options.calibration,
        trained=options.trained,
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
