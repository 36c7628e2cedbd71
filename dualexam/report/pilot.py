"""The results of a run of pilot."""

from .analysis import Analysis, Graded


def analyse(run: Graded) -> Analysis:
    raise NotImplementedError
