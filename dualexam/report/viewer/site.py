"""What the viewer's two apps share: pages, static files, errors and the server."""

import hashlib
import socket
from collections.abc import Callable, Sequence
from urllib.parse import quote, urlencode

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from ...core import CallError, InputError
from ...core.access import TokenRequired, new_token
from ...core.errors import describe
from ..documents import templates
from .guard import Guard

FIRST_PORT = 8720
_STATIC = {"page.css": "text/css", "viewer/viewer.css": "text/css", "viewer/viewer.js": "text/javascript"}
_STATIC["viewer/icon.svg"] = "image/svg+xml"


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return quote(path) + (f"?{urlencode(given)}" if given else "")


def page(request: Request, template: str, status: int = 200, **values: object) -> Response:
    """An open page asks again with its tag, and is sent nothing unless it has changed."""
    text = (
        templates().get_template(f"viewer/{template}.html").render(link=link, source=request.app.state.source, **values)
    )
    data = text.encode(errors="replace")
    headers = {"ETag": f'"{hashlib.sha256(data).hexdigest()[:16]}"', "Cache-Control": "no-cache"}
    if status == 200 and request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return HTMLResponse(data, status, headers)


def whole_number(request: Request, name: str, default: int) -> int:
    text = request.query_params.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else default


def application(source: str, routes: Sequence[Route]) -> Starlette:
    handlers = dict.fromkeys((HTTPException, InputError, CallError, Exception), _error)
    static = Route("/static/{name:path}", _static)
    app = Starlette(routes=[*routes, static], middleware=[Middleware(Guard)], exception_handlers=handlers)
    app.state.source = source
    return app


def serve(app: ASGIApp, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Until it is interrupted. With no port given, the first free one from `FIRST_PORT`."""
    with _listener(port) as listener:
        token = new_token()
        on_ready(f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}")
        options = {"log_level": "warning", "lifespan": "off", "ws": "none", "timeout_graceful_shutdown": 1}
        uvicorn.Server(uvicorn.Config(TokenRequired(app, token), **options)).run([listener])  # type: ignore[arg-type]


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
        return page(request, "error", error.status_code, message=error.detail)
    return page(request, "error", 404 if isinstance(error, InputError | CallError) else 500, message=describe(error))
