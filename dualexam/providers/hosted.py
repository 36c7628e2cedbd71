"""What hosted models share: their settings and key, the official SDKs' clients, and the watching of their responses.

The SDKs' own retries are off. A response is limited in size, and is closed when its call is given up.
"""

import importlib
import json
import os
import re
import socket
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Literal, Protocol, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, field_validator
from pydantic_core import to_json

from ..core import InputError, InvalidError, Settings, secrets
from ..core.base import JsonObject
from .errors import JsonBody, parse_body, sorted_failures

T = TypeVar("T")

_KEY_FIELD = re.compile(r'"(api[-_]?key|x-api-key|authorization|access[-_]token|password|secret)":', re.IGNORECASE)


class HostedSettings(Settings):
    url_variable: ClassVar[str | None] = None
    """The variable from which the provider's SDK would take `base_url`."""

    model: str = Field(min_length=1)
    timeout: PositiveFloat | None = 600.0
    base_url: str | None = None
    api_key_env: str | None = Field(default=None, description="The environment variable that holds the key.")
    extra_body: JsonObject = Field(default={}, description="Added to every request as it is.")

    @field_validator("base_url")
    @classmethod
    def _a_plain_address(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
                raise ValueError("expected an address such as http://127.0.0.1:8000/v1")
            if parts.username or parts.password or parts.query:
                raise ValueError("an address must hold no password and no query. Name the key in `api_key_env`")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _a_name_and_not_a_key(cls, name: str | None) -> str | None:
        is_name = name is None or re.fullmatch(r"[A-Z_][A-Z0-9_]{0,63}", name) or name in os.environ
        if not is_name:
            raise ValueError("expected the name of an environment variable, such as OPENAI_API_KEY, never the key")
        return name

    @field_validator("extra_body")
    @classmethod
    def _holds_no_key(cls, body: JsonObject) -> JsonObject:
        if _KEY_FIELD.search(json.dumps(body)):
            raise ValueError("settings are stored with the run, so they must hold no key. Name it in `api_key_env`")
        return body

    def resolved(self, beside: Path) -> Self:
        url = self.base_url or os.environ.get(self.url_variable or "") or None
        try:
            return self.model_copy(update={"base_url": self._a_plain_address(url)})
        except ValueError as error:
            raise InputError(f"{self.url_variable}: {error}") from None

    def key(self) -> str:
        """The key, which is hidden from then on. A server that needs none is sent a placeholder."""
        if self.api_key_env is None:
            return "none"
        key = os.environ.get(self.api_key_env, "").strip()
        if not key:
            message = f"no key for {self.provider}: set the environment variable {self.api_key_env}"
            raise InputError(f"{message}, or name another in `api_key_env`", code="missing_key")
        secrets.remember(key)
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.api_key_env} holds characters that no key has", code="missing_key")
        return key


MOST_RESPONSE_BYTES = 300_000_000
"""After decompression. Half a minute of 4K video takes about a third of it."""
_current: ContextVar["Connections | None"] = ContextVar("connections", default=None)


class Connections:
    """The responses that one call has begun to receive."""

    def __init__(self) -> None:
        self._responses: list[Any] = []
        self._is_hung_up = False
        self._changing = threading.Lock()

    def watching(self, send: Callable[[], T]) -> T:
        """Run `send` in this thread, and note each response that a client with `EVENT_HOOKS` gets meanwhile."""
        token = _current.set(self)
        try:
            return send()
        finally:
            _current.reset(token)

    def add(self, response: Any) -> None:
        with self._changing:
            self._responses.append(response)
        if self._is_hung_up:
            self.hang_up()

    def hang_up(self) -> None:
        """Close the connections, so that the server stops working on the call. It may be called from any thread.

        A server that has sent nothing yet is closed by the client's read timeout, which is as long as the call's.
        """
        with self._changing:
            self._is_hung_up = True
            for response in (each for each in self._responses if not each.is_closed):
                with suppress(OSError):  # TLS is bypassed, since another thread is reading through it.
                    connection = response.extensions["network_stream"].get_extra_info("socket")
                    socket.socket.shutdown(connection, socket.SHUT_RDWR)


