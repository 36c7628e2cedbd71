"""The exams inside a training loop: a grader of arrays in memory, and specs as gymnasium environments."""

import itertools
import math
import string
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import gymnasium
import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from .core import (
    PLAYER,
    Abilities,
    Action,
    Case,
    Cue,
    Finish,
    Generation,
    Generator,
    Grade,
    Image,
    InputError,
    InvalidError,
    ReaderContext,
    Record,
    Start,
    Text,
)
from .core.actions import ActionError, Choice, parse_arguments
from .core.base import JsonObject, seed_from
from .core.case import PUBLIC
from .core.grade import CheckResult, Failure
from .core.record import Briefed, Ended, Generated
from .grading.readings import grade_readings, read_record
from .loading.selection import Selection, select, select_one
from .media import images
from .media.images import Pixels
from .providers.generators.session import GenerationSession
from .runtime.driver import control_generator, play_in_memory
from .runtime.episode import Episode

M = TypeVar("M", bound=BaseModel)

TRAINING = "train"
"""The word with which the name of every split for training begins. No exam that dualexam ships has such a split."""
_KEPT_READINGS = 256
_MOST_ACTIONS = 10_000
_MOST_CHARACTERS = 100_000


def training_case(like: Case, seed: int, number: int) -> Case:
    """Return a case of the same spec in a split for training. Its seed is never that of a public case."""
    public = {seed_from(PUBLIC, like.spec.id, index) for index in range(1, like.spec.cases + 1)}
    drawn = (like.model_copy(update={"split": f"{TRAINING}-{seed}-{n}", "index": number}) for n in itertools.count())
    return next(case for case in drawn if case.seed not in public)


class Graded(NamedTuple):
    """What a `Grader` makes of one rollout."""

    score: float
    """From 0 to 100, as a run would give."""
    rewards: tuple[float, ...]
    """The reward of each step, from 0 to 1."""
    failed: tuple[CheckResult, ...]
    """The checks that did not pass, earliest first."""
    failures: tuple[Failure, ...]
    """Everything that is wrong in the frames, with its type and its outline."""


class Grader:
    """Grades rollouts of one world-model case from arrays, with no store. Open it once, and call it many times."""

    def __init__(self, case: str | Case, *, split: str | None = None) -> None:
        """Open a case, given by its id or as `list_cases` returns it.

        Raises `InputError` if it is not a world-model case, needs a judge, or cannot run on this machine.
        """
        if isinstance(case, str):
            case = select_one(Selection(cases=[case], split=split))
        elif split is not None:
            case = case.model_copy(update={"split": split})
        if case.spec.is_played or case.spec.judged or case.spec.track != case.spec.exam:
            raise InputError(f"{case.id} is not a world-model case that the probes grade")
        _check_runs_here(case)
        played = play_in_memory(case, generator=control_generator(case, "frozen"))
        self.case, self._context = case, ReaderContext(_RecentReadings())
        self._events = [event for event in played.events if not isinstance(event, Generated | Ended)]
        self.start: Pixels = images.decode(played.frames[0])
        """The first frame, as an RGB array."""
        self.steps: list[Cue] = [each.cue for each in played.steps if each.cue]
        """What a generator is told in each step."""

    def __call__(self, frames: Sequence[ArrayLike]) -> Graded:
        """Grade a rollout, which has for each step an RGB array, or a sequence of them that spans the step.

        An array has the shape (height, width, 3), and holds uint8, or floats from 0 to 1. Raises `InputError` for
        anything else, or for another number of steps.
        """
        if len(frames) != len(self.steps):
            raise InputError(f"{self.case.id} has {len(self.steps)} steps, and this rollout has {len(frames)}")
        record = Record(self.case, self._events)
        session = GenerationSession(_Rollout([_drawn(*each) for each in zip(frames, self.steps, strict=True)]), 0)
        while len(record.frames) < len(record.steps):
            record.add(session.next(record, lambda error: None, lambda ordered: None))
        grade = grade_so_far(record, self._context)
        rewards = tuple(each.reward for each in grade.steps)
        return Graded(grade.score or 0.0, rewards, tuple(grade.failed), grade.failures)


