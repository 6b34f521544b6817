import csv
import json

import gradio as gr
import pytest
from playwright.sync_api import expect

from newsdemo import Desk
from newsdemo.files.writing import write_rows
from newsdemo.scoring.gold import read_gold
from newsdemo.scoring.jobs import Jobs
from newsdemo.shipped import EXAMPLES
from newsdemo.ui.leaderboard.results import Visit
from newsdemo.ui.leaderboard.tab import Leaderboard

with (EXAMPLES / "pairs.jsonl").open(encoding="utf-8") as file:
    PAIRS = [json.loads(line) for line in file]
MARKUP = '=1+1 <img src=x id="injected"> ${6*7} {{value}}'


def opened(page):
    page.get_by_role("tab", name="Leaderboard").click()
    return page


@pytest.fixture
def tab(page):
    return opened(page)


@pytest.fixture
def upload(tmp_path):
    def put(page, box, files):
        for name, rows in files.items():
            write_rows(rows, tmp_path / name)
        page.locator(f"#{box} input[type=file]").set_input_files([tmp_path / n for n in files])
        expect(page.locator(f"#{box} .file-preview tr")).to_have_count(len(files))

    return put


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def names(page):
    return page.locator("#board [data-row]")


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.path().read_text(encoding="utf-8-sig")


def many_pairs(count):
    return [
        PAIRS[n % 100] | {"id": n, "first_title": f"{PAIRS[n % 100]['first_title']}: {n}"}
        for n in range(count)
    ]


def test_submissions_are_ranked_examined_renamed_and_downloaded(tab, upload, browser):
    gold = [row | {"first_title": MARKUP} for row in PAIRS]
    said = [row["quality"] == "OK" for row in gold]
    said[0] = not said[0]
    good = [{"id": n, "quality": ok, "score": ok + n / 1000} for n, ok in enumerate(said, 1)]
    upload(tab, "gold", {"gold.xlsx": gold})
    upload(tab, "submissions", {"good.csv": good, "broken.jsonl": good[2:]})
    tab.get_by_role("checkbox", name="perplexity (").uncheck()
    button(tab, "Score").click()

    expect(names(tab).first).to_have_text("good.csv")
    expect(tab.locator("#board")).to_contain_text("broken.jsonl is not ranked: missing: 2 (gold")
    expect(tab.locator("#cases .case")).to_have_count(1)
    expect(tab.locator("#cases")).to_contain_text(MARKUP)
    button(tab, "Calibrate on 50 of these").click()
    expect(tab.locator("#thresholds")).to_contain_text("On the other 50")

    tab.get_by_label("Its name").fill(MARKUP)
    button(tab, "Rename").click()
    expect(names(tab).first).to_have_text(MARKUP)
    expect(tab.locator("#injected")).to_have_count(0)
    first, *_, last = csv.DictReader(downloaded(tab, button(tab, "Board as CSV")).splitlines())
    assert (first["name"], float(first["f1"])) == (f"'{MARKUP}", pytest.approx(98 / 99))
    assert (last["name"], last["kind"]) == ("broken.jsonl", "not ranked")

    button(tab, "always-ok (baseline)").click()
    expect(tab.locator("#particulars .confusion td")).to_have_text(
        ["Gold OK", "50", "0", "Gold BAD", "50", "0"]
    )
    tab.get_by_label("Test differences against").click()
    tab.get_by_role("option", name="always-ok").click()
    expect(tab.locator("#board")).to_contain_text("Differs from always-ok")

    with browser.new_context() as stranger:
        other = stranger.new_page()
        other.goto(tab.url)
        expect(opened(other).locator("#board .empty")).to_be_visible()


def test_a_long_job_lets_others_work_and_cancelling_keeps_its_rows(tab, upload):
    upload(tab, "gold", {"gold.jsonl": many_pairs(10_000)})
    button(tab, "Score").click()
    expect(button(tab, "overlap")).to_be_visible()
    other = tab.context.new_page()
    other.goto(tab.url)
    other.get_by_label("First article").fill(PAIRS[0]["first_title"])
    other.get_by_label("Second article").fill(PAIRS[0]["second_title"])
    button(other, "Compare them").click()
    expect(other.locator("#verdict")).to_contain_text("Perplexity")
    expect(tab.locator("#job")).to_contain_text("left")
    button(tab, "Cancel").click()
    expect(tab.locator("#job")).to_contain_text("Cancelled")
    expect(button(tab, "overlap")).to_be_visible()
    expect(button(tab, "perplexity")).to_have_count(0)
    predictions = downloaded(tab, tab.locator('#predictions a[download="overlap.tsv"]'))
    assert len(predictions.splitlines()) == 10_001


