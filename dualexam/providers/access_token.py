"""Protects a loopback server from the machine's other users with an access token, as Jupyter does."""

import os
import re
import secrets
from urllib.parse import parse_qs

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core import InputError

TOKEN_VARIABLE = "DUALEXAM_TOKEN"


def new_token() -> str:
    """Return the token in `DUALEXAM_TOKEN`, or a random one if that is not set.

    A client with a fixed address needs a token that the user chooses. Raises `InputError` if that token is too short or
    has other characters than letters, digits, hyphens and underscores.
    """
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_hex(24)
    if not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise InputError(f"{TOKEN_VARIABLE} must be at least 16 letters, digits, hyphens or underscores")
    return token


class TokenRequired:
    """ASGI middleware that refuses HTTP requests which lack the token.

    The token may come in `?token=`, an `Authorization` header or a cookie. A request with `?token=` sets the cookie.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        # All ports of a host share their cookies, so the name includes the port.
        name = f"dualexam-{re.sub(r'[^0-9]', '', headers.get('host', '').rpartition(':')[2])}"
        is_in_address = any(map(self._matches, parse_qs(scope["query_string"].decode("latin-1")).get("token", ())))
        others = headers.get("authorization", "").rpartition(" ")[2], Request(scope).cookies.get(name, "")

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and is_in_address:
                MutableHeaders(scope=message).append(
                    "Set-Cookie", f"{name}={self._token}; HttpOnly; Path=/; SameSite=Lax"
                )
            await send(message)

        if is_in_address or any(map(self._matches, others)):
            await self._app(scope, receive, send_with_cookie)
        else:
            refusal = PlainTextResponse("Open the address that dualexam printed, with its ?token=", 403)
            await refusal(scope, receive, send)

    def _matches(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._token.encode())
