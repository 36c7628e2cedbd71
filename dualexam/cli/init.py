"""`dualexam init`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from . import options as o
from .output import show_json

_SCHEMAS = Path(".dualexam")


def init(
    example: Annotated[str, Argument(help="Such as gpt, claude, gemini, gpt-image, veo or diffusers.")] = "gpt",
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Write an example config here, with schemas for your editor."""
    from ..core import InputError
    from ..core.errors import unknown
    from ..exams.config import examples
    from ..exams.schemas import config_schema, spec_schema

    shipped = {path.stem: path for path in examples().values()}
    name = example.removesuffix(".yaml")
    if name not in shipped:
        raise InputError(unknown("example", name, shipped), code="unknown_name")
    target = Path(shipped[name].name)
    if target.exists():
        raise InputError("is already here, and was left as it is", code="file_exists", file=target)
    files = {
        _SCHEMAS / "config.schema.json": json.dumps(config_schema(), indent=2),
        _SCHEMAS / "spec.schema.json": json.dumps(spec_schema(), indent=2),
        target: f"# yaml-language-server: $schema={_SCHEMAS}/config.schema.json\n{shipped[name].read_text('utf-8')}",
    }
    try:
        _SCHEMAS.mkdir(exist_ok=True)
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", code="bad_folder", file=error.filename) from None
    if as_json:
        show_json(files=[str(path) for path in files])
    else:
        track = shipped[name].parent.parent.name
        exam = "memory reveal" if track == "memory" else track
        print(f"Wrote {target}, and schemas in {_SCHEMAS}. Next:\n  dualexam {exam} --config {target} --dry-run")
    return 0
