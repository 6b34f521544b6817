import csv
import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from newsdemo.files.writing import write_rows
from newsdemo.review.folder import Reviews
from newsdemo.review.terms import Terms
from newsdemo.shipped import EXAMPLES

with (EXAMPLES / "pairs.jsonl").open(encoding="utf-8") as file:
    PAIRS = [json.loads(line) for line in file]
MARKUP = '=1+1 <img src=x id="injected"> ${6*7} {{value}}'


class Server:
    """One that can be killed, and started again on the same port and data."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.data, self.log = folder / "data", folder / "log"

    def start(self, **more):
        command = [sys.executable, "-u", "-m", "newsdemo", "serve", "--port", str(self.port)]
        variables = os.environ | {"NEWSDEMO_DATA": str(self.data)} | more
        with self.log.open("w") as file:
            self.process = subprocess.Popen(command, stdout=file, stderr=file, env=variables)
        deadline = time.monotonic() + 240
        while "Running on" not in self.log.read_text():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.2)

    def kill(self):
        self.process.kill()
        self.process.wait()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()


@pytest.fixture(scope="module")
def own_server(browser, desk, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("spot-check"))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture
def visit(browser):
    """Opens an address as a new person, who shares nothing with the others."""
    with ExitStack() as people:

        def opened(url):
            context = browser.new_context(viewport={"width": 1280, "height": 900})
            page = people.enter_context(context).new_page()
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto(url)
            return page

        yield opened


@pytest.fixture
def lead(visit, own_server):
    page = visit(own_server.url)
    page.get_by_role("tab", name="Spot-check").click()
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def upload(page, path):
    page.locator("#review-file input[type=file]").set_input_files(path)


def join(page, name):
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    return page


def shown(page):
    """The item on show, once it takes an answer."""
    return int(page.locator(".view[aria-busy=false] [data-item]").get_attribute("data-item"))


def press(page, key):
    item = shown(page)
    page.keyboard.press(key)
    expect(page.locator(".receipt")).to_contain_text(f"Row {item + 1} ")
    return item


def downloaded(page, name):
    button(page, "Share and export").click()
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()


def test_two_reviewers_lose_nothing_to_a_kill_and_a_restart(lead, visit, own_server, tmp_path):
    rows = [row | {"quality": "OK", "first_title": MARKUP} for row in PAIRS[:12]]
    write_rows(rows, tmp_path / "pairs.jsonl")
    expect(lead.locator("#review-terms")).to_contain_text("texts are stored on this server")
    upload(lead, tmp_path / "pairs.jsonl")
    expect(lead.locator("#review-found")).to_contain_text("12 labelled pairs")
    lead.get_by_text("overlap and seed").click()
    expect(lead.get_by_label("Overlap")).to_have_value("10")
    lead.get_by_label("Overlap").press("Control+a")
    lead.get_by_label("Overlap").press_sequentially("0", delay=500)  # Gradio takes it a tick later
    button(lead, "Start the review").click()
    link = lead.get_by_label("Reviewers' link").input_value()
    anna, boris = join(visit(link), "Анна"), join(visit(link), "Boris")
    assert shown(anna) != shown(boris)
    expect(anna.locator(".item")).to_contain_text(MARKUP)
    expect(anna.locator("#injected, .opinions")).to_have_count(0)
    expect(button(anna, "Summary")).to_have_count(0)

    anna.keyboard.press("n")
    anna.keyboard.type("sad, buk")  # each letter is a key outside the box
    held = shown(anna)
    anna.reload()
    expect(anna.get_by_label("Note")).to_have_value("sad, buk")
    given = {press(anna, "d"): "Анна: different", press(boris, "s"): "Boris: same"}
    assert held in given
    expect(anna.locator(".receipt")).to_contain_text("File: same")

    # The second press comes just as the next pair does, which is the worst moment.
    given[shown(boris)] = "Boris: different"
    boris.evaluate(
        """() => new MutationObserver((_, observer) => {
            observer.disconnect();
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "d", bubbles: true}));
        }).observe(document.querySelector("#review .view"), {childList: true})"""
    )
    press(boris, "d")

    given |= {shown(anna): "Анна: same", shown(boris): "Boris: different"}
    own_server.kill()
    for page, key in ((anna, "s"), (boris, "d")):
        page.keyboard.press(key)
        expect(page.locator(".word")).to_contain_text("Your answer is kept in this browser")
    boris.goto("about:blank")
    own_server.start()
    boris.goto(link)
    expect(boris.locator(".standing")).to_contain_text("5 of 12 checked")
    given[press(boris, "u")] = "Boris: unsure"
    revised = press(anna, "s")
    anna.keyboard.press("b")
    expect(anna.locator(".caption")).to_contain_text("You answered: same")
    assert press(anna, "d") == revised
    given[revised] = "Анна: different"

    button(boris, "All pairs").click()
    boris.get_by_role("button", name=re.compile(rf"^Row {held + 1}\b.*by another")).click()
    press(boris, "s")
    given[held] += "; Boris: same"

    lead.reload()
    button(lead, "Summary").click()
    expect(lead.locator(".disputes")).to_contain_text("sad, buk")
    exported = list(map(json.loads, downloaded(lead, "Corrected file").read_bytes().splitlines()))
    assert {n: said for n, row in enumerate(exported) if (said := row["review_answers"])} == given
    for n, row in enumerate(rows):
        quality = "BAD" if given.get(n, "").endswith("different") else "OK"
        assert exported[n].items() >= (row | {"quality": quality}).items()
    assert exported[held]["review_status"] == "disputed"
    log = downloaded(lead, "Log").read_text("utf-8-sig")
    assert len(list(csv.DictReader(log.splitlines()))) == 9

    backup = downloaded(lead, "Backup")
    shutil.rmtree(own_server.data)
    lead.reload()
    expect(lead.locator("#review .notice")).to_contain_text("No review has this link")
    upload(lead, backup)
    button(lead, "Restore the review").click()
    assert lead.get_by_label("Reviewers' link").input_value() == link
    assert downloaded(lead, "Log").read_text("utf-8-sig") == log

    button(lead, "Summary").click()
    button(lead, "Rule on them").click()
    assert press(join(lead, "Lead"), "d") == held
    expect(lead.locator(".standing")).not_to_contain_text("disputed")


def test_headlines_are_checked_remembered_and_deleted(lead, visit, own_server):
    button(lead, "Example: headlines").click()
    expect(lead.get_by_label("Check our headlines")).to_be_visible()
    button(lead, "Start the review").click()
    button(lead, "Start checking").click()
    shown(join(lead, "Lead"))
    lead.get_by_label("Correction").fill("Новый заголовок")
    lead.keyboard.press("Enter")
    item = press(lead, "f")
    row = json.loads(downloaded(lead, "Corrected file").read_bytes().splitlines()[item])
    assert (row["title"], row["review_verdict"]) == ("Новый заголовок", "wrong fact")

    stranger = visit(own_server.url)
    stranger.get_by_role("tab", name="Spot-check").click()
    expect(button(stranger, "Start the review")).to_be_visible()
    expect(stranger.locator(".remembered")).to_have_count(0)
    stranger.get_by_role("tab", name="Compare").click()
    stranger.goto(lead.get_by_label("Reviewers' link").input_value())
    expect(join(stranger, "lead").locator(".join")).to_contain_text("already joined as Lead")

    lead.get_by_role("link", name="Your reviews").click()
    lead.get_by_role("link", name="articles.jsonl").click()
    button(lead, "Delete").click()
    expect(button(lead, "Start the review")).to_be_visible()
    expect(lead.locator(".remembered")).to_have_count(0)
    expect(join(stranger, "Vera").locator(".word")).to_contain_text("No review has this link")


def checking_an_example(page):
    button(page, "Example: headlines").click()
    button(page, "Start the review").click()
    button(page, "Start checking").click()
    return shown(join(page, "Lead"))


def test_an_answer_outlives_a_full_disk_and_a_refused_one_is_told(lead, own_server):
    item = checking_an_example(lead)
    path = Reviews(Terms(own_server.data)).path(lead.url.partition("#review=")[2])

    def run(query):
        with closing(sqlite3.connect(path, 30)) as database:
            return database.execute(query).fetchall()

    run("CREATE TRIGGER jam BEFORE INSERT ON answers BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    for key in "1f":  # the second answer revises the first
        shown(lead)
        lead.keyboard.press(key)
        expect(lead.locator(".word")).to_contain_text(re.compile("Not saved.*disk full"))
    lead.reload()
    expect(lead.locator(".word")).to_contain_text(re.compile("earlier answer.*disk full.*kept"))
    run("DROP TRIGGER jam")
    lead.reload()
    assert shown(lead) != item
    assert run("SELECT item, choice FROM answers") == [(item, "wrong fact")]

    lead.get_by_label("Note").evaluate("box => box.value = 'я'.repeat(1001)")
    lead.route("**/component_server/**", lambda route: route.abort())
    lead.keyboard.press("f")
    expect(lead.locator(".word")).to_contain_text("cannot be reached")
    link = lead.url
    lead.goto("about:blank")
    lead.unroute_all()
    lead.goto(link)
    expect(lead.locator(".word")).to_contain_text(re.compile("earlier answer.*1,000 characters"))


def test_a_reviewer_signed_out_by_a_restart_is_told_to_reload(visit, desk, tmp_path):
    def sign_in():
        page.locator("input[type=password]").fill("secret")
        page.keyboard.press("Enter")

    server = Server(tmp_path)
    try:
        server.start(NEWSDEMO_PASSWORD="secret")
        page = visit(server.url)
        sign_in()
        page.get_by_role("tab", name="Spot-check").click()
        checking_an_example(page)
        # Gradio reloads the page itself, if one of its own events was cut off and it reconnects.
        page.route("**/app_id", lambda route: route.abort())
        server.kill()
        page.keyboard.press("f")
        server.start(NEWSDEMO_PASSWORD="secret")
        expect(page.locator(".word")).to_contain_text(re.compile("signed out.*is kept.*Reload"))
        link = page.url
        page.goto("about:blank")
        page.unroute_all()
        page.goto(link)
        sign_in()
        expect(page.locator(".standing")).to_contain_text(re.compile(r"\b1 of \d+ checked"))
    finally:
        server.kill()
