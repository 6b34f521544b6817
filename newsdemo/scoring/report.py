"""`newsdemo score`: a board from files, as a table or as rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.scoring import systems, tables
from newsdemo.scoring.board import Board
from newsdemo.scoring.gold import read_gold


def score_files(gold: Path, submissions: Sequence[Path]) -> Board:
    """The submissions, ranked among themselves. Those with faults are in `board.refused`."""
    truth = read_gold(gold)
    if not truth.scored:
        raise UserError(f"{gold.name} has no labels to score against.")
    return Board(truth).adding([systems.submitted(path, truth) for path in submissions])


def as_text(board: Board) -> str:
    """The table for a terminal, where the trivial baselines stand beside the submissions."""
    baselines = [
        systems.run(Desk(), each, board.gold) for each in systems.baselines_for(board.gold)
    ]
    return tables.as_plain_text(board.adding(baselines))


def as_rows(board: Board) -> list[dict[str, Any]]:
    """A row for each ranked submission, in the order given."""
    standings = sorted(board.standings(), key=lambda each: board.names.index(each.system.name))
    return [tables.as_record(each) for each in standings]