def _on_response(response: Any) -> None:
    if connections := _current.get():
        connections.add(response)
    response.iter_bytes = partial(_limited_bytes, weakref.ref(response))  # A cycle would keep its body in memory.


def _limited_bytes(reference: Callable[[], Any], *arguments: Any, **keywords: Any) -> Iterator[bytes]:
    response, size = reference(), 0
    for chunk in type(response).iter_bytes(response, *arguments, **keywords):
        if (size := size + len(chunk)) > MOST_RESPONSE_BYTES:
            error = InvalidError(f"the response is larger than the limit of {MOST_RESPONSE_BYTES:,} bytes")
            error.maybe_billed = True
            raise error
        yield chunk


EVENT_HOOKS: dict[str, list[Callable[[Any], None]]] = {"response": [_on_response]}
"""For the `event_hooks` of every HTTP client that calls a model."""

_CLASSES = {"openai": "OpenAI", "anthropic": "Anthropic"}
_TELEMETRY = "x-stainless-"
"""Headers that describe this machine. They are half of a request's, and no server needs them."""


class Connection(Protocol):
    api: Any

    def post(self, path: str, body: JsonBody, /) -> JsonBody: ...

    def sorted_failures(self) -> AbstractContextManager[None]: ...


class Client:
    def __init__(self, sdk: Literal["openai", "anthropic"], settings: HostedSettings) -> None:
        key = settings.key()  # A missing key is reported before the SDK's slow import.
        self.sdk, self._trust = importlib.import_module(sdk), _Trust()
        self.api: Any = getattr(self.sdk, _CLASSES[sdk])(
            api_key=key,
            base_url=settings.base_url,
            max_retries=0,
            timeout=self.sdk.Timeout(settings.timeout, connect=10.0),
            http_client=self._pool(),
        )
        self._idle, self._root = [self.api], str(self.api.base_url).rstrip("/")
        headers = (*self.api.default_headers, f"{_TELEMETRY}retry-count", f"{_TELEMETRY}read-timeout")
        self._options = {"headers": {name: self.sdk.omit for name in headers if name.lower().startswith(_TELEMETRY)}}

    def post(self, path: str, body: JsonBody) -> JsonBody:
        """Plain JSON both ways: replies must go back exactly as they came, and the typed layer walks every image."""
        import httpx2

        try:
            api = self._idle.pop()
        except IndexError:  # A pool for each call in flight: a shared one polls all its connections at each request.
            api = self.api.with_options(http_client=self._pool())
        try:
            response = api.post(
                self._root + path, content=to_json(body), cast_to=httpx2.Response, options=self._options
            )
        finally:
            self._idle.append(api)
        return parse_body(response.content)

    def _pool(self) -> Any:
        pool = self.sdk.DefaultHttpxClient(verify=self._trust, event_hooks=EVENT_HOOKS)
        del pool.headers["accept"], pool.headers["user-agent"]  # The SDK has its own.
        weakref.finalize(self, pool.close)
        return pool

    def sorted_failures(self) -> AbstractContextManager[None]:
        return sorted_failures(self.sdk)


class _Trust:
    """The usual TLS context, for all of a client's pools. It is slow to load, and a local server never needs it."""

    @cached_property
    def _context(self) -> object:
        import httpx2

        return httpx2.create_ssl_context()

    def __getattr__(self, name: str) -> object:
        return getattr(self._context, name)


def given(**options: object) -> JsonBody:
    """The options that are set. Models differ in which they accept, so none is sent by default."""
    return {name: value for name, value in options.items() if value is not None}


def merged(body: JsonBody, extra: JsonBody) -> JsonBody:
    """For APIs that keep all their options in one object, which `extra` must add to and not replace."""
    return body | {
        name: merged(body[name], value) if isinstance(value, dict) and isinstance(body.get(name), dict) else value
        for name, value in extra.items()
    }
