"""Two jointed robot arms, and cups on a workbench."""

from .environment import Tabletop

__all__ = ["Tabletop"]
