"""Keeps keys and passwords out of everything that is stored or printed.

Three kinds of text are treated differently. Evidence must stay as it was received, so only a key that cannot be
anything else is removed from it. Messages lose whatever may be a secret. In settings, a marker replaces each secret,
and `restore` fills it in again from the config or the environment when a run is resumed.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

HIDDEN = "[hidden]"
_MARKER = re.compile(r"\[hidden(?::(\w+))?(?:#([0-9a-f]{4}))?\]")
"""The marker that replaces a secret. It may name the environment variable that held the secret.

For a value that only looks like a secret, it also holds a short digest. Such a value may instead choose the model, and
so must not change when a run is resumed.
"""
_LOOKS_LIKE_KEY = re.compile(
    r"(?<![\w/-])(?:sk-[\w*-]{12,}|(?:gsk|hf|xai|gh[pos]|r8)[_-][A-Za-z0-9]{20,}|AIza[\w-]{20,}|AKIA[A-Z0-9]{16}"
    r"|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)|(?<=Bearer )[^\s\"'\[][^\s\"']{7,}"
)
_USER = r"""[^\s/?"']+|[^\s/:@"']+:(?!\d+[/?])[^\s"']+"""
_URL = re.compile(rf"""(?<![\w+.-])[a-z][\w+.-]{{1,20}}://(?:(?P<user>{_USER})@)?[^\s/"']*(?P<path>[^\s"']*)""")
_VALUE = r"""(?:(?:Bearer|Basic|Token) )?(?P<value>(?<=")[^"]+|(?<=')[^']+|(?:[^\s"'&,;]|,(?![\s"']|\w+=))+)"""
_NAMED_VALUES = (
    re.compile(rf"""(?<![\w-])(?=--?(?P<name>[A-Za-z][\w.-]{{0,60}})\s+["']?{_VALUE})"""),
    re.compile(rf"""(?<![A-Za-z0-9_])(?=(?P<name>[A-Za-z][\w.-]{{0,60}})["']?(?:=|: ?)["']?{_VALUE})"""),
)
"""Patterns for a name with its value: `--api-key VALUE`, or `KEY=VALUE` and its forms in a query, a header or JSON."""
_LOGIN = re.compile(r"""(?<![\w-])(?:-u|--(?:\w+-)?(?:user|login))[ =]+["']?[^\s:"']+:(?P<value>[^\s"']{6,})""")
_ARGUMENT = re.compile(r"""(?<![\w-])(?P<name>--?\w[\w-]{0,60} +|[\w-]{1,60}=)["']?(?P<value>[^\s"'&;]{16,})""")
_SECRET_NAME = re.compile(
    r"(key|api.?keys|token|passwd|passphrase|credentials?|authorization|cookie|signature)[_-]?\d*$|secret|password"
    r"|(^|[_.-])(auth|pass|pwd?|pat|sig)$"
)
_LOCATION_NAME = re.compile(r"[_-](env|file|path)$")
_HARMLESS_NAME = re.compile(
    r"(^|[_.-])(eos|bos|pad|unk|sep|cls|mask|stop|start|end|placeholder|trigger|sort|cache|public|max|min|ckpt"
    r"|checkpoint|dict|weights?|prompt|caption|column|primary|partition)[_.-](key|token)$"
)
"""Names such as `eos_token` and `state_dict_key`, whose values are not secrets."""
_IDENTIFIER = re.compile(
    r"(^|[_.-])(revision|rev|commit|sha\d*|hash|checksum|version|model|ckpt|checkpoint|lora|run|seed|id|name"
    r"|devices?|dir|path|file|out|output)$"
)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_PLACEHOLDERS = frozenset({"lm-studio", "not-needed", "anything", "placeholder", "sk-no-key-required"})
_MIN_LENGTH = 6
_known: frozenset[str] = frozenset()
"""The secrets that are hidden in messages."""
_unmistakable: frozenset[str] = frozenset()
"""The secrets that are too random to be ordinary text, which are hidden in evidence too."""


def remember(secret: str) -> None:
    """Hide this value in messages from now on, and in evidence too if it is too random to be ordinary text."""
    global _known, _unmistakable
    if secret not in _PLACEHOLDERS and len(secret) >= (8 if secret.isalpha() else _MIN_LENGTH):
        _known |= {secret}
    if len(secret) >= 12 and _is_random(secret, 8):
        _unmistakable |= {secret}


