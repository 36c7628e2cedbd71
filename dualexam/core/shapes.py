"""Walks type annotations, to say which names may follow a path in a file or a condition."""

from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel


def options(shape: Any) -> list[Any]:
    """The members of a union, without None and without `Annotated`."""
    if get_origin(shape) is Annotated:
        return options(get_args(shape)[0])
    if get_origin(shape) in (Union, UnionType):
        return [option for member in get_args(shape) if member is not NoneType for option in options(member)]
    return [shape]


def fields(shape: Any) -> dict[str, Any] | None:
    """The fields of a model, or None if `shape` is not one."""
    if not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        return None
    declared = {name: field.annotation for name, field in shape.model_fields.items()}
    return declared | {name: field.return_type for name, field in shape.model_computed_fields.items()}


def is_a(shape: Any, kind: type) -> bool:
    origin = get_origin(shape) or shape
    return isinstance(origin, type) and issubclass(origin, kind)


def item(shape: Any) -> Any:
    """The type of a mapping's values or a sequence's items; `Any` if it is not known."""
    arguments = get_args(shape)
    if is_a(shape, Mapping) and arguments:
        return arguments[1]
    if is_a(shape, Sequence) and len(set(arguments) - {...}) == 1:
        return arguments[0]
    return Any
