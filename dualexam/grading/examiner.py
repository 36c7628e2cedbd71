"""Has a case's environment measure the files that an episode left, for conditions to see as `findings`."""

from pydantic import BaseModel

from ..core import Blob, Case, Frozen, Spec
from ..core.conditions import mentions
from ..core.errors import returned
from ..core.record import Testimony
from ..core.words import JsonObject


class Work(Frozen):
    case: str
    """Its hash."""
    files: dict[str, Blob]


class Findings(Testimony):
    value: JsonObject


def needs_findings(spec: Spec) -> bool:
    checks = [check for check in spec.checks if spec.evidence_for(check) == "files"]
    sources = [source for check in checks for source in (*check.conditions, check.progress or "")]
    return bool(checks) and any(mentions(source, "findings") for source in (*sources, *spec.metrics.values()))


class Examiner:
    version = "examiner/1"
    reading = Findings

    def __init__(self, case: Case) -> None:
        self._case = case

    def read(self, evidence: Work) -> Findings:
        with self._case.start() as environment:
            found = environment.examine({name: blob.read() for name, blob in evidence.files.items()})
        return Findings(value=returned(found, BaseModel, "examine", "its `Findings`").model_dump(mode="json"))
