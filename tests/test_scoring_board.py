import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from newsdemo.errors import UserError
from newsdemo.files.predictions import headline_row, match_row
from newsdemo.files.reading import read_pairs, read_stories
from newsdemo.files.writing import write_rows
from newsdemo.records import Task, Verdict
from newsdemo.scoring import tables
from newsdemo.scoring.analysis import Analysis
from newsdemo.scoring.gold import read_gold
from newsdemo.scoring.report import as_rows, as_text, score_files
from newsdemo.shipped import EXAMPLES


def pair(first, second, quality, **more):
    return {"first_url": first, "second_url": second, "quality": quality, **more}


GOLD = [pair("a", "b", "OK"), pair("b", "a", "BAD"), pair("c", "d", "OK"), pair("e", "f", "BAD")]


@pytest.fixture
def scored(tmp_path):
    def score(gold, *submissions):
        paths = [tmp_path / f"{number}.jsonl" for number in range(1 + len(submissions))]
        for rows, path in zip((gold, *submissions), paths, strict=True):
            path.write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in rows))
        return score_files(paths[0], paths[1:])

    return score


def said(board):
    assert not board.refused
    return board.systems[0].answers.predictions


def test_a_row_takes_its_ordered_pair_or_else_the_reversed_one(scored):
    reversed_ = [pair("f", "e", "OK"), pair("d", "c", "BAD")]
    assert said(scored(GOLD, [*reversed_, *GOLD[:2]])) == [True, False, False, True]
    assert said(scored(GOLD, [*reversed_, GOLD[0]])) == [True, True, False, True]


def test_a_reversed_headline_pair_swaps_its_sides_and_bad_pairs_are_optional(scored):
    gold = [
        {"left_url": "a", "right_url": b, "quality": q} for b, q in [("b", "left"), ("c", "bad")]
    ]
    board = scored(gold, [{"left_url": "b", "right_url": "a", "quality": "right"}])
    assert as_rows(board)[0]["metrics"] == {"accuracy": 1}
    assert "Pairs labelled bad are not scored: 1 (row 2)." in board.notes


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (GOLD[:2], "missing: 2 (gold rows 3, 4)."),
        ([*GOLD, pair("x", "y", "OK")], "extra: 1 (row 5)."),
        ([*GOLD, pair("c", "d", "BAD")], "conflicting: 2 (rows 3, 5)."),
        (["{oops", *GOLD, "[1]"], "unreadable: 2 (rows 1, 6); in row 1, not valid JSON"),
        ([*GOLD[:3], pair("e", "f", 0.7)], "unreadable: 1 (row 4); in row 4, quality “0.7” is not"),
        ([*GOLD[:3], pair("e", "f", None)], "unreadable: 1 (row 4); in row 4, no quality."),
        ([{"quality": "OK"}] * 3, "missing: 1 (gold row 4)."),
        ([{"quality": "OK"}] * 11, "extra: 7 (rows 5, 6, 7, 8, 9, …)."),
        ([{"id": 1, "quality": "OK"}], "row 1: no first_url and second_url to match"),
        ([{"sample_id": 1, "title": "Мост"}], "it is a file for headlines"),
        ([], "1.jsonl has no rows."),
    ],
)
def test_a_faulty_submission_is_listed_and_never_ranked(scored, rows, cause):
    board = scored(GOLD, rows, GOLD)
    assert board.names == ["2.jsonl"]
    assert str(board.refused[0]).startswith(f"1.jsonl is not ranked: {cause}")


def test_what_was_assumed_is_noted(scored):
    guesses = [row | {"prediction": "BAD"} for row in GOLD]
    board = scored(GOLD, [*GOLD, GOLD[0]], [{"quality": 1}] * 4, guesses)
    assert [row["metrics"]["precision"] for row in as_rows(board)] == [1, 0.5, 0]
    assert [note.split(": ")[1][:19] for note in board.notes[:3]] == [
        "repeated rows that ",
        "matched by position",
        "read from its predi",
    ]


def test_gold_needs_every_label(scored):
    with pytest.raises(UserError, match="row 2: no quality, though other rows have one"):
        scored([GOLD[0], pair("x", "y", "")])
    with pytest.raises(UserError, match="has no labels"):
        scored([pair("x", "y", "")])


def test_raw_votes_become_one_label_a_pair(tmp_path):
    head = "INPUT:first_url INPUT:second_url OUTPUT:quality GOLDEN:quality ASSIGNMENT:worker_id"
    votes = ["a b OK  1", "c d OK BAD 1", "a b BAD  2", "a b OK  3", "e f OK  1", "e f BAD  2"]
    path = tmp_path / "votes.tsv"
    path.write_text("\n".join([head, *votes]).replace(" ", "\t"))
    gold = read_gold(path)
    assert (gold.task, gold.labels) == (Task.PAIRS, [True, False, None])
    assert "Pairs with tied votes are not scored: 1 (row 6)." in gold.notes


