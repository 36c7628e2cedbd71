"""Makes typed actions for a gymnasium action space, and converts between them and the space's own values."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from gymnasium import Space, spaces
from pydantic import Field, create_model

from dualexam.core import Action, InputError
from dualexam.core.actions import ActionError

_Path = tuple[str | int, ...]
_RESERVED_NAMES = ("finish", "invalid", "none")


class ActionTools:
    """The actions that stand for one action space.

    A Discrete space with `names` gets one action for each name. Any other space gets the single action `act`, with an
    argument for each of its parts.
    """

    def __init__(self, space: Space[Any], names: Sequence[str] = ()) -> None:
        self._space, self._names = space, list(names)
        self._leaves = dict(_leaves(space, ()))
        if len(set(map(_argument, self._leaves))) < len(self._leaves):
            raise InputError(f"two keys of the action space would give arguments of the same name: {space}")
        if names and not (isinstance(space, spaces.Discrete) and space.n == len(names)):
            raise InputError(f"`action_names` has {len(names)} names, and the action space is {space}")
        if len(set(names) - set(_RESERVED_NAMES)) < len(names):
            raise InputError(f"`action_names` must all differ, and none can be {', '.join(_RESERVED_NAMES)}")
        fields: dict[str, Any] = {_argument(path): _field_type(leaf) for path, leaf in self._leaves.items()}
        named = [_action(name, f"Take the action {name!r}.", {}) for name in names]
        self.actions = tuple(named or [_action("act", "Take one action.", fields)])

    def to_native(self, action: Action) -> Any:
        """Convert an action to a value of the space. Raise `ActionError` if the space does not contain it."""
        if isinstance(self._space, spaces.Discrete) and self._names:
            return int(self._space.start) + self._names.index(action.name)
        return _assemble(self._space, (), action.model_dump())

    def from_native(self, value: Any) -> Action:
        """Convert a value of the space, or one of the action names, to an action."""
        if isinstance(self._space, spaces.Discrete) and self._names:
            if not (value in self._names if isinstance(value, str) else self._space.contains(value)):
                raise ValueError(f"{value!r} is not one of {', '.join(self._names)}, nor in {self._space}")
            index = self._names.index(value) if isinstance(value, str) else int(value - self._space.start)
            return self.actions[index]()
        arguments = {}
        for path in self._leaves:
            part = value
            for key in path:
                part = part[key]
            arguments[_argument(path)] = np.asarray(part).tolist()
        return self.actions[0].model_validate(arguments)


def _action(name: str, description: str, fields: dict[str, Any]) -> type[Action]:
    made = create_model(name.title().replace("_", ""), __base__=Action, __doc__=description, **fields)
    made.name = name
    return made


def _parts(space: Space[Any]) -> dict[Any, Space[Any]] | None:
    if isinstance(space, spaces.Dict):
        return dict(space.spaces)
    return dict(enumerate(space.spaces)) if isinstance(space, spaces.Tuple) else None


def _leaves(space: Space[Any], path: _Path) -> Iterator[tuple[_Path, Space[Any]]]:
    if (parts := _parts(space)) is None:
        yield path, space
    for key, part in (parts or {}).items():
        yield from _leaves(part, (*path, key))


def _argument(path: _Path) -> str:
    joined = re.sub(r"\W", "_", "_".join(map(str, path)), flags=re.ASCII)
    is_usable = joined[:1].isalpha() and joined != "name" and not hasattr(Action, joined)
    return joined if is_usable else f"value_{joined}".rstrip("_")


def _field_type(space: Space[Any]) -> Any:
    if isinstance(space, spaces.Text):
        characters = f"Of these characters: {''.join(sorted(space.character_set))!r}"
        return Annotated[str, Field(min_length=space.min_length, max_length=space.max_length, description=characters)]
    low, high = _bounds(space)
    least, most = (bound.item() if np.isfinite(bound) else None for bound in (low.min(), high.max()))
    number: Any = float if low.dtype.kind == "f" else int
    shape: Any = Annotated[number, Field(ge=least, le=most)]
    for length in reversed(low.shape):
        shape = Annotated[list[shape], Field(min_length=length, max_length=length)]
    is_uniform = low.min() == low.max() and high.min() == high.max()
    return shape if is_uniform else Annotated[shape, Field(description=f"{_describe_range(space).capitalize()}.")]


def _bounds(space: Space[Any]) -> tuple[Any, Any]:
    if isinstance(space, spaces.Box):
        if space.low.dtype.kind != "f":
            return space.low.astype(int), space.high.astype(int)
        # Converting through text keeps a float32's 0.4 as 0.4, instead of 0.4000000059604645.
        return space.low.astype(str).astype(float), space.high.astype(str).astype(float)
    if isinstance(space, spaces.Discrete):
        return np.asarray(space.start), np.asarray(space.start + space.n - 1)
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start + space.nvec - 1
    if isinstance(space, spaces.MultiBinary):
        return np.zeros(space.shape, int), np.ones(space.shape, int)
    raise InputError(
        f"no tool can be made for {space}. Use Discrete, Box, MultiDiscrete, MultiBinary, Text, Dict or Tuple"
    )


def _describe_range(space: Space[Any]) -> str:
    if isinstance(space, spaces.Text):
        return "made of the characters that its description lists"
    low, high = _bounds(space)
    return f"from {low.tolist()} to {high.tolist()}"


def _assemble(space: Space[Any], path: _Path, arguments: dict[str, Any]) -> Any:
    if (parts := _parts(space)) is not None:
        values = {key: _assemble(part, (*path, key), arguments) for key, part in parts.items()}
        return values if isinstance(space, spaces.Dict) else tuple(values.values())
    given = arguments[_argument(path)]
    with np.errstate(over="ignore"):
        value = given if isinstance(space, spaces.Text | spaces.Discrete) else np.asarray(given, space.dtype)
    if not space.contains(value) or (isinstance(value, np.ndarray) and not np.isfinite(value).all()):
        raise ActionError(f"{_argument(path)} must be {_describe_range(space)}.")
    return value
