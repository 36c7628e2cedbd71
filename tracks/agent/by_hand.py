"""Lets a person or a script play one case a few actions at a time, with a model's limits, record and grading."""

import io
import itertools
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dualexam.core import PLAYER, Blob, Case, Clip, Conversation, Frozen, Grade, InputError, Reply, Settings, Text, Tool
from dualexam.core.observations import Part
from dualexam.core.runs import EpisodeKey
from dualexam.loading.config import Config, Model
from dualexam.loading.selection import Selection
from dualexam.loading.yaml_file import Document
from dualexam.media.images import file_type
from dualexam.providers.agents.json_actions import described, with_call
from dualexam.providers.budget import Budget
from dualexam.providers.context import UNFOLDED_LIMITS, as_sent
from dualexam.report.outputs import write_files
from dualexam.runtime.episode import AbandonedError
from dualexam.runtime.executor import EpisodeExecutor, Job, callers_for
from dualexam.runtime.models import LoadedPlan
from dualexam.runtime.plan import Plan, selected
from dualexam.runtime.resume import BY_HAND
from dualexam.runtime.runner import launch_of
from dualexam.store import Store

AskPlayer = Callable[[EpisodeKey, Conversation], str | None]
"""Returns the player's next action as JSON, or None to pause the episode."""


class PlaySettings(Settings):
    """The settings of a player, who costs nothing and has no timeout."""

    free = True

    timeout: None = None


@dataclass(frozen=True)
class Played:
    """An episode after some actions were taken in it."""

    key: EpisodeKey
    grade: Grade | None
    """Its grade, or None while it waits for an action."""


class Shown(Frozen):
    """One part of an observation: its text, or the path of the file that it was written to."""

    type: str
    text: str | None = None
    path: str | None = None


class ShownTurn(Frozen):
    """All that a player is shown in one turn."""

    seat: str
    briefing: str
    tools: tuple[Tool, ...]
    observation: tuple[Shown, ...]


class _PausedError(AbandonedError):
    """The player has no more actions for now. This is not recorded as a failed call."""


class _Player:
    """An agent whose replies come from a person or a script."""

    def __init__(self, job: Job, ask: AskPlayer) -> None:
        self._job, self._ask = job, ask

    def reply(self, conversation: Conversation) -> Reply:
        """Return the player's next action as a reply. Raises `_PausedError` if there is none."""
        if (written := self._ask(self._job.key, conversation)) is None:
            raise _PausedError("it waits for an action")
        return with_call(Reply(text=written))


def start(store: Store, case: Case, config: Config, ask: AskPlayer) -> Played:
    """Begin a case as a run of its own, and play it until it ends or `ask` returns None."""
    loaded = _loaded(case, config)
    with store.new_run(loaded.info, [case], launch_of(loaded.plan)) as run:
        return _play(store, EpisodeKey(run=run, case=case.id), case, config, ask)


def go_on(store: Store, episode: str, ask: AskPlayer) -> Played:
    """Continue an episode, after restoring its environment by replaying the stored actions.

    Raises `InputError` if `dualexam play` did not begin the episode, or if its environment has changed since.
    """
    key = store.episode(episode)
    with store.lock_run(key.run):
        info, (case, *_) = store.run(key.run).info, store.cases(key.run)
        if info.model["provider"] != BY_HAND:
            raise InputError(f"episode {key.id} is {info.name}'s, and was not begun by `dualexam play`")
        (latest,) = store.episodes(key.run)
        if latest.grade and latest.grade.outcome == "scored":
            return Played(latest.key, latest.grade)
        if case.environment.version != case.environment_version:
            raise InputError(f"{case.spec.environment} has changed since this episode began", code="run_changed")
        return _play(store, latest.key, case, Config(screen=info.screen), ask)


def written(conversation: Conversation, folder: Path) -> ShownTurn:
    """Write a turn's images and clips to `folder`, and return the turn with their paths.

    A clip is written both as a video, and as the frames that a model would be sent.
    """
    parts: list[Part] = []
    for part in conversation.observation:
        parts += [part, *as_sent((part,), UNFOLDED_LIMITS)] if isinstance(part, Clip) else [part]
    seat, turn = conversation.id.partition("/")[2], len(conversation.turns) + 1
    stem = f"{turn:03d}" if seat == PLAYER else f"{re.sub(r'[^A-Za-z0-9]+', '-', seat)}-{turn:03d}"
    numbers = itertools.count(1)
    shown = tuple(
        Shown(type=part.type, text=part.text)
        if isinstance(part, Text)
        else Shown(type=part.type, path=str(_write(part, folder / f"{stem}-{next(numbers):02d}")))
        for part in parts
    )
    return ShownTurn(seat=seat, briefing=conversation.briefing, tools=conversation.tools, observation=shown)


def lines(turn: ShownTurn, *, briefed: bool, names_seat: bool) -> Iterator[str]:
    """Yield a turn as text. It includes the briefing and the tools, unless the player is already `briefed`."""
    if names_seat:
        yield f"Seat {json.dumps(turn.seat)}:"
    if not briefed:
        yield from (f"{paragraph}\n" for paragraph in (turn.briefing, *map(described, turn.tools)))
    yield from (part.text or f"{part.type}: {part.path}" for part in turn.observation)


def _loaded(case: Case, config: Config, player: _Player | None = None) -> LoadedPlan:
    if lacking := case.environment.missing():
        raise InputError(f"{case.id} cannot start here: {'; '.join(lacking)}", code="missing_dependency")
    document = Document(None)
    model = Model(PlaySettings(provider=BY_HAND), _Player, document, "agent")
    chosen = Selection("agent", specs=[case.source] if case.source.is_absolute() else ())
    plan = Plan(config.name or BY_HAND, [case], selected([case], chosen, config), model, (), config, document, {})
    return LoadedPlan(plan, player, None, (), {}, allow_partial=False)


def _play(store: Store, key: EpisodeKey, case: Case, config: Config, ask: AskPlayer) -> Played:
    job = Job(key, case)
    loaded = _loaded(case, config, _Player(job, ask))
    callers = callers_for(loaded.plan, Budget(config.budget), has_answered=True)
    executor = EpisodeExecutor(store, store.run(key.run).info, loaded, callers, {})
    try:
        grade = executor.do(job)
    except _PausedError as pause:
        store.set_status(key.run, "stopped", str(pause))
        return Played(job.key, None)
    store.set_status(key.run, "finished")
    return Played(job.key, grade)


def _write(blob: Blob, stem: Path) -> Path:
    data = blob.read()
    path = stem.with_suffix(f".{file_type(io.BytesIO(data))[1]}")
    write_files({path: data})
    return path
