"""The named endpoints, through gradio_client."""

import base64
import json
import re
import threading
import time
from concurrent.futures import CancelledError
from types import SimpleNamespace

import httpx
import pytest
from gradio import Request
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from newsdemo import Desk
from newsdemo.files.limits import MAX_UPLOAD_ROWS
from newsdemo.files.writing import write_rows
from newsdemo.models.turns import TURNS
from newsdemo.shipped import EXAMPLES, ROOT
from newsdemo.ui.api import Endpoints, checked

FIRST, SECOND = "В Твери открыли мост через Волгу", "Новый мост через Волгу открыт в Твери"
TEXT = "В Твери открыли новый мост через Волгу. Его строили четыре года."
MANUAL = (ROOT / "docs/api.md").read_text("utf-8")


@pytest.fixture(scope="module")
def client(server):
    connected = Client(server, verbose=False, analytics_enabled=False)
    yield connected
    connected.close()


def example(name):
    return handle_file(EXAMPLES / f"{name}.jsonl")


def upload(path, rows):
    write_rows(rows, path)
    return handle_file(path)


def test_the_manual_lists_every_endpoint_and_parameter(client):
    served = client.view_api(print_info=False, return_format="dict")["named_endpoints"]
    listed = dict(re.findall(r"^\| `(/\w+)` \|([^|]*)\|", MANUAL, re.MULTILINE))
    assert {name: re.findall(r"`(\w+)[`=]", cell) for name, cell in listed.items()} == {
        name: [each["parameter_name"] for each in endpoint["parameters"]]
        for name, endpoint in served.items()
    }


