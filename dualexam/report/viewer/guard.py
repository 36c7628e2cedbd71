"""Keeps other sites out. A page elsewhere can make a browser send requests here, under its own name or ours."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
"""On any port, since a tunnel may have another."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["method"])
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, send_guarded)


def _refusal(headers: Headers, method: str) -> str | None:
    host, is_reading = headers.get("host", ""), method in ("GET", "HEAD")
    if not _LOOPBACK.fullmatch(host):
        return "The viewer answers only at 127.0.0.1 and localhost."
    is_ours = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    follows_a_link = is_reading and headers.get("sec-fetch-dest") == "document"
    origin = headers.get("origin", f"http://{host}" if is_reading else None)
    return None if origin == f"http://{host}" and (is_ours or follows_a_link) else "The viewer refuses other origins."
