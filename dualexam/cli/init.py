"""The command `dualexam init`, which writes an example config or a first spec."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Annotated, NamedTuple

from typer import Argument, Option

from . import options as o
from .output import show_json

_SCHEMAS = Path(".dualexam")
_PHOTO_HELP = "Write a spec that starts from this picture, or from this video's first frame, and needs no judge."
_OBJECT_HELP = "With --photo: a thing that may move, as ball=LEFT,TOP,WIDTH,HEIGHT. Repeat it for more."
_ZONE_HELP = "With --photo: a place, as goal=LEFT,TOP,WIDTH,HEIGHT or walls=MASK.png. Repeat it for more."


def init(
    example: Annotated[
        str, Argument(help="The example to write, such as gpt, claude, gemini, veo or diffusers.")
    ] = "gpt",
    photo: Annotated[Path | None, Option(metavar="FILE", help=_PHOTO_HELP)] = None,
    objects: Annotated[list[str] | None, Option("--object", metavar="NAME=BOX", help=_OBJECT_HELP)] = None,
    zones: Annotated[list[str] | None, Option("--zone", metavar="NAME=BOX", help=_ZONE_HELP)] = None,
    prompt: Annotated[str | None, Option(metavar="TEXT", help="With --photo: what should happen.")] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.AsJson = False,
) -> int:
    """Write an example config here, or a spec for your own picture, with schemas for your editor."""
    from ..core import InputError
    from ..loading.config import config_schema, spec_schema

    if photo is None and (objects or zones or prompt):
        raise InputError("--object, --zone and --prompt describe a picture. Name it with --photo.")
    if photo:
        target, text, own, case = draft_spec(photo.expanduser(), objects or (), zones or (), prompt)
        schema, command = "spec", f"cases show {case} --spec {target} --frames boxes"
    else:
        target, text, command = _example(example)
        schema, own = "config", {}
    own[target] = f"# yaml-language-server: $schema={_SCHEMAS}/{schema}.schema.json\n{text}".encode()
    if existing := next((path for path in own if path.exists()), None):
        problem = "is already here, and was left as it is. Edit it, or delete it and run this command again"
        raise InputError(problem, code="file_exists", file=existing)
    files = {
        _SCHEMAS / "config.schema.json": json.dumps(config_schema(), indent=2).encode(),
        _SCHEMAS / "spec.schema.json": json.dumps(spec_schema(), indent=2).encode(),
        **own,
    }
    try:
        _SCHEMAS.mkdir(exist_ok=True)
        for path, data in files.items():
            path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", code="bad_folder", file=error.filename) from None
    if as_json:
        show_json(files=[str(path) for path in files])
    else:
        print(f"Wrote {' and '.join(map(str, own))}, and schemas in {_SCHEMAS}. Next:\n  dualexam {command}")
    return 0


def _example(example: str) -> tuple[Path, str, str]:
    """Return the file to write, its text, and the command that tries it."""
    from ..core import InputError
    from ..core.errors import unknown
    from ..loading.config import examples

    shipped = {path.stem: (path, command) for path, command in examples().values()}
    name = example.removesuffix(".yaml")
    if name not in shipped:
        raise InputError(unknown("example", name, shipped), code="unknown_name")
    path, command = shipped[name]
    return Path(path.name), path.read_text("utf-8"), f"{command} --config {path.name} --dry-run"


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
    from ..core import InputError
    from ..core.case import case_id
    from ..core.probes import ELSEWHERE
    from ..media import images
    from ..media.containers import is_clip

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
    for each, box in (*boxes.items(), *places.items()):
        if isinstance(box, list) and (box[0] + box[2] > picture.width or box[1] + box[3] > picture.height):
            size = f"{picture.width} × {picture.height}"
            raise InputError(f"the box of {each} does not fit the picture of {size}. A box is LEFT,TOP,WIDTH,HEIGHT")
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
    from ..core import InputError

    name, _, place = (part.strip() for part in given.partition("="))
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) or not place:
        raise InputError(f"expected a name of letters and digits, then a box, as in ball=313,311,26,26; got {given!r}")
    numbers = re.fullmatch(r"\[?(\d+)[, ]+(\d+)[, ]+(\d+)[, ]+(\d+)\]?", place)
    if not numbers and not Path(place).expanduser().is_file():
        raise InputError(f"{given!r} has neither four whole numbers, LEFT,TOP,WIDTH,HEIGHT, nor the file of a mask")
    return name, [int(number) for number in numbers.groups()] if numbers else place
