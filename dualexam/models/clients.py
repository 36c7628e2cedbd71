"""The official SDKs' clients, with their own retries off."""

import importlib
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from .failures import Json, parse_body, sorted_failures
from .hosted import Hosted

_CLASSES = {"openai": "OpenAI", "anthropic": "Anthropic"}


class Connection(Protocol):
    api: Any

    def post(self, path: str, body: Json, /) -> Json: ...

    def sorted_failures(self) -> AbstractContextManager[None]: ...


class Client:
    def __init__(self, sdk: Literal["openai", "anthropic"], settings: Hosted) -> None:
        key = settings.key()  # A missing key is reported before the SDK's slow import.
        self.sdk = importlib.import_module(sdk)
        self.api: Any = getattr(self.sdk, _CLASSES[sdk])(
            api_key=key,
            base_url=settings.base_url,
            max_retries=0,
            timeout=self.sdk.Timeout(settings.timeout, connect=10.0),
        )

    def post(self, path: str, body: Json) -> Json:
        """Plain JSON both ways: replies must go back exactly as they came, and the typed layer walks every image."""
        import httpx2

        return parse_body(self.api.post(path, body=body, cast_to=httpx2.Response).content)

    def sorted_failures(self) -> AbstractContextManager[None]:
        return sorted_failures(self.sdk)


def given(**options: object) -> Json:
    """The options that are set. Models differ in which they accept, so none is sent by default."""
    return {name: value for name, value in options.items() if value is not None}


def merged(body: Json, extra: Json) -> Json:
    """For APIs that keep all their options in one object, which `extra` must add to and not replace."""
    return body | {
        name: merged(body[name], value) if isinstance(value, dict) and isinstance(body.get(name), dict) else value
        for name, value in extra.items()
    }
