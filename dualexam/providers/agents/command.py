"""A user's own harness, started once for each seat of each case, and given that seat as an MCP server."""

import json
import logging
import os
import secrets
import shlex
import shutil
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import Field, PositiveFloat, field_validator

from ...core import Conversation, InputError, InvalidError, Observation, Reply, Text, Tool, ToolCall
from ...core.base import JsonObject
from ...core.plugins import prompt
from ..caller import DaemonThreads
from ..process import NOT_ISOLATED, PLACEHOLDER, Process, can_isolate, check_line, isolated
from . import mcp_server
from .mcp_server import TurnQueue

log = logging.getLogger(__name__)
PLACEHOLDERS = ("url", "mcp_config", "prompt")
_LEAD_TO_THE_STORE = ("DUALEXAM_BLOBS", "DUALEXAM_TOKEN", "PGPASSWORD")
_OBSERVE = Tool(
    name="observe_now",
    description="Show the latest observation. It costs no turn.",
    parameters={"type": "object", "properties": {}},
)


class HarnessSettings(mcp_server.OutsideSettings):
    model: str = Field(min_length=1, description="The command line, quoted as for a shell, which does not run it.")
    env: dict[str, str | int] = Field(default={}, description="Added to the environment.")
    log: str | None = Field(default=None, description="A file that gets all that it prints.")
    patience: PositiveFloat = Field(default=3600.0, description="Seconds to wait for one action.")
    isolate: bool | None = Field(
        default=None, description="Hides the answers from it. By default, if bubblewrap works."
    )

    @property
    def ranked_apart_as(self) -> str | None:
        return None if self.isolate else NOT_ISOLATED

    @field_validator("model")
    @classmethod
    def _is_a_command(cls, line: str) -> str:
        check_line(line, PLACEHOLDERS)
        return line

    def resolved(self, beside: Path) -> Self:
        """It runs in an empty folder, so the files that it names get their whole paths."""
        paths = ((word, (beside / Path(word).expanduser()).absolute()) for word in shlex.split(self.model))
        words = [str(path) if os.path.isfile(path) else word for word, path in paths]  # noqa: PTH113
        log = self.log and str((beside / Path(self.log).expanduser()).resolve())
        isolate = can_isolate() if self.isolate is None else self.isolate
        return self.model_copy(update={"model": shlex.join(words), "log": log, "isolate": isolate})


class _Seat:
    def __init__(
        self, first: Conversation, url: str, settings: HarnessSettings, root: Path, private: Sequence[Path]
    ) -> None:
        self.desk, self.tools, self.is_new = TurnQueue(), first.tools, True
        self._folder = Path(tempfile.mkdtemp(dir=root))
        (config := self._folder / "mcp.json").write_text(
            json.dumps({"mcpServers": {mcp_server.NAME: {"type": "http", "url": url}}}), encoding="utf-8"
        )
        told = prompt("agent", "mcp-harness", briefing=first.briefing, server=mcp_server.NAME, observe=_OBSERVE.name)
        given = {"url": url, "mcp_config": str(config), "prompt": told}
        words = [PLACEHOLDER.sub(lambda m: given.get(m[1], m[0]), word) for word in shlex.split(settings.model)]
        own = {f"DUALEXAM_{name.upper()}": value for name, value in given.items()} | settings.env
        inherited = {name: value for name, value in os.environ.items() if name not in _LEAD_TO_THE_STORE}
        variables = inherited | {name: str(value) for name, value in own.items()}
        words = isolated(words, private, self._folder) if settings.isolate else words
        self.process = Process(words, str(self._folder), variables, settings.log)
        self.process.hang_up()

    def close(self) -> None:
        self.desk.close()
        self.process.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


class HarnessAgent:
    Settings = HarnessSettings
    missing = staticmethod(mcp_server.missing)

    def __init__(self, settings: HarnessSettings) -> None:
        if lacking := self.missing():
            raise InputError(lacking[0], code="missing_dependency")
        if os.name != "posix":
            raise InputError("`command` needs Linux or macOS. Use WSL, or `dualexam serve`")
        program, *arguments = shlex.split(settings.model)
        if not shutil.which(program, path=str(settings.env.get("PATH") or "") or None):
            raise InputError(f"cannot run {program!r}. Quote a path that has spaces", code="missing_file")
        if absent := [word for word in arguments[:1] if word.endswith((".py", ".sh")) and not Path(word).is_absolute()]:
            raise InputError(f"there is no {absent[0]}. Quote a path that has spaces", code="missing_file")
        if settings.isolate and not can_isolate():
            problem = "`isolate` needs a working bubblewrap, on Linux. On Debian, run: apt-get install bubblewrap"
            raise InputError(problem, code="missing_dependency")
        self._settings = settings
        self._private: Sequence[Path] = ()
        self._server: mcp_server.OverHttp | None = None
        self._tokens: dict[str, str] = {}
        """By conversation. A seat's address cannot be guessed from another's."""
        self._seats: dict[str, _Seat] = {}
        self._seating = threading.Lock()

    def hide_paths(self, paths: Sequence[Path]) -> None:
        self._private = paths

    def prepare(self, cases: Sequence[str]) -> None:
        if not self._settings.isolate:
            log.warning("The harness is not isolated, so it can read the answers. Its run is ranked apart.")
        self._root = Path(tempfile.mkdtemp(prefix="dualexam-")).resolve()
        self._server = mcp_server.OverHttp(self, 0)

    def reply(self, conversation: Conversation) -> Reply:
        assert self._server
        with self._seating:
            if (token := self._tokens.setdefault(conversation.id, secrets.token_hex(16))) not in self._seats:
                self._seats[token] = _Seat(
                    conversation, f"{self._server.url}?seat={token}", self._settings, self._root, self._private
                )
            seat, patience = self._seats[token], self._settings.patience
        if call := seat.desk.ask(conversation, lambda waited: seat.process.status is None and waited < patience):
            return Reply(calls=(call,))
        status, said = seat.process.status, " ".join(seat.process.tail[-3:])
        if status == 0 and not seat.is_new:
            return Reply(text=f"The harness left. {said}".strip(), calls=(ToolCall(name="finish"),))
        if status is None:
            raise InvalidError(f"the harness took no action for {patience:g} s. {said}".strip())
        problem = f"ended with status {status}" if status else "ended without calling a tool"
        raise InvalidError(f"the harness {problem}. {said}".strip())

    def end(self, episode: str) -> None:
        with self._seating:
            names = [name for name in self._tokens if name.startswith(episode)]
            seats = list(filter(None, (self._seats.pop(self._tokens.pop(name), None) for name in names)))
        for closing in [DaemonThreads().submit(seat.close) for seat in seats]:  # Each may take seconds to leave.
            closing.result()

    def close(self) -> None:
        self.end("")
        if self._server:
            self._server.close()
            shutil.rmtree(self._root, ignore_errors=True)

    def tools(self, seat: str) -> Sequence[Tool]:
        return (_OBSERVE, *found.tools) if (found := self._seat(seat)) else ()

    def call(self, seat: str, name: str, arguments: JsonObject) -> Observation:
        if found := self._seat(seat):
            is_new, found.is_new = found.is_new, False
            call = ToolCall(name=name, arguments=json.dumps(arguments))
            if turn := found.desk.look() if name == _OBSERVE.name else found.desk.act(call):
                return mcp_server.shown(turn, self._settings.context, recap=is_new)
        return (Text(text=prompt("agent", "mcp-over")),)

    def _seat(self, token: str) -> _Seat | None:
        with self._seating:
            return self._seats.get(token)
