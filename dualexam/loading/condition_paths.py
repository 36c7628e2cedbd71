"""Finds the accesses in a CEL expression, such as `state.cells[action.cell]`, to check them and to guard them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from ..core import InputError
from ..core.base import is_a, item_type, model_fields, union_members
from ..core.errors import unknown

_MACROS = frozenset({"all", "exists", "exists_one", "filter", "map"})
_CLOSER = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Access:
    """A variable, followed by any number of fields and indices."""

    root: str
    links: tuple[tuple[str, ...], ...]
    """The tokens of each `.name` or `[index]`."""
    end: int
    """The index of the first token after it."""
    method: str | None
    """The method or macro that is called on it."""


def typed_paths(tokens: Sequence[str], scope: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield each path in an expression, with its type.

    Raises `InputError` for a field or a value that the types lack.
    """
    index = 0
    while index < len(tokens):
        access = _access(tokens, index)
        index += 1
        if access is None or access.root not in scope:
            continue
        shape, path = scope[access.root], access.root
        for link in access.links:
            shape = _follow(shape, path, link)
            path += "".join(link)
        yield path, shape
        _check_choice(shape, path, tokens[access.end : access.end + 3])
        if access.method in _MACROS:
            opening = access.end + 2
            closing = _closing(tokens, opening)
            is_list = all(is_a(option, Sequence) for option in union_members(shape))
            bound = item_type(union_members(shape)[0]) if is_list else Any
            yield from typed_paths(tokens[opening + 2 : closing], {**scope, tokens[opening + 1]: bound})
            index = closing


def guarded(tokens: Sequence[str], roots: frozenset[str]) -> str:
    """Return the expression, rewritten so that an access under `roots` is an error if it yields an unreadable value.

    `_holes` lists the placeholder for such a value and each container that holds one. `_unreadable` is never bound, so
    evaluating it is the error. CEL's `&&`, `||`, `all` and `exists` absorb that error exactly when the readable values
    decide the result.
    """
    out, index = [], 0
    while index < len(tokens):
        access = _access(tokens, index)
        if access is None or access.root not in roots:
            out.append(tokens[index])
            index += 1
            continue
        text = access.root
        tests_presence = tokens[max(index - 2, 0) : index] == ["has", "("]
        for link in access.links:
            text = f"cel.bind(_v, {text}, _v == _holes[0] ? _unreadable : _v)"
            text += "".join(link) if link[0] == "." else f"[{guarded(link[1:-1], roots)}]"
        # The keys of a map are known even where its values are not.
        keys_only = "type(_v) != map && " if access.method in _MACROS | {"size"} else ""
        out.append(text if tests_presence else f"cel.bind(_v, {text}, {keys_only}_v in _holes ? _unreadable : _v)")
        index = access.end
    return " ".join(out)


def _closing(tokens: Sequence[str], opening: int) -> int:
    """Return the index of the bracket that closes the one at `opening`."""
    depth = 0
    for index in range(opening, len(tokens)):
        depth += (tokens[index] == tokens[opening]) - (tokens[index] == _CLOSER[tokens[opening]])
        if depth == 0:
            return index
    return len(tokens)


def _access(tokens: Sequence[str], start: int) -> Access | None:
    """Return the access that starts at a token, or None if none does."""
    if not tokens[start].isidentifier() or (start > 0 and tokens[start - 1] == "."):
        return None
    links: list[tuple[str, ...]] = []
    at = start + 1
    while True:
        following = [*tokens[at : at + 3], "", "", ""]
        if following[0] == "[":
            end = _closing(tokens, at) + 1
        elif following[0] == "." and following[2] != "(":
            end = at + 2
        else:
            return Access(tokens[start], tuple(links), at, following[1] if following[0] == "." else None)
        links.append(tuple(tokens[at:end]))
        at = end


def _follow(shape: Any, path: str, link: tuple[str, ...]) -> Any:
    """Return the type of a field or an item of `shape`. Raises `InputError` if it has no such field."""
    members = union_members(shape)
    quoted = len(link) == 3 and link[1][0] in "'\""
    name = link[1] if link[0] == "." else link[1][1:-1] if quoted else None
    known = [model_fields(member) for member in members]
    if name is not None and all(fields is not None for fields in known):
        merged = {key: value for fields in known for key, value in (fields or {}).items()}
        if name not in merged:
            raise InputError(f"{path}: {unknown('field', name, merged)}", code="unknown_field")
        return merged[name] if len(members) == 1 else Any
    if all(member in (bool, int, float, str) or get_origin(member) is Literal for member in members):
        raise InputError(f"{path} is a single value: nothing can follow it", code="unknown_field")
    return item_type(members[0]) if len(members) == 1 else Any


def _check_choice(shape: Any, path: str, following: Sequence[str]) -> None:
    """Raise `InputError` if a field is compared with a string that it can never hold, since that is a misspelling."""
    members = union_members(shape)
    if len(following) < 2 or following[0] not in ("==", "!=") or following[1][0] not in "'\"":
        return
    if all(get_origin(member) is Literal for member in members) and not {"+", "."} & set(following[2:]):
        choices = [str(choice) for member in members for choice in get_args(member)]
        if following[1][1:-1] not in choices:
            raise InputError(f"{path}: {unknown('value', following[1][1:-1], choices)}", code="unknown_name")
