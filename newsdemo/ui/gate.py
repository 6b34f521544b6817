"""What a request must pass before Gradio sees it.

Left to itself, Gradio fetches any public URL that a visitor names, reads a body of any size, and
stores any number of uploads.
"""

import json
from collections.abc import Iterator
from typing import Any

from anyio.to_thread import run_sync
from fastapi import Depends, HTTPException, Request
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from newsdemo.files.limits import MAX_UPLOAD_MEGABYTES
from newsdemo.files.uploads import MEGABYTE
from newsdemo.language import _
from newsdemo.settings import setting
from newsdemo.ui.uploads import Uploads

UPLOAD = "/gradio_api/upload"
MOST_BYTES = 4 * MEGABYTE  # two texts at their limit, each letter as \uXXXX, take 1.2 MB
MOST_UPLOAD_BYTES = 2 * MAX_UPLOAD_MEGABYTES * MEGABYTE  # several files may come at once
STORED_MEGABYTES = 2000
# The page needs none of these. They run ffmpeg, store a page's texts, or relay to other hosts.
CLOSED = tuple(f"/gradio_api/{route}" for route in ("process_recording", "deep_link", "proxy="))
FILES = ("/gradio_api/file=", "/gradio_api/file/")
NOT_AN_UPLOAD = "Upload the file itself. This server fetches no link and reads no path."
FULL = _("This server has no room for the upload now. Try a smaller file, or again later.")


def gate(uploads: Uploads, *outer: Middleware) -> dict[str, Any]:
    """Arguments for Gradio's FastAPI app."""

    async def only_uploads(request: Request) -> None:
        if request.scope["path"].startswith(CLOSED):
            raise HTTPException(404)
        if not all(map(uploads.holds, await files_named(request))):
            raise HTTPException(403, NOT_AN_UPLOAD)

    room = setting("NEWSDEMO_UPLOADS_MB", STORED_MEGABYTES) * MEGABYTE
    return {
        "dependencies": [Depends(only_uploads)],
        "middleware": [*outer, Middleware(Bounded, uploads, room)],
    }


async def files_named(request: Request) -> list[str]:
    route = request.scope["path"]
    if route.startswith(FILES):
        return list(request.path_params.values())
    if request.method != "POST" or route in (UPLOAD, "/login", "/login/"):
        return []
    try:
        return list(paths_in(json.loads(await request.body() or "{}")))
    except (ValueError, RecursionError):
        raise HTTPException(400, "The body must be JSON.") from None


def paths_in(value: Any) -> Iterator[str]:
    """Gradio looks for files at any depth of any input, a text box's included."""
    if isinstance(value, dict):
        if "path" in value:
            yield str(value["path"])
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from paths_in(each)


class Bounded:
    """Limits each request's size, and that of all uploads together."""

    def __init__(self, app: ASGIApp, uploads: Uploads, room: int) -> None:
        self.app, self.uploads, self.room = app, uploads, room
        self.arriving = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != UPLOAD:
            await RequestBodyLimitMiddleware(self.app, MOST_BYTES)(scope, receive, send)
            return
        declared = Headers(scope=scope).get("content-length", MOST_UPLOAD_BYTES)
        size = min(int(declared), MOST_UPLOAD_BYTES)
        if await run_sync(self.uploads.tidied_size) + self.arriving + size > self.room:
            await PlainTextResponse(str(FULL), 413)(scope, receive, send)
            return
        self.arriving += size
        try:
            await RequestBodyLimitMiddleware(self.app, size)(scope, receive, send)
        finally:
            self.arriving -= size
