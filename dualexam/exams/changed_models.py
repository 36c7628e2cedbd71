"""Finds the models with which a stored run goes on, and refuses any change to them that could change a score."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core import InputError, secrets
from ..core.settings import OPERATIONAL
from ..core.words import JsonObject
from ..core.yamlfile import Document
from ..store import RunInfo
from .config import Config, Model, Role, resolve
from .plan import role_in


class ResumedModels:
    """The stored models, with their secrets and with the operational settings that the config now has."""

    def __init__(
        self, run: str, info: RunInfo, then: Config, now: Config, document: Document, base_url: str | None
    ) -> None:
        self._run, self._info, self._then, self._now, self._document = run, info, then, now, document
        self._base_url = base_url
        self._moved: tuple[object, ...] | None = None
        """The role, provider and stored address of the first hosted model. Judges that share them move together."""
        self.changed: JsonObject = {}
        """What differs from the stored settings, to be recorded with the launch."""
        self.tested = self._model(role_in(info.track), info.model)
        self.agent = self._model("agent", info.agent) if info.agent else None
        voters = [info.judge, *info.other_judges] if info.judge else []
        if voters and now.judge not in (None, then.judge):
            due = len(voters) - bool(info.options.second_judge)
            refuse(
                run,
                "its judges",
                differences(due, len(now.judge) if isinstance(now.judge, list) else 1, "their number"),
            )
        self.judges = [self._model("judge", stored, seat) for seat, stored in enumerate(voters)]

    def _model(self, role: Role, stored: JsonObject, seat: int = 0) -> Model:
        server = role, stored["provider"], stored.get("base_url")
        takes_address = bool(self._base_url) and "base_url" in stored and self._moved in (None, server)
        edited = self._written(role, self._now, self._document, seat, takes_address)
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
        earlier = self._written(role, self._then, Document(None, own_file), seat, takes_address)
        if edited is None or (earlier and earlier.settings == edited.settings):
            return current
        if role == "judge" and _raises_the_cap(stored, settings):
            cap = self.changed[f"max_tokens of judge {seat + 1}"] = settings["max_tokens"]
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

    def _written(self, role: Role, config: Config, document: Document, seat: int, takes_address: bool) -> Model | None:
        """Return the model that a config has in this place. The second judge is the last of the judges."""
        base_url = self._base_url if takes_address else None
        if role == "judge" and self._info.options.second_judge and seat == len(self._info.other_judges):
            return resolve(role, config.second_judge, document, base_url=base_url) if config.second_judge else None
        written = getattr(config, role)
        if isinstance(written, list):
            return resolve(role, written[seat], document, seat, base_url=base_url) if seat < len(written) else None
        return resolve(role, written, document, base_url=base_url) if written is not None and seat == 0 else None


def _raises_the_cap(stored: JsonObject, settings: Mapping[str, Any]) -> bool:
    """A higher cap leaves a judge's whole answers as they were, and rescues those that it cut off."""
    then, now = stored.get("max_tokens"), settings.get("max_tokens", 0)
    return now != then and (now is None or (isinstance(now, int) and now > (then if isinstance(then, int) else 0)))


def _fixed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in OPERATIONAL}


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
