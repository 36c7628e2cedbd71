"""The types that an environment's state extends, to take part in the delayed-reveal suite."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from .base import Frozen

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Sight = Literal["seen", "unseen"]
Contents = dict[str, int]
"""How many there are of each kind of thing."""

SETUP, GAP, REVEAL = 1, 2, 3
"""The numbers of the three steps of a case."""
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SYNONYMS = {str(digit): word for digit, word in enumerate(_NUMBERS)} | {"single": "one", "pair": "two"}
"""The standard word for each other way of saying a number."""
_SYNONYMS |= dict.fromkeys(("0", "zero", "empty", "none", "bare"), "nothing")
_STOP_WORDS = {"a", "an", "the", "and", "of", "in", "on", "at", "to", "is", "are", "it", "as", "than", "with", "from"}
"""Words that carry no meaning of their own."""


class Task(Frozen):
    """The last shot: who does what to which thing, and what it should then show."""

    actor: Words = Field(default="a hand", description="Who acts in the last shot.")
    operation: Words = Field(description="What they do, such as `lifts the lid of the tin`.")
    object: Words = Field(description="What the answer is in, such as `the tin`.")
    target: Words = Field(description="The answer, such as `two red balls`.")
    others: tuple[Words, ...] = Field(default=(), description="The other answers that a guess might give.")

    @model_validator(mode="after")
    def _answers_differ(self) -> Self:
        answers = [answer.lower() for answer in (self.target, *self.others)]
        if len(set(answers)) < len(answers):
            raise ValueError("`target` and each of `others` must be different answers")
        return self

    @property
    def chance(self) -> float | None:
        """The chance that a guess among the answers is right, or None if no other answers are listed."""
        return 1 / (1 + len(self.others)) if self.others else None

    def named_in(self, prompt: str) -> tuple[str, ...]:
        """Return the words of a prompt that give the answer away. They fit the target, and not all other answers."""
        target, others = _stems(self.target), [_stems(other) for other in self.others]
        shared = set.intersection(*others) if others else set()
        telling = target - shared - _stems(self.object) - _stems(self.operation) - _STOP_WORDS
        return tuple(dict.fromkeys(word for word in _words_in(prompt) if _stem(word) in telling))


class Hideout(Frozen):
    """What can be seen of one container."""

    cover: Literal["open", "closed"]
    lining: Sight
    floor: Literal["bare", "covered"]
    """Whether anything at all covers its floor, so that a thing of an unknown kind is not read as nothing."""
    things: Contents


class Hiding(Frozen):
    """The base of a shadow's `Seen` in this suite."""

    hideouts: dict[str, Hideout]
    in_sight: dict[str, Sight]
    """Whether each kind of thing, and the lining, can be seen anywhere in the scene."""


class Hidden(Hiding):
    """The base of a shadow's `State` in this suite."""

    contents: dict[str, Contents]
    """What each hideout holds, even while it is closed."""
    asked: str
    """The hideout that the last shot opens."""
    task: Task


def number_word(count: int) -> str:
    """Return the English word for a number from 0 to 12."""
    return _NUMBERS[count]


def _words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _stem(word: str) -> str:
    return _SYNONYMS.get(word) or (
        word if word in _STOP_WORDS else re.sub(r"(?:(?<=[xh])|(?<=ss))es$|(?<!s)s$", "", word)
    )


def _stems(text: str) -> set[str]:
    return set(map(_stem, _words_in(text)))
