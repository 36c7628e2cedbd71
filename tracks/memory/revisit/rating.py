"""Has a judge score a pair of frames. The judge is told neither the pair's type nor how far apart the frames are."""

from functools import partial
from pathlib import Path

from pydantic import Field

from dualexam.core import Action, Conversation, Frozen, InvalidError, Text
from dualexam.core.actions import tool_for
from dualexam.core.grade import Judge
from dualexam.core.record import StoredReading
from dualexam.grading.judge import ask_until_answered
from dualexam.media import images

from .course import Survey
from .pairs import Pair

RATED = 10
"""The most pairs of each type that a judge rates."""
_RUBRIC_VERSION, _LONGEST_SIDE = 1, 832


class Rating(Action, StoredReading):
    """Give your score for the two frames."""

    reason: str
    score: int = Field(ge=1, le=5)


class TwoFrames(Frozen):
    """A pair of frames of a rollout, as evidence for a judge."""

    rollout: str
    """The hash of the rollout."""
    pair: Pair

    @property
    def text(self) -> str:
        """The question as the record stores it. The judge never sees it."""
        return "How alike are frames {} and {}?".format(*self.pair)


class Rater:
    """The reader that asks one judge how alike two frames are."""

    reading = Rating

    def __init__(self, judge: Judge, survey: Survey, step: int) -> None:
        self.version = f"{judge.version}/revisit-{_RUBRIC_VERSION}"
        self._ask, self._survey, self._step = judge.ask, survey, step

    def read(self, evidence: TwoFrames) -> Rating:
        """Ask the judge for a rating.

        Raises `InvalidError` if it cannot be asked, and only stored answers may be used.
        """
        if self._ask is None:
            raise InvalidError(f"the judge's answer is not stored: {evidence.text}")
        frames = self._survey.footage.frames
        first, second = (images.sendable(images.encode_jpeg(frames[each]), _LONGEST_SIDE) for each in evidence.pair)
        conversation = Conversation(
            id=first.sha256,
            briefing=(Path(__file__).parent / "prompts" / f"rubric-{_RUBRIC_VERSION}.txt").read_text("utf-8").strip(),
            tools=(tool_for(Rating),),
            observation=(Text(text="The first frame:"), first, Text(text="The second frame:"), second),
            structured=True,
        )
        return ask_until_answered(Rating, partial(self._ask, (evidence.text, self._step), conversation), "score")
