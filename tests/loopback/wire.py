"""A request and a reply, whichever API carries them."""

import base64
import hashlib
import json
from dataclasses import dataclass, field


class RefusedError(Exception):
    """The real service would answer 400."""


@dataclass
class Asked:
    api: str
    body: dict
    system: str = ""
    texts: list = field(default_factory=list)
    images: list = field(default_factory=list)

    @property
    def last_text(self):
        return self.texts[-1]


@dataclass
class Answer:
    calls: list = field(default_factory=list)
    """Pairs of a name and its arguments: a dict, or a string that is sent as it is."""
    text: str = ""
    stop: str | None = None
    """`length` or `refusal`."""
    image: bytes | None = None


def require(holds, message):
    if not holds:
        raise RefusedError(message)


def only_keys(body, params):
    unknown = set(body) - set(params.__annotations__) - {"stream"}
    require(not unknown, f"unknown parameters: {unknown}")


def fingerprint(*values):
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


def from_data_url(url):
    header, _, data = url.partition(",")
    require(header in ("data:image/png;base64", "data:image/jpeg;base64", "data:image/webp;base64"), "bad image URL")
    return base64.b64decode(data, validate=True)


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
