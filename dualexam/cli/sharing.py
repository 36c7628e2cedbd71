"""Lets commands share a group of options, as a dataclass whose fields are the options."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TypeVar

T = TypeVar("T")


def sharing(command: Callable[..., int]) -> Callable[..., int]:
    """Shows typer each group's options in the group's place, and hands the command the group."""

    @wraps(command)
    def call(**given: object) -> int:
        return _filled(command, given)

    options = list(_options(command))
    vars(call)["__signature__"] = Signature(options)
    call.__annotations__ = {each.name: each.annotation for each in options}
    return call


def _options(target: Callable[..., object]) -> Iterator[Parameter]:
    for each in signature(target).parameters.values():
        group = _group(each)
        yield from _options(group) if group else [each.replace(kind=Parameter.KEYWORD_ONLY)]


def _filled(target: Callable[..., T], given: Mapping[str, object]) -> T:
    groups = {name: _group(each) for name, each in signature(target).parameters.items()}
    return target(**{name: _filled(group, given) if group else given[name] for name, group in groups.items()})


def _group(parameter: Parameter) -> type | None:
    kind = parameter.annotation
    return kind if isinstance(kind, type) and is_dataclass(kind) else None
