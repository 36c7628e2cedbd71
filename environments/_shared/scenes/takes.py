"""Pictures and films of a scene, for agents. Each is drawn when it is first wanted, and then kept in the cache."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont
from pydantic import JsonValue

from dualexam.core import Clip, Image
from dualexam.core.probes import Box
from dualexam.core.words import digest
from dualexam.media import images
from dualexam.media.images import Pixels

from . import renderer
from .cache import kept, makers_of
from .layout import Layout
from .viewpoint import HEIGHT, WIDTH, Viewpoint

_CRF = 18
_INK = "#14161a"


class Patch(NamedTuple):
    pixels: int
    box: Box


@dataclass(frozen=True)
class Take:
    scene: Path
    layout: Layout
    viewpoint: Viewpoint
    theme: int = 0
    data: JsonValue = None
    """What the scene's template is given as `data`. Each other value builds the scene anew."""
    caption: str = ""
    """Written in the top left corner."""
    tags: tuple[tuple[int, int, str], ...] = ()
    """Short labels, each with the point at its middle."""

    def photo(self) -> Image:
        data = kept(self.key("photo"), lambda: images.encode_jpeg(self.pixels()).read())
        return Image.of(data, "image/jpeg", width=WIDTH, height=HEIGHT)

    def pixels(self, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Pixels:
        """Drawn afresh."""
        drawn = renderer.ask(self.request(form="raw", size=size))
        return _labelled(np.frombuffer(drawn, np.uint8).reshape(size[1], size[0], 3), self.caption, self.tags)

    def visible(self) -> dict[str, Patch]:
        """By segmentation: what can be seen of each named body. A geom counts for the nearest named one above it."""
        found = json.loads(kept(self.key("segments"), lambda: renderer.ask(self.request(form="segments"))))
        return {name: Patch(pixels, tuple(box)) for name, (pixels, *box) in found.items()}

    def request(self, **more: object) -> str:
        """For the renderer."""
        stage = {"scene": str(self.scene), "theme": self.theme, "data": self.data}
        return renderer.request_for(layout=vars(self.layout), **self.viewpoint.request, **stage, **more)

    def key(self, form: str) -> str:
        """For the cache. It is the same wherever the package is installed."""
        shown = vars(self.layout), asdict(self.viewpoint), self.theme, self.data, self.caption, self.tags
        return digest(makers_of(self.scene), *shown, form)


def film(takes: Sequence[Take], fps: float, *, size: tuple[int, int] = (WIDTH, HEIGHT), whole: bool = True) -> Clip:
    """A `whole` one has only the frames that a model is sent."""
    from dualexam.media.video import encode

    key = digest([take.key("film") for take in takes], fps, size)
    data = kept(key, lambda: encode((take.pixels(size) for take in takes), fps, _CRF).read())
    return Clip.of(data, "video/mp4", whole=whole)


def _labelled(pixels: Pixels, caption: str, tags: Sequence[tuple[int, int, str]]) -> Pixels:
    picture = PIL.Image.fromarray(pixels)
    pen = ImageDraw.Draw(picture)
    if caption:
        font = ImageFont.load_default(30)
        pen.rounded_rectangle((10, 10, 38 + font.getlength(caption), 56), 10, _INK)
        pen.text((24, 33), caption, "white", font, "lm")
    for x, y, text in tags:
        font = ImageFont.load_default(19)
        half = font.getlength(text) / 2 + 6
        pen.rounded_rectangle((x - half, y - 11, x + half, y + 11), 6, _INK, "white")
        pen.text((x, y), text, "white", font, "mm")
    return np.asarray(picture)
