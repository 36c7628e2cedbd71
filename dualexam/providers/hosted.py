"""What hosted models share: their settings and key, and their HTTP clients.

A provider that has an official SDK is called through it, with its own retries off. A response is limited in
size, and is closed when its call runs out of time.
"""

import importlib
import json
import os
import re
import time
import uuid
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar
from urllib.parse import urlsplit

from pybase64 import b64encode
from pydantic import Field, PositiveFloat, field_validator
from pydantic_core import to_json

from ..core import Image, InputError, InvalidError, Settings, secrets
from ..core.base import JsonObject
from .errors import CallTimeoutError, JsonBody, failure_in, parse_body, translate_errors, translate_http_errors

T = TypeVar("T")

_KEY_FIELD = re.compile(r'"(api[-_]?key|x-api-key|authorization|access[-_]token|password|secret)":', re.IGNORECASE)

MAX_RESPONSE_BYTES = 300_000_000
"""The largest response after decompression. Half a minute of 4K video takes about a third of it."""
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
_BYTES_PER_WRITE = 1 << 19
"""How much of a request is sent between two looks at the deadline."""

_CONNECT_TIMEOUT_S = 10.0
_PICTURE_MARK = uuid.uuid4().hex
_CLIENT_CLASSES = {"openai": "OpenAI", "anthropic": "Anthropic"}
_TELEMETRY_PREFIX = "x-stainless-"
"""The prefix of headers that describe this machine. They are half of a request's headers, and no server needs them."""


class HostedSettings(Settings):
    """The settings of a model that is called over HTTP."""

    url_variable: ClassVar[str | None] = None
    """The environment variable from which the provider's SDK would take `base_url`."""

    model: str = Field(min_length=1)
    timeout: PositiveFloat | None = 600.0
    base_url: str | None = None
    """The address of the server."""
    api_key_env: str | None = Field(default=None, description="The environment variable that holds the key.")
    extra_body: JsonObject = Field(default={}, description="Further fields to add to every request.")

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

    @property
    def connect_timeout(self) -> float:
        """The seconds in which the server must accept a connection."""
        return min(_CONNECT_TIMEOUT_S, self.timeout or _CONNECT_TIMEOUT_S)

    def resolved(self, beside: Path) -> Self:
        url = self.base_url or os.environ.get(self.url_variable or "") or None
        try:
            return self.model_copy(update={"base_url": self._a_plain_address(url)})
        except ValueError as error:
            raise InputError(f"{self.url_variable}: {error}") from None

    def key(self) -> str:
        """Return the API key, and scrub it from all later messages. A server that needs none gets a placeholder.

        Raises `InputError` if the key is missing or malformed.
        """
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


class DataUrl:
    """An image in the body of a request, which a client's `post` sends as a `data:` URL."""

    def __init__(self, image: Image) -> None:
        self.image = image


def within(seconds: float, send: Callable[[], T]) -> T:
    """Run `send` in this thread. Clients with `EVENT_HOOKS` hang up once `seconds` have passed in all.

    A client's own timeout applies to each read, so a server that sends bytes slowly would never trigger it.
    """
    token = _deadline.set(deadline := time.monotonic() + seconds)
    try:
        return send()
    except CallTimeoutError:
        if time.monotonic() < deadline:
            raise
        raise CallTimeoutError.after(seconds) from None
    finally:
        _deadline.reset(token)


def _time_left(timeout: float | None) -> float | None:
    """Return a read's or a write's timeout, cut to the deadline of the call. Raises if the deadline has passed."""
    if (deadline := _deadline.get()) is None:
        return timeout
    if (left := deadline - time.monotonic()) <= 0:
        import httpx2

        raise httpx2.ReadTimeout("the deadline has passed")
    return min(left, timeout or left)


def _hold_to_deadlines(event: str, details: dict[str, Any]) -> None:
    """Make each connection that is opened keep the deadline of whichever call uses it."""
    if not event.endswith(("connect_tcp.complete", "start_tls.complete")):
        return
    stream = details["return_value"]
    read, write = stream.read, stream.write

    def write_in_time(buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), _BYTES_PER_WRITE):
            write(memoryview(buffer)[start : start + _BYTES_PER_WRITE], _time_left(timeout))

    stream.read, stream.write = lambda max_bytes, timeout=None: read(max_bytes, _time_left(timeout)), write_in_time


def _on_request(request: Any) -> None:
    request.extensions["trace"] = _hold_to_deadlines


def _on_response(response: Any) -> None:
    # The reference is weak, because a reference cycle would keep the body in memory.
    response.iter_bytes = partial(_limited_bytes, weakref.ref(response))


EVENT_HOOKS: dict[str, list[Callable[[Any], None]]] = {"request": [_on_request], "response": [_on_response]}
"""The `event_hooks` that every HTTP client which calls a model must have."""


class _Spares(Generic[T]):
    """Lends each call in flight a client of its own, because a shared one polls all its connections at each request."""

    def __init__(self, first: T) -> None:
        self._idle = [first]

    @contextmanager
    def lend(self, another: Callable[[], T]) -> Iterator[T]:
        try:
            client = self._idle.pop()
        except IndexError:
            client = another()
        try:
            yield client
        finally:
            self._idle.append(client)


class Connection(Protocol):
    """What a chat agent needs of a provider's client."""

    def post(self, path: str, body: JsonBody, /) -> JsonBody:
        """Send a request, and return the JSON of its response."""

    def translate_errors(self) -> AbstractContextManager[None]:
        """Return a context that turns the client's exceptions into `CallError`s."""


