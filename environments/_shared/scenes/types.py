"""The settings, state and actions that every staged environment has."""

from typing import Literal

from pydantic import Field

from dualexam.core import Action, Frozen


class LookAway(Action):
    """Turn away, to the other side of the place."""


class LookBack(Action):
    """Turn back to the first view."""


class Wait(Action):
    """Do nothing for a moment."""


class StagedInitial(Frozen):
    """The settings that every staged environment with errands has."""

    errand: int = Field(default=0, ge=0, le=30, description="For an agent: so many actions lead to `state.wanted`.")
    means: tuple[str, ...] = Field(default=(), description="The actions that an errand is run with, by a shortest way.")


class StagedSeen(Frozen):
    """The base class of each staged environment's `Seen`. It says which way the camera faces."""

    view: Literal["here", "away"] = "here"