def remember_exported() -> None:
    """Remember the secrets in the environment, which a child process inherits and may print."""
    for name, value in os.environ.items():
        if _is_secret(name, value):
            remember(value)


def scrub(text: str) -> str:
    """Return evidence with the unmistakable keys that are in use hidden, and nothing else changed."""
    for secret in _unmistakable:
        text = text.replace(secret, HIDDEN)
    return text


def scrub_message(text: str) -> str:
    """Return a message with all keys in use hidden, as well as whatever looks like a key and the secrets in URLs."""
    text = scrub(text)
    for secret in _known:
        text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", HIDDEN, text)
    for start, end in _merged(_spans_in_urls(text)):
        text = text[:start] + HIDDEN + text[end:]
    return _LOOKS_LIKE_KEY.sub(HIDDEN, text)


def holds_key(text: str) -> bool:
    """Return whether a text has a key of a well-known shape in it."""
    return _LOOKS_LIKE_KEY.search(text) is not None


def hide(value: Any, name: str = "", *, is_free_form: bool = False) -> Any:
    """Return settings with a marker for each secret, and remember those secrets.

    Command lines and the values under `env` or `extra_body` are free-form. There, a random string counts as a secret
    under any name, unless the name says that it is an identifier.
    """
    if isinstance(value, dict):
        is_free_form |= name in ("env", "extra_body")
        return {key: hide(item, key, is_free_form=is_free_form) for key, item in value.items()}
    if isinstance(value, list):
        return [hide(item, name, is_free_form=is_free_form) for item in value]
    if isinstance(value, int) and not isinstance(value, bool) and _is_secret(name, str(value)):
        return _marker_for(str(value))
    if not isinstance(value, str):
        return value
    if _is_secret(name, value):
        return _marker_for(value)
    for start, end in _merged(_spans(value)):
        value = value[:start] + _marker_for(value[start:end]) + value[end:]
    if is_free_form and _may_be_secret(name, value):
        return _marker_for(value, with_digest=True)
    for found in reversed(list(_ARGUMENT.finditer(value))):
        if _may_be_secret(found["name"].strip("-= "), found["value"]):
            marker = _marker_for(found["value"], with_digest=True)
            value = value[: found.start("value")] + marker + value[found.end("value") :]
    return value


def stands_for(stored: object, value: object) -> bool:
    """Return whether a stored string is this value with markers in place of its secrets."""
    if not (isinstance(stored, str) and isinstance(value, str | int) and _MARKER.search(stored)):
        return False
    parts = _MARKER.split(stored)
    texts, digests = parts[::3], parts[2::3]
    pattern = "".join(re.escape(text) + f"({_secret_between(text, after)})" for text, after in pairwise(texts))
    found = re.fullmatch(pattern + re.escape(texts[-1]), str(value), re.DOTALL)
    return found is not None and all(
        digest in (None, _digest(secret)) for digest, secret in zip(digests, found.groups(), strict=True)
    )


def restore(stored: Any, written: Any, name: str = "") -> Any:
    """Return stored settings with their secrets, from the settings as they are `written` now or the environment.

    A marker that neither can fill is left in.
    """
    if isinstance(stored, dict):
        given = written if isinstance(written, dict) else {}
        return {key: restore(item, given.get(key), key) for key, item in stored.items()}
    if isinstance(stored, list):
        listed = dict(enumerate(written)) if isinstance(written, list) else {}
        return [restore(item, listed.get(index), name) for index, item in enumerate(stored)]
    if not (isinstance(stored, str) and _MARKER.search(stored)):
        return stored
    if stands_for(stored, written):
        return written
    filled = _MARKER.sub(lambda marker: os.environ.get(marker[1] or "") or marker[0], stored)
    candidates = [os.environ.get(name, "")] if _MARKER.fullmatch(filled) else os.environ.values()
    return next((value for value in candidates if stands_for(filled, value)), filled)


