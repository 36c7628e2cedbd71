"""Lets a person or a script play cases a few actions at a time, with a model's limits, record and grading."""

import io
import itertools
import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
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
from dualexam.report.cases import write_files
from dualexam.runtime.episode import AbandonedError
from dualexam.runtime.executor import EpisodeExecutor, Job, callers_for
from dualexam.runtime.models import LoadedPlan
from dualexam.runtime.plan import Plan, selected
from dualexam.runtime.resume import BY_HAND
from dualexam.runtime.runner import launch_of
from dualexam.store import Store
from dualexam.store.database import LockHeldError

AskPlayer = Callable[[EpisodeKey, Conversation], str | None]
"""Returns the player's next action as JSON, or None to pause the episode."""

_WAITING = "it waits for an action"
_TURN_WAIT_S = 600.0
"""How long a player waits for another player's step in the same run."""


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
            raise _PausedError(_WAITING)
        return with_call(Reply(text=written))


def start(store: Store, case: Case, config: Config, ask: AskPlayer, name: str | None = None) -> Played:
    """Begin a case, and play it until it ends or `ask` returns None.

    With a `name`, the case joins the run of that name, and is continued if that run already has it. Without one, it is
    a run of its own. Raises `InputError` if the named run has another split or other settings.
    """
    config = config.model_copy(update={"name": name or config.name})
    loaded = _loaded([case], config)
    with store.database.lock("naming", wait=_TURN_WAIT_S):
        named = (run for run in store.runs() if (run.info.model["provider"], run.info.name) == (BY_HAND, name))
        if (run := next((each.id for each in named), None)) is None:
            with store.new_run(loaded.info, [case], launch_of(loaded.plan)) as run:
                pass
        else:
            _join(store, run, case, config)
    return _continue(store, run, case.id, ask)


def go_on(store: Store, episode: str, ask: AskPlayer) -> Played:
    """Continue an episode, after restoring its environment by replaying the stored actions.

    Raises `InputError` if `dualexam play` did not begin the episode, or if its environment has changed since.
    """
    key = store.episode(episode)
    if (info := store.run(key.run).info).model["provider"] != BY_HAND:
        raise InputError(f"episode {key.id} is {info.name}'s, and was not begun by `dualexam play`")
    return _continue(store, key.run, key.case, ask)


def _join(store: Store, run: str, case: Case, config: Config) -> None:
    """Add a case to a named run, unless it is there already."""
    with store.lock_run(run, _TURN_WAIT_S):
        info, cases = store.info_as_stored(run), store.cases(run)
        joined = _loaded([*(each for each in cases if each.id != case.id), case], config).info
        same = {"split": info.inventory.split == case.split}
        same |= {key: getattr(info, key) == getattr(joined, key) for key in ("screen", "episode_budget", "tags")}
        same[f"version of {case.id}"] = all(each.hash == case.hash for each in cases if each.id == case.id)
        if different := [what for what, is_same in same.items() if not is_same]:
            message = f"the run {info.name!r} has another {different[0]}. Use the same, or give another --name"
            raise InputError(message, code="run_changed")
        if all(each.id != case.id for each in cases):
            store.add_case(run, case, len(cases), info.model_copy(update={"inventory": joined.inventory}))


def _continue(store: Store, run: str, case_id: str, ask: AskPlayer) -> Played:
    """Play one case of a run. The run's lock is let go while the player thinks, so others can play its other cases."""
    with ExitStack() as episode_lock, ExitStack() as run_lock:
        try:
            episode_lock.enter_context(store.database.lock(EpisodeKey(run=run, case=case_id).id))
        except LockHeldError:
            raise InputError(f"another process is playing {case_id} in run {run}", code="run_in_use") from None
        run_lock.enter_context(store.lock_run(run, _TURN_WAIT_S))

        def ask_without_lock(key: EpisodeKey, conversation: Conversation) -> str | None:
            store.set_status(run, "stopped", _WAITING)
            run_lock.close()
            try:
                return ask(key, conversation)
            finally:
                run_lock.enter_context(store.lock_run(run, math.inf))

        case = next(each for each in store.cases(run) if each.id == case_id)
        latest = next(iter(store.episodes(run, case_id)), None)
        if latest and latest.grade and latest.grade.outcome == "scored":
            return Played(latest.key, latest.grade)
        if case.environment.version != case.environment_version:
            raise InputError(f"{case.spec.environment} has changed since this episode began", code="run_changed")
        job = Job(latest.key if latest else EpisodeKey(run=run, case=case_id), case)
        grade = _play(store, job, ask_without_lock)
        is_over = sum(each.grade is not None for each in store.episodes(run)) == len(store.cases(run))
        store.set_status(run, "finished" if is_over else "stopped", None if is_over else _WAITING)
        return Played(job.key, grade)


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


def _loaded(cases: Sequence[Case], config: Config, player: _Player | None = None) -> LoadedPlan:
    """Return the plan of a run of these cases. Raises `InputError` if the last of them cannot start here."""
    if lacking := cases[-1].environment.missing():
        raise InputError(f"{cases[-1].id} cannot start here: {'; '.join(lacking)}", code="missing_dependency")
    document = Document(None)
    model = Model(PlaySettings(provider=BY_HAND), _Player, document, "agent")
    chosen = Selection("agent", specs=[case.source for case in cases if case.source.is_absolute()])
    plan = Plan(config.name or BY_HAND, cases, selected(cases, chosen, config), model, (), config, document, {})
    return LoadedPlan(plan, player, None, (), {}, allow_partial=False)


def _play(store: Store, job: Job, ask: AskPlayer) -> Grade | None:
    """Play an episode. Return its grade, or None if the player pauses it."""
    info = store.run(job.key.run).info
    config = Config(screen=info.screen)
    loaded = _loaded([job.case], config, _Player(job, ask))
    callers = callers_for(loaded.plan, Budget(config.budget), has_answered=True)
    try:
        return EpisodeExecutor(store, info, loaded, callers, {}).do(job)
    except _PausedError:
        return None


def _write(blob: Blob, stem: Path) -> Path:
    data = blob.read()
    path = stem.with_suffix(f".{file_type(io.BytesIO(data))[1]}")
    write_files({path: data})
    return path
