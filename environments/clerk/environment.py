"""The clerk environment."""

from pathlib import Path
from typing import Literal

from .._shared.briefing import rules_beside
from .._shared.jobs import Dials, JobScreen
from .jobs import JOBS


class Settings(Dials):
    """A job, and its dials."""

    job: Literal["sourcing", "basket", "invoices", "travel", "owners"] = "basket"


class Clerk(JobScreen):
    """One browser, a few sites with addresses that cannot be guessed, and one job."""

    version = 1
    Initial = Settings
    jobs = JOBS
    folder = Path(__file__).with_name("pages")

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, job=self.briefing())