@pytest.mark.parametrize("seed", range(40))
def test_the_commands_output_is_accepted_for_its_own_input(tmp_path, seed):
    chance = random.Random(seed)
    values = [1, "1", 2, -3, "=4", "007", 10**17 + 1, *[None] * (seed % 2)]
    columns = chance.sample(["id", "first_id", "second_id", "first_url", "second_url"], seed % 6)
    gold, out = tmp_path / "gold.jsonl", tmp_path / f"out.{chance.choice(['csv', 'xlsx', 'json'])}"
    labels = [chance.random() < 0.5 for _ in range(12)]
    words = {"first_title": "Мост", "second_title": "Снег"}
    write_rows(
        (words | {"quality": ok} | {c: chance.choice(values) for c in columns} for ok in labels),
        gold,
    )
    write_rows((match_row(p, Verdict(p.same_event, 0.5)) for p in read_pairs(gold)), out)
    assert said(score_files(gold, [out])) == labels

    ids = [{"sample_id": chance.choice(values[:7])} if seed % 3 else {} for _ in labels]
    ids = [own | {"url": f"https://news.example/{n}"} for n, own in enumerate(ids)]
    write_rows((own | {"text": "Мост", "title": f"Мост {n}"} for n, own in enumerate(ids)), gold)
    write_rows((headline_row(s, s.articles[-1].title) for s in read_stories(gold)), out)
    assert as_rows(score_files(gold, [out]))[0]["metrics"]["rouge"] == 1


@pytest.fixture
def board(scored):
    """A perfect system, one with a single miss, one with many, and the first again."""
    gold = [pair(f"a{n}", f"b{n}", n % 2) for n in range(300)]

    def missing(count):
        scores = [(0.1 + n / 1000 if n < 2 * count else 0.9) * (n % 2) for n in range(300)]
        answers = ({"quality": each >= 0.5, "score": each, "threshold": 0.5} for each in scores)
        return [row | answer for row, answer in zip(gold, answers, strict=True)]

    return scored(gold, missing(50), missing(0), missing(1), missing(0))


def test_ranks_and_differences(board):
    rows = as_rows(board)
    assert [(row["rank"], row["differs"]) for row in rows] == [
        (4, True),
        (1, None),
        (3, False),
        (1, False),
    ]
    assert rows[0]["interval"][0] < rows[0]["metrics"]["f1"] == 0.8 < rows[0]["interval"][1]
    against_last = as_rows(replace(board, against="1.jsonl"))
    assert [row["differs"] for row in against_last] == [None, True, True, True]
    assert "always-ok (baseline)  0.667" in as_text(board)
    assert "measured on other data" in as_text(board)


def test_one_row_in_detail(board):
    analysis = Analysis(board.gold, board.system("1.jsonl"))
    assert analysis.confusion() == {"OK": {"OK": 100, "BAD": 50}, "BAD": {"OK": 0, "BAD": 150}}
    assert [case.number for case in analysis.cases(3)] == [2, 4, 6]
    _, curve = analysis.curve()
    assert (curve["precision"][0], curve["f1"][1], curve["f1"][-1]) == (0.5, 1, 0.8)
    result = analysis.calibrate()
    assert (result.chosen_on, result.scored_on) == (100, 200)
    assert result.threshold < 0.5 and result.metrics["f1"] > result.metrics_before["f1"]


def test_a_name_stays_text_in_markdown_and_latex(board):
    renamed = board.renaming("1.jsonl", "a_b|<i>[c](d)\n\\input{e} 5% & $")
    assert r"| a\_b\|\<i\>\[c\](d) \\input{e} 5% \& \$ |" in tables.as_markdown(renamed)
    assert (
        r"& a\_b\textbar{}\textless{}i\textgreater{}[c](d) \textbackslash{}input\{e\} 5\% \& \$ &"
        in tables.as_latex(renamed)
    )
    with pytest.raises(UserError, match="already named"):
        board.renaming("1.jsonl", "2.jsonl")


def test_the_fingerprint_follows_the_labels_not_the_format(tmp_path):
    files = {"a.jsonl": GOLD, "b.xlsx": GOLD, "c.jsonl": [*GOLD[:3], pair("e", "f", "OK")]}
    for name, rows in files.items():
        write_rows(rows, tmp_path / name)
    a, b, c = (read_gold(tmp_path / name).fingerprint for name in files)
    assert a == b != c


@pytest.mark.parametrize("example", ["pairs.jsonl", "story.jsonl", "headline-pairs.jsonl"])
def test_scoring_imports_nothing_heavy(example):
    code = (
        "import sys, pathlib; from newsdemo.scoring.report import as_text, score_files;"
        "path = pathlib.Path(sys.argv[1]); as_text(score_files(path, [path])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, EXAMPLES / example], text=True)
    assert not {"torch", "gradio", "pandas", "sklearn", "nltk", "scipy"} & set(loaded.split())
