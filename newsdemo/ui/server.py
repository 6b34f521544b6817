"""The server that runs the page: where it listens, who may enter, and what is switched off."""

import os
import secrets
import signal
import sys
from asyncio import BaseEventLoop
from collections.abc import Callable
from pathlib import Path

from fastapi import Form
from fastapi.security import OAuth2PasswordRequestForm

from newsdemo.desk import Desk
from newsdemo.errors import UserError
from newsdemo.files.limits import MAX_UPLOAD_MEGABYTES
from newsdemo.methods import DOWNLOADING
from newsdemo.settings import setting
from newsdemo.ui import api, status
from newsdemo.ui.gate import gate
from newsdemo.ui.page import THEME, build
from newsdemo.ui.translation import LANGUAGE
from newsdemo.ui.uploads import own_uploads

LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]")
MOST_SESSIONS = 1000  # each keeps its last inputs in memory
# Shown before the browser's language is known.
SIGN_IN = (
    "<b>newsdemo</b><br>Enter this site's password. The name can stay empty.<br>"
    '<span lang="ru">Введите пароль этого сайта. Имя можно не указывать.</span>'
)


def launch(
    desk: Desk, host: str | None = None, port: int | None = None, public: bool = False
) -> None:
    """Serve the page at once, while the models are prepared behind it."""
    on_a_space = "SPACE_ID" in os.environ
    host = (
        host or os.environ.get("GRADIO_SERVER_NAME") or ("0.0.0.0" if on_a_space else LOOPBACK[0])
    )
    public = public or on_a_space or host not in LOOPBACK
    if public and not setting("NEWSDEMO_ALL_METHODS", 0):
        desk.withheld = DOWNLOADING
    start = status.Start(desk)
    # Stop as on Ctrl+C, so that the uploads are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = unless_a_spare_loop
    with own_uploads() as uploads:
        page = build(desk, start, public)
        api.mount(page, desk, public)
        try:
            app, url, _ = page.launch(
                server_name=host,
                server_port=port,
                auth=password_check(),
                auth_message=SIGN_IN,
                app_kwargs=gate(uploads, LANGUAGE),
                max_file_size=f"{MAX_UPLOAD_MEGABYTES}mb",
                state_session_capacity=MOST_SESSIONS,
                theme=THEME,
                css_paths=sorted(Path(__file__).parent.rglob("*.css")),
                footer_links=[],
                # Left unsaid, each of these is on, or is turned on by a Space or a notebook.
                enable_monitoring=False,
                mcp_server=False,
                pwa=False,
                run_history=False,
                share=False,
                ssr_mode=False,
                quiet=True,
                prevent_thread_lock=True,
            )
        except (OSError, OverflowError) as error:
            where = f"{host}:{port}" if port else host
            raise UserError(
                f"Cannot listen on {where}. Choose another --port or --host."
            ) from error
        app.dependency_overrides[OAuth2PasswordRequestForm] = password_alone
        print(f"Running on {url}" + " with the limits of a public host" * public, flush=True)
        start.begin()
        page.block_thread()


def password_check() -> Callable[[str, str], bool] | None:
    if not (password := os.environ.get("NEWSDEMO_PASSWORD")):
        return None
    return lambda name, typed: secrets.compare_digest(typed.encode(), password.encode())


def password_alone(password: str = Form("")) -> OAuth2PasswordRequestForm:
    """Gradio's own form refuses an empty box, and its page then shows nothing."""
    return OAuth2PasswordRequestForm(username="visitor", password=password)


def unless_a_spare_loop(failure: "sys.UnraisableHookArgs") -> None:
    """Gradio makes event loops that it never runs, and collecting one can print a traceback."""
    if failure.object is not BaseEventLoop.__del__:
        sys.__unraisablehook__(failure)
