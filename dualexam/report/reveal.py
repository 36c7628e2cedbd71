"""The results of a run of reveal."""

from .analysis import Analysis, Graded


def analyse(run: Graded) -> Analysis:
    raise NotImplementedError
