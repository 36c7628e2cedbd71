"""A request and a reply, whichever API carries them."""

import base64
import hashlib
import json
from dataclasses import dataclass, field, replace


class RefusedError(Exception):
    """The real service would answer 400."""


@dataclass
class Asked:
    api: str
    body: dict
    system: str = ""
    texts: list = field(default_factory=list)
    images: list = field(default_factory=list)
    form: dict | None = None
    """The schema that the answer must fit, if structured output was asked for."""
    headers: str = ""

    @property
    def last_text(self):
        return self.texts[-1]


@dataclass
class Answer:
    calls: list = field(default_factory=list)
    """Pairs of a name and its arguments: a dict, or a string that is sent as it is."""
    text: str = ""
    stop: str | None = None
    """`length` or `refusal`; for Google, any finish reason; for a job, what became of it."""
    image: bytes | None = None
    video: bytes | None = None

    def in_form(self):
        """Under structured output, the arguments of the call are the whole text."""
        return replace(self, calls=[], text=as_text(self.calls[0][1])) if self.calls else self


def require(holds, message):
    if not holds:
        raise RefusedError(message)


def only_keys(body, params):
    unknown = set(body) - set(params.__annotations__) - {"stream"}
    require(not unknown, f"unknown parameters: {unknown}")


def strict(described):
    """The schema of one of OpenAI's formats."""
    schema = described["schema"]
    require(described["name"] and described["strict"], "a format needs a name, and only a strict one is enforced")
    require(schema["additionalProperties"] is False, "additionalProperties must be false")
    require(set(schema["required"]) == set(schema["properties"]), "every property must be required")
    return schema


def fingerprint(*values):
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


def from_data_url(url):
    header, _, data = url.partition(",")
    require(header in ("data:image/png;base64", "data:image/jpeg;base64", "data:image/webp;base64"), "bad image URL")
    return base64.b64decode(data, validate=True)


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
