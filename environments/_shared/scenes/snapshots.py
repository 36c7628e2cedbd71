"""Photos and clips of a scene for agents. Each is rendered when it is first needed, and then cached on disk."""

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
from dualexam.core.base import digest
from dualexam.core.probes import Box
from dualexam.media import images
from dualexam.media.images import Pixels

from . import renderer
from .cache import get_or_create, source_digests
from .layout import SceneLayout
from .viewpoint import HEIGHT, WIDTH, Viewpoint

_CRF = 18
"""The constant rate factor of the video encoder. A lower value gives a higher quality."""
_INK = "#14161a"


class VisibleArea(NamedTuple):
    """The visible part of one body: its number of pixels and its bounding box."""

    pixels: int
    box: Box


@dataclass(frozen=True)
class Snapshot:
    """Everything that is needed to render one picture of a scene."""

    scene: Path
    layout: SceneLayout
    viewpoint: Viewpoint
    theme: int = 0
    data: JsonValue = None
    """The value that the scene's template receives as `data`. Each new value compiles the scene again."""
    caption: str = ""
    """The text in the top left corner."""
    tags: tuple[tuple[int, int, str], ...] = ()
    """Short labels, each as the x and y of its middle and its text."""

    def photo(self) -> Image:
        """Return the picture as a JPEG, from the cache if it is there."""
        data = get_or_create(self.key("photo"), lambda: images.encode_jpeg(self.pixels()).read())
        return Image.of(data, "image/jpeg", width=WIDTH, height=HEIGHT)

    def pixels(self, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Pixels:
        """Render the picture with its caption and tags, without using the cache."""
        drawn = renderer.ask(self.request(form="raw", size=size))
        return _labelled(np.frombuffer(drawn, np.uint8).reshape(size[1], size[0], 3), self.caption, self.tags)

    def visible(self) -> dict[str, VisibleArea]:
        """Return the visible part of each named body. A geom belongs to its nearest ancestor that has a name."""
        found = json.loads(get_or_create(self.key("segments"), lambda: renderer.ask(self.request(form="segments"))))
        return {name: VisibleArea(pixels, tuple(box)) for name, (pixels, *box) in found.items()}

    def request(self, **more: object) -> str:
        """Return the request for the renderer, with any further fields added."""
        stage = {"scene": str(self.scene), "theme": self.theme, "data": self.data}
        return renderer.request_for(layout=vars(self.layout), **self.viewpoint.request, **stage, **more)

    def key(self, form: str) -> str:
        """Return the cache key for one form of this picture. It does not depend on where the package is installed."""
        shown = vars(self.layout), asdict(self.viewpoint), self.theme, self.data, self.caption, self.tags
        return digest(source_digests(self.scene), *shown, form)


def render_clip(
    snapshots: Sequence[Snapshot], fps: float, *, size: tuple[int, int] = (WIDTH, HEIGHT), whole: bool = True
) -> Clip:
    """Return a clip with one frame for each snapshot. If `whole` is set, a model is sent every frame of it."""
    from dualexam.media.video import encode

    key = digest([snapshot.key("film") for snapshot in snapshots], fps, size)
    data = get_or_create(key, lambda: encode((snapshot.pixels(size) for snapshot in snapshots), fps, _CRF).read())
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
