"""What the tabs' event listeners share."""

from typing import Any

Updates = dict[Any, Any]  # by component
# Between a long event's yields. Only at one can Gradio stop the event of a visitor who has left.
REFRESH_SECONDS = 0.4


def quiet(queue: str, at_once: int) -> dict[str, Any]:
    """A listener's options: no spinner, no endpoint in the API, and a queue shared by name."""
    return {
        "show_progress": "hidden",
        "api_visibility": "private",
        "concurrency_id": queue,
        "concurrency_limit": at_once,
    }
