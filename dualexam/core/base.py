"""The foundations of all other types: fixed vocabularies, the base model, hashes, and inspection of annotations."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, is_typeddict

from pydantic import BaseModel, ConfigDict, JsonValue, model_validator

EvidenceKind = Literal["state", "files", "probes", "judge", "function"]
"""What a check is graded on."""
Verdict = Literal["pass", "fail", "unknown", "inapplicable"]
"""The result of one check."""
Outcome = Literal["scored", "invalid", "unsupported"]
"""Whether an episode has a score. An `invalid` one failed technically, and an `unsupported` one could not be run."""
ReasonCode = Literal["blocked", "spec_fault", "context_overflow", "prompt_cut", "damaged_evidence", "other"]
"""Why an episode has no score. Programs decide by this, and never by the wording of a reason."""
StopCode = Literal["budget_usd", "budget_tokens", "interrupted", "store_failed", "setup", "other"]
"""Why a run stopped early."""
Ending = Literal[
    "finished",
    "terminated",
    "step_limit",
    "token_limit",
    "time_limit",
    "output_limit",
    "context_overflow",
    "refusal",
    "error",
]
"""How an episode ended."""

JsonObject = dict[str, JsonValue]
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


class Frozen(BaseModel):
    """An immutable pydantic model that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class WithReasonCode(Frozen):
    """The base of stored types that have a `reason` and a `reason_code`."""

    @model_validator(mode="before")
    @classmethod
    def _migrate_format_1(cls, data: Any) -> Any:
        """Add the code to data in format 1, which has none and marks two kinds of reason by their first words."""
        if isinstance(data, dict) and "reason_code" not in data and isinstance(reason := data.get("reason"), str):
            for opening, code in (("blocked by", "blocked"), ("a fault of the spec", "spec_fault")):
                if reason.startswith(opening):
                    return data | {"reason_code": code}
        return data


def digest(*values: object) -> str:
    """Return the SHA-256 of some JSON values. The order of their keys does not matter."""
    return hashlib.sha256(_CANONICAL.encode(values).encode()).hexdigest()


def seed_from(*values: object) -> int:
    """Return a seed that is derived from some JSON values. It has 31 bits, which every sampler and provider accepts."""
    return int(digest(*values)[:8], 16) >> 1


def hash_of(path: Path, *, hidden: bool = False) -> str:
    """Return a file's SHA-256, or for a folder a hash of its files' names and contents. `hidden` counts dotfiles."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    inside = (each.relative_to(path) for each in path.rglob("*") if each.is_file())
    shown = (each for each in inside if hidden or not any(part.startswith(".") for part in each.parts))
    return digest({each.as_posix(): hash_of(path / each) for each in shown})


def union_members(shape: Any) -> list[Any]:
    """Return the members of a union type, without None and without `Annotated`."""
    if get_origin(shape) is Annotated:
        return union_members(get_args(shape)[0])
    if get_origin(shape) in (Union, UnionType):
        return [option for member in get_args(shape) if member is not NoneType for option in union_members(member)]
    return [shape]


def model_fields(shape: Any) -> dict[str, Any] | None:
    """Return the types of a pydantic model's fields by name, or None if `shape` is not a model.

    A `TypedDict` counts as a model.
    """
    if is_typeddict(shape):
        return dict(shape.__annotations__)
    if not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        return None
    declared = {name: field.annotation for name, field in shape.model_fields.items()}
    return declared | {name: field.return_type for name, field in shape.model_computed_fields.items()}


def is_a(shape: Any, kind: type) -> bool:
    """Return whether an annotation, such as `list[int]`, is a subclass of `kind`."""
    origin = get_origin(shape) or shape
    return isinstance(origin, type) and issubclass(origin, kind)


def item_type(shape: Any) -> Any:
    """Return the type of a mapping's values or a sequence's items, or `Any` if it is not known."""
    arguments = get_args(shape)
    if is_a(shape, Mapping) and arguments:
        return arguments[1]
    if is_a(shape, Sequence) and len(set(arguments) - {...}) == 1:
        return arguments[0]
    return Any
