r"""The functions with which conditions find an answer in a model's reply, and compare it with the right one.

Each raises `ValueError` if its text holds no answer of its kind, which fails the condition. This module imports only
the standard library, because the child process that evaluates costly conditions needs it.
"""

import re
import unicodedata
from fractions import Fraction

NO_ANSWER = "holds no"
"""Words that the message of every error in this module has."""

_SEARCHED_CHARACTERS = 20_000
_TAGGED = re.compile(r"<answer>((?:(?!<answer>).)*?)</answer>", re.DOTALL | re.IGNORECASE)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_ANNOUNCED = re.compile(r"\banswer[*_ ]*+(?:is\b[*_ ]*+:?|:)[*_\s]*+(?=(.+))", re.IGNORECASE)
_LATEX_TEXT = re.compile(r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([, \u00a0\u202f])\d{3}(?:\1\d{3})*(?!\d)")
_NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:\d+/[1-9]\d*(?![.\d]\d)|(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d{1,3}\b)?)")
_WORD_ENDS = ",;:!?\"'`*_()[]{}$\u2018\u2019\u201c\u201d\u00ab\u00bb"
_LETTER = re.compile(r"\(([A-Za-z])\)|(?<![\w.'])([A-Z])(?![\w']|\.\w)(?<![AI](?= (?!is\b|or\b|and\b)[a-z]))")
_LEADING_LETTER = re.compile(r"\(?([A-Z])\b(?!\)?[., ]*(?:or|and|,|/) *\(?[A-Z]\b)")


def final(reply: str) -> str:
    """Return the part of a reply that gives its final answer, or the whole reply if no part is marked as that.

    It is the last `<answer>` tag, or else the last LaTeX box, or else what follows the last "answer is" or "answer:".
    """
    end = reply[-_SEARCHED_CHARACTERS:]
    found: list[str] = _TAGGED.findall(end) or _BOXED.findall(end) or _ANNOUNCED.findall(end)
    return _LATEX_TEXT.sub(r"\1", found[-1]).strip() if found else reply.strip()


def normalised(text: str) -> str:
    """Return text without case, extra spaces, the punctuation around words, and a leading English article."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    words = [word for each in plain.split() if (word := each.lstrip(_WORD_ENDS).rstrip(f".{_WORD_ENDS}"))]
    return " ".join(words[1:] if words[1:] and words[0] in ("a", "an", "the") else words) or plain.strip()


def number(reply: str) -> float:
    """Return the number in a reply: the first of its final answer after any "=", or else the reply's last."""
    return float(_exact_number(reply))


def choice(reply: str) -> str:
    """Return the capital letter of the one option that a reply chooses."""
    answer = re.sub(r"[*_`$]", "", final(reply))[-_SEARCHED_CHARACTERS:]
    if re.fullmatch(r"[a-z]", letter := normalised(answer)):
        return letter.upper()
    last_line = answer.rpartition("\n")[2]
    for text in (answer, last_line):
        letters = {(bracketed or bare).upper() for bracketed, bare in _LETTER.findall(text)}
        if len(letters) == 1:
            return str(letters.pop())
    if answer == last_line and (leading := _LEADING_LETTER.match(answer)) and leading[1] in letters:
        return leading[1]
    raise ValueError(f"{reply[:80]!r} {NO_ANSWER} single letter of a choice")


def same_text(reply: str, right: object) -> bool:
    """Return whether a reply's final answer is the right text, or one of a list of them, once both are normalised."""
    return not _accepted(right).isdisjoint({normalised(final(reply)), normalised(reply)})


def contains_text(reply: str, right: object) -> bool:
    """Return whether a reply's final answer has the right text, or one of a list of them, as whole words."""
    answer = f" {normalised(final(reply))} "
    return any(f" {each} " in answer for each in _accepted(right))


def same_number(reply: str, right: object, tolerance: object = 0) -> bool:
    """Return whether a reply's number is within `tolerance` of the right one. Decimals are compared to 12 digits."""
    wanted, allowed = _exact_number(str(right)), _exact_number(str(tolerance))
    rounding = 0 if wanted.denominator == 1 else abs(wanted) / 10**12
    return abs(_exact_number(reply) - wanted) <= allowed + rounding


def same_choice(reply: str, right: object, options: object = ()) -> bool:
    """Return whether a reply chooses the right option. With a list of `options`, either may be an option's text."""
    texts = [normalised(str(each)) for each in options] if isinstance(options, list) else []

    def letter(text: str) -> str:
        said = normalised(final(text))
        is_a_letter = len(said) == 1 and "a" <= said < chr(ord("a") + len(texts))
        return chr(ord("A") + texts.index(said)) if said in texts and not is_a_letter else choice(text)

    wanted = letter(str(right))
    if texts and ord(wanted) - ord("A") >= len(texts):
        raise ValueError(f"the list of {len(texts)} options {NO_ANSWER} option {wanted}")
    return letter(reply) == wanted


def _accepted(right: object) -> set[str]:
    if texts := {normalised(str(each)) for each in (right if isinstance(right, list) else [right])} - {""}:
        return texts
    raise ValueError(f"{right!r} {NO_ANSWER} text")


def _exact_number(reply: str) -> Fraction:
    answer = final(reply)
    text = answer[-_SEARCHED_CHARACTERS:].replace("\u2212", "-").replace("{,}", ",").replace("\\$", "").replace("$", "")
    text = _THOUSANDS.sub(lambda found: found[0].replace(found[1], ""), _LATEX_FRACTION.sub(r"\1/\2", text))
    is_marked = answer != reply.strip()
    found = _NUMBER.findall(re.sub(r"(?<=\d) ?\([^()]*\)", "", text).rpartition("=")[2] if is_marked else text)
    if not found or len(written := found[0 if is_marked else -1]) > 1000:
        raise ValueError(f"{reply[:80]!r} {NO_ANSWER} number")
    return Fraction(written.replace(",", "."))
