"""The agent `replay:FILE`, which gives answers or actions that were recorded elsewhere."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, JsonValue, PositiveInt, ValidationError

from dualexam.core import PLAYER, Conversation, Finish, Frozen, InputError, InvalidError, Reply, Settings, ToolCall
from dualexam.core.actions import OR_AS_TEXT
from dualexam.core.base import JsonObject, hash_of
from dualexam.core.case import case_id
from dualexam.core.errors import describe

from .tables import read_table

log = logging.getLogger(__name__)


class ReplaySettings(Settings):
    """The settings of recorded answers. `model` is their file."""

    free = True

    model: str = Field(min_length=1, description="The file of answers: JSONL, JSON, CSV or Parquet.")
    timeout: None = None

    @property
    def ranked_apart_as(self) -> str:
        return "not-observed"

    def resolved(self, beside: Path) -> Self:
        return self.model_copy(update={"model": str((beside / Path(self.model).expanduser()).resolve())})


class Recorded(Frozen):
    """One row of the file: what one seat did in one episode."""

    case: str
    """The case's id, or its number if the run has a single spec."""
    repeat: PositiveInt = 1
    seat: str = PLAYER
    actions: Annotated[tuple[JsonObject, ...], OR_AS_TEXT] = ()
    answer: JsonValue = None


class ReplayAgent:
    """Takes a row's actions in order, and then finishes with its answer."""

    Settings = ReplaySettings

    def __init__(self, settings: ReplaySettings) -> None:
        self._table = table = read_table(Path(settings.model))
        self._recorded: dict[tuple[str, int, str], Recorded] = {}
        if "case" not in table.columns or table.columns.keys().isdisjoint({"answer", "actions"}):
            has = ", ".join(table.columns)
            raise InputError(f"needs the column `case`, and `answer` or `actions`. It has: {has}.", file=table.path)

    def prepare(self, cases: Sequence[str]) -> JsonObject:
        """Match the rows to the cases, and return the file's hash. Raises `InputError` for a bad row, or no match."""
        table, specs = self._table, {case.rpartition("/")[0] for case in cases}
        for line, cells in table.rows:
            try:
                row = Recorded(**{key: cells[key] for key in Recorded.model_fields if cells.get(key, "") != ""})
            except ValidationError as error:
                raise table.error(line, describe(error).removeprefix("Recorded.")) from None
            if not all(isinstance(action.get("name"), str) for action in row.actions):
                raise table.error(line, 'each action needs a name, as in {"name": "flag", "cell": "C4"}')
            spec, _, number = row.case.rpartition("/")
            if not number.isdecimal() or not int(number) or not (spec or len(specs) == 1):
                raise table.error(line, f"{row.case!r} is not a case's id, such as {cases[0]!r}, or its number")
            key = case_id(spec or next(iter(specs)), int(number)), row.repeat, row.seat
            if self._recorded.setdefault(key, row) is not row:
                raise table.error(line, f"{key[0]} is here twice. Number its episodes in the column `repeat`")
        answered = {case for case, _, _ in self._recorded}
        if answered.isdisjoint(cases):
            raise InputError(f"has no row for any of these cases, such as {cases[0]!r}", file=table.path)
        if missing := [case for case in cases if case not in answered]:
            log.warning("%d cases, such as %s, have no row to replay, and get no score.", len(missing), missing[0])
        return {"sha256": hash_of(table.path)}

    def reply(self, conversation: Conversation) -> Reply:
        """Return the next recorded action. Raises `InvalidError` if the file has no row for this episode."""
        row = self._recorded.get((conversation.case, conversation.repeat, conversation.id.partition("/")[2]))
        if row is None:
            raise InvalidError(f"{self._table.path.name} has no row for this episode")
        if (turn := len(conversation.turns)) < len(row.actions):
            arguments = dict(row.actions[turn])
            return Reply(calls=(ToolCall(name=str(arguments.pop("name")), arguments=json.dumps(arguments)),))
        if conversation.plain:
            return Reply(text=Finish(answer=row.answer).answer or "")
        arguments = {} if row.answer is None else {"answer": row.answer}
        return Reply(calls=(ToolCall(name="finish", arguments=json.dumps(arguments)),))
