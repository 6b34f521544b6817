"""`newsdemo score`: a board from files, as a table or as rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from newsdemo.errors import UserError
from newsdemo.scoring.board import Board, Refusal, System
from newsdemo.scoring.gold import Gold, read_gold
from newsdemo.scoring.submissions import read_submission


def score_files(gold: Path, submissions: Sequence[Path]) -> Board:
    truth = read_gold(gold)
    if not truth.scored:
        raise UserError(f"{gold.name} has no labels to score against.")
    return Board(truth).adding([submitted(path, truth) for path in submissions])


def submitted(path: Path, gold: Gold) -> System | Refusal:
    try:
        answers = read_submission(path, gold)
    except UserError as error:
        return Refusal(path.name, str(error))
    statistics = gold.statistics(answers.predictions, gold.scored)
    return System(path.name, "submission", answers, statistics)


def as_rows(board: Board) -> list[dict[str, Any]]:
    """A row for each ranked submission, in the order given."""
    standings = sorted(board.standings(), key=lambda each: board.names.index(each.system.name))
    return [
        {"name": each.system.name, "metrics": each.metrics, "rank": each.rank} for each in standings
    ]


def as_text(board: Board) -> str:
    return "\n".join(map(str, as_rows(board)))
