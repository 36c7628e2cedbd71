"""The settings of the revision loop."""

from .words import Frozen


class Revision(Frozen):
    """A config's `revise`."""
