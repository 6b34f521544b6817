"""The Stories tab, in Chromium."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import gradio as gr
import pytest
from gradio.state_holder import StateHolder
from openpyxl import load_workbook
from playwright.sync_api import expect

from newsdemo import Desk
from newsdemo.shipped import EXAMPLES
from newsdemo.stories.feed import read_feed
from newsdemo.ui.page import Page
from newsdemo.ui.stories.tab import StoriesTab

FEED = EXAMPLES / "feed.jsonl"
MARKUP = "<img src=x onerror=alert(1)> <b>мост</b> ${1+1} {{value}} открыт"


@pytest.fixture
def tab(page):
    page.get_by_role("tab", name="Stories").click()
    return page.locator("#stories")


def example(tab):
    tab.get_by_role("button", name="Example: an invented day").click()
    expect(tab.locator("#feed-summary")).to_contain_text("39 articles in")


def upload(tab, rows):
    content = "\n".join(map(json.dumps, rows)).encode()
    file = {"name": "feed.jsonl", "mimeType": "application/json", "buffer": content}
    tab.locator("#feed input[type=file]").set_input_files(file)


def download(tab, button, folder):
    with tab.page.expect_download() as saved:
        tab.get_by_role("button", name=button).click()
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    return path


def test_an_editor_reads_searches_rewrites_and_downloads(tab, tmp_path):
    example(tab)
    top = tab.locator(".story").first
    expect(top.locator(".reach")).to_have_text("7 outlets")
    top.locator("summary").click()
    expect(top.locator(".source").first).to_have_text("08:05 volga-vesti.example first")
    expect(top.locator(".source").nth(1)).to_have_text("08:20 lenta-dnya.example reprint")
    expect(top.locator("time").last).to_have_text("10:10")

    top.get_by_role("button", name="Write a headline").click()
    expect(top.locator(".headline .tag")).to_have_text("machine-written")
    written = top.locator(".headline [lang]").inner_text()
    lines = download(tab, "Download the feed", tmp_path).read_bytes().splitlines()
    rows, given = list(map(json.loads, lines)), map(json.loads, FEED.read_bytes().splitlines())
    assert all(row.items() > own.items() for row, own in zip(rows, given, strict=True))
    assert [row["headline"] for row in rows if row["story"] == 1] == [written] * 7
    sheet = load_workbook(download(tab, "Download the list", tmp_path)).active
    assert [cell.value for cell in sheet[2][:3]] == [1, written, 7]
    top.get_by_role("button", name="Use the best real headline").click()
    expect(top.locator(".headline .tag")).to_have_count(0)

    tab.get_by_role("textbox", name="Search").fill("носороги")
    expect(tab.locator(".story")).to_have_count(1)
    expect(tab.locator(".headline")).to_contain_text("Якутии")
    tab.get_by_role("textbox", name="Search").fill("вулкан")
    expect(tab).to_contain_text("No story has all these words")


def test_the_slider_pages_and_spot_check(tab, desk, tmp_path):
    pairs = map(json.loads, (EXAMPLES / "pairs.jsonl").read_bytes().splitlines()[:30])
    rows = [{"title": pair[f"{side}_title"]} for pair in pairs for side in ("first", "second")]
    (path := tmp_path / "titles.json").write_text(json.dumps(rows))
    grouping = desk.stories(read_feed(path).articles)
    loose, tight = len(grouping.stories(0.2)), len(grouping.stories(0.9))
    assert loose < tight
    upload(tab, rows)
    tab.get_by_role("button", name="Next").click()
    expect(tab.locator(".story").first).to_contain_text("Story 21")
    for key, count in (("Home", loose), ("End", tight)):
        tab.locator("#tightness input[type=range]").press(key)
        expect(tab.locator("#feed-summary")).to_contain_text(f"in {count} stories")
    tab.get_by_role("button", name="Spot-check the doubtful links").click()
    sent = len(grouping.doubtful_pairs(0.9))
    expect(tab.page.locator("#review-found")).to_contain_text(f"{sent} ")
    expect(tab.page.locator("#review-found")).to_be_visible()


def test_two_articles_go_to_compare(tab):
    example(tab)
    first, second = tab.locator(".story").all()[:2]
    for story in (first, second):
        story.locator("summary").click()
    first.get_by_role("checkbox").first.check()
    expect(tab.get_by_role("button", name="Compare them")).to_be_disabled()
    second.get_by_role("checkbox").first.check()
    tab.get_by_role("button", name="Compare them").click()
    expect(tab.page.locator("#verdict h2")).to_contain_text("Different events")
    pasted = tab.page.get_by_label("First article").input_value()
    assert pasted.startswith("В Твери открыли новый мост")


def test_a_feeds_text_stays_text(tab):
    upload(tab, [{"title": MARKUP, "host": "<i>сайт</i>", "url": "javascript:alert(1)"}])
    expect(tab.locator(".headline")).to_have_text(MARKUP)
    expect(tab.locator(".story")).to_contain_text("<i>сайт</i>")
    expect(tab.locator(".story :is(img, i, a)")).to_have_count(0)


def test_a_wrong_file_is_explained(tab):
    upload(tab, [{"first_title": "Мост", "second_title": "Мост"}])
    expect(tab.get_by_role("alert")).to_contain_text("no title or text")


def test_cancelling_frees_the_page_for_another_feed(tab):
    upload(tab, [{"title": f"В городе {n} открыли мост номер {n % 97}"} for n in range(20_000)])
    expect(tab.locator("#grouping")).to_contain_text("Reading the articles")
    tab.get_by_role("button", name="Cancel").click()
    expect(tab).to_contain_text("The stories appear here")
    example(tab)


def test_a_closed_pages_feed_is_kept_while_in_use_and_then_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    with Page(analytics_enabled=False) as blocks:
        stories = StoriesTab(Desk(), most=100)
    holder = StateHolder()
    holder.set_blocks(blocks)
    session, events = holder["page"], {each.name: each for each in blocks.fns.values()}

    def send(name, *given):
        with ThreadPoolExecutor() as apart:  # Playwright keeps an event loop running in this thread
            call = blocks.process_api(events[name], [None, *given], session)
            return apart.submit(asyncio.run, call).result()["data"]

    def wait(minutes):
        for key, (life, since) in session._state_ttl.items():
            session._state_ttl[key] = life, since - timedelta(minutes=minutes)
        holder.delete_all_expired_state()

    send("on_file", gr.FileData(path=stories.on_example()).model_dump())
    copy = session[stories.visit._id].feed.path
    session.is_closed = True
    wait(40)
    send("on_view", 0.5, "мост")
    wait(40)
    assert copy.exists()
    wait(40)
    assert not copy.exists()
    assert "Upload the feed again" in str(send("on_view", 0.5, "мост"))
