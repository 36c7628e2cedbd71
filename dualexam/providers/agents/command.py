"""An agent that is a user's own harness. It is started once for each seat of each case, and plays through MCP."""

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
from ..process import NOT_ISOLATED, PLACEHOLDER, Process, can_isolate, check_command_line, isolated
from . import mcp_server
from .mcp_server import TurnQueue

log = logging.getLogger(__name__)
PLACEHOLDERS = ("url", "mcp_config", "prompt")
_PRIVATE_VARIABLES = ("DUALEXAM_BLOBS", "DUALEXAM_TOKEN", "PGPASSWORD")
"""The environment variables that give access to the store. The harness does not inherit them."""
_OBSERVE = Tool(
    name="observe_now",
    description="Show the latest observation. It costs no turn.",
    parameters={"type": "object", "properties": {}},
)


class HarnessSettings(mcp_server.OutsideSettings):
    """The settings of a user's own agent harness, which is run as a command."""

    model: str = Field(min_length=1, description="The command line. It is split as a shell would split it.")
    env: dict[str, str | int] = Field(default={}, description="Variables to add to the harness's environment.")
    log: str | None = Field(default=None, description="A file that gets everything that the harness prints.")
    patience: PositiveFloat = Field(default=3600.0, description="The seconds to wait for one action.")
    isolate: bool | None = Field(
        default=None,
        description="Whether to hide the answers from the harness. By default, they are hidden if bubblewrap works.",
    )

    @property
    def ranked_apart_as(self) -> str | None:
        return None if self.isolate else NOT_ISOLATED

    @field_validator("model")
    @classmethod
    def _is_a_command(cls, line: str) -> str:
        check_command_line(line, PLACEHOLDERS)
        return line

    def resolved(self, beside: Path) -> Self:
        """Return the settings with absolute paths in the command, because it runs in an empty folder."""
        paths = ((word, (beside / Path(word).expanduser()).absolute()) for word in shlex.split(self.model))
        words = [str(path) if os.path.isfile(path) else word for word, path in paths]  # noqa: PTH113
        log = self.log and str((beside / Path(self.log).expanduser()).resolve())
        isolate = can_isolate() if self.isolate is None else self.isolate
        return self.model_copy(update={"model": shlex.join(words), "log": log, "isolate": isolate})


class _Seat:
    """One running harness, with its own folder and its queue of turns."""

    def __init__(
        self, first: Conversation, url: str, settings: HarnessSettings, root: Path, private: Sequence[Path]
    ) -> None:
        self.turn_queue, self.tools, self.is_new = TurnQueue(), first.tools, True
        self._folder = Path(tempfile.mkdtemp(dir=root))
        (config := self._folder / "mcp.json").write_text(
            json.dumps({"mcpServers": {mcp_server.NAME: {"type": "http", "url": url}}}), encoding="utf-8"
        )
        instructions = prompt(
            "agent", "mcp-harness", briefing=first.briefing, server=mcp_server.NAME, observe=_OBSERVE.name
        )
        given = {"url": url, "mcp_config": str(config), "prompt": instructions}
        words = [PLACEHOLDER.sub(lambda m: given.get(m[1], m[0]), word) for word in shlex.split(settings.model)]
        own = {f"DUALEXAM_{name.upper()}": value for name, value in given.items()} | settings.env
        inherited = {name: value for name, value in os.environ.items() if name not in _PRIVATE_VARIABLES}
        variables = inherited | {name: str(value) for name, value in own.items()}
        words = isolated(words, private, self._folder) if settings.isolate else words
        self.process = Process(words, str(self._folder), variables, settings.log)
        self.process.hang_up()

    def close(self) -> None:
        """Stop the harness, and delete its folder."""
        self.turn_queue.close()
        self.process.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


class HarnessAgent:
    """An agent that runs a user's harness, and serves each seat's actions to it as MCP tools."""

    Settings = HarnessSettings
    missing = staticmethod(mcp_server.missing)

    def __init__(self, settings: HarnessSettings) -> None:
        if problems := self.missing():
            raise InputError(problems[0], code="missing_dependency")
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
        self._server: mcp_server.HttpServer | None = None
        self._tokens: dict[str, str] = {}
        """The token of each conversation. It is random, so a seat's address cannot be guessed from another's."""
        self._seats: dict[str, _Seat] = {}
        self._seats_lock = threading.Lock()

    def hide_paths(self, paths: Sequence[Path]) -> None:
        """Hide these files and folders from the harness, if it is isolated."""
        self._private = paths

    def prepare(self, cases: Sequence[str]) -> None:
        """Start the MCP server."""
        if not self._settings.isolate:
            log.warning("The harness is not isolated, so it can read the answers. Its run is ranked apart.")
        self._root = Path(tempfile.mkdtemp(prefix="dualexam-")).resolve()
        self._server = mcp_server.HttpServer(self, 0)

    def reply(self, conversation: Conversation) -> Reply:
        """Return the harness's next action, starting the harness at a seat's first turn.

        A harness that exits with status 0 after using a tool has finished. Raises `InvalidError` if it exits in any
        other way, or takes too long.
        """
        assert self._server
        with self._seats_lock:
            if (token := self._tokens.setdefault(conversation.id, secrets.token_hex(16))) not in self._seats:
                self._seats[token] = _Seat(
                    conversation, f"{self._server.url}?seat={token}", self._settings, self._root, self._private
                )
            seat, patience = self._seats[token], self._settings.patience
        if call := seat.turn_queue.ask(conversation, lambda waited: seat.process.status is None and waited < patience):
            return Reply(calls=(call,))
        status, said = seat.process.status, " ".join(seat.process.tail[-3:])
        if status == 0 and not seat.is_new:
            return Reply(text=f"The harness left. {said}".strip(), calls=(ToolCall(name="finish"),))
        if status is None:
            raise InvalidError(f"the harness took no action for {patience:g} s. {said}".strip())
        problem = f"ended with status {status}" if status else "ended without calling a tool"
        raise InvalidError(f"the harness {problem}. {said}".strip())

    def end(self, episode: str) -> None:
        """Stop the harnesses of an episode."""
        with self._seats_lock:
            names = [name for name in self._tokens if name.startswith(episode)]
            seats = list(filter(None, (self._seats.pop(self._tokens.pop(name), None) for name in names)))
        # Close them in parallel, because each may take seconds to exit.
        for closing in [DaemonThreads().submit(seat.close) for seat in seats]:
            closing.result()

    def close(self) -> None:
        """Stop every harness and the MCP server."""
        self.end("")
        if self._server:
            self._server.close()
            shutil.rmtree(self._root, ignore_errors=True)

    def tools(self, seat: str) -> Sequence[Tool]:
        """Return the tools of the seat that has this token."""
        return (_OBSERVE, *found.tools) if (found := self._seat(seat)) else ()

    def call(self, seat: str, name: str, arguments: JsonObject) -> Observation:
        """Run a tool for the seat that has this token, and return the next observation."""
        if found := self._seat(seat):
            is_new, found.is_new = found.is_new, False
            call = ToolCall(name=name, arguments=json.dumps(arguments))
            if turn := found.turn_queue.look() if name == _OBSERVE.name else found.turn_queue.act(call):
                return mcp_server.shown(turn, self._settings.context, recap=is_new)
        return (Text(text=prompt("agent", "mcp-over")),)

    def _seat(self, token: str) -> _Seat | None:
        with self._seats_lock:
            return self._seats.get(token)
