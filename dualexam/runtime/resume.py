"""Resumes a stored run. Only settings that cannot change a score may differ from when it began."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..core import Case, Exam, InputError, secrets
from ..core.base import JsonObject
from ..core.exam import exam_named
from ..core.models import OPERATIONAL
from ..core.runs import EpisodeKey, Launch, RunBudget, RunInfo, StoredEpisode
from ..grading.versions import relevant_version
from ..loading.config import (
    LIVE,
    ROLES,
    Config,
    ConfigSource,
    Distribution,
    Model,
    Role,
    Spending,
    read_config,
    resolve,
)
from ..loading.specs import cases_of, dependencies_of, read_specs
from ..loading.yaml_file import Document
from ..media.images import read_image
from ..store import Store
from .executor import Job, variant_jobs
from .plan import Plan, tested_role, with_budget
from .replay import damaged_episodes, void_attempt
from .runner import PlanLoader, Runner, Stop, Watcher, launch_of, unconfirmed_after

log = logging.getLogger(__name__)

BY_HAND = "play"
"""The provider of a run that a person plays with `dualexam play`."""
_FIXED_KEYS = {"repeats", "episode_budget", "evidence", "screen"}
"""The keys of a config that must not change, besides its models and its exam's options."""


@dataclass(frozen=True)
class Changes:
    """What a user asks to change when resuming a run.

    Options that are set override the config, which by default is the run's own file as it now stands.
    """

    config: ConfigSource | None = None
    concurrency: int | None = None
    spending: Spending = field(default_factory=Spending)
    distribution: Distribution | None = None


def resume_stored_run(store: Store, run: str, changes: Changes, watcher: Watcher | None = None) -> Stop | None:
    """Play the episodes that a run has left. Return why it stopped, or None if it finished.

    Raises `InputError` if the run's models, cases or grader options have changed, or another process is running it.
    """
    with store.lock_run(run), PlanLoader(store.blobs) as loader:
        stored, cases = store.run(run), store.cases(run)
        by_id = {case.id: case for case in cases}
        episodes = store.episodes(run)
        is_here = not (store.launches(run)[-1].on_cluster or (changes.distribution and changes.distribution.cluster))
        done = {each.key: each.grade for each in episodes if _is_settled(store, each, by_id[each.key.case], is_here)}
        begun = {(each.key.case, each.key.repeat) for each in episodes if each.key.variant is None}
        # Episodes that failed before come last, so that they cannot stop the run before the others are played.
        left = {each.key: store.spent(run, each.key.id).failed_calls for each in episodes if each.key not in done}
        fresh = [
            EpisodeKey(run=run, case=case.id, repeat=repeat)
            for repeat in range(1, stored.info.repeats + 1)
            for case in cases
            if (case.id, repeat) not in begun
        ]
        keys = sorted([*left, *fresh], key=lambda key: left.get(key, 0) > 0)
        is_over = not keys and not variant_jobs(store, run, stored.info, cases)
        # Checking all of a run's evidence is slow, so scored episodes are checked only when nothing else is left.
        damaged = damaged_episodes(store, list(done if is_over else left), by_id)
        keys += damaged if is_over else []
        if is_over and not damaged:
            if stored.status != "finished":
                store.set_status(run, "finished")
            return None
        if stored.info.model["provider"] == BY_HAND:
            raise InputError(f"run {run} is played by hand. To go on: dualexam play --episode {keys[0].id}")
        if LIVE in (stored.info.model["provider"], (stored.info.agent or {}).get("provider")):
            raise InputError(f"run {run} was given its model as an object, so it cannot be resumed. Run it again.")
        plan = _plan(store, run, store.info_as_stored(run), cases, changes)
        loaded = loader.load(plan, allow_partial=stored.info.allow_partial)
        refuse(run, "its model", differences(stored.info.identity, loaded.info.identity))
        then, now = (_fixed_options(plan.exam, each.options) for each in (stored.info, loaded.info))
        refuse(run, "its grader", differences(then, now))
        last = store.launches(run)[-1]
        launch = launch_of(plan, unconfirmed_after(store.queries.calls_by_kind(run), last, plan))
        earlier = last.versions
        earlier = earlier | {"grader": relevant_version(earlier.get("grader", ""), stored.info.exam)}
        if changed := [name for name, version in launch.versions.items() if earlier.get(name) != version]:
            log.warning("Changed since this run last went, and recorded with it: %s", ", ".join(changed))
        store.relaunch(run, launch)
        new_attempts = {key: void_attempt(store, key, by_id[key.case]) for key in damaged}
        runner = Runner(store, run, loaded, watcher)
        for key, grade in done.items():
            if grade and key not in new_attempts:
                runner.progress.add(key, grade)
        return runner.finish(Job(new_attempts.get(key, key), by_id[key.case], has_begun=key in left) for key in keys)