def test_the_manuals_example_runs(server, capsys, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    monkeypatch.chdir(ROOT)
    exec(code.replace("http://127.0.0.1:7860", server), {})
    assert "\nOK " in capsys.readouterr().out


def test_a_verdict_and_a_headline_are_the_cores(client, desk):
    reply, found = (
        client.predict(FIRST, SECOND, api_name="/compare"),
        desk.comparison(FIRST, SECOND),
    )
    assert reply["score"] == pytest.approx(found.verdict.score)
    assert reply["perplexity"] == pytest.approx(found.gauge.verdict.perplexity)
    reply = client.predict(TEXT, sentences=1, api_name="/headline")
    assert reply["title"] == desk.headline(TEXT, sentences=1)[0].title


def test_visitors_at_the_same_moment_get_their_own_answers(client, desk):
    asked = [(f"В Твери открыли {count} мостов", SECOND) for count in range(5, 15)]
    jobs = [client.submit(*texts, api_name="/compare") for texts in asked]
    alone = [desk.comparison(*texts) for texts in asked]
    assert len({found.gauge.verdict.perplexity for found in alone}) == len(asked)
    for job, found in zip(jobs, alone, strict=True):
        assert job.result()["perplexity"] == pytest.approx(found.gauge.verdict.perplexity)
        assert job.result()["score"] == pytest.approx(found.verdict.score)


def test_a_feed_is_grouped(client, tmp_path):
    titles = [FIRST, "В Якутии нашли останки носорога", SECOND]
    feed = upload(tmp_path / "feed.csv", [{"title": title} for title in titles])
    reply = client.predict(feed, api_name="/stories")
    assert [row["story"] for row in reply["articles"]] == [1, 2, 1]
    assert [story["articles"] for story in reply["stories"]] == [2, 1]


def test_a_client_that_leaves_frees_the_queue_for_another_feed(client, server):
    rows = "\n".join(f"В городе {n} открыли мост номер {n % 97}" for n in range(40_000))
    with httpx.Client(base_url=f"{server}/gradio_api", timeout=60) as http:
        [path] = http.post("/upload", files={"files": ("feed.csv", f"title\n{rows}")}).json()
        feed = {"path": path, "meta": {"_type": "gradio.FileData"}}
        event = http.post("/call/stories", json={"data": [feed, 0.5]}).json()["event_id"]
        with http.stream("GET", f"/call/stories/{event}") as events:
            assert next(events.iter_lines()) == "event: generating"
    assert client.submit(example("feed"), api_name="/stories").result(timeout=30)["stories"]


def test_a_feed_is_background_work_that_stops_with_its_client():
    stopped = threading.Event()

    def endless(articles, progress):
        assert TURNS.turn_ends.get() is not None
        with pytest.raises(CancelledError):
            for _ in range(6000):
                progress("Reading", 0.5)
                time.sleep(0.01)
        stopped.set()

    api = Endpoints(SimpleNamespace(stories=endless), public=False)
    replies = checked(api.stories)(example("feed"), 0.5)
    assert next(replies) == {"step": "Reading", "share": 0.5}
    replies.close()
    assert stopped.wait(30)


def test_a_board_stops_with_its_client(monkeypatch):
    def endless(desk, method, gold, tick):
        for _ in range(6000):
            tick(0.5)
            time.sleep(0.01)

    monkeypatch.setattr("newsdemo.scoring.systems.run", endless)
    api = Endpoints(Desk(), public=True)
    replies = checked(api.leaderboard)(Request(session_hash="leaver"), example("pairs"))
    assert next(replies)["step"] == "always-ok"
    replies.close()
    assert api.jobs.running["leaver"].done.wait(30)


def test_submissions_are_ranked_or_refused(client, tmp_path):
    pairs = [{"first_title": FIRST, "second_title": title} for title in (FIRST, "Пожар", "Снег")]
    labels = [{"quality": label} for label in ("OK", "BAD", "BAD")]
    gold = upload(tmp_path / "gold.csv", map(dict.__or__, pairs, labels))
    files = [upload(tmp_path / "all.csv", labels), upload(tmp_path / "one.csv", labels[:1])]
    reply = client.predict(gold, files, ["overlap"], api_name="/leaderboard")
    f1 = {row["name"]: row["metrics"]["f1"] for row in reply["standings"]}
    assert f1 == {"all.csv": 1, "overlap": 1, "always-ok": 0.5}
    assert [row["quality"] for row in reply["predictions"]["overlap"]] == ["OK", "BAD", "BAD"]
    assert ["one.csv" in refusal for refusal in reply["refused"]] == [True]


def test_only_the_lead_exports_and_deletes_a_review(client, tmp_path):
    row = {"first_title": FIRST, "second_title": SECOND, "quality": "OK"}
    keys = client.predict(upload(tmp_path / "pairs.jsonl", [row]), api_name="/review")
    lead, reviewer = keys["lead_key"], keys["reviewers_key"]
    assert client.predict(reviewer, api_name="/review_progress") == {"items": 1, "checked": 0}
    for name in ("/review_export", "/review_delete"):
        with pytest.raises(AppError, match="Only the lead"):
            client.predict(reviewer, api_name=name)
    exported = client.predict(lead, api_name="/review_export")["content"]
    assert json.loads(base64.b64decode(exported)).items() > row.items()
    client.predict(lead, api_name="/review_delete")
    with pytest.raises(AppError, match="review"):
        client.predict(lead, api_name="/review_progress")


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("/compare", ["а" * 100_001, SECOND], "limit is 100,000"),
        ("/compare", [FIRST, None], "second: Input should be a valid string"),
        ("/compare", [FIRST, SECOND, "distilbert/distilgpt2"], "No method"),
        ("/compare", [FIRST, SECOND, "best", "overlap"], "prompt must be"),
        ("/headline", [TEXT, 16], "1 to 15"),
        ("/headline", ["\n---\n".join([TEXT] * 11)], "at most 10"),
        ("/stories", [example("feed"), 2], "tightness"),
        ("/stories", [str(EXAMPLES / "feed.jsonl")], "feed: Input should be"),
        ("/leaderboard", [example("pairs"), [], ["lead"]], "No method"),
        ("/review", [example("pairs"), None, 7], "overlap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause(client, name, given, message):
    with pytest.raises(AppError, match=message):
        client.predict(*given, api_name=name)


@pytest.mark.parametrize("name", ["/stories", "/leaderboard", "/review"])
def test_an_upload_keeps_the_pages_limits(client, name, tmp_path):
    (tmp_path / "long.csv").write_text("title\n" + "a\n" * (MAX_UPLOAD_ROWS + 1))
    with pytest.raises(AppError, match="200,000 rows"):
        client.predict(handle_file(tmp_path / "long.csv"), api_name=name)


def test_over_plain_http_a_long_jobs_reply_is_in_its_complete_event(server):
    with httpx.Client(base_url=f"{server}/gradio_api", timeout=60) as http:
        files = {"files": ("pairs.jsonl", (EXAMPLES / "pairs.jsonl").read_bytes())}
        [path] = http.post("/upload", files=files).json()
        gold = {"path": path, "meta": {"_type": "gradio.FileData"}}
        call = http.post("/call/leaderboard", json={"data": [gold, None, ["best"], None]}).json()
        events = http.get(f"/call/leaderboard/{call['event_id']}").text
    [reply] = json.loads(events.partition("event: complete\ndata: ")[2])
    assert len(reply["predictions"]["best"]) == 100
