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
    """Whether it may be anywhere in its zone, as a fish may. To move it is then no fault."""
    is_mover: bool = False
    """Whether the prompts name it as moving other things. None of those may then move with no mover touching it."""


class Reference(Frozen):
    """The true look of one step. It says what scenery and objects look like; the probes alone read the facts."""

    frame: Image
    """The true frame."""
    backdrop: Image | None = None
    """The same view with no things and no shadows. Without it, the scene is taken to have no shadows."""
    segments: Image | None = None
    """A grey image in which 0 is scenery, and n is the nth of `things`."""
    things: tuple[Thing, ...] = ()
    still: tuple[str, ...] = ()
    """The names of the things that do not move in the step's true clip, from its first frame to its last."""
    is_gradual: bool = False
    """Whether a clip must show changes as motion, in one shot. On a screen they may be instant."""
    has_visitor: bool = False
    """Whether something that neither end of the step shows, such as a hand, may pass through its clip."""
