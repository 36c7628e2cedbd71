"""Planning against the clock: household jobs whose deadlines overlap, and machines that they have to share."""

from .environment import Housework

__all__ = ["Housework"]
