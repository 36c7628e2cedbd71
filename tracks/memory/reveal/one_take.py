"""Has a video generator make all of a script's shots as one clip, from one prompt."""

import math
from collections.abc import Sequence
from typing import Any

from dualexam.core import Cue, Generation, Generator, InputError, Start, UnsupportedError
from dualexam.providers.generators.inputs import script_prompt
from dualexam.providers.generators.session import close_plugin


class OneTake:
    """Wraps a generator so that one call draws a whole script.

    Building it raises `InputError` unless the generator takes text and can make a video of this many `seconds`.
    """

    def __init__(self, generator: Generator, seconds: float) -> None:
        own = generator.abilities
        if own.modality != "video" or "text" not in own.inputs:
            raise InputError("one take needs a video generator that takes text. Leave out --one-take.")
        if own.clip_seconds and own.clip_seconds < seconds:
            problem = f"one take lasts {seconds:g} s, and this generator's longest clip is {own.clip_seconds:g} s"
            raise InputError(f"{problem}. Leave out --one-take.")
        self._generator = generator
        self.abilities = own.model_copy(update={"span": "script", "clip_seconds": None})

    def open(self, start: Start) -> "_OneTakeSession":
        """Begin an episode in the wrapped generator."""
        return _OneTakeSession(self._generator.open(start), self._generator.abilities.clip_seconds or math.inf)

    def close(self) -> None:
        """Close the wrapped generator."""
        close_plugin(self._generator)


class _OneTakeSession:
    """Wraps a session that either generates at once, or orders a job and collects it later.

    Its clip has no `ends`, so the shots divide it in proportion to their seconds.
    """

    def __init__(self, session: Any, longest: float) -> None:
        self._session, self._longest = session, longest

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Draw all the shots as one clip."""
        return _without_ends(self._session.generate(self._as_one(cues)), cues)

    def order(self, cues: Sequence[Cue]) -> str:
        """Submit all the shots as one job, and return the job's id."""
        job: str = self._session.order(self._as_one(cues))
        return job

    def collect(self, job: str, cues: Sequence[Cue]) -> Generation | None:
        """Return the job's clip, or None while it is not ready."""
        generation = self._session.collect(job, self._as_one(cues))
        return generation and _without_ends(generation, cues)

    def close(self) -> None:
        """Close the wrapped session."""
        close_plugin(self._session)

    def _as_one(self, cues: Sequence[Cue]) -> list[Cue]:
        if (take := joined(cues)).seconds > self._longest:
            raise UnsupportedError(f"its take lasts {take.seconds:g} s, and the longest clip is {self._longest:g} s")
        return [take]


def joined(cues: Sequence[Cue]) -> Cue:
    """Return one cue that stands for all of these."""
    action = {"name": "one_take", "actions": [cue.action for cue in cues]}
    seconds = sum(cue.seconds for cue in cues)
    return cues[0].model_copy(update={"prompt": script_prompt(cues), "action": action, "seconds": seconds})


def _without_ends(generation: Generation, cues: Sequence[Cue]) -> Generation:
    """Return a generation without its `ends`, and with the joined prompt in its notes."""
    return generation.model_copy(update={"ends": (), "notes": {"prompt": joined(cues).prompt} | generation.notes})
