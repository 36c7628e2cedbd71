"""The trails as an environment. The agent sees all the clips once, and gives one answer."""

from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase

import cv2
import numpy as np

from dualexam.core import Action, Clip, Image
from dualexam.loading.yaml_file import read_yaml
from dualexam.media.images import Pixels, encode

from .._shared.briefing import rules_beside
from .._shared.mazes import Array
from .._shared.sequencing import FPS, ShuffledClips
from . import types
from .generation import CLIP_STEPS, generate

_WORDING = read_yaml(Path(__file__).with_name("wording.yaml")).data
_BEAD = ((0.33, (20, 22, 26)), (0.27, (240, 20, 40)), (0.07, (255, 200, 200)))
"""The bead's rim, body and gleam, each as its radius in pitches and its colour."""
_SUBPIXEL_BITS = 4
_CRF = 14
"""The constant rate factor of the video encoder. It is low, so that thin walls and edges stay sharp."""


class Trails(ShuffledClips):
    """Two journeys of a bead through a maze or a tangle. A clip shows a moment, and only the way orders them."""

    version = 1
    caches = False
    Initial = types.Initial
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return []

    def begin(self) -> None:
        rng = self.np_random
        self.board, starts = generate(self.initial, int(rng.integers(2**31)))
        letters = (ascii_uppercase[index] for index in rng.permutation(self.initial.clips))
        self.orders = [next(letters) for _ in starts[0]], list(letters)
        self.places: dict[str, Array] = {
            letter: trail[[step, step + CLIP_STEPS]]
            for order, trail, steps in zip(self.orders, self.board.trails, starts, strict=True)
            for letter, step in zip(order, steps, strict=True)
        }
        """Where the bead is in the two frames of each clip, in pixels."""

    def stills(self) -> dict[str, Image]:
        return {
            f"Task {number}, at its {end}": encode(self.frame(trail[step]))
            for number, trail in enumerate(self.board.trails, 1)
            for end, step in (("start", 0), ("end", -1))
        }

    def clip(self, letter: str) -> Clip:
        from dualexam.media import video

        return Clip.of(video.encode(map(self.frame, self.places[letter]), FPS, _CRF).read(), "video/mp4", whole=True)

    def frame(self, place: Array) -> Pixels:
        """Return the board with the bead at a place."""
        pixels, scale = self.board.pixels.copy(), 1 << _SUBPIXEL_BITS
        x, y = (round(scale * (each - 0.5)) for each in place)
        for radius, colour in _BEAD:
            size = round(scale * radius * self.board.pitch)
            cv2.circle(pixels, (x, y), size, colour, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
        return pixels

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, board=_WORDING[self.initial.board])

    def difficulty(self) -> float:
        """Return the number of steps that must be followed on the two trails together."""
        return sum(len(trail) - 1 for trail in self.board.trails)

    def play_nearest(self, seat: str) -> Iterator[Action]:
        """Always take the clip that is nearest as the crow flies. It is even told the lengths of the tasks."""
        left, taken = self.letters, list[str]()
        for order, trail in zip(self.orders, self.board.trails, strict=True):
            place = trail[0]
            for _ in order:
                taken.append(left.pop(np.argmin([np.linalg.norm(self.places[each][0] - place) for each in left])))
                place = self.places[taken[-1]][-1]
        yield self.split(taken)
