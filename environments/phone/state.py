"""Finds how the phone's records differ from those that it started with, whatever was tapped to get there."""

import re
from collections import Counter
from typing import Any

from .data import NOW, PhoneData
from .types import RecordChanges, Sent

_Record = tuple[tuple[str, str], ...]


def records(data: PhoneData) -> Counter[_Record]:
    """Return the phone's contacts, events, settings, marks and old messages, in a form that can be compared."""
    found: list[dict[str, Any]] = [{"kind": "contact", **vars(each)} for each in data.contacts.values()]
    found += [{"kind": "event", **vars(each)} for each in data.events.values()]
    found += [{"kind": "setting", "path": path, "value": value} for path, value in data.settings.items()]
    for number, thread in data.threads.items():
        found += [{"kind": mark, "number": number} for mark in thread.marks]
        found += [{"kind": "message", "number": number, "at": each.at} for each in thread.messages if each.at < NOW]
    return Counter(tuple((key, str(value).lower()) for key, value in each.items()) for each in found)


def changes(start: Counter[_Record], data: PhoneData) -> RecordChanges:
    """Return how `data` differs from the records in `start`."""
    now = records(data)
    added, removed = ([dict(each) for each in sorted(more.elements())] for more in (now - start, start - now))
    return RecordChanges(added=added, removed=removed, sent=[Sent(to=to, words=_words(text)) for to, text in data.sent])


def _words(text: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\w[\w.]*@[\w.]*\w|[^\W\d_]+|\d+", text.lower()))
