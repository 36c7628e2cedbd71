"""The colours of the objects that probes look for. Scenery avoids them: it is grey, pale or brown like wood."""

from typing import NamedTuple

from dualexam.core import Colour

Rgb = tuple[float, float, float]


class PaletteEntry(NamedTuple):
    """A colour as it is rendered (`rgb`), and the range of colours that a probe accepts for it (`colour`)."""

    rgb: Rgb
    colour: Colour


PAINTS = {
    "red": PaletteEntry((0.86, 0.07, 0.09), Colour(hue=356, spread=18, saturation=(0.5, 1))),
    "yellow": PaletteEntry((0.98, 0.85, 0.05), Colour(hue=54, spread=13, saturation=(0.5, 1), value=(0.3, 1))),
    "green": PaletteEntry((0.06, 0.66, 0.2), Colour(hue=132, spread=30)),
    "cyan": PaletteEntry((0.03, 0.76, 0.8), Colour(hue=183, spread=16)),
    "blue": PaletteEntry((0.08, 0.28, 0.92), Colour(hue=225, spread=20)),
    "purple": PaletteEntry((0.6, 0.12, 0.82), Colour(hue=284, spread=26)),
}
