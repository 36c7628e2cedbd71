"""Converts a gymnasium environment's values to parts of an observation, and to JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from pydantic import JsonValue

from dualexam.core import InputError, Text
from dualexam.core.base import JsonObject
from dualexam.core.errors import unknown
from dualexam.core.observations import Part
from dualexam.media.images import encode

_MIN_PICTURE_SIDE = 32
"""The shortest side of an array of bytes that is shown as a picture.

Smaller arrays, such as MiniGrid's 7 by 7 by 3, hold codes and not colours.
"""
_MAX_NUMBERS = 2000
_MAX_INFO_CHARS = 2000
"""The most characters of JSON that are kept under one key of `info`, because the state is stored at every step."""


def value_at(observation: Any, path: str) -> Any:
    """Return the part of an observation at a dotted path of `show`. Raise `InputError` for an unknown key."""
    for key in path.split(".")[1:]:
        keys = observation if isinstance(observation, Mapping) else {}
        if key not in keys:
            raise InputError(f"`show` has {path}: {unknown('key', key, map(str, keys))}", code="unknown_name")
        observation = observation[key]
    return observation


def to_parts(label: str, value: Any) -> Iterator[Part]:
    """Yield a value as labelled text and pictures. Raise `InputError` for an array that is too large to write out."""
    if isinstance(value, Mapping) or (isinstance(value, tuple | list) and any(map(_is_picture, value))):
        for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from to_parts(str(key), each)
    elif _is_picture(value):
        yield Text(text=f"{label}:")
        pixels = np.broadcast_to(np.atleast_3d(value)[..., :3], (*value.shape[:2], 3))
        yield encode(np.ascontiguousarray(pixels))
    elif isinstance(value, np.ndarray) and value.size > _MAX_NUMBERS:
        raise InputError(f"{label} has {value.size} numbers, too many to write out. Choose other things in `show`")
    elif isinstance(value, str):
        yield Text(text=f"{label}:\n{value}" if "\n" in value else f"{label}: {value}")
    else:
        yield Text(text=f"{label}: {json.dumps(_to_json(value, digits=6))}")


def info_as_json(info: Mapping[Any, Any]) -> JsonObject:
    """Return `info` as JSON. Values that JSON cannot hold become null, and long values are left out."""
    values = {
        str(key): _to_json(value) for key, value in info.items() if getattr(value, "nbytes", 0) < 8 * _MAX_INFO_CHARS
    }
    return {key: value for key, value in values.items() if len(json.dumps(value)) <= _MAX_INFO_CHARS}


def _is_picture(value: Any) -> bool:
    if not isinstance(value, np.ndarray) or value.dtype != np.uint8 or value.shape[2:] not in ((), (1,), (3,), (4,)):
        return False
    return value.ndim >= 2 and min(value.shape[:2]) >= _MIN_PICTURE_SIDE


def _to_json(value: Any, digits: int = 17) -> JsonValue:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _to_json(each, digits) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_to_json(each, digits) for each in value]
    if isinstance(value, float):
        return float(f"{value:.{digits}g}") if math.isfinite(value) else None
    return value if isinstance(value, str | int) else None
