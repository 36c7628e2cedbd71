"""What the 3D environments share: a MuJoCo scene, posed from a plain state and drawn in a child process."""

from .cast import Cast
from .chance import one_of
from .errands import Differing
from .layout import Layout, xyz
from .moment import Moment, mix
from .palette import PAINTS, Paint
from .staged import Staged
from .takes import Take, film
from .types import LookAway, LookBack, Situation, StagedInitial, Wait
from .viewpoint import Viewpoint

__all__ = [
    "PAINTS",
    "Cast",
    "Differing",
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
