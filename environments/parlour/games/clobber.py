"""The game of Clobber. A position holds the player's stones and the opponent's, without those that stand alone."""

import numpy as np

from ..duel import Duel, Options, Position
from ..rendering import PAINTS, Table
from ..squares import STEPS, STRIDE, board_for, carve, mask_of, name_of, pick, rectangle, sample, shifted, squares_in
from ..types import ClobberInitial


class Clobber(Duel):
    """The player scores 1 for making the last capture, and otherwise 0."""

    title, Settings, effort = "Clobber", ClobberInitial, 300_000
    pages = ("squares", "clobber", "duel")

    @classmethod
    def deal(cls, rng: np.random.Generator, squares: int) -> Position | None:
        """Colour the stones as on a chessboard, which gives the most moves, but for two of them."""
        stones = carve(rng, *board_for(squares), squares)
        blue = mask_of(square for square in squares_in(stones) if sum(divmod(square, STRIDE)) % 2)
        blue ^= mask_of(sample(rng, squares_in(stones), 2))
        return True, blue, stones ^ blue

    @classmethod
    def changed(cls, rng: np.random.Generator, start: Position) -> Position | None:
        """Swap the colours of two stones."""
        swapped = mask_of(pick(rng, squares_in(stones)) for stones in start[1:])
        return True, start[1] ^ swapped, start[2] ^ swapped

    def options(self, position: Position) -> Options:
        is_player, blue, orange = position
        own, other = (blue, orange) if is_player else (orange, blue)
        options = []
        for step in STEPS.values():
            victims = shifted(own, step) & other
            while victims:
                victim = victims & -victims
                victims ^= victim
                move = victim | shifted(victim, -step)
                mine, theirs = own ^ move, other ^ victim
                left = mine | theirs
                left = left << 1 | left >> 1 | left << STRIDE | left >> STRIDE
                mine, theirs = mine & left, theirs & left
                options.append((move, (False, mine, theirs) if is_player else (True, theirs, mine)))
        return sorted(options, key=lambda option: (option[1][1] | option[1][2]).bit_count())

    def score(self, position: Position) -> int:
        return int(not position[0])

    def random_move(self, rng: np.random.Generator) -> str:
        first = pick(rng, squares_in(self.start[1] | self.start[2]))
        return f"{name_of(first)} {name_of(first + pick(rng, (1, STRIDE)))}"

    def draw(self, table: Table) -> None:
        _, blue, orange = self.start
        size = board_for((blue | orange).bit_count())
        for is_player, move in self.history:
            blue, orange = (blue ^ move, orange & ~move) if is_player else (blue & ~move, orange ^ move)
        table.board(*size, "#4d3019")
        for square in rectangle(*size):
            table.tile(square, table.theme.tiles)
        for stones, colour in ((blue, "blue"), (orange, "orange")):
            for square in squares_in(stones):
                table.disc(square, PAINTS[colour])
