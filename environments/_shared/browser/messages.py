"""What a live page asks of its sites, and what they answer. No socket is involved."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import JsonValue


@dataclass(frozen=True)
class Request:
    url: str
    method: str = "GET"
    body: bytes = b""
    is_page: bool = True
    """Whether the answer will be shown as the page, and is not a picture, a frame or a script's `fetch`."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(errors="replace")))


@dataclass(frozen=True)
class Response:
    body: bytes | str = b""
    kind: str = "text/html; charset=utf-8"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def redirect(cls, url: str) -> "Response":
        """Answer every posted form with one, or going back to its page shows Chromium's error."""
        return cls(status=303, headers={"Location": url})

    @classmethod
    def json(cls, value: JsonValue) -> "Response":
        return cls(json.dumps(value), "application/json")
