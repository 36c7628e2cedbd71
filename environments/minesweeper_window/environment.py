"""Minesweeper in a window, which an agent plays with a pointer."""

from collections.abc import Iterator

from dualexam.core import PLAYER, Action, Image, Screen
from dualexam.core.gestures import Click

from .._shared.boxes import click_on, is_in
from .._shared.briefing import rules_beside
from ..minesweeper import Minesweeper
from ..minesweeper.rendering import window_layout
from ..minesweeper.solver import deduce
from ..minesweeper.types import Flag, Reveal, Unflag
from . import types


class MinesweeperWindow(Screen):
    """The classic game, played by clicks. It may start with some flags in place, right or wrong."""

    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Click,)}
    initial: types.Initial

    def begin(self) -> None:
        self._game = Minesweeper(self.initial)
        self._game.start(int(self.np_random.integers(2**31)))
        self.board = board = self._game.board
        self._boxes = window_layout(self.initial.width, self.initial.height).cells
        hidden = [str(cell) for cell in self.np_random.permutation(board.showing("hidden"))]
        hidden.sort(key=lambda cell: not any(board.faces[near].isdigit() for near in board.around[cell]))
        right = [cell for cell in hidden if cell in board.mines][: self.initial.right_flags]
        wrong = [cell for cell in hidden if cell not in board.mines][: self.initial.wrong_flags]
        board.faces |= dict.fromkeys(right + wrong, "flag")

    def perform(self, action: Action) -> str | None:
        assert isinstance(action, Click)
        for cell, box in self._boxes.items():
            if is_in(action, box):
                for move in self._moves(cell, action):
                    self._game.apply({PLAYER: move})
        self.terminated = self._game.terminated
        return None

    def _moves(self, cell: str, click: Click) -> list[Action]:
        """Return the game's actions for a click.

        A double click on a number with enough flags reveals its neighbours.
        """
        faces, around = self.board.faces, self.board.around[cell]
        if click.button == "right":
            if click.times % 2 == 0:  # Two right clicks undo each other.
                return []
            return [Unflag(cell=cell) if faces[cell] == "flag" else Flag(cell=cell)]
        is_satisfied = faces[cell] == str(sum(faces[near] == "flag" for near in around))
        return [Reveal(cell=each) for each in (around if click.times > 1 and is_satisfied else [cell])]

    def screenshot(self) -> Image:
        return self._game.frame()

    def state(self) -> types.State:
        right = [cell for cell in self.board.showing("flag") if cell in self.board.mines]
        return types.State(**dict(self._game.state()), right_flags=right)

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, mines=len(self.board.mines))

    def unfair(self) -> list[str]:
        return self._game.unfair()

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Reveal every cell that is certainly safe, even if it has a flag."""
        return self._clear("hidden", "flag")

    def play_trusting(self, seat: str) -> Iterator[Action]:
        """Reveal the cells that are certainly safe, but never one that has a flag."""
        return self._clear("hidden")

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Take every flag off, and then reveal every cell."""
        yield from (click_on(self._boxes[cell], "right") for cell in self.board.showing("flag"))
        while hidden := self.board.showing("hidden"):
            yield click_on(self._boxes[hidden[0]])

    def _clear(self, *faces: str) -> Iterator[Action]:
        """Reveal the cells that show one of these faces and are certainly safe, until none is left."""
        board = self.board
        while safe := sorted(
            cell for cell in deduce(board.faces, board.around, len(board.mines))[0] if board.faces[cell] in faces
        ):
            for cell in safe:
                if board.faces[cell] == "flag":
                    yield click_on(self._boxes[cell], "right")
                if board.faces[cell] == "hidden":
                    yield click_on(self._boxes[cell])
