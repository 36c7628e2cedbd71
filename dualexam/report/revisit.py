"""The results of a run of revisit."""

from .analysis import Analysis, Graded


def analyse(run: Graded) -> Analysis:
    raise NotImplementedError
