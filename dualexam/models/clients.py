"""The official SDKs' clients, with their own retries off."""

import importlib
import weakref
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, Literal, Protocol

import orjson
from pydantic_core import to_json

from .connections import EVENT_HOOKS
from .failures import Json, parse_body, sorted_failures
from .hosted import Hosted

_CLASSES = {"openai": "OpenAI", "anthropic": "Anthropic"}
_TELEMETRY = "x-stainless-"
"""Headers that describe this machine. They are half of a request's, and no server needs them."""


class Connection(Protocol):
    api: Any

    def post(self, path: str, body: Json, /) -> Json: ...

    def sorted_failures(self) -> AbstractContextManager[None]: ...


class Client:
    def __init__(self, sdk: Literal["openai", "anthropic"], settings: Hosted) -> None:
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

    def post(self, path: str, body: Json) -> Json:
        """Plain JSON both ways: replies must go back exactly as they came, and the typed layer walks every image."""
        import httpx2

        try:
            api = self._idle.pop()
        except IndexError:  # A pool for each call in flight: a shared one polls all its connections at each request.
            api = self.api.with_options(http_client=self._pool())
        try:
            response = api.post(
                self._root + path, content=_written(body), cast_to=httpx2.Response, options=self._options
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


def _written(body: Json) -> bytes:
    try:
        return orjson.dumps(body)  # Several times faster over images.
    except TypeError:  # Such as a model's number of over 64 bits, which must go back to it as it came.
        return to_json(body)


def given(**options: object) -> Json:
    """The options that are set. Models differ in which they accept, so none is sent by default."""
    return {name: value for name, value in options.items() if value is not None}


def merged(body: Json, extra: Json) -> Json:
    """For APIs that keep all their options in one object, which `extra` must add to and not replace."""
    return body | {
        name: merged(body[name], value) if isinstance(value, dict) and isinstance(body.get(name), dict) else value
        for name, value in extra.items()
    }
