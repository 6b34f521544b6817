"""The line above the tabs that says what is being downloaded and prepared."""

from dataclasses import dataclass
from html import escape

import gradio as gr

from newsdemo.desk import Desk
from newsdemo.errors import UserError


@dataclass(slots=True)
class Start:
    desk: Desk
    over: bool = False
    failure: UserError | None = None

    def run(self) -> None:
        try:
            self.desk.prepare()
        except UserError as error:
            self.failure = error
            self.desk.announce(str(error))
        finally:
            self.over = True


def build(page: gr.Blocks, start: Start) -> None:
    line = gr.HTML(visible=False, padding=False, elem_id="status")
    timer = gr.Timer(1, active=False)

    def poll() -> tuple[gr.HTML, gr.Timer]:
        if start.over:
            message = str(start.failure or "")
        else:
            message = f"{start.desk.status} Requests wait until the models are ready."
        shown = f'<p class="notice" role="status">{escape(message)}</p>'
        return gr.HTML(shown, visible=bool(message)), gr.Timer(active=not start.over)

    gr.on(
        [page.load, timer.tick],
        poll,
        outputs=[line, timer],
        show_progress="hidden",
        api_visibility="private",
        concurrency_limit=None,
    )
