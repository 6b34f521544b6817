import threading
from dataclasses import replace

import pytest

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.writing import write_rows
from newsdemo.methods import METHODS
from newsdemo.records import Task
from newsdemo.scoring.exports import OFFICIAL, prediction_files
from newsdemo.scoring.gold import read_gold
from newsdemo.scoring.jobs import PUBLIC_SECONDS, Job, Jobs
from newsdemo.scoring.plans import Plan, estimate, uploaded_gold
from newsdemo.scoring.report import as_rows, score_files
from newsdemo.scoring.systems import prediction_rows
from newsdemo.scoring.tables import as_markdown
from newsdemo.shipped import EXAMPLES
from newsdemo.ui.leaderboard.view import standings

PAIRS = EXAMPLES / "pairs.jsonl"
OVERLAP = METHODS[Task.PAIRS, "overlap"]


def swapped(monkeypatch, name, **changes):
    [key] = [key for key in METHODS if key[1] == name]
    changed = replace(METHODS[key], signature=lambda desk: "no model", **changes)
    monkeypatch.setitem(METHODS, key, changed)
    return changed


def finished(job):
    assert job.done.wait(60)
    return job


@pytest.fixture
def plan():
    return Plan(Desk(), read_gold(PAIRS), [PAIRS], [OVERLAP])


@pytest.fixture
def held(monkeypatch):
    """A slow method that waits at a gate, with events for its arrival and for the gate."""
    arrived, gate = threading.Event(), threading.Event()

    def wait(desk, pairs):
        arrived.set()
        gate.wait(60)
        return OVERLAP.run(desk, pairs)

    yield swapped(monkeypatch, "perplexity", run=wait, seconds=1), arrived, gate
    gate.set()


def test_downloaded_predictions_score_as_on_the_board(plan, tmp_path):
    board = finished(Job(plan)).board
    again = as_rows(score_files(PAIRS, prediction_files(board, OFFICIAL, tmp_path)))
    on_board = {f"{row['name']}.tsv": row["metrics"] for row in as_rows(board)[1:]}
    assert {row["name"]: row["metrics"] for row in again} == on_board


def test_cancelling_keeps_finished_rows_and_a_second_run_reuses_them(plan, held):
    method, arrived, gate = held
    plan = replace(plan, methods=[method, OVERLAP])
    job = Job(plan)
    assert arrived.wait(60)
    job.cancel()
    gate.set()
    assert finished(job).board.names == ["pairs.jsonl", "always-ok", "overlap"]
    again = replace(plan, earlier=job.board.renaming("overlap", "trigrams"))
    assert [step.title for step in again.steps] == ["perplexity"]
    assert finished(Job(again)).board.names == [
        "pairs.jsonl",
        "always-ok",
        "trigrams",
        "perplexity",
    ]


def test_a_method_that_fails_spares_the_others(plan, monkeypatch):
    def fail(desk, pairs):
        raise MemoryError

    greedy = swapped(monkeypatch, "perplexity", run=fail, seconds=1e-6)
    board = finished(Job(replace(plan, methods=[greedy, OVERLAP]))).board
    assert [each.name for each in board.refused] == ["perplexity"] and "overlap" in board.names


def test_a_public_visitor_has_one_job_at_a_time(plan, held):
    method, _, gate = held
    jobs, slow = Jobs(public=True), replace(plan, methods=[method])
    first = jobs.start("one", slow)
    with pytest.raises(UserError, match="already have a job"):
        jobs.start("one", plan)
    assert finished(jobs.start("other", plan)).board.systems
    gate.set()
    finished(first)
    assert finished(jobs.start("one", plan)).board.systems


def test_a_long_public_job_becomes_a_sample_or_commands(plan):
    long = replace(plan, methods=[replace(OVERLAP, seconds=12)])
    assert not Jobs(public=False).is_too_long(long)
    with pytest.raises(UserError, match="too long"):
        Jobs(public=True).start("one", long)
    assert long.commands() == [
        "newsdemo match pairs.jsonl --method overlap -o overlap.jsonl",
        "newsdemo score pairs.jsonl pairs.jsonl overlap.jsonl",
    ]
    board = finished(Jobs(public=True).start("one", long.sampled(PUBLIC_SECONDS))).board
    assert board.notes == ["A random sample of 39 of the 100 pairs."]
    assert as_rows(board)[0]["metrics"]["f1"] == 1


