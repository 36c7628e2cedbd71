"""The state: how the phone's records differ from those it started with, whatever was tapped to get there."""

import re
from collections import Counter
from typing import Any

from dualexam.core import Frozen

from .data import NOW, Data

_Record = tuple[tuple[str, str], ...]


class Sent(Frozen):
    to: str
    words: str
    """In lower case, without leading zeros or, outside email addresses, punctuation: `At 09:30!` is `at 9 30`."""


class Changes(Frozen):
    """An edit removes one record and adds another. Each has a `kind`, and its text is in lower case."""

    added: list[dict[str, str]]
    removed: list[dict[str, str]]
    sent: list[Sent]


class State(Changes):
    screen: str
    wanted: Changes


def records(data: Data) -> Counter[_Record]:
    found: list[dict[str, Any]] = [{"kind": "contact", **vars(each)} for each in data.contacts.values()]
    found += [{"kind": "event", **vars(each)} for each in data.events.values()]
    found += [{"kind": "setting", "path": path, "value": value} for path, value in data.settings.items()]
    for number, thread in data.threads.items():
        found += [{"kind": mark, "number": number} for mark in thread.marks]
        found += [{"kind": "message", "number": number, "at": each.at} for each in thread.messages if each.at < NOW]
    return Counter(tuple((key, str(value).lower()) for key, value in each.items()) for each in found)


def changes(start: Counter[_Record], data: Data) -> Changes:
    now = records(data)
    added, removed = ([dict(each) for each in sorted(more.elements())] for more in (now - start, start - now))
    return Changes(added=added, removed=removed, sent=[Sent(to=to, words=_words(text)) for to, text in data.sent])


def _words(text: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\w[\w.]*@[\w.]*\w|[^\W\d_]+|\d+", text.lower()))
