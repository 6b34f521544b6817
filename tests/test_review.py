"""Dealing, answering and summing up, below the page."""

import json
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from newsdemo.cli import main
from newsdemo.errors import UserError
from newsdemo.files.writing import write_rows
from newsdemo.review import sitting
from newsdemo.review.folder import Reviews, reviewers_key
from newsdemo.review.intake import contents_of, read_upload
from newsdemo.review.odds import shift_for
from newsdemo.review.opening import examined
from newsdemo.review.queues import ordered
from newsdemo.review.records import Choice, Queue, Stage, Status, Worker
from newsdemo.review.refining import refine
from newsdemo.review.sitting import Filter, Sitting
from newsdemo.review.summary import Estimate, summary_of
from newsdemo.review.terms import Terms, host_terms
from newsdemo.shipped import EXAMPLES
from newsdemo.ui.spot_check.calls import Calls

SAME, DIFFERENT, UNSURE, SKIP = Choice.SAME, Choice.DIFFERENT, Choice.UNSURE, Choice.SKIP
TO_CHECK = EXAMPLES / "pairs-to-check.jsonl"
MARKUP = '"><img src=x id="injected">'


@pytest.fixture
def reviews(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSDEMO_DATA", str(tmp_path / "data"))
    return Reviews(host_terms(public=False))


@pytest.fixture
def start(reviews, tmp_path):
    def started(rows, **options):
        write_rows(rows, tmp_path / "pairs.jsonl")
        return reviews.create(contents_of(read_upload(tmp_path / "pairs.jsonl"), **options))

    return started


@pytest.fixture
def call(desk, reviews):
    ask = Calls(desk, reviews, public=False).call
    return lambda key, action, **fields: ask({"key": key, "action": action, **fields})


def links(count, quality="OK"):
    return [
        {
            "first_url": f"https://a.test/{n}",
            "second_url": f"https://b.test/{n}",
            "quality": quality,
        }
        for n in range(count)
    ]


def answer(review, name, item, choice, queue=None, **more):
    Sitting(review, name, queue is Queue.DISPUTES, queue).answer(str(uuid4()), item, choice, **more)


def dealt(review, name, queue=None):
    card = Sitting(review, name, queue is Queue.DISPUTES, queue).deal()
    return card and card.item.id


def test_people_at_once_share_only_the_overlap(reviews, start):
    key = start(links(60))

    def work(name):
        while True:
            with reviews.opened(key) as review:
                item = dealt(review, name)
            if item is None:
                return
            with reviews.opened(key) as review:
                answer(review, name, item, SAME)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, "ABC"))
    work("Latecomer")
    with reviews.opened(key) as review:
        counts = sorted(len(review.outcome(item).answers) for item in range(60))
    assert counts == [1] * 54 + [2] * 6


def test_a_pair_is_held_and_an_abandoned_one_returns(reviews, start, monkeypatch):
    with reviews.opened(start(links(5), overlap=0)) as review:
        assert [dealt(review, name) for name in ("Анна", "Boris", " анна ")] == [0, 1, 0]
        later = time.time() + sitting.HOLD_SECONDS + 1
        monkeypatch.setattr(time, "time", lambda: later)
        assert dealt(review, "Vera") == 0
        answer(review, "Анна", 0, DIFFERENT)
        assert review.outcome(0).status is Status.CORRECTED


def test_a_skipped_pair_goes_to_others_and_a_skip_undoes_nothing(reviews, start):
    with reviews.opened(start(links(3), overlap=0)) as review:
        answer(review, "A", dealt(review, "A"), SKIP)
        assert (dealt(review, "A"), dealt(review, "B")) == (1, 0)
        answer(review, "A", 1, DIFFERENT)
        answer(review, "A", 1, SKIP)
        at = Sitting(review, "A", False, None)
        shown = {only: [card.item.id for card in at.page(only, 0)] for only in at.filters}
        assert shown == {"all": [0, 1, 2], "unchecked": [0, 2], "mine": [1], "skipped": [0]}
        assert at.before(2).own.choice is DIFFERENT and at.before(1).item.id == 0
        with pytest.raises(UserError, match="not open to this link"):
            at.page(Filter.CORRECTED, 0)


