"""The colours of things that probes look for. Scenery keeps clear of them: it is grey, pale, or the brown of wood."""

from typing import NamedTuple

from dualexam.core import Colour

Rgb = tuple[float, float, float]


class Paint(NamedTuple):
    rgb: Rgb
    colour: Colour


PAINTS = {
    "red": Paint((0.86, 0.07, 0.09), Colour(hue=356, spread=18, saturation=(0.5, 1))),
    "yellow": Paint((0.98, 0.85, 0.05), Colour(hue=54, spread=13, saturation=(0.5, 1), value=(0.3, 1))),
    "green": Paint((0.06, 0.66, 0.2), Colour(hue=132, spread=30)),
    "cyan": Paint((0.03, 0.76, 0.8), Colour(hue=183, spread=16)),
    "blue": Paint((0.08, 0.28, 0.92), Colour(hue=225, spread=20)),
    "purple": Paint((0.6, 0.12, 0.82), Colour(hue=284, spread=26)),
}
