"""The command `dualexam init`, which writes an example config or a first spec."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options as o
from .output import show_json

_SCHEMAS = Path(".dualexam")
_PHOTO_HELP = "Write a spec that starts from this picture, or from this video's first frame, and needs no judge."
_OBJECT_HELP = "With --photo: a thing that may move, as ball=LEFT,TOP,WIDTH,HEIGHT. Repeat it for more."
_ZONE_HELP = "With --photo: a place, as goal=LEFT,TOP,WIDTH,HEIGHT or walls=MASK.png. Repeat it for more."


def init(
    example: Annotated[str, Argument(help="Such as gpt, claude, gemini, gpt-image, veo or diffusers.")] = "gpt",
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
    from .photo_spec import draft_spec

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
        raise InputError("is already here, and was left as it is", code="file_exists", file=existing)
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
