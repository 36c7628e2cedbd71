"""How a step truly looks, in layers, so that a grader can account for every part of a generated frame."""

from .parts import Image
from .words import Frozen


class Thing(Frozen):
    """One object in the true frame."""

    name: str
    """In words, such as `red cup`. Things that look alike, such as fish, share a name."""
    is_jointed: bool = False
    """Whether it changes shape as it moves, as an arm does. A rigid thing must keep its outline."""
    is_instant: bool = False
    """Whether it may appear, vanish or change place from one frame to the next, as a block in a game does."""
    roams: bool = False
    """Whether it may be anywhere in the frame. Otherwise it is looked for near its true place."""


class Reference(Frozen):
    """The true look of one step. It says what scenery and objects look like; the probes alone read the facts."""

    frame: Image
    """The true frame."""
    backdrop: Image | None = None
    """The same view with no things and no shadows. Without it, the scene is taken to have no shadows."""
    segments: Image | None = None
    """A grey image in which 0 is scenery, and n is the nth of `things`."""
    things: tuple[Thing, ...] = ()
    movers: tuple[str, ...] = ()
    """The things that the step's prompt names as moving others. Nothing may then move untouched by one of them."""
    has_visitor: bool = False
    """Whether something that neither end of the step shows, such as a hand, may pass through its clip."""
