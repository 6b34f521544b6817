"""The Compare and Headline tabs, in Chromium."""

import re

import gradio as gr
import pytest
from playwright.sync_api import expect

from newsdemo import Desk
from newsdemo.ui.compare.view import rounded
from newsdemo.ui.page import build
from newsdemo.ui.status import Start

BRIDGE = "В Твери открыли новый мост через Волгу"
TEXT = (
    "ТВЕРЬ, 12 марта. В Твери открыли новый мост через Волгу. Его строили три года. "
    "Переправа свяжет два района города. Проезд будет бесплатным."
)
MARKUP = "<img src=x onerror=alert(1)> <b>мост</b> ${1+1} {{value}} открыт"


def compare(page, first, second):
    page.get_by_label("First article").fill(first)
    page.get_by_label("Second article").fill(second)
    page.locator("#compare").click()


def write(page, text):
    page.get_by_role("tab", name="Headline").click()
    page.get_by_role("textbox", name="Article", exact=True).fill(text)
    page.get_by_role("button", name="Write a headline").click()


def unfold(page, label):
    page.get_by_role("button", name=label).click()


def test_compare_shows_the_cores_numbers_and_what_it_read(page, desk):
    first, second = f"{BRIDGE}\n{TEXT}", "Новый мост через Волгу открылся в Твери. Он бесплатный."
    compare(page, first, second)
    verdict, shown = desk.compare(first, second, "perplexity"), page.locator("#verdict")
    expect(shown.locator("h2")).to_contain_text("Same event")
    expect(shown).to_contain_text(f"{min(0.99, desk.compare(first, second).score):.0%} likely")
    expect(shown.locator("li").first).to_have_text("Both mention «Твери», «Волгу».")
    expect(shown).to_contain_text(f"Perplexity {rounded(verdict.perplexity):,}")
    expect(shown).to_contain_text(f"Threshold {rounded(verdict.perplexity_threshold):,}")
    expect(page.locator("#compared h3")).to_have_text(BRIDGE)
    expect(page.locator("#compared h3 .shared")).to_have_text(["Твери", "Волгу"])
    expect(page.locator("#compared s")).to_have_text("ТВЕРЬ, 12 марта.")

    unfold(page, "Method, prompt and threshold")
    page.get_by_label("title 2 + text 1").check()
    other = desk.compare(first, second, "perplexity-title2-text1")
    expect(shown).to_contain_text(f"Perplexity {rounded(other.perplexity):,}")
    expect(shown).to_contain_text(f"Threshold {rounded(other.perplexity_threshold):,}")
    page.get_by_label("Method", exact=True).click()
    page.get_by_role("option", name="swap").click()
    expect(shown).to_contain_text(f"Score {desk.compare(first, second, 'swap').score:.2f}")


def test_a_conflict_is_marked_and_given_as_the_reason(page):
    compare(page, BRIDGE.replace(" через Волгу", ""), "В Томске открыли новый мост")
    expect(page.locator("#verdict h2")).to_contain_text("Different events")
    expect(page.locator("#verdict li").first).to_have_text(
        "The places differ: «Твери» against «Томске»."
    )
    expect(page.locator("#compared h3 .conflict")).to_have_text(["Твери", "Томске"])


def test_the_threshold_moves_the_gauge_without_reading_the_boxes_again(page):
    compare(page, BRIDGE, BRIDGE)
    gauge = page.locator("#verdict h3")
    expect(gauge).to_contain_text("same event")
    page.get_by_label("First article").fill("")
    unfold(page, "Method, prompt and threshold")
    page.locator("#threshold input[type=range]").hover()  # waits until the unfolded slider settles
    page.locator("#threshold input[type=range]").press("Home")
    expect(gauge).to_contain_text("different events")
    expect(page.locator("#verdict h2")).to_contain_text("Same event")
    expect(page.locator("#verdict .notice")).to_contain_text("the verdict above was the right one")
    page.locator("#threshold input[type=range]").press("End")
    expect(gauge).to_contain_text("same event")


def test_any_threshold_can_be_typed(page):
    compare(page, BRIDGE, BRIDGE)
    gauge = page.locator("#verdict h3")
    expect(gauge).to_contain_text("same event")
    unfold(page, "Method, prompt and threshold")
    box = page.locator("#threshold input[type=number]")
    box.hover()
    for typed, said in (("0.5", "different"), ("99999", "same"), ("", "same"), ("0", "different")):
        box.fill(typed)
        expect(gauge).to_contain_text(said)
    expect(page.locator(".toast-body")).to_have_count(0)


