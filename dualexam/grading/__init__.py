"""From a record to readings, verdicts and a score. Nothing here needs an environment."""

from .readings import Readings, read_record
from .scores import GRADER, grade

__all__ = ["GRADER", "Readings", "grade", "read_record"]
