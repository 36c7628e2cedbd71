"""The environment in which clips are ordered by following a bead through a maze or a tangle."""

from .environment import Trails

__all__ = ["Trails"]
