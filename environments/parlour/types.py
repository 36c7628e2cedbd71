"""The action, state and settings of the parlour. Each game has settings of its own."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Action, Frozen

from .._shared import plans, tangles
from .squares import mask_of, rectangle

Outcome = Literal["playing", "won", "lost"]


class Play(Action):
    """Make one or more moves in order. A move that is not allowed is not made, and neither are those after it."""

    moves: list[Annotated[str, Field(max_length=40)]] = Field(
        min_length=1, max_length=80, description="Each is written as the rules say."
    )


class State(Frozen):
    """The state that a spec's conditions can read."""

    outcome: Outcome
    moves: list[str]
    """The moves that the player has made."""


class Initial(Frozen):
    """The settings that a spec gives in `initial`. The game decides which others there are."""

    game: Literal[
        "blackout",
        "clobber",
        "crates",
        "dominoes",
        "fold",
        "four",
        "lock",
        "puppets",
        "reversi",
        "snarl",
        "tumblers",
        "vault",
    ] = "crates"
    effort: int = Field(default=1, ge=1, le=20, description="How many times as long the search for a case may take.")


class Room(Initial):
    """The settings of a game that is played on a floor with gaps in it."""

    width: int = Field(default=6, ge=4, le=7)
    height: int = Field(default=5, ge=4, le=7)
    floor: int = Field(default=22, ge=15, description="The number of squares that are not walls.")

    @property
    def board(self) -> int:
        """The mask of all squares, with or without a wall."""
        return mask_of(rectangle(self.width, self.height))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.floor > self.width * self.height:
            raise ValueError("`floor` must be at most `width` times `height`")
        return self


class CratesInitial(Room):
    """The settings of the crate puzzle."""

    crates: int = Field(default=3, ge=2, le=8)
    colours: int = Field(default=1, ge=1, le=4, description="A crate belongs on any pad of its colour.")
    ice: bool = Field(default=False, description="A crate slides until something stops it.")
    detour: int = Field(default=6, ge=2, le=60, description="The pushes needed beyond those that look necessary.")
    spare: int = Field(default=4, ge=0, description="The pushes allowed beyond the fewest.")


class BlackoutInitial(Room):
    """The settings of the robot in the dark."""

    starts: int = Field(default=3, ge=3, le=24, description="The number of squares where the robot may be.")
    pits: int = Field(default=1, ge=0, le=2)
    detour: int = Field(default=3, ge=1, le=20, description="The moves needed beyond the walk from the farthest start.")
    spare: int = Field(default=0, ge=0, description="The moves allowed beyond the fewest.")

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.starts + self.pits >= self.floor:
            raise ValueError("`floor` must be more than `starts` and `pits` together")
        return self


class PuppetsInitial(Room):
    """The settings of the puppet theatre."""

    puppets: int = Field(default=2, ge=2, le=5)
    rehearsal: int = Field(default=12, ge=8, description="The pulls allowed before the performance.")
    moves: int = Field(default=5, ge=4, le=20, description="The fewest that bring the puppets home.")
    positions: int = Field(default=0, ge=0, description="A search for the solution visits at least this many.")
    spare: int = Field(default=0, ge=0, description="The pulls allowed beyond the fewest.")


class TumblersInitial(Initial):
    """The settings of the tile machine."""

    colours: Literal[4, 6] = 4
    levers: int = Field(default=4, ge=3, le=6)
    rehearsal: int = Field(default=12, ge=10, description="The pulls allowed before the performance.")
    moves: int = Field(default=4, ge=3, le=13, description="The fewest that make the pattern.")
    positions: int = Field(default=0, ge=0, description="A search for the solution visits at least this many.")
    spare: int = Field(default=0, ge=0, description="The pulls allowed beyond the fewest.")


class LockInitial(Initial):
    """The settings of the combination lock."""

    wheels: int = Field(default=4, ge=4, le=6)
    digits: int = Field(default=6, ge=5, le=6)
    codes: int = Field(default=5, ge=4, le=18, description="The number of codes that fit the earlier tests.")
    bits: int = Field(default=3, ge=1, le=16, description="About one test in 2 to this power tells them all apart.")


class MazeInitial(Initial):
    """The settings of a game in a maze that doors divide into rooms."""

    cells_per_room: ClassVar[int] = 20
    size: plans.Size = Field(default=(18, 11), description="The width and height of the maze, in cells.")
    rooms: int = Field(default=8, ge=7, le=24)
    loops: int = Field(default=2, ge=1, le=16, description="The most doors beyond those that join the rooms.")

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.size[0] * self.size[1] < self.cells_per_room * self.rooms:
            raise ValueError(f"`size` must give each of the `rooms` at least {self.cells_per_room} cells")
        return self


class VaultInitial(MazeInitial):
    """The settings of the maze with keys."""

    moves: int = Field(default=5, ge=4, le=12, description="The number of doors to aim for in a shortest solution.")


class FoldInitial(MazeInitial):
    """The settings of the maze with wolves and sheep."""

    animals: int = Field(default=2, ge=2, le=3, description="The number of wolves, and of sheep.")
    moves: int = Field(default=3, ge=3, le=10, description="The number of gates to aim for in the best solution.")


class SnarlInitial(Initial):
    """The settings of the heap of cords."""

    size: tangles.Size = Field(default=(14, 8), description="The width and height of the heap, in squares.")
    moves: int = Field(default=3, ge=2, le=10, description="The number of cords to lift.")


class DuelInitial(Initial):
    """The settings of a game against an opponent."""

    squares_per_move: ClassVar[int] = 3
    squares: int = Field(default=12, ge=5, le=28, description="The number of empty squares at the start.")
    bits: int = Field(default=4, ge=1, le=30, description="Plausible moves win about once in 2 to this power.")
    moves: int = Field(default=2, ge=2, le=7, description="The player needs at least this many against the opponent.")

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.moves > max(self.squares // self.squares_per_move, 2):
            raise ValueError(f"each of the `moves` needs {self.squares_per_move} `squares`")
        return self


class ReversiInitial(DuelInitial):
    """The settings of a Reversi ending."""

    squares: int = Field(default=6, ge=5, le=16, description="The number of empty squares at the start.")


class FourInitial(DuelInitial):
    """The settings of an ending of four in a row."""

    squares: int = Field(default=12, ge=10, le=28, description="The number of empty squares at the start.")


class ClobberInitial(DuelInitial):
    """The settings of Clobber."""

    squares_per_move: ClassVar[int] = 4
    squares: int = Field(default=12, ge=10, le=24, description="The number of stones at the start.")


class DominoesInitial(DuelInitial):
    """The settings of the domino game."""

    squares_per_move: ClassVar[int] = 5
    squares: int = Field(default=12, ge=10, le=26, description="The number of empty squares at the start.")
