"""The code that 3D environments share. A MuJoCo scene is posed from a plain state and rendered in a child process."""

from .errands import Differences
from .layout import Array, SceneLayout, xyz
from .palette import PAINTS, PaletteEntry
from .sampling import one_of
from .snapshots import Snapshot, render_clip
from .staged import Staged
from .traits import ObjectTraits
from .transition import Transition, lerp
from .types import LookAway, LookBack, StagedInitial, StagedSeen, Wait
from .viewpoint import Viewpoint

__all__ = [
    "PAINTS",
    "Array",
    "Differences",
    "LookAway",
    "LookBack",
    "ObjectTraits",
    "PaletteEntry",
    "SceneLayout",
    "Snapshot",
    "Staged",
    "StagedInitial",
    "StagedSeen",
    "Transition",
    "Viewpoint",
    "Wait",
    "lerp",
    "one_of",
    "render_clip",
    "xyz",
]
