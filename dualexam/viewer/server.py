"""What the viewer's two apps share: the server, its guard against other sites, templates, static files and errors."""

import hashlib
import logging
import re
import socket
import threading
from collections.abc import Callable, Sequence
from urllib.parse import quote, urlencode

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core import CallError, InputError
from ..core.errors import describe
from ..providers.access_token import TokenRequired, new_token
from ..report.documents import templates

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
"""The hosts that are answered. Any port is allowed, because a tunnel may use another one."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

FIRST_PORT = 8720
_STATIC = {"page.css": "text/css", "viewer/viewer.css": "text/css", "viewer/viewer.js": "text/javascript"}
_STATIC["viewer/icon.svg"] = "image/svg+xml"


class Guard:
    """ASGI middleware that refuses requests from other sites, and adds security headers.

    A page elsewhere can make a browser send requests here, under that page's host name or under ours.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["method"])
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, send_guarded)


def link(path: str, **query: object) -> str:
    """Return an address with a query, leaving out values that are None or empty."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return quote(path) + (f"?{urlencode(given)}" if given else "")


def page(request: Request, template: str, status: int = 200, **values: object) -> Response:
    """Render a template as a response. An open page polls with its ETag, and gets a 304 unless it has changed."""
    text = (
        templates().get_template(f"viewer/{template}.html").render(link=link, source=request.app.state.source, **values)
    )
    data = text.encode(errors="replace")
    headers = {"ETag": f'"{hashlib.sha256(data).hexdigest()[:16]}"', "Cache-Control": "no-cache"}
    if status == 200 and request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return HTMLResponse(data, status, headers)


def whole_number(request: Request, name: str, default: int) -> int:
    """Return a query parameter as a whole number, or `default` if it is missing or malformed."""
    text = request.query_params.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else default


def application(source: str, routes: Sequence[Route]) -> Starlette:
    """Return an app with these routes, the static files, the guard and the error pages."""
    handlers = dict.fromkeys((HTTPException, InputError, CallError, Exception), _error)
    static = Route("/static/{name:path}", _static)
    app = Starlette(routes=[*routes, static], middleware=[Middleware(Guard)], exception_handlers=handlers)
    app.state.source = source
    return app


def serve(app: ASGIApp, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serve an app until it is interrupted, and call `on_ready` with its address and token.

    Without a `port`, it takes the first free one from `FIRST_PORT`. Raises `InputError` if it cannot listen.
    """
    with _listener(port) as listener:
        token = new_token()
        on_ready(f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}")
        threading.Thread(target=_compile_templates, daemon=True).start()
        options = {"log_level": "warning", "lifespan": "off", "ws": "none", "timeout_graceful_shutdown": 1}
        server = uvicorn.Server(uvicorn.Config(TokenRequired(app, token), **options))  # type: ignore[arg-type]
        # An interrupt cuts off the pictures that are still being drawn, which is no error to report.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
        server.run([listener])


def _compile_templates() -> None:
    """Compile the largest templates before they are asked for, so that a first visit is as quick as a later one."""
    for name in ("leaderboard", "run", "episode", "agent_step", "drawn_step", "comparison"):
        templates().get_template(f"viewer/{name}.html")


def _refusal(headers: Headers, method: str) -> str | None:
    host, is_reading = headers.get("host", ""), method in ("GET", "HEAD")
    if not _LOOPBACK.fullmatch(host):
        return "The viewer answers only at 127.0.0.1 and localhost."
    is_ours = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    follows_a_link = is_reading and headers.get("sec-fetch-dest") == "document"
    origin = headers.get("origin", f"http://{host}" if is_reading else None)
    return None if origin == f"http://{host}" and (is_ours or follows_a_link) else "The viewer refuses other origins."


def _listener(port: int | None) -> socket.socket:
    for candidate in (*range(FIRST_PORT, FIRST_PORT + 20), 0) if port is None else (port,):
        try:
            listener = socket.create_server(("127.0.0.1", candidate))
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0]
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"cannot listen on port {candidate}: {reason}. Give another --port.")


def _static(request: Request) -> Response:
    name, loaded = request.path_params["name"], templates()
    if name not in _STATIC or loaded.loader is None:
        raise HTTPException(404)
    return Response(loaded.loader.get_source(loaded, name)[0], media_type=_STATIC[name])


def _error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return page(request, "error", error.status_code, message=error.detail, is_waiting=error.status_code == 503)
    return page(request, "error", 404 if isinstance(error, InputError | CallError) else 500, message=describe(error))