def differences(then: object, now: object, path: str = "") -> Iterator[str]:
    """Yield a line for each value that has changed. A secret may change, and is never shown."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from differences(then.get(key), now.get(key), f"{path}.{key}" if path else key)
    elif then != now and not secrets.stands_for(then, now):
        was, is_now = (json.dumps(secrets.hide(each, path.rpartition(".")[2])) for each in (then, now))
        yield f"{path}: was {was}, is {is_now}"


def refuse(run: str, what: str, found: Iterator[str]) -> None:
    """Raise `InputError` if there are any differences."""
    if listed := "".join(f"\n  {difference}" for difference in found):
        message = f"run {run} cannot be resumed, because {what} changed:{listed}\nUndo that, or start a new run."
        raise InputError(message, code="run_changed")


class ResumedModels:
    """The models of a stored run, with their secrets and with the operational settings that the config now has."""

    def __init__(
        self, run: str, info: RunInfo, then: Config, now: Config, document: Document, base_url: str | None
    ) -> None:
        """Resolve the models. `then` is the config as the run stored it, and `now` is the config as it is now.

        Raises `InputError` if a secret is missing, or if a setting that can change a score has changed.
        """
        self._run, self._info, self._then, self._now, self._document = run, info, then, now, document
        self._base_url = base_url
        self._moved: tuple[object, ...] | None = None
        """The role, provider and stored address of the first hosted model.

        Judges that share them get its new address.
        """
        self.changed: JsonObject = {}
        """What differs from the stored settings, to be recorded with the launch."""
        self.tested = self._model(tested_role(exam_named(info.exam)), info.model)
        self.agent = self._model("agent", info.agent) if info.agent else None
        voters = [info.judge, *info.other_judges] if info.judge else []
        if voters and now.judge not in (None, then.judge):
            due = len(voters) - info.has_second_judge
            refuse(
                run,
                "its judges",
                differences(due, len(now.judge) if isinstance(now.judge, list) else 1, "their number"),
            )
        self.judges = [self._model("judge", stored, index) for index, stored in enumerate(voters)]

    def _model(self, role: Role, stored: JsonObject, index: int = 0) -> Model:
        """Resolve one stored model. `index` is its position among the judges."""
        server = role, stored["provider"], stored.get("base_url")
        takes_address = bool(self._base_url) and "base_url" in stored and self._moved in (None, server)
        edited = self._written(role, self._now, self._document, index, takes_address)
        settings = edited.settings.model_dump(mode="json") if edited else {}
        stored = secrets.restore(stored, settings)
        if takes_address:
            moved = resolve(role, stored, Document(None), base_url=self._base_url)
            stored |= moved.settings.model_dump(include={"base_url"})
            self._moved, self.changed["base_url"] = server, secrets.hide(self._base_url)
        if place := next(secrets.unfilled(stored), None):
            problem = f"run {self._run} needs the secret in its {role}'s {place}, which is never stored"
            advice = "Export it again, or give the --config that has it, with the rest of that setting as it was"
            raise InputError(f"{problem}. {advice}.", code="missing_key")
        current = resolve(role, stored, Document(None))
        again = current.settings.model_dump(mode="json", include=set(stored))  # The environment may give an address.
        refuse(self._run, f"its {role}", differences(_fixed(stored), _fixed(again)))
        own_file = Path(self._info.config_file) if self._info.config_file else None
        earlier = self._written(role, self._then, Document(None, own_file), index, takes_address)
        if edited is None or (earlier and earlier.settings == edited.settings):
            return current
        if role == "judge" and _raises_max_tokens(stored, settings):
            cap = self.changed[f"max_tokens of judge {index + 1}"] = settings["max_tokens"]
            current = replace(current, settings=current.settings.model_copy(update={"max_tokens": cap}))
        # A flag may have overridden the file, so the file is also compared with what it said then.
        if not earlier or _fixed(earlier.settings.model_dump(mode="json")) != _fixed(
            edited.settings.model_dump(mode="json")
        ):
            refuse(
                self._run,
                f"its {role}",
                differences(_fixed(current.settings.model_dump(mode="json")), _fixed(settings)),
            )
        if edited.kind is not current.kind:
            return current
        operational = {key: value for key, value in edited.settings if key in OPERATIONAL}
        return replace(current, settings=current.settings.model_copy(update=operational))

    def _written(self, role: Role, config: Config, document: Document, index: int, takes_address: bool) -> Model | None:
        """Return the model that a config has in this place. The second judge is the last of the judges."""
        base_url = self._base_url if takes_address else None
        if role == "judge" and self._info.has_second_judge and index == len(self._info.other_judges):
            second = config.options.get("second_judge")
            return resolve(role, second, document, base_url=base_url) if second else None
        written = getattr(config, role)
        if isinstance(written, list):
            return resolve(role, written[index], document, index, base_url=base_url) if index < len(written) else None
        return resolve(role, written, document, base_url=base_url) if written is not None and index == 0 else None


def _raises_max_tokens(stored: JsonObject, settings: Mapping[str, Any]) -> bool:
    """Return whether `max_tokens` was raised.

    That leaves a judge's complete answers unchanged, and saves cut-off ones.
    """
    then, now = stored.get("max_tokens"), settings.get("max_tokens", 0)
    return now != then and (now is None or (isinstance(now, int) and now > (then if isinstance(then, int) else 0)))


def _fixed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings that must not change."""
    return {key: value for key, value in settings.items() if key not in OPERATIONAL}


