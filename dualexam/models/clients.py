"""The official SDKs' clients, with their own retries off."""

import importlib
from typing import Any, Literal

from .failures import Json, parse_body
from .hosted import Hosted

_CLASSES = {"openai": "OpenAI", "anthropic": "Anthropic"}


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


def given(**options: object) -> Json:
    """The options that are set. Models differ in which they accept, so none is sent by default."""
    return {name: value for name, value in options.items() if value is not None}
