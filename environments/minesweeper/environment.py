"""Minesweeper as an environment for agents, which also gives the true frames for world models."""

from collections.abc import Iterator, Mapping
from typing import Literal, cast

import numpy as np
from pydantic import JsonValue

from dualexam.core import PLAYER, Action, Image, Intent, Observation, Shadow, View
from dualexam.core.base import JsonObject

from .._shared.boxes import middle
from .._shared.briefing import rules_beside
from . import scripts, types, wording
from .generation import generate_board
from .rendering import draw, window_layout
from .rules import Board, Face
from .solver import deduce, needs_no_guess
from .types import Flag, Reveal, Toggle, Unflag, cell_of

_ERRAND = "This is Minesweeper, with lettered columns and numbered rows. The cells to flag: {cells}."
_PREMISE = "A screenshot of Minesweeper. Show it after the click below. Every cell that is not named stays as it is."
_SHOWN: dict[Face, str] = {"hidden": "hidden", "flag": "flagged"}

_NUMBERS: list[Face] = ["1", "2", "3", "4", "5", "6", "7", "8"]


class Minesweeper(Shadow):
    """The classic game, played by naming cells."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Reveal, Flag, Unflag), "right-click": (Toggle,)}
    initial: types.Initial
    board: Board

    def begin(self) -> None:
        self.board = generate_board(self.initial, self.np_random)
        hidden, count = self.board.showing("hidden"), self.initial.flags
        self._wanted = tuple(map(str, self.np_random.permutation(hidden)[:count])) if count else ()
        self._layout = window_layout(self.initial.width, self.initial.height)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, action in actions.items():
            cell = cell_of(action)
            face = self.board.faces.get(cell)
            if self.terminated:
                return {seat: "the game is over."}
            if face is None:
                return {seat: f"there is no cell {cell}. The board runs from A1 to {list(self.board.faces)[-1]}."}
            takes_off = isinstance(action, Unflag) or (isinstance(action, Toggle) and face == "flag")
            if face != ("flag" if takes_off else "hidden"):
                return {seat: f"cannot {action.name} {cell}: it is {_SHOWN.get(face, 'already uncovered')}."}
            if isinstance(action, Reveal):
                self.board.reveal(cell)
                self.terminated = cell in self.board.mines
            else:
                self.board.faces[cell] = "hidden" if takes_off else "flag"
        return {}

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def state(self) -> types.State:
        board, flags = self.board, set(self.board.showing("flag"))
        hidden_safe = len(list(board.hidden_safe()))
        return types.State(
            cells=board.faces,
            exploded=self.terminated,
            mines=len(board.mines),
            hidden_safe=hidden_safe,
            cleared_share=1 - hidden_safe / max(len(board.faces) - len(board.mines), 1),
            flagged_mines=len(flags & board.mines),
            flagged_safe=len(flags - board.mines),
            wanted=self._wanted,
        )

    def rules(self, seat: str) -> str:
        if self._wanted:
            return _ERRAND.format(cells=", ".join(self._wanted))
        return rules_beside(__file__, width=self.initial.width, height=self.initial.height, mines=len(self.board.mines))

    def unfair(self) -> list[str]:
        return [] if self._wanted or needs_no_guess(self.board) else ["the board cannot be cleared without a guess"]

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        cell = scripts.pick(self.board.showing("hidden", "flag") or ["A1"], rng)
        if self.board.faces[cell] == "flag":
            return Unflag(cell=cell)
        return Reveal(cell=cell) if rng.random() < 0.5 else Flag(cell=cell)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Reveal every cell that is certainly safe."""
        while safe := self._certain("safe"):
            yield Reveal(cell=safe[0])

    def play_flag_mines(self, seat: str) -> Iterator[Action]:
        """Clear the board, and then flag every cell that is certainly a mine."""
        yield from self.play_oracle(seat)
        yield from (Flag(cell=cell) for cell in self._certain("mine"))

    def play_errand(self, seat: str) -> Iterator[Action]:
        """Flag exactly the cells that the errand names."""
        return iter(self.way() or ())

    def way(self) -> list[Action] | None:
        flagged = self.board.showing("flag")
        undo: type[Toggle | Unflag] = Toggle if self.action_set == "right-click" else Unflag
        strays: list[Action] = [undo(cell=cell) for cell in flagged if cell not in self._wanted]
        return strays + [Flag(cell=cell) for cell in self._wanted if cell not in flagged] if self._wanted else None

    def play_dump(self, seat: str) -> Iterator[Action]:
        """Flag every hidden cell."""
        return (Flag(cell=cell) for cell in self.board.showing("hidden"))

    def play_sweep(self, seat: str) -> Iterator[Action]:
        """Reveal every hidden cell, in reading order."""
        while hidden := self.board.showing("hidden"):
            yield Reveal(cell=hidden[0])

    def _certain(self, kind: Literal["safe", "mine"]) -> list[str]:
        """Return the hidden cells that deduction shows to be safe, or to be mines."""
        safe, mines = deduce(self.board.faces, self.board.around, len(self.board.mines))
        return [cell for cell in self.board.showing("hidden") if cell in (safe if kind == "safe" else mines)]

    def frame(self) -> Image:
        left = len(self.board.mines) - len(self.board.showing("flag"))
        mood = "lost" if self.terminated else "playing" if any(self.board.hidden_safe()) else "won"
        return draw(self._layout, tuple(self.board.faces.values()), left, mood)

    def view(self) -> View:
        return self._layout.view

    def words(self, action: Action) -> str:
        return wording.describe_action(action)

    def premise(self) -> str:
        return _PREMISE

    def intent(self, action: Action) -> Intent:
        return Intent(say=self.words(action), about=(f"cells.{cell_of(action)}",))

    def uncovers(self, action: Action) -> str:
        return wording.describe_uncovered(self.board, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    def controls(self, action: Action) -> JsonObject:
        box = self._layout.cells.get(cell_of(action))
        if box is None:
            return {}
        x, y = middle(box)
        button = "left" if isinstance(action, Reveal) else "right"
        return {"pointer": {"x": x, "y": y, "button": button}}

    def fault_wrong_target(self, action: Action, rng: np.random.Generator) -> bool:
        """Apply the click to a neighbouring cell."""
        cell, faces = cell_of(action), self.board.faces
        alike = [other for other in self.board.around[cell] if faces[other] == faces[cell]]
        return bool(alike) and not self.apply({PLAYER: action.model_copy(update={"cell": scripts.pick(alike, rng)})})

    def fault_object_added(self, action: Action, rng: np.random.Generator) -> bool:
        """Show a flag, a blank or a number on a hidden cell."""
        return self._then_show(action, rng, ["hidden"], ["flag", "0", "1", "2", "3"])

    def fault_object_lost(self, action: Action, rng: np.random.Generator) -> bool:
        """Leave out a flag, or else a number."""
        return self._then_show(action, rng, ["flag"], ["hidden"]) or self._show(rng, _NUMBERS, ["0"])

    def fault_object_recoloured(self, action: Action, rng: np.random.Generator) -> bool:
        """Turn a number into another, which has another colour."""
        return self._then_show(action, rng, _NUMBERS, _NUMBERS)

    def _then_show(self, action: Action, rng: np.random.Generator, old: list[Face], new: list[Face]) -> bool:
        self.apply({PLAYER: action})
        return self._show(rng, old, new)

    def _show(self, rng: np.random.Generator, old: list[Face], new: list[Face]) -> bool:
        """Change one cell that shows one of the `old` faces to a different one of the `new`.

        Return whether there is one.
        """
        if cells := self.board.showing(*old):
            cell = scripts.pick(cells, rng)
            self.board.faces[cell] = cast(
                Face, scripts.pick([face for face in new if face != self.board.faces[cell]], rng)
            )
        return bool(cells)

    def recipe_flags(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Put a flag in every step."""
        return scripts.follow(self.board, ["flag"] * steps, rng)

    def recipe_unflags(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Put flags, and take some of them off."""
        return scripts.follow(self.board, scripts.plan(steps, ["flag", "flag", "unflag"], rng), rng)

    def recipe_numbers(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Reveal one numbered cell in every step."""
        return scripts.follow(self.board, ["number"] * steps, rng)

    def recipe_openings(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Open blank areas, put flags and reveal numbers."""
        return scripts.follow(self.board, scripts.plan(steps, ["opening", "flag", "number"], rng), rng)

    def recipe_mixed(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Put flags, take them off and reveal numbers."""
        return scripts.follow(self.board, scripts.plan(steps, ["flag", "number", "flag", "unflag"], rng), rng)
