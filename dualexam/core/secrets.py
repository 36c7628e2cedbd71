"""Keeps API keys out of everything that is stored or printed."""

import re

HIDDEN = "[hidden]"
_SHORTEST = 8  # Anything shorter is a local server's placeholder, and replacing it would damage ordinary text.
_LOOKS_LIKE_KEY = re.compile(
    r"(?<![\w/-])(?:sk-[\w*-]{12,}|(?:gsk|hf|xai)[_-][A-Za-z0-9]{20,}|AIza[\w-]{20,})|(?<=Bearer )\S{8,}"
)
_known: frozenset[str] = frozenset()


def remember(secret: str) -> None:
    """From now on, `scrub` hides this value."""
    global _known
    if len(secret) >= _SHORTEST:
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
