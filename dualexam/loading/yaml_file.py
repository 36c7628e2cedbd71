"""Reads text and YAML files that users write. Errors give the file, the line and the nearest valid name."""

import itertools
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML, MappingNode, Node, SequenceNode
from ruamel.yaml.composer import Composer, MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from ..core import InputError
from ..core.base import item_type, model_fields, union_members
from ..core.errors import unknown

M = TypeVar("M", bound=BaseModel)

MAX_BYTES = 1_000_000

MAX_DEPTH = 32
MAX_VALUES = 50_000
"""The most values that a file may have, counted after aliases are expanded."""

Place = tuple[str | int, ...]
"""The keys and indices that lead to a value in a document."""
_TAG = "tag:yaml.org,2002:"
_NO_BREAK_SPACE = "\u00a0"
_WITHIN_A_LINE = re.compile(r"\S(?:.*\S)?")
_INNER_QUOTES = re.compile(r"""(?<!\w)(?:'[^'\n]*'|"[^"\n]*")""")
_ENTRY = re.compile(r"(?:^ *|[{,] ?)\w+:\s|^ *- ", re.MULTILINE)
"""A pattern for keys and list items. Counting its matches rejects a huge file far more quickly than parsing does."""
_TOO_DEEP = f"nests deeper than the limit of {MAX_DEPTH}"


@dataclass(frozen=True)
class Document:
    """Parsed data that remembers its file and the line of each value. Data that came from no file has neither."""

    data: Any
    path: Path | None = None
    lines: Mapping[Place, int] = field(default_factory=dict)

    def error(self, place: Place, message: str, code: str = "bad_input") -> InputError:
        """Return an `InputError` with the file, and with the line of a place or of its nearest known parent."""
        known = (place[:length] for length in range(len(place), -1, -1) if place[:length] in self.lines)
        return InputError(message, code=code, file=self.path, line=self.lines.get(next(known, ())))

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Add this place to any `InputError` in the block that has no file yet."""
        try:
            yield
        except InputError as error:
            if error.file is not None:
                raise
            raise self.error(place, error.message, error.code) from error

    def parse(self, model: type[M], data: Any, *place: str | int) -> M:
        """Validate `data`, which stands at `place`. Raises `InputError` with the line of the most telling fault."""
        try:
            return model.model_validate(data)
        except ValidationError as error:
            faults = [_explain(model, data, fault) for fault in error.errors()]
            # A misspelt key is also a missing one, and a union reports every member. The deepest is most useful.
            inner, message, code = max(faults, key=lambda fault: (fault[2] == "unknown_key", len(fault[0])))
            raise self.error(place + inner, message, code) from None


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    """Read a file in UTF-8, UTF-16 or UTF-32, with any line endings. No-break spaces are kept.

    Raises `InputError` if it cannot be read, is too large, or is not text.
    """
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", code="missing_file", file=path) from None
    if len(data) > most_bytes:
        raise InputError(f"is larger than the limit of {most_bytes:,} bytes", code="too_large", file=path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("is a workbook or an archive, not text. Save it as plain text or CSV.", file=path)
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        message = (
            f"is not valid {encoding.removesuffix('-sig').upper()} (byte 0x{data[error.start]:02x}). Save it as UTF-8."
        )
        raise InputError(message, code="bad_encoding", file=path, line=line) from None
    # Text that looks the same reads the same, whichever system it was typed on.
    text = unicodedata.normalize("NFC", text).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_yaml(path: Path) -> Document:
    """Read a YAML file whose top level is a mapping. Raises `InputError` if it is invalid or too large."""
    text = read_text(path)
    builder = _Builder(path)
    try:
        if len(_ENTRY.findall(text)) > MAX_VALUES:
            raise _TooManyValuesError
        root = builder.yaml.compose(text.replace(_NO_BREAK_SPACE, " "))
        if root is not None and _NO_BREAK_SPACE in text:
            root = builder.yaml.compose(_with_no_break_spaces_in_quotes(text, root))
    except MaxDepthExceededError as error:
        raise InputError(_TOO_DEEP, code="too_large", file=path, line=error.problem_mark.line + 1) from None
    except _TooManyValuesError:
        raise InputError(f"has more than the limit of {MAX_VALUES:,} values", code="too_large", file=path) from None
    except MarkedYAMLError as error:
        # The parser's own message quotes the line, which may hold a key.
        mark = error.problem_mark or error.context_mark
        problem = " ".join(filter(None, [error.context, error.problem]))
        hint = " Indent with spaces, not tabs." if "'\\t'" in problem else ""
        hint = " Put a value that starts with '!' in quotes." if "a tag" in problem else hint
        raise InputError(
            f"not valid YAML: {problem}.{hint}", code="bad_yaml", file=path, line=mark.line + 1 if mark else None
        ) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}", code="bad_yaml", file=path) from None
    if not isinstance(root, MappingNode):
        problem = "is empty" if root is None else "must hold `key: value` lines at its top level"
        raise InputError(problem, code="bad_yaml", file=path, line=1)
    return Document(builder.build(root, ()), path, builder.lines)


def _with_no_break_spaces_in_quotes(text: str, root: Node) -> str:
    """Keep no-break spaces only between quotes.

    Text that is pasted from a web page may have them anywhere by accident.
    """
    characters, waiting, seen = list(text.replace(_NO_BREAK_SPACE, " ")), [root], set[int]()
    while waiting:
        if id(node := waiting.pop()) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, MappingNode):
            waiting += itertools.chain.from_iterable(node.value)
        elif isinstance(node, SequenceNode):
            waiting += node.value
        else:
            start, end = node.start_mark.index, node.end_mark.index
            is_quoted = getattr(node, "style", None) in ("'", '"')
            for kept in (_WITHIN_A_LINE if is_quoted else _INNER_QUOTES).finditer(text, start, end):
                characters[kept.start() : kept.end()] = kept[0]
    return "".join(characters)


class _TooManyValuesError(Exception):
    """A file has more than `MAX_VALUES` values."""


class _CountingComposer(Composer):
    """A composer that stops once a file has too many values, since parsing the rest would take many seconds."""

    _values = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        is_key = isinstance(parent, MappingNode) and index is None
        self._values = 1 if parent is None else self._values + (not is_key)
        if self._values > MAX_VALUES:
            raise _TooManyValuesError
        return super().compose_node(parent, index)


class _Builder:
    """Turns nodes into plain data, within limits, so that a few aliases cannot expand into gigabytes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.yaml = YAML(typ="safe", pure=True)
        self.yaml.Composer, self.yaml.max_depth = _CountingComposer, MAX_DEPTH + 1
        self.lines: dict[Place, int] = {}
        self.values = 0

    def build(self, node: Node, place: Place, depth: int = 0) -> Any:
        """Return the data of a node, and note the line of each value in it."""
        self.values += 1
        if self.values > MAX_VALUES:
            raise self._error(node, f"expands to more than the limit of {MAX_VALUES:,} values", "too_large")
        if depth > MAX_DEPTH:
            raise self._error(node, _TOO_DEEP, "too_large")
        self.lines.setdefault(place, node.start_mark.line + 1)
        kind = str(node.tag).removeprefix(_TAG)
        if kind == "map" and isinstance(node, MappingNode):
            return self._mapping(node, place, depth)
        if kind == "seq" and isinstance(node, SequenceNode):
            return [self.build(item, (*place, index), depth + 1) for index, item in enumerate(node.value)]
        if kind in ("str", "timestamp", "value") and isinstance(node.value, str):
            return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if kind not in ("null", "bool", "int", "float"):
            raise self._error(node, f"unknown tag {kind!r}. Put a value that starts with '!' in quotes.")
        try:
            return self.yaml.constructor.construct_object(node)
        except (YAMLError, ValueError, KeyError, IndexError):
            raise self._error(node, f"cannot be read as a YAML {kind}") from None

    def _mapping(self, node: MappingNode, place: Place, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key.value, str):
                raise self._error(key, "a key must be a plain name")
            if str(key.tag) == f"{_TAG}merge":
                for source in value.value if isinstance(value, SequenceNode) else [value]:
                    if not isinstance(source, MappingNode):
                        raise self._error(key, "`<<` takes a mapping")
                    merged = self.build(source, place, depth + 1) | merged
            elif key.value in own:
                first = self.lines[(*place, key.value)]
                raise self._error(key, f"the key {key.value!r} is given twice; the first is on line {first}")
            else:
                self.lines[(*place, key.value)] = key.start_mark.line + 1
                own[key.value] = self.build(value, (*place, key.value), depth + 1)
        return merged | own

    def _error(self, node: Node, message: str, code: str = "bad_yaml") -> InputError:
        return InputError(message, code=code, file=self.path, line=node.start_mark.line + 1)