def test_no_slider_refuses_what_is_being_typed(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    events = build(desk := Desk(), Start(desk), public=False).fns.values()
    checked = {each for event in events if event.preprocess for each in event.inputs}
    made_anew = {each for event in events for each in event.outputs}
    for slider in (each for each in checked if isinstance(each, gr.Slider)):
        assert slider not in made_anew, slider.label
        for typed in (None, -1, 1e9):
            assert slider.minimum <= slider.preprocess(typed) <= slider.maximum


def test_shading_follows_each_comparison_while_it_is_unfolded(page):
    compare(page, BRIDGE, "Мост открыт")
    expect(page.locator("#verdict h2")).to_be_visible()
    unfold(page, "What each article gives away")
    expect(page.locator(".shaded").last.locator("span")).to_have_text(["мост", "открыт"])
    compare(page, BRIDGE, "Переправа готова")
    expect(page.locator(".shaded").last.locator("span")).to_have_text(["переправа", "готова"])


def test_text_that_is_not_russian_gets_no_verdict(page):
    compare(page, "The bridge is open", "The bridge is open")
    expect(page.locator("#verdict h2")).to_have_text("No verdict")
    expect(page.locator("#verdict")).not_to_contain_text(re.compile("likely|alone says"))


def test_examples_run_in_one_click(page):
    page.get_by_role("button", name="Another place").click()
    expect(page.locator("#verdict")).to_contain_text("Threshold")
    page.get_by_role("tab", name="Headline").click()
    page.get_by_role("button", name="Four articles, one story").click()
    expect(page.locator("#written .excerpt")).to_have_count(4)
    expect(page.locator("#written")).to_contain_text("ROUGE")


@pytest.mark.parametrize(
    ("second", "message"),
    [("", "The second article is empty"), ("https://example.org/1", "paste the text")],
)
def test_bad_input_gets_a_message_and_stays_in_its_box(page, second, message):
    compare(page, BRIDGE, BRIDGE)
    expect(page.locator("#verdict h2")).to_be_visible()
    compare(page, BRIDGE, second)
    expect(page.get_by_text(message)).to_be_visible()
    expect(page.locator("#verdict h2")).to_have_count(0)
    expect(page.get_by_label("First article")).to_have_value(BRIDGE)
    expect(page.get_by_label("Second article")).to_have_value(second)


def test_the_slider_sets_the_sentences_read(page, desk):
    write(page, TEXT)
    expect(page.locator("#title textarea")).to_have_value(desk.headline(TEXT)[0].title)
    expect(page.locator("#written .read")).to_have_count(4)
    expect(page.locator("#written mark").first).to_be_visible()
    for typed, read in (("1", 1), ("99", 4), ("", 1)):
        page.locator("#sentences input[type=number]").fill(typed)
        expect(page.locator("#written .read")).to_have_count(read)
    page.locator("#sentences input[type=number]").fill("2")
    expect(page.locator("#written .read")).to_have_count(2)

    page.get_by_label("Real headline").fill(desk.headline(TEXT, sentences=2)[0].title)
    page.get_by_role("button", name="Try 1 to 10 sentences").click()
    expect(page.locator("#sweep tbody tr")).to_have_count(4)
    expect(page.locator("#sweep .plot").nth(1)).to_have_text("1.00")
    expect(page.locator("#written .figures")).to_contain_text(
        re.compile(r"ROUGE\s*1.00.*BLEU\s*1.00")
    )


def test_short_and_foreign_texts_get_notices(page):
    write(page, "The bridge is open.")
    expect(page.locator("#written")).to_contain_text("does not look like Russian")
    expect(page.locator("#written")).to_contain_text("too short")
    expect(page.locator("#written")).not_to_contain_text("ROUGE")


def test_markup_stays_text(page):
    compare(page, MARKUP, f"{BRIDGE}\n{MARKUP}.")
    expect(page.locator("#compared h3").first).to_have_text(MARKUP)
    write(page, f"{MARKUP}.")
    expect(page.locator("#written .article")).to_contain_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_the_page_asks_for_nothing_outside_and_fits_a_phone(browser, server):
    with browser.new_context(viewport={"width": 390, "height": 800}) as context:
        outside = []

        def stop(route):
            outside.append(route.request.url)
            route.abort()

        context.route(lambda url: not url.startswith(server), stop)
        page = context.new_page()
        page.goto(server)
        page.get_by_role("button", name="Same event").click()
        expect(page.locator("#verdict h2")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert outside == []


def test_the_page_stays_up_when_a_model_cannot_be_fetched(browser, serve):
    with serve("--models", "rugpt3", HF_HUB_OFFLINE="1") as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        expect(page.locator("#status")).to_contain_text(
            "Could not fetch the model ai-forever/rugpt3"
        )


def test_a_first_start_says_what_it_is_preparing(browser, desk, serve, tmp_path):
    with serve(NEWSDEMO_CACHE=str(tmp_path)) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        expect(page.locator("#status")).to_contain_text("Converting a model to 8 bits")
        compare(page, BRIDGE, BRIDGE)
        expect(page.locator("#verdict h2")).to_contain_text("Same event", timeout=180_000)
        expect(page.locator("#status")).to_be_hidden()


def test_half_an_emoji_in_a_paste_is_ignored(page):
    def paste(box, text):
        box.evaluate(
            "(box, text) => { box.value = text.replace('?', '\\ud83d');"
            "box.dispatchEvent(new Event('input')) }",
            text,
        )

    text = "В Твери открыли новый мост через Волгу?. Его строили четыре года."
    for label in ("First article", "Second article"):
        paste(page.get_by_label(label), text)
    page.locator("button#compare").click()
    expect(page.locator("#verdict h2")).to_contain_text("Same event")
    page.get_by_role("tab", name="Headline").click()
    paste(page.get_by_role("textbox", name="Article", exact=True), text)
    page.get_by_role("button", name="Write a headline").click()
    expect(page.locator("#title textarea")).to_have_value(re.compile("мост"))