def test_a_job_is_stopped_when_it_overruns(plan):
    assert "time limit" in finished(Job(plan, most_seconds=1e-9)).ending


def test_articles_are_joined_by_url_and_every_system_gets_the_same_rows(tmp_path):
    gold, articles = tmp_path / "gold.tsv", tmp_path / "articles.csv"
    urls = [f"https://www.news.example/{n}/" for n in range(4)]
    write_rows(({"first_url": urls[0], "second_url": u, "quality": 1} for u in urls[1:]), gold)
    write_rows(({"url": f"http://news.example/{n}", "title": "Мост"} for n in (0, 1, 3)), articles)
    with pytest.raises(UserError, match="Add an articles file"):
        Job(Plan(Desk(), read_gold(gold), methods=[OVERLAP]))
    plan = Plan(Desk(), uploaded_gold(gold, articles), [gold], [OVERLAP])
    board = finished(Job(plan)).board
    assert board.notes[:2] == [
        "articles.csv has 3 of the 4 articles.",
        "The board covers only the 2 of 3 pairs that have text. Left out: 1 (row 3).",
    ]
    assert [len(system.statistics) for system in board.systems] == [2, 2, 2]
    assert len(replace(plan, methods=[]).gold.items) == 3


def test_the_sweep_scores_each_count_of_sentences(monkeypatch):
    lead = METHODS[Task.HEADLINES, "lead"]

    def right_at_three(desk, texts, count, seed):
        return replace(lead.run(desk, texts, count, seed), title=titles[texts[0]] * (count == 3))

    gold = read_gold(EXAMPLES / "articles.jsonl")
    titles = {story.articles[0].text: story.articles[0].title for story in gold.items}
    job = finished(Job(Plan(Desk(), gold, swept=swapped(monkeypatch, "beam", run=right_at_three))))
    assert job.sweep == {count: float(count == 3) for count in range(1, 11)}
    assert "beam" not in job.board.names


@pytest.mark.parametrize(
    ("titles", "sample", "rows"),
    [("абв", None, [None] * 3), ("а в", None, [2, 4]), ("ааб", 1, [3])],
)
def test_predictions_for_part_of_a_file_name_their_rows(tmp_path, titles, sample, rows):
    pairs = [{"first_title": "Мост", "second_title": title} for title in titles]
    write_rows(pairs, path := tmp_path / "new.csv")
    board = finished(Job(Plan(Desk(), read_gold(path), methods=[OVERLAP], sample=sample))).board
    assert [row.get("row") for row in prediction_rows(board.gold, board.systems[0])] == rows


@pytest.mark.parametrize("known", ["ab", "abc"], ids=["a row without text", "all joined"])
def test_work_that_no_command_does_is_sent_to_a_page_at_home(tmp_path, known):
    gold, articles = tmp_path / "gold.tsv", tmp_path / "articles.csv"
    write_rows(({"first_url": "a", "second_url": url, "quality": 1} for url in "bc"), gold)
    write_rows(({"url": url, "title": "Мост"} for url in known), articles)
    plan = Plan(Desk(), uploaded_gold(gold, articles), [gold], [OVERLAP])
    assert plan.commands() == ["newsdemo serve"]
    assert replace(plan, methods=[]).commands() == ["newsdemo score gold.tsv gold.tsv"]


def test_a_command_overwrites_no_upload(plan, tmp_path):
    gold = replace(plan.whole, name="our-overlap.jsonl")
    plan = replace(plan, whole=gold, submissions=[tmp_path / "Overlap.jsonl"])
    assert plan.commands() == [
        "newsdemo match our-overlap.jsonl --method overlap -o our-our-overlap.jsonl",
        "newsdemo score our-overlap.jsonl Overlap.jsonl our-our-overlap.jsonl",
    ]


@pytest.mark.parametrize(("name", "read"), [("best", 8), ("beam", 2), ("top-k", 2)])
def test_an_estimate_counts_the_articles_that_a_method_reads(tmp_path, name, read):
    rows = [{"sample_id": n % 2, "title": "Мост", "text": "Открыт мост."} for n in range(8)]
    write_rows(rows, path := tmp_path / "gold.csv")
    method = replace(METHODS[Task.HEADLINES, name], seconds=1)
    assert estimate(Desk(), method, read_gold(path)) == pytest.approx(read, abs=0.1)


def test_run_times_come_with_their_caveat(plan):
    board = finished(Job(plan)).board
    for shown in (standings(board), as_markdown(board)):
        assert "Run time is not a benchmark" in shown
