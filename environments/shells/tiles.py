"""Draws the flat tiles that the covers hide at the higher levels. They are polyominoes that look alike."""

from functools import cache

import numpy as np

Tile = tuple[tuple[int, int], ...]
"""The squares of a tile, in the one of its four rotations that sorts first."""

SQUARE = 0.031
"""The side of a square, in metres."""
_REACH = 2.55
"""How far a tile may reach from its middle, in squares, and still lie on its mat."""


def canonical(squares: set[tuple[int, int]]) -> Tile:
    """Return the form that all rotations of these squares share. A mirror image has another."""
    forms = []
    for _ in range(4):
        squares = {(-y, x) for x, y in squares}
        left, bottom = min(x for x, _ in squares), min(y for _, y in squares)
        forms.append(tuple(sorted((x - left, y - bottom) for x, y in squares)))
    return min(forms)


def mirrored(tile: Tile) -> Tile:
    """Return a tile that is turned over."""
    return canonical({(-x, y) for x, y in tile})


def centred(tile: Tile) -> list[list[float]]:
    """Return the middle of each square, in metres from the middle of the tile's bounding box."""
    squares = np.array(tile, float)
    found: list[list[float]] = (SQUARE * (squares - squares.max(axis=0) / 2)).round(4).tolist()
    return found


def draw_tiles(cells: int, kinds: int, rng: np.random.Generator) -> list[Tile]:
    """Return different tiles: a first one, others in which one of its squares is moved, and their mirror images."""
    handed = [tile for tile in _all_tiles(cells) if mirrored(tile) != tile]
    while True:
        first, *others = (handed[index] for index in rng.permutation(len(handed)))
        tiles = [first, mirrored(first)]
        for tile in others:
            if tile not in tiles and not _without_one(tile).isdisjoint(_without_one(first)):
                tiles += [tile, mirrored(tile)]
        if len(tiles) >= kinds:
            return tiles[:kinds]


@cache
def _all_tiles(cells: int) -> list[Tile]:
    if cells == 1:
        return [((0, 0),)]
    grown = {
        canonical({*tile, (x + across, y + up)})
        for tile in _all_tiles(cells - 1)
        for x, y in tile
        for across, up in ((1, 0), (-1, 0), (0, 1), (0, -1))
    }
    reach = {tile: np.hypot(*(np.abs(centred(tile)) / SQUARE + 0.5).T).max() for tile in grown if len(tile) == cells}
    return sorted(tile for tile in reach if reach[tile] <= _REACH)


def _without_one(tile: Tile) -> set[Tile]:
    return {canonical(set(tile) - {square}) for square in tile}
