"""Takes up a stored run. Only what cannot change a score may differ from when it began."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core import Case, InputError, secrets
from ..core.options import Options
from ..core.spec_files import cases_of, dependencies_of, read_specs
from ..core.yamlfile import Document
from ..media.images import read_image
from ..models.budget import RunBudget
from ..store import EpisodeKey, RunInfo, Store, StoredEpisode
from ..store.rows import Launch
from . import play
from .changed_models import ResumedModels, differences, refuse
from .config import ROLES, Config, ConfigSource, Spending, Spread, read_config
from .damage import damaged_episodes, void
from .earlier_calls import unconfirmed_after
from .grader_versions import relevant_version
from .plan import Plan, with_budget
from .runner import Runner, Stop, Watcher, launch_of
from .spread import Loader
from .worker import Job, further_jobs

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Changes:
    """Options that are set override the config, which by default is the run's own file as it now stands."""

    config: ConfigSource | None = None
    concurrency: int | None = None
    spending: Spending = field(default_factory=Spending)
    spread: Spread | None = None


def resume(store: Store, run: str, changes: Changes, watcher: Watcher | None = None) -> Stop | None:
    """Return why the run stopped, if it did not finish this time either."""
    with store.driving(run), Loader(store.blobs) as loader:
        stored, cases = store.run(run), store.cases(run)
        by_id = {case.id: case for case in cases}
        episodes = store.episodes(run)
        is_here = not (store.launches(run)[-1].on_cluster or (changes.spread and changes.spread.cluster))
        done = {each.key: each.grade for each in episodes if _is_settled(store, each, by_id[each.key.case], is_here)}
        begun = {(each.key.case, each.key.repeat) for each in episodes if each.key.variant is None}
        # What failed before comes last, so that it cannot stop the run before anything else has had its turn.
        left = {each.key: store.spent(run, each.key.id).failed_calls for each in episodes if each.key not in done}
        fresh = [
            EpisodeKey(run=run, case=case.id, repeat=repeat)
            for repeat in range(1, stored.info.repeats + 1)
            for case in cases
            if (case.id, repeat) not in begun
        ]
        keys = sorted([*left, *fresh], key=lambda key: left.get(key, 0) > 0)
        is_over = not keys and not further_jobs(store, run, stored.info, cases)
        # Reading all of a run's evidence takes long, so that of scored episodes waits until nothing else is left.
        damaged = damaged_episodes(store, list(done if is_over else left), by_id)
        keys += damaged if is_over else []
        if is_over and not damaged:
            if stored.status != "finished":
                store.set_status(run, "finished")
            return None
        if stored.info.model["provider"] == play.PROVIDER:
            raise InputError(f"run {run} is played by hand. To go on: dualexam play --episode {keys[0].id}")
        plan = _plan(store, run, store.info_as_stored(run), cases, changes)
        loaded = loader.load(plan, allow_partial=stored.info.allow_partial)
        refuse(run, "its model", differences(stored.info.identity, loaded.info.identity))
        then, now = (
            each.options.model_dump(mode="json", exclude={"second_judge"}) for each in (stored.info, loaded.info)
        )
        refuse(run, "its grader", differences(then, now))
        last = store.launches(run)[-1]
        launch = launch_of(plan, unconfirmed_after(store.queries.calls_by_kind(run), last, plan))
        earlier = last.versions
        earlier = earlier | {"grader": relevant_version(earlier.get("grader", ""), stored.info.exam)}
        if changed := [name for name, version in launch.versions.items() if earlier.get(name) != version]:
            log.warning("Changed since this run last went, and recorded with it: %s", ", ".join(changed))
        store.relaunch(run, launch)
        anew = {key: void(store, key, by_id[key.case]) for key in damaged}
        runner = Runner(store, run, loaded, watcher)
        runner.progress.grades += [(key, grade) for key, grade in done.items() if grade and key not in anew]
        return runner.finish(Job(anew.get(key, key), by_id[key.case], has_begun=key in left) for key in keys)