def _is_settled(store: Store, episode: StoredEpisode, case: Case, is_here: bool) -> bool:
    """Return whether an episode needs no further try.

    A score is final, and so is a provider's block. But what this machine or the server lacked may be there now.
    """
    if episode.grade and episode.grade.reason_code == "context_overflow":
        return False
    if episode.grade is None or episode.grade.outcome != "unsupported":
        return episode.grade is not None and episode.grade.outcome == "scored"
    record = store.record(episode.key, case)
    is_unsupported = record.ended and record.ended.outcome == "unsupported"
    return bool(is_unsupported and (record.steps or (is_here and case.environment.missing())))


def _plan(store: Store, run: str, info: RunInfo, cases: Sequence[Case], changes: Changes) -> Plan:
    """Rebuild the plan of a stored run. Raises `InputError` if anything that can change a score has changed."""
    own_file = Path(info.config_file) if info.config_file else None
    source = changes.config or (own_file if own_file and own_file.is_file() else None)
    last = store.launches(run)[-1]
    base_url = changes.spending.base_url or secrets.restore(last.changed.get("base_url"), None)
    read = read_config(source, base_url) if source else None
    then = Config.model_validate(secrets.restore(info.config, read and read[1].data))
    exam = exam_named(info.exam)
    now, document = read or (then.model_copy(update=dict.fromkeys(("second_judge", *ROLES))), Document(info.config))
    kept = info.model_dump(include=_FIXED_KEYS) | {"evidence": "judge" if info.judges_all else None}
    as_run = Config.model_validate(kept | info.options)
    ran, was, is_now = (
        each.model_dump(include=_FIXED_KEYS) | _fixed_options(exam, each.options) for each in (as_run, then, now)
    )
    if is_now != was:
        refuse(run, "its config", differences(ran, is_now))
    budget = changes.spending.over(RunBudget.model_validate(last.budget) if now.budget == then.budget else now.budget)
    concurrency = last.concurrency if now.concurrency == then.concurrency else now.concurrency
    distribution = changes.distribution or _distribution(last, then, now)
    if "concurrency" not in now.model_fields_set and concurrency == _distribution(last, then, then).default_concurrency:
        concurrency = distribution.default_concurrency
    limits = {"concurrency": changes.concurrency or concurrency, "budget": budget, "needs": now.needs}
    config = Document(None).parse(Config, dict(as_run) | limits | dict(distribution))
    if last.on_cluster and not (changes.distribution or distribution.cluster):
        log.warning("This run last went on a cluster. Without --cluster, it goes on here.")
    refuse(run, "its cases", _changed_cases(cases, config))

    models = ResumedModels(run, info, then, now, document, base_url)
    if changes.spending.base_url and "base_url" not in models.changed:
        raise InputError("--base-url is for a hosted model, and this run has none")
    return Plan(
        name=info.name,
        cases=cases,
        inventory=info.inventory,
        model=models.tested,
        judges=models.judges,
        config=config,
        document=document,
        options=as_run.options_for(exam),
        agent=models.agent,
        store_paths=store.paths,
        changed=models.changed,
    )


def _fixed_options(exam: Exam, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return an exam's options without the second judge, which is compared as a model."""
    return exam.options_type.of(options).model_dump(mode="json", exclude={"second_judge"})


def _distribution(last: Launch, then: Config, now: Config) -> Distribution:
    """Return where to play: as at the last launch, unless the config has changed.

    Only a config has a cluster's address.
    """
    if now.distribution != then.distribution or (last.on_cluster and now.cluster):
        return now.distribution or Distribution()
    return Distribution(workers=last.workers, gpus=last.gpus)


def _changed_cases(cases: Sequence[Case], config: Config) -> Iterator[str]:
    """Yield how the stored cases differ from the installed environments, and from the spec files that still exist."""
    by_spec: dict[tuple[Path, str], list[Case]] = {}
    for case in cases:
        by_spec.setdefault((case.file, case.spec.id), []).append(case)
    for (source, _), (stored, *others) in by_spec.items():
        current, found = stored.model_copy(update={"environment_version": stored.environment.version}), []
        if source.is_file():
            in_file = read_specs([source])
            spec, document = next((each for each in in_file if each[0].level == stored.spec.level), in_file[0])
            now = cases_of(spec, document, read_image)
            current, rows = with_budget(now[0], config), {each.index: each.row for each in now}
            changed = [each.index for each in (stored, *others) if each.row and rows.get(each.index) != each.row]
            found += [f"{len(changed):,} of its rows, from row {min(changed)} on"] if changed else []
        then, is_now = (
            each.model_dump(mode="json", include={"environment_version", "photo"}) | {"spec": each.spec.definition()}
            for each in (stored, current)
        )
        found += differences(then, is_now)
        if stored.dependencies:  # A case from before its environment declared any has none to compare.
            found += differences(stored.dependencies, dependencies_of(stored.environment, stored.spec, source.parent))
        yield from (f"{stored.spec.id}: {difference}" for difference in found)