class Client:
    """A client of OpenAI's or Anthropic's SDK, with its own retries off."""

    def __init__(self, sdk: Literal["openai", "anthropic"], settings: HostedSettings) -> None:
        key = settings.key()  # A missing key is reported before the SDK's slow import.
        self.sdk, self._tls = importlib.import_module(sdk), _LazyTlsContext()
        self.api: Any = getattr(self.sdk, _CLIENT_CLASSES[sdk])(
            api_key=key,
            base_url=settings.base_url,
            max_retries=0,
            timeout=self.sdk.Timeout(settings.timeout, connect=settings.connect_timeout),
            http_client=self._new_pool(),
        )
        self._spares, self._root = _Spares(self.api), str(self.api.base_url).rstrip("/")
        headers = (*self.api.default_headers, f"{_TELEMETRY_PREFIX}retry-count", f"{_TELEMETRY_PREFIX}read-timeout")
        self._options = {
            "headers": {name: self.sdk.omit for name in headers if name.lower().startswith(_TELEMETRY_PREFIX)}
        }

    def post(self, path: str, body: JsonBody) -> JsonBody:
        """Send a request with plain JSON both ways, and return the response.

        The SDK's typed layer is avoided, because replies must go back exactly as they came, and it walks every image.
        """
        import httpx2

        with self._spares.lend(lambda: self.api.with_options(http_client=self._new_pool())) as api:
            response = api.post(
                self._root + path, content=_serialised(body), cast_to=httpx2.Response, options=self._options
            )
        return parse_body(response.content)

    def _new_pool(self) -> Any:
        pool = self.sdk.DefaultHttpxClient(verify=self._tls, event_hooks=EVENT_HOOKS)
        del pool.headers["accept"], pool.headers["user-agent"]  # The SDK sets its own values for these headers.
        weakref.finalize(self, pool.close)
        return pool

    def translate_errors(self) -> AbstractContextManager[None]:
        """Return a context that turns the SDK's exceptions into `CallError`s."""
        return translate_errors(self.sdk)


class PlainClient:
    """A client for the servers that imitate OpenAI's API, and have no SDK of their own.

    OpenAI's SDK would double the CPU time of a call, and send them the user's OpenAI organisation and project.
    """

    def __init__(self, settings: HostedSettings) -> None:
        import httpx2

        headers = {"authorization": f"Bearer {settings.key()}", "content-type": "application/json"}
        self._headers = httpx2.Headers(headers | {"accept-encoding": "gzip", "user-agent": "dualexam"})
        self._address = cache(lambda path: httpx2.URL(str(settings.base_url).rstrip("/") + path))
        self._timeouts = httpx2.Timeout(settings.timeout, connect=settings.connect_timeout).as_dict()
        self._tls: Any = _LazyTlsContext()
        self._spares = _Spares(self._new_pool())

    def post(self, path: str, body: JsonBody) -> JsonBody:
        """Send a request with JSON both ways, and return the response."""
        import httpx2

        options: dict[str, Any] = {"headers": self._headers, "extensions": {"timeout": self._timeouts}}
        with self._spares.lend(self._new_pool) as pool:
            response = pool.send(httpx2.Request("POST", self._address(path), content=_serialised(body), **options))
        if not response.is_success:
            raise failure_in(response)
        return parse_body(response.content)

    def _new_pool(self) -> Any:
        import httpx2

        pool = httpx2.Client(verify=self._tls, event_hooks=EVENT_HOOKS, follow_redirects=True)
        weakref.finalize(self, pool.close)
        return pool

    def translate_errors(self) -> AbstractContextManager[None]:
        """Return a context that turns the HTTP library's exceptions into `CallError`s."""
        return translate_http_errors()


class _LazyTlsContext:
    """The default TLS context, shared by a client's pools.

    It is loaded at first use, because it is slow to load and a local server never needs it.
    """

    @cached_property
    def _context(self) -> object:
        import httpx2

        return httpx2.create_ssl_context()

    def __getattr__(self, name: str) -> object:
        return getattr(self._context, name)


def drop_none(**options: object) -> JsonBody:
    """Return the options that are not None. Models differ in which they accept, so none is sent by default."""
    return {name: value for name, value in options.items() if value is not None}


def merged(body: JsonBody, extra: JsonBody) -> JsonBody:
    """Return `body` with `extra` merged in recursively, for APIs that keep all their options in one nested object."""
    return body | {
        name: merged(body[name], value) if isinstance(value, dict) and isinstance(body.get(name), dict) else value
        for name, value in extra.items()
    }


def _serialised(body: JsonBody) -> bytes:
    """Return a request's JSON.

    The pictures are put in afterwards, since it takes longer to search them for characters to escape than to send them.
    """
    images: list[Image] = []

    def opening(url: DataUrl) -> str:
        images.append(url.image)
        return f"data:{url.image.media_type};base64,{_PICTURE_MARK}"

    first, *rest = to_json(body, fallback=opening).split(_PICTURE_MARK.encode())
    pairs = ((b64encode(image.read()), text) for image, text in zip(images, rest, strict=True))
    return b"".join([first, *chain.from_iterable(pairs)])


def _limited_bytes(reference: Callable[[], Any], *arguments: Any, **keywords: Any) -> Iterator[bytes]:
    response, size = reference(), 0
    for chunk in type(response).iter_bytes(response, *arguments, **keywords):
        if (size := size + len(chunk)) > MAX_RESPONSE_BYTES:
            error = InvalidError(f"the response is larger than the limit of {MAX_RESPONSE_BYTES:,} bytes")
            error.maybe_billed = True
            raise error
        yield chunk
