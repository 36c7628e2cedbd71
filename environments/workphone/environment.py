"""The work phone environment."""

from pathlib import Path
from typing import Literal

from dualexam.core.gestures import PHONE

from .._shared.briefing import rules_beside
from .._shared.jobs import Dials, JobScreen
from .jobs import JOBS


class Settings(Dials):
    """A job, and its dials."""

    job: Literal["cover", "calls", "restock", "rooms"] = "restock"


class WorkPhone(JobScreen):
    """A phone with the apps of one trade, and one job that ends in text messages."""

    version = 1
    Initial = Settings
    size, touch = (412, 860), True
    action_sets = {"default": PHONE}
    jobs = JOBS
    folder = Path(__file__).with_name("pages")

    def caption(self) -> str:
        return ""

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, job=self.briefing())
