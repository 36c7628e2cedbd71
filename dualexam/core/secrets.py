"""Keeps API keys out of everything that is stored or printed."""

import re

HIDDEN = "[hidden]"
_LOOKS_LIKE_KEY = re.compile(
    r"(?<![\w/-])(?:sk-[\w*-]{12,}|(?:gsk|hf|xai)[_-][A-Za-z0-9]{20,}|AIza[\w-]{20,})|(?<=Bearer )\S{8,}"
)
_known: frozenset[str] = frozenset()


def remember(secret: str) -> None:
    """From now on this value is hidden, unless it is a local server's placeholder, such as `EMPTY` or `anything`.

    Replacing a plain word wherever it stands would damage the evidence.
    """
    global _known
    if len(secret) >= 16 or (len(secret) >= 8 and not secret.isalpha()):
        _known |= {secret}


def scrub(text: str) -> str:
    """Hides the keys in use, and changes nothing else: evidence must stay as it was received."""
    for secret in _known:
        text = text.replace(secret, HIDDEN)
    return text


def scrub_message(text: str) -> str:
    """Also hides whatever has the shape of a key."""
    return _LOOKS_LIKE_KEY.sub(HIDDEN, scrub(text))


def holds_key(text: str) -> bool:
    return scrub_message(text) != text
