"""Settings of a model behind an HTTP API, and its key."""

import json
import os
import re
from pathlib import Path
from typing import ClassVar, Self
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, field_validator

from ..core import InputError, Settings, secrets
from ..core.words import JsonObject

_KEY_FIELD = re.compile(r'"(api[-_]?key|x-api-key|authorization|access[-_]token|password|secret)":', re.IGNORECASE)


class Hosted(Settings):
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
