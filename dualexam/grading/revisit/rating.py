"""A judge's score for a pair of frames. It is told neither the pair's type nor how far apart the frames are."""

from functools import partial

from pydantic import Field

from ...core import Action, Conversation, Frozen, InvalidError, Text
from ...core.actions import tool_for
from ...core.record import Testimony
from ...core.shipped import shipped
from ...media import images
from ...media.pairs import Pair
from ..judge import JudgeReader, Question, obtain
from .rollout import Decoding

RATED = 10
"""Pairs of each type."""
_RUBRIC, _LONGEST_SIDE = 1, 832


class Rating(Action, Testimony):
    """Give your score for the two frames."""

    reason: str
    score: int = Field(ge=1, le=5)


class TwoFrames(Frozen):
    rollout: str
    """Its hash."""
    pair: Pair

    @property
    def text(self) -> str:
        """For the record alone."""
        return "How alike are frames {} and {}?".format(*self.pair)


class Rater:
    reading = Rating

    def __init__(self, judge: JudgeReader, decoding: Decoding, step: int) -> None:
        self.version = f"{judge.version}/revisit-{_RUBRIC}"
        self._ask, self._decoding, self._step = judge.ask, decoding, step

    def read(self, evidence: TwoFrames) -> Rating:
        if self._ask is None:
            raise InvalidError(f"the judge's answer is not stored: {evidence.text}")
        frames = self._decoding.footage.frames
        first, second = (images.sendable(images.encode_jpeg(frames[each]), _LONGEST_SIDE) for each in evidence.pair)
        conversation = Conversation(
            id=first.sha256,
            briefing=(shipped("tracks") / "memory" / "revisit" / f"rubric-{_RUBRIC}.txt").read_text("utf-8").strip(),
            tools=(tool_for(Rating),),
            observation=(Text(text="The first frame:"), first, Text(text="The second frame:"), second),
            structured=True,
        )
        question = Question(text=evidence.text, step=self._step, prompt="", start=first, before=first, after=second)
        return obtain(Rating, partial(self._ask, question, conversation), "score")
