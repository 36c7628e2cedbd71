"""The closed vocabularies, and the base of every type that is parsed or stored."""

import hashlib
import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, JsonValue, model_validator

Track = Literal["agent", "wm", "pilot", "memory"]
Exam = Literal["agent", "wm", "pilot", "reveal", "revisit", "persist"]
"""What one run takes: a track, or one suite of the memory track."""
MEMORY_SUITES: tuple[Exam, ...] = ("reveal", "revisit", "persist")
Evidence = Literal["state", "files", "probes", "judge"]
Verdict = Literal["pass", "fail", "unknown", "inapplicable"]
Outcome = Literal["scored", "invalid", "unsupported"]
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

JsonObject = dict[str, JsonValue]


class Frozen(BaseModel):
    """An immutable model that refuses keys it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class WithReasonCode(Frozen):
    """The base of stored types that have a `reason` and a `reason_code`."""

    @model_validator(mode="before")
    @classmethod
    def _migrate_format_1(cls, data: Any) -> Any:
        """Format 1 has no codes. It marks two kinds of reason by their first words."""
        if isinstance(data, dict) and "reason_code" not in data and isinstance(reason := data.get("reason"), str):
            for opening, code in (("blocked by", "blocked"), ("a fault of the spec", "spec_fault")):
                if reason.startswith(opening):
                    return data | {"reason_code": code}
        return data


def digest(*values: object) -> str:
    """The SHA-256 of JSON values, whatever the order of their keys."""
    canonical = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def seed_from(*values: object) -> int:
    """A seed of 31 bits, which every sampler and provider accepts."""
    return int(digest(*values)[:8], 16) >> 1
