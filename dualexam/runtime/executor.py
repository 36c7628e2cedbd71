"""Plays one episode of a run from its stored state to its end, and grades it."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

from ..core import Agent, Case, CaseAttempts, Grade, Record, StopRunError, UnsupportedError
from ..core.base import seed_from
from ..core.errors import describe, describe_crash, reason_code_of
from ..core.exam import exam_named
from ..core.runs import EpisodeKey, RunInfo, StoredEpisode
from ..providers.budget import Budget
from ..providers.caller import ModelCaller, ask_agent
from ..providers.generators.session import GenerationSession, close_plugin
from ..store import EpisodeStore
from .driver import EpisodeDriver
from .episode import AbandonedError, CannotRestoreError, Episode
from .gradings import grade_episode
from .models import LoadedPlan
from .plan import Plan

log = logging.getLogger(__name__)


@dataclass
class Job:
    """One episode that a run has yet to play or grade."""

    key: EpisodeKey
    case: Case
    episode: Episode | None = None
    """The live episode, while it is being played."""
    is_new: bool = False
    """Whether the store is known to hold none of its events."""
    has_begun: bool = False
    """Whether an earlier launch started it, in which case it may have submitted a video job."""


class EpisodeExecutor:
    """Plays and grades the episodes of one run in this process. All the threads of the run share it."""

    def __init__(
        self,
        store: EpisodeStore,
        info: RunInfo,
        loaded: LoadedPlan,
        callers: Sequence[ModelCaller],
        unrunnable: Mapping[str, str],
    ) -> None:
        """Take one caller for each of the plan's models. `unrunnable` says by case id what this machine lacks."""
        self._store, self._loaded, self._info, self._unrunnable = store, loaded, info, unrunnable
        self._exam, self._generator_caller, self._viewing = loaded.plan.exam, callers[0], info.viewing
        self._judges = list(zip(loaded.judges, callers[1:], strict=False))
        self._agent_caller = callers[-1] if loaded.plan.agent else callers[0]

    def close(self) -> None:
        """Close the run's models."""
        self._loaded.close()

    def do(self, job: Job) -> Grade:
        """Play and grade an episode.

        Raises `StopRunError`, and leaves the episode unfinished, if the run stops first.
        """
        record = Record(job.case) if job.is_new else self._store.record(job.key, job.case)
        if record.ended is None or record.ended.outcome != "scored":
            try:
                if record.ended and record.ended.reason_code == "prompt_cut":
                    raise CannotRestoreError("its last stored reply may have answered a prompt that was cut too")
                record = self._play(job, record)
            except CannotRestoreError as error:
                self._start_over(job, error)
                record = self._play(job, self._store.record(job.key, job.case), last_chance=True)
        return grade_episode(self._store, self._info, job.key, record, self._judges)

    def give_up(self, job: Job, episode: Episode) -> Grade:
        """Abandon an episode whose environment hangs, and store and return its grade."""
        episode.abandon(f"the environment did not answer in time at step {episode.step + 1}")
        return grade_episode(self._store, self._info, job.key, episode.record, self._judges)

    def _start_over(self, job: Job, error: CannotRestoreError) -> None:
        """Move the job on to a new attempt, and warn of what the lost one cost."""
        lost = self._store.spent(job.key.run, job.key.id)
        cost = "an unknown cost" if lost.usd is None else f"${lost.usd:.2f}"
        log.warning("%s starts over, because %s. Its %d calls (%s) still count.", job.case.id, error, lost.calls, cost)
        job.key = job.key.model_copy(update={"attempt": job.key.attempt + 1})

    def _play(self, job: Job, past: Record, *, last_chance: bool = False) -> Record:
        """Continue an episode from its `past`. An error that concerns only this episode ends it with no score."""
        key, agent, session = job.key, self._loaded.agent, self._session(job)
        job.episode = episode = Episode(
            job.case,
            self._store.journal(key, is_new=not past.events),
            session=session,
            past=past.events,
            # A control agent costs nothing to play again, and its plays cannot be resumed midway.
            atomic=session is None and agent is None,
            viewing=self._viewing,
            replying=session is None and agent is not None,
        )
        ask, attempts = partial(ask_agent, self._agent_caller, cast(Agent, agent)), partial(self._attempts, job)
        try:
            if job.case.id in self._unrunnable:
                raise UnsupportedError(self._unrunnable[job.case.id])
            with episode:
                episode.begin()
                self._exam.drive(
                    EpisodeDriver(episode, self._info, key, episode.record, agent is not None, ask, attempts)
                )
        except (StopRunError, AbandonedError):
            raise
        except UnsupportedError as error:
            episode.exclude("unsupported", describe(error), code=error.reason_code)
        except (Exception, SystemExit) as error:
            if isinstance(error, CannotRestoreError) and not last_chance:
                raise
            episode.exclude("invalid", describe_crash(error), code=reason_code_of(error))
        finally:
            close_plugin(agent, "end", key.id)
        return episode.record

    def _session(self, job: Job) -> GenerationSession | None:
        """Return the session of the generator that answers an episode, if one does."""
        control = self._exam.generator_for(job.key, job.case)
        if (generator := control or self._loaded.generator) is None:
            return None
        seed, style = seed_from(job.case.seed, job.key.variant, job.key.repeat), self._info.prompts
        if control:
            return GenerationSession(control, seed, prompt_style=style)
        return GenerationSession(generator, seed, self._generator_caller, self._loaded.session_slots, style)

    def _attempts(self, job: Job) -> CaseAttempts:
        own = self._store.episodes(job.key.run, job.case.id)
        return attempts_of(
            self._store, self._info, job.case, [each for each in own if each.key.repeat == job.key.repeat]
        )


def callers_for(plan: Plan, budget: Budget, *, has_answered: bool) -> list[ModelCaller]:
    """Return a `ModelCaller` for each of a plan's models. They all share the budget."""
    concurrency, copies = plan.config.concurrency, plan.config.distribution is not None
    caller = partial(ModelCaller, budget=budget, concurrency=concurrency, has_answered=has_answered, copies=copies)
    return [caller(model.settings, costliest=budget.costliest.get(model.role)) for model in plan.models]


def attempts_of(store: EpisodeStore, info: RunInfo, case: Case, episodes: Iterable[StoredEpisode]) -> CaseAttempts:
    """Bundle the stored episodes of one case at one repeat, for an exam to look at."""
    by_variant = {each.key.variant: each for each in episodes}
    return CaseAttempts(info, case, by_variant, lambda variant: store.record(by_variant[variant].key, case))


def variant_jobs(store: EpisodeStore, run: str, info: RunInfo, cases: Sequence[Case]) -> list[Job]:
    """Return a job for each variant that the run's exam now asks for, and that was never begun."""
    exam = exam_named(info.exam)
    if not exam.has_variants(info.options):  # This saves reading every grade of a large run.
        return []
    by_id, together = {case.id: case for case in cases}, dict[tuple[str, int], list[StoredEpisode]]()
    for each in store.episodes(run):
        together.setdefault((each.key.case, each.key.repeat), []).append(each)
    attempts = [attempts_of(store, info, by_id[case], own) for (case, _), own in sorted(together.items())]
    return [Job(key, each.case) for each in attempts for key in exam.variants(each) if key.variant not in each.episodes]