def test_a_broken_gold_is_named_and_an_unlabelled_one_gets_predictions(tab, upload):
    upload(tab, "gold", {"gold.jsonl": [PAIRS[0], PAIRS[1] | {"quality": "maybe"}]})
    expect(tab.locator("#gold-summary")).to_contain_text("row 2: quality “maybe” is not OK or BAD")
    expect(button(tab, "Score")).to_be_disabled()
    tab.locator("#gold").get_by_label("Clear").click()
    upload(tab, "gold", {"new.csv": [row | {"quality": ""} for row in PAIRS[:3]]})
    button(tab, "Predict").click()
    predictions = downloaded(tab, tab.locator('#predictions a[download="perplexity.tsv"]'))
    assert [row["id"] for row in csv.DictReader(predictions.splitlines(), delimiter="\t")] == list(
        "123"
    )


def test_an_example_runs_in_one_click(tab):
    button(tab, "Example: headline selection").click()
    expect(tab.locator("#board")).to_contain_text("always-draw (baseline)")
    expect(tab.locator("#particulars")).to_contain_text("Said left")


def test_rouge_is_plotted_against_the_sentences_read(tab, upload):
    story = {"title": PAIRS[0]["first_title"], "text": PAIRS[0]["first_text"]}
    upload(tab, "gold", {"gold.jsonl": [story]})
    tab.get_by_text("More options").click()
    tab.get_by_label("Plot ROUGE").click()
    tab.get_by_role("option", name="top-k").click()
    button(tab, "Score").click()
    expect(tab.locator("#rouge-sweep th")).to_have_text(["Sentences", *map(str, range(1, 11))])
    expect(names(tab)).to_have_count(3)


def test_a_public_host_offers_a_sample_and_one_job_at_a_time(browser, desk, serve, upload):
    with serve("--host", "127.0.0.1", SPACE_ID="test/test") as url, browser.new_context() as one:
        first, second = one.new_page(), one.new_page()
        first.goto(url)
        upload(opened(first), "gold", {"gold.jsonl": many_pairs(10_000)})
        for method in ("perplexity-title1-text2", "perplexity-title2-text1"):
            first.get_by_role("checkbox", name=method).check()
        button(first, "Score").click()
        expect(first.locator("#job")).to_contain_text("newsdemo match gold.jsonl --method")
        first.get_by_role("button", name="Score a random sample").click()
        expect(first.locator("#board")).to_contain_text("A random sample of")

        second.goto(url)
        button(opened(second), "Example: headline selection").click()
        expect(second.locator("#job")).to_contain_text("You already have a job running")
        first.close()
        for _ in range(30):  # closing the page cancels its job
            button(second, "Score").click()
            second.wait_for_timeout(1000)
            if names(second).count():
                break
        expect(names(second)).to_have_count(3)  # the ranker and two baselines


@pytest.fixture
def unserved(tmp_path, monkeypatch):
    """The tab without a server, and what its Score button sends."""
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    with gr.Blocks(analytics_enabled=False):
        board = Leaderboard(Desk(), Jobs(public=False))
    given = dict.fromkeys([board.visitor, board.submissions, board.methods, board.swept])
    return board, given | {board.visit: Visit(), board.results.format: "csv"}


def test_a_page_that_has_lost_its_state_asks_for_the_gold_again(unserved):
    board, given = unserved
    [updates] = board.on_score(given)
    assert "Upload it again" in updates[board.status]
    with pytest.raises(gr.Error, match="Upload it again"):
        board.results.on_row(given[board.visit], "overlap")


def test_the_last_update_has_the_whole_plot(unserved):
    board, given = unserved
    given[board.visit].gold = read_gold(EXAMPLES / "articles.jsonl")
    *_, last = board.on_score(given | {board.swept: "lead"})
    assert ">10</th>" in last[board.results.sweep]
    given[board.visit].scratch.cleanup()