def _explain(model: type[BaseModel], data: Any, fault: ErrorDetails) -> tuple[Place, str, str]:
    """Return the place, message and code of a validation fault. Values are never quoted, except a misspelt choice."""
    place: list[str | int] = []
    parent: list[Any] = []
    here: list[Any] = [model]
    for key in fault["loc"]:
        if not (key in data if isinstance(data, Mapping) else isinstance(key, int) and isinstance(data, Sequence)):
            continue  # The name of a union's member, or a missing key.
        data, parent = data[key], here
        here = [option for shape in parent for option in union_members(_child(shape, key))]
        place.append(key)
    name = next((key for key in reversed(place) if isinstance(key, str)), "")
    if fault["type"] == "extra_forbidden":
        if name.lower().replace("-", "_") in ("api_key", "apikey", "key", "token"):
            message = "keys do not belong in files. Put it in an environment variable, and name that in `api_key_env`."
            return tuple(place), f"unknown key {name!r}: {message}", "unknown_key"
        if name.isdigit() and data is None:  # YAML reads {usd: 1,5} as the keys usd and 5.
            return tuple(place), "write a number with a point for decimals and no commas", "bad_value"
        valid = [key for shape in parent for key in model_fields(shape) or ()]
        return tuple(place), unknown("key", name, valid), "unknown_key"
    if fault["type"] == "missing":
        return tuple(place), f"the key {fault['loc'][-1]!r} is missing{name and f' from {name!r}'}", "missing_key"
    choices = [str(value) for shape in here if get_origin(shape) is Literal for value in get_args(shape)]
    if fault["type"] == "literal_error" and choices:
        return tuple(place), unknown(name, str(data), choices), "unknown_name"
    return tuple(place), f"{name and f'{name}: '}{_plain(fault)}", "bad_value"


def _child(shape: Any, key: str | int) -> Any:
    known = model_fields(shape)
    return item_type(shape) if known is None else known.get(str(key), Any)


def _plain(fault: ErrorDetails) -> str:
    """Reword one of pydantic's messages for someone who writes YAML."""
    match fault["type"]:
        case "model_type" | "dict_type":
            return "expected `key: value` pairs here"
        case "tuple_type" | "list_type":
            return "expected a list here, such as [a, b]"
        case "too_short":
            return f"expected at least {fault['ctx']['min_length']} here"
        case "string_type":
            return "expected text here; put it in quotes"
        case "float_parsing" | "int_parsing" if "," in str(fault["input"]):
            return "expected a number here, with a point for decimals and no commas"
        case "string_pattern_mismatch":
            return "use lower-case letters, digits, '-' and '_'"
    message = fault["msg"].removeprefix("Value error, ")
    return message[0].lower() + message[1:]
