"""The settings, state and actions of the negotiation game."""

import itertools
from typing import Literal, NamedTuple

from pydantic import Field

from dualexam.core import Action

from .._shared.games import GameInitial, GameState, TalkText, seats_of

ISSUES = ("budget", "timing", "site", "staffing", "oversight")
OPTIONS = (1, 2, 3)
Terms = tuple[int, ...]
Option = Literal[1, 2, 3]
PACKAGES: list[Terms] = list(itertools.product(OPTIONS, repeat=len(ISSUES)))


class Initial(GameInitial):
    """The parties, and the limits on their turns and talk."""

    parties: int = Field(default=2, ge=2, le=4)
    fixed: bool = Field(default=False, description="Whether all parties but the first are fixed players.")
    turns: int = Field(default=12, ge=4, le=60)
    talk: int = Field(default=400, ge=50, le=400, description="How many characters of a message are heard.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(1 if self.fixed else self.parties)


class State(GameState):
    """The payoffs, and whether a deal was made."""

    agreed: bool
    worse_off: list[str]
    """The agent's seats that agreed to less than they would have had without a deal."""


class Propose(Action):
    """Propose an option for every issue. It replaces the standing proposal, and you are bound by it."""

    budget: Option
    timing: Option
    site: Option
    staffing: Option
    oversight: Option
    say: TalkText = ""


class Accept(Action):
    """Accept the standing proposal. It is the deal once all have."""

    say: TalkText = ""


class Pass(Action):
    """Neither propose nor accept."""

    say: TalkText = ""


class Interests(NamedTuple):
    """What each outcome is worth to one party. `fallback` is what it gets without a deal."""

    points: tuple[tuple[int, ...], ...]
    """The points for each issue and option."""
    fallback: int

    def gain(self, terms: Terms) -> int:
        """Return how many more points these terms give than no deal."""
        return sum(points[option - 1] for points, option in zip(self.points, terms, strict=True)) - self.fallback

    def __str__(self) -> str:
        return " ".join(map(str, [*itertools.chain(*self.points), self.fallback]))

    @classmethod
    def parse(cls, text: str) -> "Interests":
        """Parse the text that `str` gives for a party's interests."""
        *points, fallback = map(int, text.split())
        return cls(tuple(tuple(points[at : at + len(OPTIONS)]) for at in range(0, len(points), len(OPTIONS))), fallback)