def test_an_answer_sent_twice_is_stored_once(reviews, start, call):
    key = start(links(3))
    for choice, ticket in (("same", "1"), ("different", "2"), ("same", "1")):
        call(key, "answer", name="A", item=0, choice=choice, ticket=ticket)
    with reviews.opened(key) as review:
        assert [(each.item, each.choice) for each in review.answers()] == [
            (0, SAME),
            (0, DIFFERENT),
        ]


def test_only_a_ruling_settles_a_dispute(reviews, start):
    with reviews.opened(start(links(3))) as review:
        answer(review, "A", 0, UNSURE)
        for name, choice in (("A", SAME), ("B", DIFFERENT), ("Lead", DIFFERENT)):
            answer(review, name, 2, choice)
        assert (review.outcome(2).status, review.outcome(2).label) == (Status.DISPUTED, True)
        assert dealt(review, "Lead", Queue.DISPUTES) == 2
        answer(review, "Lead", 2, DIFFERENT, Queue.DISPUTES)
        assert (review.outcome(2).status, review.outcome(2).label) == (Status.CORRECTED, False)
        assert dealt(review, "Lead", Queue.DISPUTES) == 0
        assert summary_of(review).agreement.agreed == 0


def test_only_the_random_sample_estimates_the_error_rate(reviews, start):
    wrong = set(range(20))
    with reviews.opened(start(links(200), overlap=0, seed=3)) as review:
        for _ in wrong:
            answer(review, "A", dealt(review, "A"), DIFFERENT)
        assert summary_of(review).estimate is None
        drawn = ordered(review, Queue.SAMPLE, most=80)
        while (item := dealt(review, "A", Queue.SAMPLE)) in drawn:
            answer(review, "A", item, SAME, Queue.SAMPLE)
        drawn = ordered(review, Queue.SAMPLE, most=review.item(item).lot)
        found = len(wrong.intersection(drawn))
        assert found and summary_of(review).estimate == Estimate(found, len(drawn) - found, 0, 200)


@pytest.mark.parametrize(
    ("estimate", "interval"),
    [
        (Estimate(5, 95, 0, 1_000_000), (0.0164, 0.1128)),  # Clopper and Pearson's
        (Estimate(0, 100, 0, 1_000_000), (0, 0.0362)),
        (Estimate(5, 95, 0, 100), (0.05, 0.05)),
        (Estimate(5, 92, 3, 100), (0.05, 0.08)),
    ],
)
def test_the_interval(estimate, interval):
    assert estimate.interval == pytest.approx(interval, abs=1e-4)


def test_alpha_equals_its_definition(reviews, start):
    chance = random.Random(0)
    given = [
        (name, item, SAME if (item % 2) != (chance.random() < 0.2) else DIFFERENT)
        for item in range(30)
        for name in chance.sample("ABC", chance.choice([2, 3]))
    ]
    with reviews.opened(start(links(31))) as review:
        for each in [*given, ("A", 30, SAME), ("B", 30, UNSURE)]:
            answer(review, *each)
        found = summary_of(review).agreement
    items = [[choice for _, at, choice in given if at == item] for item in range(30)]
    observed = sum(each.count(SAME) * each.count(DIFFERENT) / (len(each) - 1) for each in items)
    same = sum(each.count(SAME) for each in items)
    expected = same * (len(given) - same) / (len(given) - 1)
    assert (found.shared, found.alpha) == (30, pytest.approx(1 - observed / expected))


