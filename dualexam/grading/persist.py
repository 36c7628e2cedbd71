"""Reads and grades an episode of persist."""

from ..core import Record
from ..core.grade import Grade
from .readings import Bench, Readings
from .trace import Trace


def read(record: Record, bench: Bench) -> Readings:
    raise NotImplementedError


def grade(trace: Trace) -> Grade:
    raise NotImplementedError
