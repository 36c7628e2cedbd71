"""One case, taken a few actions at a time by a person or a script, with a model's budgets, record and grading."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core import Case, Conversation, InputError, Reply, Settings
from ..core.grade import Grade
from ..core.yamlfile import Document
from ..models.agents.json_actions import with_call
from ..models.budget import Budget
from ..store import EpisodeKey, Store
from .config import Config, Model
from .episode import AbandonedError
from .loading import Loaded
from .plan import Plan, selected
from .runner import launch_of
from .selection import Selection
from .worker import Job, Worker

PROVIDER = "play"
Ask = Callable[[EpisodeKey, Conversation], str | None]
"""Gives the next action as JSON, or None to leave the episode where it stands."""


class PlaySettings(Settings):
    free = True

    timeout: None = None


@dataclass(frozen=True)
class Played:
    key: EpisodeKey
    grade: Grade | None
    """None while it waits for an action."""


class _PausedError(AbandonedError):
    """Nothing is recorded of it: it is no failed call."""


class _Hands:
    def __init__(self, job: Job, ask: Ask) -> None:
        self._job, self._ask = job, ask

    def reply(self, conversation: Conversation) -> Reply:
        if (written := self._ask(self._job.key, conversation)) is None:
            raise _PausedError("it waits for an action")
        return with_call(Reply(text=written))


def start(store: Store, case: Case, config: Config, ask: Ask) -> Played:
    """As a run of its own."""
    loaded = _loaded(case, config)
    with store.new_run(loaded.info, [case], launch_of(loaded.plan)) as run:
        return _play(store, EpisodeKey(run=run, case=case.id), case, config, ask)


def go_on(store: Store, episode: str, ask: Ask) -> Played:
    """The world is brought back by replaying the stored actions."""
    key = store.episode(episode)
    with store.driving(key.run):
        info, (case, *_) = store.run(key.run).info, store.cases(key.run)
        if info.model["provider"] != PROVIDER:
            raise InputError(f"episode {key.id} is {info.name}'s, and was not begun by `dualexam play`")
        (latest,) = store.episodes(key.run)
        if latest.grade and latest.grade.outcome == "scored":
            return Played(latest.key, latest.grade)
        if case.environment.version != case.environment_version:
            raise InputError(f"{case.spec.environment} has changed since this episode began", code="run_changed")
        return _play(store, latest.key, case, Config(screen=info.screen), ask)


def _loaded(case: Case, config: Config, hands: _Hands | None = None) -> Loaded:
    if lacking := case.environment.missing():
        raise InputError(f"{case.id} cannot start here: {'; '.join(lacking)}", code="missing_dependency")
    document = Document(None)
    model = Model(PlaySettings(provider=PROVIDER), _Hands, document, "agent")
    chosen = Selection("agent", specs=[case.source] if case.source.is_absolute() else ())
    plan = Plan(config.name or PROVIDER, [case], selected([case], chosen, config), model, (), config, document)
    return Loaded(plan, hands, (), {}, allow_partial=False)


def _play(store: Store, key: EpisodeKey, case: Case, config: Config, ask: Ask) -> Played:
    job = Job(key, case)
    loaded = _loaded(case, config, _Hands(job, ask))
    worker = Worker(store, store.run(key.run).info, loaded, Budget(config.budget), has_answered=True)
    try:
        grade = worker.do(job)
    except _PausedError as pause:
        store.set_status(key.run, "stopped", str(pause))
        return Played(job.key, None)
    store.set_status(key.run, "finished")
    return Played(job.key, grade)
