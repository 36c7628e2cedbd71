"""The requests that a live page makes, and the responses that it gets. No socket is involved."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import JsonValue


@dataclass(frozen=True)
class HttpRequest:
    """An HTTP request from a page."""

    url: str
    method: str = "GET"
    body: bytes = b""
    is_page: bool = True
    """Whether the response will be shown as the page. It is False for a picture, a frame or a script's `fetch`."""

    @property
    def host(self) -> str:
        """The host of the URL, with its port if it has one."""
        return urlsplit(self.url).netloc

    @property
    def path(self) -> str:
        """The decoded path of the URL."""
        return unquote(urlsplit(self.url).path)

    @property
    def query(self) -> dict[str, str]:
        """The parameters in the URL's query string."""
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def form(self) -> dict[str, str]:
        """The fields of a posted form."""
        return dict(parse_qsl(self.body.decode(errors="replace")))


@dataclass(frozen=True)
class HttpResponse:
    """An HTTP response to a page."""

    body: bytes | str = b""
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def redirect(cls, url: str) -> "HttpResponse":
        """Return a redirect to `url`.

        Answer every posted form with one, or going back to it shows Chromium's error page.
        """
        return cls(status=303, headers={"Location": url})

    @classmethod
    def json(cls, value: JsonValue) -> "HttpResponse":
        """Return a response whose body is `value` as JSON."""
        return cls(json.dumps(value), "application/json")
