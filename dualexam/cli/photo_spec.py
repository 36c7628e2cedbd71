"""Drafts a spec for a picture of your own, for `dualexam init --photo`."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from ..core import InputError
from ..core.case import case_id
from ..core.probes import ELSEWHERE
from ..media import images
from ..providers.generators.folder_layout import is_clip


class Draft(NamedTuple):
    """A drafted spec: its path, its text, its other files, and the id of its case."""

    path: Path
    text: str
    files: dict[Path, bytes]
    """The other files that must be written for the spec, with their contents."""
    case: str


def draft_spec(source: Path, objects: Sequence[str], zones: Sequence[str], prompt: str | None) -> Draft:
    """Draft a spec in which the first object must reach the first zone. Raises `InputError` for bad arguments.

    Objects and zones are given as `name=left,top,width,height`. If none are given, the spec has example boxes for the
    user to correct.
    """
    name = re.sub(r"[^a-z0-9]+", "-", source.stem.lower()).strip("-")[:50] or "picture"
    try:
        if is_clip(source):
            from ..media import video

            (picture,) = video.frames_at(video.read_clip(source), [0])
        else:
            picture = images.read_image(source)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot be read: {getattr(error, 'strerror', None) or error}", code="missing_file", file=source
        ) from None
    files = {Path(f"{name}.png"): picture.read()} if is_clip(source) else {}
    across, down = picture.width // 8, picture.height // 8
    boxes = dict(map(_region, objects)) or {"thing": [across, 3 * down, across, down]}
    places = dict(map(_region, zones)) or {"goal": [6 * across, 3 * down, across, down]}
    if masked := [each for each, box in boxes.items() if isinstance(box, str)]:
        raise InputError(f"--object {masked[0]} needs four whole numbers: LEFT,TOP,WIDTH,HEIGHT")
    first, goal, whole = next(iter(boxes)), next(iter(places)), [*places, ELSEWHERE]
    text = Template(Path(__file__).with_name("photo-spec.txt").read_text("utf-8")).substitute(
        name=name,
        photo=json.dumps(Path(os.path.relpath(next(iter(files), source))).as_posix(), ensure_ascii=False),
        size=f"{picture.width} × {picture.height}",
        objects="".join(f"\n  {each}: {json.dumps(box)}" for each, box in boxes.items()),
        zones="".join(f"\n  {each}: {json.dumps(zone, ensure_ascii=False)}" for each, zone in places.items()),
        prompt=json.dumps(prompt or f"The {first} moves to the {goal}. Nothing else changes.", ensure_ascii=False),
        arrives=f"state.objects.{first} == '{goal}'",
        whole=" && ".join(f"state.objects.{each} in {whole}" for each in boxes),
    )
    return Draft(Path(f"{name}.yaml"), text, files, case_id(f"own/{name}", 1))


def _region(given: str) -> tuple[str, list[int] | str]:
    name, _, place = (part.strip() for part in given.partition("="))
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) or not place:
        raise InputError(f"expected a name of letters and digits, then a box, as in ball=313,311,26,26; got {given!r}")
    numbers = re.fullmatch(r"\[?(\d+)[, ]+(\d+)[, ]+(\d+)[, ]+(\d+)\]?", place)
    if not numbers and not Path(place).expanduser().is_file():
        raise InputError(f"{given!r} has neither four whole numbers, LEFT,TOP,WIDTH,HEIGHT, nor the file of a mask")
    return name, [int(number) for number in numbers.groups()] if numbers else place
