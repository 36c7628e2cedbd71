"""The rules of the game."""

from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_uppercase
from typing import Literal, cast

Face = Literal["hidden", "flag", "0", "1", "2", "3", "4", "5", "6", "7", "8", "mine"]
"""What a cell shows."""


@cache
def neighbours(width: int, height: int) -> dict[str, tuple[str, ...]]:
    """Return each cell in reading order, with the cells that touch it. `C4` is in column three and row four."""
    names = {(x, y): f"{ascii_uppercase[x]}{y + 1}" for y in range(height) for x in range(width)}
    offsets = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
    return {
        name: tuple(names[x + dx, y + dy] for dx, dy in offsets if (x + dx, y + dy) in names)
        for (x, y), name in names.items()
    }


class Board:
    """The mines of one game, and what each cell shows."""

    def __init__(self, width: int, height: int, mines: Iterable[str]) -> None:
        self.around = neighbours(width, height)
        self.mines = frozenset(mines)
        self.faces: dict[str, Face] = dict.fromkeys(self.around, "hidden")

    def showing(self, *faces: Face) -> list[str]:
        """Return the cells that show any of these faces, in reading order."""
        return [cell for cell, face in self.faces.items() if face in faces]

    def under(self, cell: str) -> Face:
        """Return what a cell shows once it is uncovered."""
        return "mine" if cell in self.mines else cast(Face, str(len(self.mines.intersection(self.around[cell]))))

    def opening(self, cell: str) -> dict[str, Face]:
        """Return what revealing `cell` would uncover. A blank cell opens its neighbours, except for flagged ones."""
        opened: dict[str, Face] = {}
        waiting = [cell]
        while waiting:
            here = waiting.pop()
            if here not in opened and self.faces[here] == "hidden":
                opened[here] = self.under(here)
                if opened[here] == "0":
                    waiting += self.around[here]
        return {name: opened[name] for name in self.faces if name in opened}

    def reveal(self, cell: str) -> None:
        """Uncover a cell, and the area around it if it is blank."""
        self.faces |= self.opening(cell)

    def hidden_safe(self) -> Iterator[str]:
        """Return the safe cells that are still covered."""
        return (cell for cell in self.showing("hidden", "flag") if cell not in self.mines)
