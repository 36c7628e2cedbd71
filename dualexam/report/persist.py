"""The results of a run of persist."""

from .analysis import Analysis, Graded


def analyse(run: Graded) -> Analysis:
    raise NotImplementedError
