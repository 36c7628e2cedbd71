"""Takes one episode of a run from wherever it stands to its grade."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ..core import Case, Record, StopRunError, UnsupportedError
from ..core.errors import describe, describe_crash, reason_code_of
from ..core.grade import Grade
from ..core.words import seed_from
from ..models.budget import Budget
from ..models.gate import Gate
from ..store import EpisodeKey, Evidence, RunInfo, StoredEpisode
from . import controls
from .conduct import Crew, Sitting, conduct_of
from .drawing import Drawing, close
from .drivers import drive_agent, drive_play
from .episode import AbandonedError, CannotRestoreError, Episode
from .loading import Loaded
from .marking import mark
from .plan import Plan

log = logging.getLogger(__name__)


@dataclass
class Job:
    key: EpisodeKey
    case: Case
    episode: Episode | None = None
    """While it is being played."""
    is_new: bool = False
    """Whether the store is known to hold nothing of it."""
    has_begun: bool = False
    """Whether an earlier launch started it, so that it may have ordered a video."""


class Taker:
    def __init__(
        self, store: Evidence, info: RunInfo, loaded: Loaded, gates: Sequence[Gate], unrunnable: Mapping[str, str]
    ) -> None:
        """There is a gate for each of the plan's models."""
        self._store, self._loaded, self._info, self._unrunnable = store, loaded, info, unrunnable
        self._gate, self._judges = gates[0], list(zip(loaded.judges, gates[1:], strict=False))
        self._conduct = conduct_of(loaded.plan.exam)
        self._crew = Crew(loaded.player, self._gate, loaded.agent, gates[-1] if loaded.plan.agent else None)

    def do(self, job: Job) -> Grade:
        """Raises `StopRunError`, leaving the episode unfinished, if the run stops first."""
        record = Record(job.case) if job.is_new else self._store.record(job.key, job.case)
        if record.ended is None or record.ended.outcome != "scored":
            try:
                if record.ended and record.ended.reason_code == "prompt_cut":
                    raise CannotRestoreError("its last stored reply may have answered a prompt that was cut too")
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
        key, player, is_drawn = job.key, self._loaded.player, job.case.spec.track != "agent"
        seed = seed_from(job.case.seed, key.variant, key.repeat)
        generator, gate = self._conduct.generator(key, job.case, self._crew)
        places = self._loaded.places if generator is player else None
        job.episode = episode = Episode(
            job.case,
            self._store.journal(key, is_new=not past.events),
            drawing=Drawing(generator, seed, gate, places, self._info.prompts) if is_drawn else None,
            past=past.events,
            atomic=player is None,  # A control costs nothing to play again, and its plays cannot be taken up midway.
            viewing=self._info.viewing,
            replying=player is not None and not is_drawn,
        )
        try:
            if job.case.id in self._unrunnable:
                raise UnsupportedError(self._unrunnable[job.case.id])
            with episode:
                episode.begin()
                if is_drawn:
                    self._conduct.drive(episode, key, partial(self._sitting, job), self._crew)
                elif player is None:
                    drive_play(episode, controls.AGENTS[self._loaded.plan.model.settings.provider](seed))
                else:
                    drive_agent(episode, player, self._gate, key.id)
        except (StopRunError, AbandonedError):
            raise
        except UnsupportedError as error:
            episode.exclude("unsupported", describe(error), code=error.reason_code)
        except (Exception, SystemExit) as error:
            if isinstance(error, CannotRestoreError) and not last_chance:
                raise
            episode.exclude("invalid", describe_crash(error), code=reason_code_of(error))
        finally:
            close(self._crew.agent if is_drawn else player, "end", key.id)
        return episode.record

    def _sitting(self, job: Job) -> Sitting:
        own = self._store.episodes(job.key.run, job.case.id)
        return sitting_of(
            self._store, self._info, job.case, [each for each in own if each.key.repeat == job.key.repeat]
        )


class Worker(Taker):
    """Shared by all the threads of a run that is played in this process."""

    def __init__(self, store: Evidence, info: RunInfo, loaded: Loaded, budget: Budget, *, has_answered: bool) -> None:
        gates = gates_of(loaded.plan, budget, has_answered=has_answered)
        super().__init__(store, info, loaded, gates, loaded.plan.unrunnable())

    def close(self) -> None:
        self._loaded.close()


def gates_of(plan: Plan, budget: Budget, *, has_answered: bool) -> list[Gate]:
    most, copies = plan.config.concurrency, plan.config.spread is not None
    gate = partial(Gate, budget=budget, concurrency=most, has_answered=has_answered, copies=copies)
    return [gate(model.settings, dearest=budget.dearest.get(model.role)) for model in plan.models]


def sitting_of(store: Evidence, info: RunInfo, case: Case, episodes: Iterable[StoredEpisode]) -> Sitting:
    by_variant = {each.key.variant: each for each in episodes}
    return Sitting(info, case, by_variant, lambda variant: store.record(by_variant[variant].key, case))


def further_jobs(store: Evidence, run: str, info: RunInfo, cases: Sequence[Case]) -> list[Job]:
    """The variants that the run's exam now asks for, and that were never begun."""
    if info.exam in ("agent", "wm"):
        return []
    by_id, together = {case.id: case for case in cases}, dict[tuple[str, int], list[StoredEpisode]]()
    for each in store.episodes(run):
        together.setdefault((each.key.case, each.key.repeat), []).append(each)
    sittings = [sitting_of(store, info, by_id[case], own) for (case, _), own in sorted(together.items())]
    due = ((key, sitting) for sitting in sittings for key in conduct_of(info.exam).further(sitting))
    return [Job(key, sitting.case) for key, sitting in due if key.variant not in sitting.episodes]
