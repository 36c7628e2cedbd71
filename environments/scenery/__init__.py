"""Generated places for a camera to leave and come back to."""

from .environment import Scenery

__all__ = ["Scenery"]
