"""Takes up a stored run. Only what cannot change a score may differ from when it began."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core import Case, InputError
from ..core.options import Options
from ..core.settings import OPERATIONAL
from ..core.spec_files import cases_of, read_specs
from ..core.words import JsonObject
from ..core.yamlfile import Document
from ..media.images import read_image
from ..store import EpisodeKey, RunInfo, Store, StoredEpisode
from ..store.rows import Launch
from . import play
from .config import Config, ConfigSource, Model, Role, Spread, read_config, resolve, written_models
from .grader_versions import relevant_version
from .plan import Plan, role_in, with_budget
from .runner import Runner, Watcher, launch_of
from .spread import Loader
from .worker import Job, further_jobs

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Changes:
    """Options that are set override the config, which by default is the run's own file as it now stands."""

    config: ConfigSource | None = None
    concurrency: int | None = None
    usd: float | None = None
    tokens: int | None = None
    spread: Spread | None = None


def resume(store: Store, run: str, changes: Changes, watcher: Watcher | None = None) -> str | None:
    """Gives the reason if the run stopped early again."""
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
        if not keys and not further_jobs(store, run, stored.info, cases):
            if stored.status != "finished":
                store.set_status(run, "finished")
            return None
        if stored.info.model["provider"] == play.PROVIDER:
            raise InputError(f"run {run} is played by hand. To go on: dualexam play --episode {keys[0].id}")
        plan = _plan(store, run, stored.info, cases, changes)
        loaded = loader.load(plan, allow_partial=stored.info.allow_partial)
        _refuse(run, "its model", _differences(stored.info.identity, loaded.info.identity))
        then, now = (each.options.model_dump(mode="json") for each in (stored.info, loaded.info))
        _refuse(run, "its grader", _differences(then, now))
        launch, earlier = launch_of(plan), store.launches(run)[-1].versions
        earlier = earlier | {"grader": relevant_version(earlier.get("grader", ""), stored.info.exam)}
        if changed := [name for name, version in launch.versions.items() if earlier.get(name) != version]:
            log.warning("Changed since this run last went, and recorded with it: %s", ", ".join(changed))
        store.relaunch(run, launch)
        runner = Runner(store, run, loaded, watcher)
        runner.progress.grades += [(key, grade) for key, grade in done.items() if grade]
        return runner.finish(Job(key, by_id[key.case]) for key in keys)


def _is_settled(store: Store, episode: StoredEpisode, case: Case, is_here: bool) -> bool:
    """A score stands, and so does a provider's block. A case that this machine lacked something for may run now."""
    if episode.grade is None or episode.grade.outcome != "unsupported":
        return episode.grade is not None and episode.grade.outcome == "scored"
    record = store.record(episode.key, case)
    is_unsupported = record.ended and record.ended.outcome == "unsupported"
    return bool(is_unsupported and (record.steps or (is_here and case.environment.missing())))


def _plan(store: Store, run: str, info: RunInfo, cases: Sequence[Case], changes: Changes) -> Plan:
    own_file = Path(info.config_file) if info.config_file else None
    source = changes.config or (own_file if own_file and own_file.is_file() else None)
    then = Config.model_validate(info.config)
    now, document = read_config(source) if source else (then, Document(info.config))
    fixed = {"repeats", "episode_budget", "evidence", "screen", *Options.model_fields}
    kept = info.model_dump(include=fixed) | dict(info.options) | {"evidence": "judge" if info.judges_all else None}
    as_run = Config.model_validate(kept)
    if now.model_dump(include=fixed) != then.model_dump(include=fixed):
        _refuse(run, "its config", _differences(as_run.model_dump(include=fixed), now.model_dump(include=fixed)))

    last = store.launches(run)[-1]
    budget = last.budget if now.budget == then.budget else now.budget.model_dump(exclude_none=True)
    caps = {key: value for key, value in (("usd", changes.usd), ("tokens", changes.tokens)) if value is not None}
    concurrency = last.concurrency if now.concurrency == then.concurrency else now.concurrency
    spread = changes.spread or _spread(last, then, now)
    if "concurrency" not in now.model_fields_set and concurrency == _spread(last, then, then).usual_concurrency:
        concurrency = spread.usual_concurrency
    limits = {"concurrency": changes.concurrency or concurrency, "budget": budget | caps, "needs": now.needs}
    config = Document(None).parse(Config, dict(as_run) | limits | dict(spread))
    if last.on_cluster and not (changes.spread or spread.cluster):
        log.warning("This run last went on a cluster. Without --cluster, it goes on here.")
    _refuse(run, "its cases", _changed_cases(cases, config))

    voters = [info.judge, *info.other_judges] if info.judge else []

    def model(role: Role, stored: JsonObject, seat: int = 0) -> Model:
        """The stored model, with the operational settings that the config now has."""
        current = resolve(role, stored, Document(None))
        again = current.settings.model_dump(mode="json", include=set(stored))  # The environment may give an address.
        _refuse(run, f"its {role}", _differences(_fixed(stored), _fixed(again)))
        if source is None or getattr(now, role) in (None, getattr(then, role)):
            return current
        written = written_models(role, now, document)
        if role == "judge":
            _refuse(run, "its judges", _differences(len(voters), len(written), "their number"))
        edited = written[seat]
        settings = edited.settings.model_dump(mode="json")
        # A flag may have overridden the file, so the file is also compared with what it said then.
        earlier = written_models(role, then, Document(None, own_file))[seat:]
        if not earlier or _fixed(earlier[0].settings.model_dump(mode="json")) != _fixed(settings):
            _refuse(
                run, f"its {role}", _differences(_fixed(current.settings.model_dump(mode="json")), _fixed(settings))
            )
        if edited.kind is not current.kind:
            return current
        operational = {key: value for key, value in edited.settings if key in OPERATIONAL}
        return replace(current, settings=current.settings.model_copy(update=operational))

    judges = [model("judge", stored, seat) for seat, stored in enumerate(voters)]
    tested, agent = model(role_in(info.track), info.model), model("agent", info.agent) if info.agent else None
    return Plan(info.name, cases, info.inventory, tested, judges, config, document, agent)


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
        differences = _differences(stored.model_dump(mode="json", **hashed), current.model_dump(mode="json", **hashed))
        yield from (f"{stored.spec.id}: {difference}" for difference in differences)


def _fixed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in OPERATIONAL}


def _differences(then: object, now: object, path: str = "") -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _differences(then.get(key), now.get(key), f"{path}.{key}" if path else key)
    elif then != now:
        yield f"{path}: was {json.dumps(then)}, is {json.dumps(now)}"


def _refuse(run: str, what: str, differences: Iterator[str]) -> None:
    if found := list(differences):
        listed = "".join(f"\n  {difference}" for difference in found)
        message = f"run {run} cannot be resumed, because {what} changed:{listed}\nUndo that, or start a new run."
        raise InputError(message, code="run_changed")