def _is_settled(store: Store, episode: StoredEpisode, case: Case, is_here: bool) -> bool:
    """A score stands, and so does a provider's block. What this machine or the server lacked may be there now."""
    if episode.grade and episode.grade.reason_code == "context_overflow":
        return False
    if episode.grade is None or episode.grade.outcome != "unsupported":
        return episode.grade is not None and episode.grade.outcome == "scored"
    record = store.record(episode.key, case)
    is_unsupported = record.ended and record.ended.outcome == "unsupported"
    return bool(is_unsupported and (record.steps or (is_here and case.environment.missing())))


def _plan(store: Store, run: str, info: RunInfo, cases: Sequence[Case], changes: Changes) -> Plan:
    own_file = Path(info.config_file) if info.config_file else None
    source = changes.config or (own_file if own_file and own_file.is_file() else None)
    last = store.launches(run)[-1]
    base_url = changes.spending.base_url or secrets.restore(last.changed.get("base_url"), None)
    read = read_config(source, base_url) if source else None
    then = Config.model_validate(secrets.restore(info.config, read and read[1].data))
    now, document = read or (then.model_copy(update=dict.fromkeys(("second_judge", *ROLES))), Document(info.config))
    fixed = {"repeats", "episode_budget", "evidence", "screen", *Options.model_fields} - {"second_judge"}
    kept = info.model_dump(include=fixed) | dict(info.options) | {"evidence": "judge" if info.judges_all else None}
    as_run = Config.model_validate(kept)
    if now.model_dump(include=fixed) != then.model_dump(include=fixed):
        refuse(run, "its config", differences(as_run.model_dump(include=fixed), now.model_dump(include=fixed)))

    budget = changes.spending.over(RunBudget.model_validate(last.budget) if now.budget == then.budget else now.budget)
    concurrency = last.concurrency if now.concurrency == then.concurrency else now.concurrency
    spread = changes.spread or _spread(last, then, now)
    if "concurrency" not in now.model_fields_set and concurrency == _spread(last, then, then).usual_concurrency:
        concurrency = spread.usual_concurrency
    limits = {"concurrency": changes.concurrency or concurrency, "budget": budget, "needs": now.needs}
    config = Document(None).parse(Config, dict(as_run) | limits | dict(spread))
    if last.on_cluster and not (changes.spread or spread.cluster):
        log.warning("This run last went on a cluster. Without --cluster, it goes on here.")
    refuse(run, "its cases", _changed_cases(cases, config))

    models = ResumedModels(run, info, then, now, document, base_url)
    if changes.spending.base_url and "base_url" not in models.changed:
        raise InputError("--base-url is for a hosted model, and this run has none")
    team = models.tested, models.judges
    return Plan(info.name, cases, info.inventory, *team, config, document, models.agent, store.paths, models.changed)


def _spread(last: Launch, then: Config, now: Config) -> Spread:
    """As the run last went, unless its config has changed. Only a config remembers a cluster's address."""
    if now.spread != then.spread or (last.on_cluster and now.cluster):
        return now.spread or Spread()
    return Spread(workers=last.workers, gpus=last.gpus)


def _changed_cases(cases: Sequence[Case], config: Config) -> Iterator[str]:
    """Against the specs' files where they still exist, and against the environments."""
    for source, stored in {case.file: case for case in cases}.items():
        current = stored.model_copy(update={"environment_version": stored.environment.version})
        if source.is_file():
            ((spec, document),) = read_specs([source])
            current = with_budget(cases_of(spec, document, read_image)[0], config)
        hashed: dict[str, Any] = {"include": {"spec", "environment_version", "photo"}, "exclude": {"spec": {"cases"}}}
        found = list(differences(stored.model_dump(mode="json", **hashed), current.model_dump(mode="json", **hashed)))
        if stored.dependencies:  # A case from before its environment declared any has none to compare.
            found += differences(stored.dependencies, dependencies_of(stored.environment, stored.spec, source.parent))
        yield from (f"{stored.spec.id}: {difference}" for difference in found)
