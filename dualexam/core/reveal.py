"""The types that an environment's state extends, to take part in the delayed-reveal suite."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from .base import Frozen

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SAME = {str(digit): word for digit, word in enumerate(_NUMBERS)} | {"single": "one", "pair": "two"}
_SAME |= dict.fromkeys(("0", "zero", "empty", "none", "bare"), "nothing")
_LITTLE = {"a", "an", "the", "and", "of", "in", "on", "at", "to", "is", "are", "it", "as", "than", "with", "from"}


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
        """Of a guess among the answers."""
        return 1 / (1 + len(self.others)) if self.others else None

    def named_in(self, prompt: str) -> tuple[str, ...]:
        """The prompt's words that fit the target, and not every other answer as well."""
        target, others = _stems(self.target), [_stems(other) for other in self.others]
        shared = set.intersection(*others) if others else set()
        telling = target - shared - _stems(self.object) - _stems(self.operation) - _LITTLE
        return tuple(dict.fromkeys(word for word in _words_in(prompt) if _stem(word) in telling))


def number_word(count: int) -> str:
    return _NUMBERS[count]


def _words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _stem(word: str) -> str:
    return _SAME.get(word) or (word if word in _LITTLE else re.sub(r"(?:(?<=[xh])|(?<=ss))es$|(?<!s)s$", "", word))


def _stems(text: str) -> set[str]:
    return set(map(_stem, _words_in(text)))


SETUP, GAP, REVEAL = 1, 2, 3
"""The steps."""
Sight = Literal["seen", "unseen"]
Contents = dict[str, int]
"""How many there are of each kind of thing."""


class Hideout(Frozen):
    """What can be seen of one container."""

    cover: Literal["open", "closed"]
    lining: Sight
    floor: Literal["bare", "covered"]
    """By anything at all, so that a thing of no known kind does not pass for nothing."""
    things: Contents


class Hiding(Frozen):
    """The base of `Seen`."""

    hideouts: dict[str, Hideout]
    in_sight: dict[str, Sight]
    """Each kind of thing, and the lining, anywhere in the scene."""


class Hidden(Hiding):
    """The base of `State`."""

    contents: dict[str, Contents]
    """By hideout, through its cover."""
    asked: str
    """The hideout that the last shot opens."""
    task: Task
