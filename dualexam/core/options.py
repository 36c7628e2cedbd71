"""The keys of a config that only one exam takes. A run keeps those that it began with."""

from pydantic import Field

from .revision import Revision
from .revisit import RevisitOptions
from .words import Exam, Frozen, JsonObject

TAKEN_BY: dict[str, tuple[Exam, ...]] = {
    "matched": ("pilot",),
    "revise": ("reveal", "persist"),
    "one_take": ("reveal",),
    "second_judge": ("reveal",),
    "revisit": ("revisit",),
}


class Options(Frozen):
    matched: bool = Field(default=False, description="Also plays the runs that tell whose fault a failure was.")
    revise: Revision | None = None
    one_take: bool = Field(default=False, description="Has the generator make the three shots as one clip.")
    second_judge: JsonObject | str | None = Field(default=None, description="Rereads the last frames, with no vote.")
    revisit: RevisitOptions = RevisitOptions()

    def of(self, exam: Exam) -> "Options":
        """Without what is for other exams, so that one config can serve them all."""
        return Options(**{key: getattr(self, key) for key, exams in TAKEN_BY.items() if exam in exams})
