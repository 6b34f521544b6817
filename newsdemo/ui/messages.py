"""How the page shows what went wrong."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import gradio as gr

from newsdemo.errors import UserError
from newsdemo.language import _


@contextmanager
def shown_to_the_visitor() -> Iterator[None]:
    """Show a UserError as a message. Works as a decorator too, except on generators."""
    try:
        yield
    except UserError as error:
        # Gradio renders the message as HTML, and it may quote the visitor's text.
        message = html.escape(str(error), quote=False)
        raise gr.Error(message, title=_("Check the input"), print_exception=False) from None


def forgive(slider: gr.Slider, read: Callable[[float | None], float | None]) -> None:
    """Gradio fails on a number box that is empty or out of range, as it is while being typed in.

    Not for a slider that is an event's output: Gradio makes that one anew at each update.
    """
    slider.preprocess = read  # type: ignore[method-assign, assignment]