def test_without_text_the_votes_give_the_order(reviews, tmp_path):
    votes = ["OK OK OK", "OK OK BAD", "OK BAD", "BAD BAD BAD", "OK OK OK"]
    lines = [
        "INPUT:first_url\tINPUT:second_url\tOUTPUT:quality\tGOLDEN:quality\tASSIGNMENT:worker_id"
    ]
    for pair, cast in enumerate(votes):
        control = "BAD" if pair >= 3 else ""
        lines += [f"a{pair}\tb\t{vote}\t{control}\tw{n}" for n, vote in enumerate(cast.split())]
    (tmp_path / "votes.tsv").write_text("\n".join(lines))
    with reviews.opened(reviews.create(contents_of(read_upload(tmp_path / "votes.tsv")))) as review:
        assert [item.label for item in review.items()] == [True, True, None, False, False]
        assert set(ordered(review, Queue.SUSPECTS, most=2)) == {2, 4}
        assert ordered(review, Queue.SPLIT) == [2, 1]
        assert review.workers()[2] == Worker("w2", 4, 0, 4, 3, 2, 1)


def test_suspects_finds_the_wrong_labels_in_the_queue_s_order(desk, reviews, capsys):
    key = reviews.create(contents_of(read_upload(TO_CHECK)))
    with reviews.opened(key) as review:
        assert review.item(dealt(review, "A")).stage is Stage.GLANCED
    assert sum(refine(desk, reviews.path(key))) == 80
    assert main(["suspects", str(TO_CHECK)]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    with reviews.opened(key) as review:
        assert [row["row"] for row in rows] == [id + 1 for id in ordered(review, Queue.SUSPECTS)]
    assert [row["doubt"] for row in rows] == sorted((row["doubt"] for row in rows), reverse=True)
    assert len({7, 16, 21, 25} & {row["row"] for row in rows[:10]}) >= 3


def test_the_shift_follows_the_file_and_not_its_few_errors():
    assert shift_for([(0.0, True)] * 90 + [(0.0, False)] * 10) > 2
    assert shift_for([(5.0, True), (-5.0, False)] * 50 + [(5.0, False)] * 5) == pytest.approx(
        0, abs=0.5
    )
    assert shift_for([]) == 0


def test_our_headlines_are_written_and_a_faulty_one_comes_first(desk, reviews, start, call):
    text = "В Твери открыли новый мост через Волгу. Его строили три года."
    titles = ["В Твери открыли новый мост", "В Казани открыли новый мост", ""]
    key = start([{"title": title, "text": text} for title in titles])
    assert "data-item" in call(key, "check", name="A", item=2)["html"]
    list(refine(desk, reviews.path(key)))
    with reviews.opened(key) as review:
        assert review.item(2).headline == desk.headline(text)[0].title
        assert ordered(review, Queue.SUSPECTS)[0] == 1


def test_a_reviewer_s_key_cannot_lead_and_a_wrong_key_opens_nothing(reviews, start, call):
    key = start(links(2))
    for action in ("summary", "share", "blind", "download", "delete"):
        assert "lead's link" in call(reviewers_key(key), action)["error"]
    assert "not open" in call(reviewers_key(key), "check", name="A", queue="disputes")["error"]
    for wrong in ("", key[:-1], reviewers_key(key).replace("join", "lead"), reviews.path(key).stem):
        assert "No review has this link" in call(wrong, "list", name="A")["error"]
    assert "error" in call(key, "answer", name="A", item=9, choice="same", ticket="1")
    assert "error" in call(key, "answer", name="A", item=0, choice="good", ticket="1")
    assert "error" in call(key, "check", name="A", item="first")
    assert call(key, "delete") == {"deleted": True}
    assert reviews.paths() == []
    assert "No review has this link" in call(key, "share")["error"]


def test_the_label_is_not_sent_until_it_may_be_seen(start, call):
    key = start(links(3))
    theirs = reviewers_key(key)
    assert "File:" not in str(call(theirs, "check", name="A"))
    after = call(theirs, "answer", name="A", item=0, choice="same", ticket="1", note="secret")
    assert after["html"].count("File: <b>same") == 1 and key not in str(after)
    assert "File:" not in call(theirs, "check", name="B", item=0)["html"]
    call(key, "blind", blind=False)
    unblinded = call(theirs, "check", name="B", item=0)["html"]
    assert "File: <b>same" in unblinded and "secret" not in unblinded


def test_texts_stay_text_and_only_web_addresses_are_links(start, call):
    vote = {"first_url": "javascript:void(0)", "second_url": f"https://b.test/{MARKUP}"}
    key = start([vote | {"quality": "OK", "worker_id": MARKUP, "first_title": MARKUP}])
    for name, choice in ((MARKUP, "same"), ("B", "different")):
        call(key, "answer", name=name, item=0, choice=choice, ticket=choice, note=MARKUP)
    views = [call(key, view, name=MARKUP, item=0) for view in ("check", "list", "summary", "join")]
    assert all("&lt;img" in view["html"] and "<img" not in view["html"] for view in views)
    assert 'href="https://b.test/' in views[0]["html"] and 'href="java' not in views[0]["html"]


def test_full_storage_refuses_new_reviews_and_keeps_old_ones(reviews, start):
    key = start(links(2))
    reviews.terms = replace(reviews.terms, storage_megabytes=1)
    with pytest.raises(UserError, match="1 MB of storage"):
        start(links(4000))
    assert [path.name for path in reviews.folder.iterdir() if path.name != "lock"] == [
        reviews.path(key).name
    ]


def test_a_public_host_caps_and_expires_reviews(reviews, start, call, monkeypatch):
    monkeypatch.setenv("NEWSDEMO_REVIEW_ITEMS", "39")
    reviews.terms = host_terms(public=True)
    with pytest.raises(UserError, match="more than 39 pairs"):
        examined(reviews.terms, TO_CHECK, None, False)
    key = start(links(2))
    with reviews.opened(key) as review:
        expires = review.settings.expires
    assert (expires - datetime.now(UTC)).days == 29
    assert f"expires on {expires:%Y-%m-%d}" in call(key, "share")["html"]
    with reviews.opened(key) as review:
        review.change(expires=expires - timedelta(days=30))
    assert "No review has this link" in call(key, "share")["error"]
    reviews.sweep()
    assert reviews.paths() == []


def test_a_space_without_storage_is_known_to_be_fleeting(monkeypatch, tmp_path):
    monkeypatch.setenv("SPACE_ID", "test/test")
    monkeypatch.setattr("os.path.ismount", lambda path: path == tmp_path / "mounted")
    assert not Terms(tmp_path / "data").survives_a_restart
    assert Terms(tmp_path / "mounted" / "data").survives_a_restart


def test_the_owner_lists_reviews_and_a_later_format_is_left_alone(reviews, start, call, capsys):
    assert main(["reviews"]) == 0 and not reviews.terms.folder.exists()
    key, later = start(links(2)), start(links(3))
    with closing(sqlite3.connect(reviews.path(later))) as database:
        database.execute("PRAGMA user_version = 2")
    assert "later newsdemo" in call(later, "share")["error"]
    main(["reviews"])
    rows = {"error" in row: row for row in map(json.loads, capsys.readouterr().out.splitlines())}
    assert rows[False]["lead_link"] == f"http://127.0.0.1:7860/#review={key}"
    assert (rows[False]["items"], rows[True]["path"]) == (2, str(reviews.path(later)))
    main(["reviews", "--url", "https://news.example/"])
    assert f'"https://news.example/#review={key}"' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (links(2), "neither texts nor votes"),
        ([{"first_title": "Мост", "second_title": "Парк"}], "no labelled pairs"),
        ([{"first_title": "Мост", "second_title": "", "quality": "OK"}], "row 1: no second_title"),
        ([{"left_title": "Мост", "right_title": "Парк"}], "which of two headlines"),
    ],
)
def test_suspects_names_what_is_missing(rows, cause, tmp_path, capsys):
    write_rows(rows, tmp_path / "pairs.jsonl")
    assert main(["suspects", str(tmp_path / "pairs.jsonl")]) == 2
    assert cause in capsys.readouterr().err
