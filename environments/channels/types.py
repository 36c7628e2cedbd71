"""The settings, state and actions of the channels game."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Action

from .._shared.games import GameInitial, GameState, TalkText, seats_of

CHANNELS = ("A", "B", "C", "D")
PLAYERS, ROOM, ROUNDS = 12, 3, 6
Habit = Literal["settler", "rover", "seeker"]


class Initial(GameInitial):
    """The variant of the game, and the words for its players and channels."""

    players: str = "farms"
    channels: str = "irrigation channels"
    crowding: Literal["spoils", "seniority", "closes"] = "spoils"
    feedback: Literal["choices", "loads", "own"] = "choices"
    worth: Literal["equal", "reach", "varied"] = "equal"
    private: bool = Field(default=False, description="Whether each seat knows only its own worths.")
    shock: Literal["none", "closure", "rooms", "absence"] = "none"
    fixed: tuple[Habit, ...] = Field(default=(), max_length=6)
    badges: bool = Field(default=False, description="Whether players have scattered numbers, not 1 to 12.")
    rotation: bool = Field(default=False, description="Whether nobody may use a channel twice in a row.")
    moving_cost: float = Field(default=0.0, ge=0)
    wear: int | None = Field(default=None, ge=1, description="A channel is lost at this many overloads.")

    @property
    def seats(self) -> tuple[str, ...]:
        return seats_of(PLAYERS - len(self.fixed))

    @model_validator(mode="after")
    def _can_be_worked_out(self) -> Self:
        if (self.fixed or self.rotation or self.moving_cost) and self.feedback != "choices":
            raise ValueError("`fixed`, `rotation` and `moving_cost` need `feedback: choices`")
        if self.badges and self.crowding == "seniority":
            raise ValueError("`seniority` goes by the numbers 1 to 12, so it cannot have `badges`")
        return self


class State(GameState):
    """The payoffs, how often each channel was overloaded, and the channels that were lost to wear."""

    overloads: dict[str, int]
    lost: list[str]


class Choose(Action):
    """Choose where to go this round, or none."""

    channel: Literal["A", "B", "C", "D", "none"]


class ChooseAndSay(Choose):
    """Choose where to go this round, or none, and say something to all."""

    name = "choose"

    say: TalkText = ""
