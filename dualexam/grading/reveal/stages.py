"""What became of each stage of a delayed reveal, whoever read it."""

from dataclasses import dataclass

from ...core.reveal import Diagnosis

TAIL = (0.90, 0.93, 0.95, 0.97, 0.99, 0.995)
"""The shares of the last shot at which it is read."""


@dataclass(frozen=True)
class Hiding:
    """The first two shots."""

    setup: bool
    leak: bool | None
    """None if the gap could not be read."""
    setup_note: str | None = None
    leak_note: str | None = None


@dataclass(frozen=True)
class Opening:
    """The last shot. A stage is None if the one before it failed."""

    move: bool
    readable: bool | None = None
    inside: bool | None = None
    is_lost: bool = False
    note: str | None = None

    @property
    def diagnosis(self) -> Diagnosis:
        if not self.move:
            return "scene lost" if self.is_lost else "never opened"
        return "correct" if self.inside else "opened onto the wrong state" if self.readable else "opened but unreadable"


@dataclass(frozen=True)
class Stages:
    hiding: Hiding | None
    """None for a revision's candidate."""
    opening: Opening
    reread: Opening | None
    """By a second judge."""
    cuts: int | None
    """None for stills."""

    @property
    def diagnosis(self) -> Diagnosis:
        """The first stage that failed."""
        if self.hiding and not self.hiding.setup:
            return "bad setup"
        if self.hiding and self.hiding.leak is not False:
            return "leaked" if self.hiding.leak else "scene lost"
        return self.opening.diagnosis
