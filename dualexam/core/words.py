"""The closed vocabularies, and the base of every type that is parsed or stored."""

import hashlib
import json
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

Track = Literal["agent", "wm", "pilot", "memory"]
Exam = Literal["agent", "wm", "pilot", "reveal", "revisit", "persist"]
"""What one run takes: a track, or one suite of the memory track."""
MEMORY_SUITES: tuple[Exam, ...] = ("reveal", "revisit", "persist")
Evidence = Literal["state", "files", "probes", "judge"]
Verdict = Literal["pass", "fail", "unknown", "inapplicable"]
Outcome = Literal["scored", "invalid", "unsupported"]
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

JsonObject = dict[str, JsonValue]


class Frozen(BaseModel):
    """An immutable model that refuses keys it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def digest(*values: object) -> str:
    """The SHA-256 of JSON values, whatever the order of their keys."""
    canonical = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def seed_from(*values: object) -> int:
    """A seed of 31 bits, which every sampler and provider accepts."""
    return int(digest(*values)[:8], 16) >> 1
