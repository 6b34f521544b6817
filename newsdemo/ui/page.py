"""The page that holds the tabs."""

import gradio as gr

from newsdemo.desk import Desk
from newsdemo.language import Phrase, _, spoken
from newsdemo.ui import about, status
from newsdemo.ui.compare import tab as compare
from newsdemo.ui.headline import tab as headline
from newsdemo.ui.leaderboard import tab as leaderboard
from newsdemo.ui.spot_check import tab as spot_check
from newsdemo.ui.stories import tab as stories
from newsdemo.ui.translation import TranslatedBlocks
from newsdemo.ui.visits import RenewingBlocks

HOUR = 3600
# System fonts: Gradio's themes would have each visitor's browser call Google.
THEME = gr.themes.Default(
    primary_hue="blue",
    neutral_hue="slate",
    font=["system-ui", "Segoe UI", "Roboto", "Noto Sans", "sans-serif"],
    font_mono=["ui-monospace", "Consolas", "monospace"],
).set(
    button_primary_background_fill="*primary_600",
    button_primary_background_fill_hover="*primary_700",
    # One filled button to a tab. The others are outlined, as Gradio's examples are.
    button_border_width="1px",
    button_border_width_dark="1px",
    button_secondary_background_fill="*block_background_fill",
    button_secondary_background_fill_dark="*body_background_fill",
    button_secondary_background_fill_hover="*neutral_100",
    button_secondary_background_fill_hover_dark="*neutral_800",
    button_secondary_border_color="*border_color_primary",
    button_secondary_border_color_dark="*border_color_primary",
    button_small_text_size="*text_md",
    body_text_color_subdued="*neutral_500",
    checkbox_border_color="*neutral_400",
    checkbox_border_color_dark="*neutral_500",
    input_placeholder_color="*neutral_500",
    input_placeholder_color_dark="*neutral_400",
)
TAGLINE = _("Same-event verdicts and headlines for Russian news")
MASTHEAD = Phrase(lambda: f'<header class="masthead"><h1>newsdemo</h1><p>{TAGLINE}</p></header>')
# Gradio's template says that every page is English, and a screen reader would believe it.
DECLARE_LANGUAGE = Phrase(lambda: f"document.documentElement.lang='{spoken.get()}'")


class Page(TranslatedBlocks, RenewingBlocks):
    pass


def build(desk: Desk, start: status.Start, public: bool) -> gr.Blocks:
    with Page(title="newsdemo", analytics_enabled=False, delete_cache=(HOUR, HOUR)) as page:
        gr.HTML(MASTHEAD, js_on_load=DECLARE_LANGUAGE, padding=False)
        status.build(page, start)
        with gr.Tabs() as tabs:
            with gr.Tab(_("Compare"), id="compare"):
                comparing = compare.build(desk)
            with gr.Tab(_("Headline"), id="headline"):
                headline.build(desk)
            stories_tab = gr.Tab(_("Stories"), id="stories")
            with gr.Tab(_("Leaderboard"), id="leaderboard"):
                leaderboard.build(desk, public)
            with gr.Tab(_("Spot-check"), id="spot-check"):
                to_review = spot_check.build(desk, public, page, tabs)
            with stories_tab:  # filled last, since it sends work to two other tabs
                stories.build(desk, public, tabs, comparing, to_review)
        about.build()
    return page.queue(max_size=64, api_open=False)
