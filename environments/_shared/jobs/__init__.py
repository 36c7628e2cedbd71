"""Office jobs that are done on pages in Chromium: read the sources, work out the answer, and submit it.

An environment subclasses `JobScreen`, and each of its families subclasses `Job`.
"""

from .environment import JobScreen
from .generation import Carton, names, shelve
from .job import Job, cheapest, tokens
from .types import Dials, Entry, Place, Plan, Reading, Trip, UnsuitableError

__all__ = [
    "Carton",
    "Dials",
    "Entry",
    "Job",
    "JobScreen",
    "Place",
    "Plan",
    "Reading",
    "Trip",
    "UnsuitableError",
    "cheapest",
    "names",
    "shelve",
    "tokens",
]