def unfilled(value: Any, path: str = "") -> Iterator[str]:
    """Yield the place of each marker, with the variable that it names if it names one."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from unfilled(item, f"{path}.{key}" if path else str(key))
    elif isinstance(value, str):
        yield from (f"{path} (from {marker[1]})" if marker[1] else path for marker in _MARKER.finditer(value))


def _secret_between(before: str, after: str) -> str:
    """Return a pattern that matches one secret, and cannot swallow further arguments or parts of a query."""
    if before.endswith(("'", '"')):
        return f"[^{before[-1]}]+"
    return ".+" if not (before or after) else r"\S+" if after.startswith("@") else r"[^\s&;]+"


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each secret in a setting."""
    yield from _spans_in_urls(text)
    yield from (found.span() for found in _LOOKS_LIKE_KEY.finditer(text))
    yield from _named_spans(text)
    yield from (found.span("value") for found in _LOGIN.finditer(text) if not _MARKER.search(found["value"]))
    exported = (
        value for name, value in os.environ.items() if len(value) >= 12 and value in text and _is_secret(name, value)
    )
    for secret in {*_unmistakable, *filter(lambda value: _is_random(value, 8), exported)}:
        yield from (found.span() for found in re.finditer(re.escape(secret), text))


def _named_spans(text: str, offset: int = 0) -> Iterator[tuple[int, int]]:
    for found in (found for pattern in _NAMED_VALUES for found in pattern.finditer(text)):
        if _is_secret(found["name"], found["value"]) and not found["value"].startswith("-"):
            yield offset + found.start("value"), offset + found.end("value")


def _spans_in_urls(text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of passwords, tokens in place of a user name, random parts of paths, and secrets in queries."""
    for url in _URL.finditer(text):
        user, colon, password = (url["user"] or "").partition(":")
        if _MARKER.search(url["user"] or ""):
            pass
        elif password:
            yield url.start("user") + len(user + colon), url.end("user")
        elif _is_random(user, 8):
            yield url.span("user")
        if url[0].startswith(("http", "ws")):
            parts = re.finditer(r"(?<=[/=])[\w%+-]{16,}=*(?=[/?&]|$)", url["path"])
            random = (part for part in parts if _is_random(part[0], 12) and not _is_words(part[0]))
            yield from ((url.start("path") + part.start(), url.start("path") + part.end()) for part in random)
        yield from _named_spans(url["path"], url.start("path"))


def _merged(spans: Iterator[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join the spans that overlap, and return them from the last to the first."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged[::-1]


def _is_secret(name: str, value: str) -> bool:
    name = name.lower()
    if len(value) < _MIN_LENGTH or not _SECRET_NAME.search(name) or _LOCATION_NAME.search(name) or name == "pwd":
        return False
    if _HARMLESS_NAME.search(name):
        return False
    is_path = value.startswith(("/", "~", "./")) and os.path.exists(os.path.expanduser(value))  # noqa: PTH110, PTH111
    return not (is_path or value in _PLACEHOLDERS or _MARKER.search(value) or re.fullmatch(r"\{\w+\}|<.*>", value))


def _may_be_secret(name: str, value: str) -> bool:
    """Return whether a value is one random token that is neither a file name nor named as an identifier."""
    is_token = re.fullmatch(r"[\w+=][\w+/=.:,-]*", value) and not re.search(r"://|\.[a-z]{2,11}\d?$", value)
    if not is_token or _IDENTIFIER.search(name.lower()) or os.path.exists(value):  # noqa: PTH110
        return False
    return _UUID.search(value) is not None or (_is_random(value, 16) and not _is_words(value))


def _is_words(text: str) -> bool:
    """Return whether most of a text is capitalised words, as in the name of a model or a class."""
    words = (word for word in re.findall(r"[A-Z][a-z]{3,}", text) if re.search(r"(?i)[aeiou]", word))
    return sum(map(len, words)) >= 0.65 * len(text)


def _is_random(text: str, shortest: int) -> bool:
    """Return whether a text has a run of `shortest` or more characters that mixes digits or cases as no word does."""
    for run in re.findall(rf"[A-Za-z0-9]{{{shortest},}}", text):
        kinds = re.findall(r"[0-9]+|[a-z]+|[A-Z]+", run)
        if len(kinds) >= (4 if re.search(r"[0-9]", run) else 8) or (len(run) >= 20 and len(set(run)) >= 12):
            return True
    return False


def _marker_for(secret: str, *, with_digest: bool = False) -> str:
    remember(secret)
    names = (name for name, value in sorted(os.environ.items()) if value == secret and re.fullmatch(r"\w+", name))
    variable = f":{name}" if (name := next(names, None)) else ""
    return f"[hidden{variable}{f'#{_digest(secret)}' if with_digest else ''}]"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:4]
