"""Describe the fields of pydantic models as Markdown tables."""

import ast
import inspect
import json
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_jsonable_python

Anchors = Mapping[type, str]
"""The heading on the page under which each model is described."""

TYPE_NAMES = {str: "text", int: "integer", float: "number", bool: "boolean", dict: "mapping", tuple: "list"}

log = logging.getLogger("mkdocs.hooks.reference")


@dataclass(frozen=True)
class Key:
    """One key that a user may write. Two keys are equal if the manual would say the same about them."""

    name: str
    default: str
    meaning: str
    annotation: Any = field(compare=False)


def fields_of(model: type[BaseModel]) -> list[Key]:
    """Return the keys of a model, without those that dualexam fills in itself."""
    return [
        Key(name, _default(info), _meaning(model, name), info.annotation)
        for name, info in model.model_fields.items()
        if not any(isinstance(each, SkipJsonSchema) for each in info.metadata) and info.annotation is not NoneType
    ]


def table(keys: Iterable[Key], anchors: Anchors) -> str:
    """Return a table with each key's type, default and meaning."""
    rows = [f"| `{key.name}` | {_type(key.annotation, anchors)} | {key.default} | {key.meaning} |" for key in keys]
    return "\n".join(["| Key | Type | Default | Meaning |", "|---|---|---|---|", *rows])


def _default(info: FieldInfo) -> str:
    if info.is_required():
        return "required"
    default = info.default
    if isinstance(default, BaseModel):
        default = default.model_dump(exclude_unset=True)
    default = to_jsonable_python(default)
    if default is None or default in ("", [], {}):
        return ""
    written = json.dumps(default).replace('"', "")
    return f"`{written}`"


def _meaning(model: type[BaseModel], name: str) -> str:
    """Return a field's description followed by its docstring, from the nearest class that has either."""
    for owner in model.__mro__:
        if issubclass(owner, BaseModel) and name in inspect.get_annotations(owner):
            texts = [
                owner.model_fields[name].description,
                _docstrings(inspect.getfile(owner)).get((owner.__name__, name)),
            ]
            if any(texts):
                return " ".join(" ".join(filter(None, texts)).split())
    log.warning("The key `%s` of %s has no description or docstring for the manual.", name, model.__name__)
    return ""


@cache
def _docstrings(file: str) -> dict[tuple[str, str], str]:
    """Return the string that follows each field in a source file, by the names of the class and the field."""
    found = {}
    for node in ast.parse(Path(file).read_text(encoding="utf-8")).body:
        for pair in pairwise(node.body) if isinstance(node, ast.ClassDef) else ():
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[node.name, name] = text
    return found


def _type(annotation: Any, anchors: Anchors) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type(arguments[0], anchors)
    if origin is Literal:
        return ", ".join(f"`{choice}`" for choice in arguments)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(_type(each, anchors) for each in arguments if each is not NoneType))
    if origin in (tuple, list):
        item = _type(arguments[0], anchors)
        return "list" if " or " in item else f"list of {item}"
    if origin is dict and arguments[1] in anchors:
        return f"mapping of {_type(arguments[1], anchors)}"
    if annotation in anchors:
        return f"[{anchors[annotation].replace('-', ' ').removeprefix('a ')}](#{anchors[annotation]})"
    return TYPE_NAMES.get(origin or annotation, "mapping")
