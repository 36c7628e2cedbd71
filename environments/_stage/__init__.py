"""What the 3D environments share: a MuJoCo scene, posed from a plain state and drawn in a child process."""

from .layout import Layout, xyz
from .moment import Moment, mix
from .palette import PAINTS, Paint
from .staged import LookAway, LookBack, Situation, Staged, StagedInitial, Wait, one_of
from .takes import Take, film
from .viewpoint import Viewpoint

__all__ = [
    "PAINTS",
    "Layout",
    "LookAway",
    "LookBack",
    "Moment",
    "Paint",
    "Situation",
    "Staged",
    "StagedInitial",
    "Take",
    "Viewpoint",
    "Wait",
    "film",
    "mix",
    "one_of",
    "xyz",
]