class SpecEnv(gymnasium.Env[Any, Any]):
    """Agent cases as an ordinary gymnasium environment. The rewards of an episode add up to its score, divided by 100.

    Each reset draws a new case of the same specs, at a seed that no exam has. An observation is the last picture that
    an agent would be shown, or the text if there is none. `info` has the `briefing`, the `text` and the `score` so far.
    """

    metadata = {"render_modes": []}

    def __init__(
        self,
        cases: str | Case | Sequence[Case] = (),
        *,
        spec: Path | str | None = None,
        generator: Generator | None = None,
        actions: Sequence[JsonObject] | None = None,
    ) -> None:
        """Make the environment.

        Args:
            cases: A glob over case ids, or cases that `list_cases` returned.
            spec: Your own spec, in place of the shipped ones.
            generator: A world model. It then draws every observation, and the cases must be the pilot's.
            actions: The actions to choose from by number. By default they are all that the spec allows, if they can be
                listed. If not, an action is its JSON as text.

        Raises:
            InputError: If the cases do not fit the arguments, have several seats, or need a judge.
        """
        if isinstance(cases, str) or not cases:
            named = [cases] if isinstance(cases, str) else []
            found = select(Selection(cases=named, specs=[spec] if spec else []))
            cases = [each for each in found if each.spec.is_played and each.spec.is_generated == bool(generator)]
            cases = cases or found
        self._cases, self._generator = [cases] if isinstance(cases, Case) else list(cases), generator
        for case in {case.spec.id: case for case in self._cases}.values():
            self._check(case)
        self._open, self._context = ExitStack(), ReaderContext(_RecentReadings())
        self.actions = list(actions) if actions is not None else _every_action(self._cases[0])
        """The actions that the numbers of a `Discrete` space stand for, or None if actions are text."""
        any_text = gymnasium.spaces.Text(_MOST_CHARACTERS, min_length=0, charset=string.printable)
        self.action_space = gymnasium.spaces.Discrete(len(self.actions)) if self.actions else any_text
        self._shape: tuple[int, ...] | None = None
        first, _ = self.reset(seed=0)
        self._shape = getattr(first, "shape", None)
        self.observation_space = gymnasium.spaces.Box(0, 255, self._shape, np.uint8) if self._shape else _AnyText()
        self._np_random = None  # The trial above must not fix the seeds of a user who gives none.

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Begin a new case, or the one in `options["case"]`."""
        super().reset(seed=seed)
        self.close()
        case = (options or {}).get("case", self._draw_case())
        session = GenerationSession(self._generator, case.seed) if self._generator else None
        self._episode, self._score = self._open.enter_context(Episode(case, session=session)), 0.0
        self._episode.begin()
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take an action. The reward is the change in the score that the episode would get if it ended now."""
        episode, before = self._episode, self._score
        episode.act({PLAYER: self._choice(action)})
        observation, info = self._observe()
        ended, spec = episode.record.ended, episode.case.spec
        if ended or all(spec.evidence_for(check) != "files" for check in spec.checks):
            self._score = grade_so_far(episode.record, self._context).score or 0.0
        is_cut = ended is not None and ended.ending.endswith("_limit")
        info |= {"score": self._score}
        return observation, (self._score - before) / 100, ended is not None and not is_cut, is_cut, info

    def close(self) -> None:
        """Close the case that is under way."""
        self._open.close()

    def _check(self, case: Case) -> None:
        if not case.spec.is_played or case.spec.judged or len(case.environment.seats) > 1:
            raise InputError(f"{case.id} is not a case for one agent that needs no judge")
        if case.spec.is_generated != (self._generator is not None):
            raise InputError("the pilot's cases need a `generator`, and no others take one")
        _check_runs_here(case)

    def _draw_case(self) -> Case:
        case = self._cases[self.np_random.integers(len(self._cases))]
        if case.environment.has_seeds:
            return training_case(case, int(self.np_random.integers(2**62)), case.index)
        return case

    def _choice(self, action: Any) -> Choice:
        if isinstance(action, Action | dict):
            return action
        if self.actions:
            return self.actions[int(action)]
        if plain := self._episode.environment.plain_reply:
            return {"name": plain.name, next(iter(plain.model_fields)): str(action)}
        return parse_arguments(str(action)) or ActionError("an action is a JSON object with a `name`.")

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        episode = self._episode
        if not episode.record.ended:
            parts = episode.observe(PLAYER)
        else:
            parts = (episode.record.frames[-1],) if self._generator else episode.environment.observe(PLAYER)
        text = "\n".join(part.text for part in parts if isinstance(part, Text))
        info = {"briefing": episode.record.of(Briefed)[0].briefings[PLAYER], "text": text, "score": self._score}
        if not (pictures := [part for part in parts if isinstance(part, Image)]):
            return np.zeros(self._shape, np.uint8) if self._shape else text, info
        pixels = images.decode(pictures[-1])
        return np.array(images.resize(pixels, self._shape[1], self._shape[0]) if self._shape else pixels), info


