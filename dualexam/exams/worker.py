"""Takes one episode of a run from wherever it stands to its grade."""

import logging
import threading
from dataclasses import dataclass

from ..core import Case, Record, StopRunError, UnsupportedError
from ..core.errors import describe, describe_crash
from ..core.grade import Grade
from ..core.words import seed_from
from ..models.gate import Gate
from ..models.purse import Purse
from ..store import EpisodeKey, RunInfo, Store
from . import controls
from .drawing import Drawing, close
from .drivers import drive_agent, drive_play, drive_script
from .episode import AbandonedError, CannotRestoreError, Episode
from .marking import mark
from .plan import Loaded

log = logging.getLogger(__name__)


@dataclass
class Job:
    key: EpisodeKey
    case: Case
    episode: Episode | None = None
    """While it is being played."""


class Worker:
    """Shared by all the threads of a run."""

    def __init__(self, store: Store, info: RunInfo, loaded: Loaded, purse: Purse, *, has_answered: bool) -> None:
        plan = loaded.plan
        self._store, self._loaded, self._info = store, loaded, info
        self._unrunnable = plan.unrunnable()
        sessions = loaded.player.abilities.sessions if plan.track == "wm" else None
        self._places = threading.Semaphore(sessions) if sessions else None
        self._gate = Gate(plan.model.settings, purse, plan.config.concurrency, has_answered=has_answered)
        self._judges = [
            (judge, Gate(model.settings, purse, plan.config.concurrency, has_answered=has_answered))
            for judge, model in zip(loaded.judges, plan.judges, strict=True)
        ]

    def do(self, job: Job) -> Grade:
        """Raises `StopRunError`, leaving the episode unfinished, if the run stops first."""
        record = self._store.record(job.key, job.case)
        if record.ended is None or record.ended.outcome != "scored":
            try:
                record = self._play(job, record)
            except CannotRestoreError as error:
                self._start_over(job, error)
                record = self._play(job, self._store.record(job.key, job.case), last_chance=True)
        return mark(self._store, self._info, job.key, record, self._judges)

    def give_up(self, job: Job, episode: Episode) -> Grade:
        episode.abandon(f"the environment did not answer in time at step {episode.step + 1}")
        return mark(self._store, self._info, job.key, episode.record, self._judges)

    def _start_over(self, job: Job, error: CannotRestoreError) -> None:
        lost = self._store.spent(job.key.run, job.key.id)
        cost = "an unknown cost" if lost.usd is None else f"${lost.usd:.2f}"
        log.warning("%s starts over, because %s. Its %d calls (%s) still count.", job.case.id, error, lost.calls, cost)
        job.key = job.key.model_copy(update={"attempt": job.key.attempt + 1})

    def _play(self, job: Job, past: Record, *, last_chance: bool = False) -> Record:
        key, player, is_wm = job.key, self._loaded.player, job.case.spec.track == "wm"
        seed = seed_from(job.case.seed, key.variant, key.repeat)
        job.episode = episode = Episode(
            job.case,
            self._store.journal(key),
            drawing=Drawing(player, seed, self._gate, self._places) if is_wm else None,
            past=past.events,
            atomic=player is None,  # A control costs nothing to play again, and its plays cannot be taken up midway.
            viewing=self._info.viewing,
        )
        try:
            if job.case.id in self._unrunnable:
                raise UnsupportedError(self._unrunnable[job.case.id])
            with episode:
                episode.begin()
                if is_wm:
                    drive_script(episode)
                elif player is None:
                    drive_play(episode, controls.AGENTS[self._loaded.plan.model.settings.provider](seed))
                else:
                    drive_agent(episode, player, self._gate, key.id)
        except (StopRunError, AbandonedError):
            raise
        except UnsupportedError as error:
            episode.exclude("unsupported", describe(error))
        except (Exception, SystemExit) as error:
            if isinstance(error, CannotRestoreError) and not last_chance:
                raise
            episode.exclude("invalid", describe_crash(error))
        finally:
            if not is_wm:
                close(player, "end", key.id)
        return episode.record