class _AnyText(gymnasium.spaces.Text):
    """The space of all strings. Gymnasium's own needs a list of the characters."""

    def __init__(self) -> None:
        super().__init__(_MOST_CHARACTERS, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class _Rollout:
    """A generator, and its session, that gives frames which were drawn beforehand."""

    abilities = Abilities(modality="image", span="script")

    def __init__(self, drawn: Sequence[Generation]) -> None:
        self._drawn = drawn

    def open(self, start: Start) -> "_Rollout":
        return self

    def generate(self, cues: Sequence[Cue]) -> Generation:
        return self._drawn[cues[0].step - 1]


class _RecentReadings:
    """A store of the latest readings, so that a frame which comes again is not read again."""

    def __init__(self) -> None:
        self._kept = OrderedDict[tuple[str, str], Any]()

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        found: M | None = self._kept.get((evidence, reader))
        return found and self.add_reading(evidence, reader, found)

    def add_reading(self, evidence: str, reader: str, reading: M) -> M:
        self._kept[evidence, reader] = reading
        self._kept.move_to_end((evidence, reader))
        if len(self._kept) > _KEPT_READINGS:
            self._kept.popitem(last=False)
        return reading


def _check_runs_here(case: Case) -> None:
    if lacking := case.environment.missing():
        raise InputError(f"{case.id} cannot start here: {'; '.join(lacking)}", code="missing_dependency")


def grade_so_far(record: Record, context: ReaderContext) -> Grade:
    """Return the grade of a record as if it ended here. Raises `InvalidError` if it can have no score."""
    if not record.ended:
        record = Record(record.case, [*record.events, Ended(step=len(record.steps) - 1, ending="finished")])
    grade = grade_readings(record, read_record(record, context))
    if grade.outcome != "scored":
        raise InvalidError(grade.reason or grade.outcome)
    return grade


def _drawn(given: ArrayLike, cue: Cue) -> Generation:
    """Return a step's array as a still, or its arrays as a clip. No pixel is changed."""
    try:
        pixels = np.asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"step {cue.step} is not an array on the CPU, or a sequence of such of one size: {error}"
        ) from None
    if pixels.ndim not in (3, 4) or pixels.shape[-1] != 3 or not pixels.size:
        raise InputError(f"step {cue.step} has the shape {pixels.shape}. A frame has (height, width, 3)")
    if pixels.dtype.kind == "f" and ((pixels >= 0) & (pixels <= 1)).all():
        pixels = np.rint(pixels.astype(np.float32) * 255).astype(np.uint8)
    if pixels.dtype != np.uint8:
        raise InputError(f"step {cue.step} must hold uint8, or floats from 0 to 1 with no NaN")
    if pixels.ndim == 3 or len(pixels) == 1:
        return Generation(clip=images.encode_uncompressed(pixels.reshape(pixels.shape[-3:])))
    from .media import video

    return Generation(clip=video.encode(pixels, len(pixels) / cue.seconds, exact=True), ends=(len(pixels) - 1,))


def _every_action(case: Case) -> list[JsonObject] | None:
    """Return all actions that a case allows, or None if their arguments cannot be listed."""
    listed: list[JsonObject] = []
    for name, kind in case.actions.items():
        fields = {} if kind is Finish else kind.model_json_schema()["properties"]
        options = [_options(schema) for schema in fields.values()]
        if not all(options) or len(listed) + math.prod(map(len, options)) > _MOST_ACTIONS:
            return None
        listed += ({"name": name, **dict(zip(fields, each, strict=True))} for each in itertools.product(*options))
    return listed if len(listed) > 1 else None


def _options(schema: dict[str, Any]) -> Sequence[Any]:
    """Return the values that an argument can have, or none if there is no end to them."""
    if schema.get("type") == "integer" and "enum" not in schema:
        return range(schema["minimum"], schema["maximum"] + 1) if {"minimum", "maximum"} <= schema.keys() else ()
    return (False, True) if schema.get("type") == "boolean" else tuple(schema.get("enum", ()))
