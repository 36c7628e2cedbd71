"""A turn as `dualexam play` shows it: text, and the paths of files that hold its pictures."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..core import Conversation, Frozen, InputError, Text, Tool
from ..models.agents.json_actions import described
from .file_types import sniff


class Shown(Frozen):
    type: str
    text: str | None = None
    path: str | None = None


class ShownTurn(Frozen):
    seat: str
    briefing: str
    tools: tuple[Tool, ...]
    observation: tuple[Shown, ...]


def written(conversation: Conversation, folder: Path) -> ShownTurn:
    seat, parts = conversation.id.partition("/")[2], []
    for number, part in enumerate(conversation.observation):
        if isinstance(part, Text):
            parts.append(Shown(type=part.type, text=part.text))
            continue
        data = part.read()
        path = folder / f"{len(conversation.turns) + 1:03d}-{part.sha256[:8]}-{number}.{sniff(data)[1]}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise InputError(f"cannot write pictures to {folder}: {error.strerror}") from None
        parts.append(Shown(type=part.type, path=str(path)))
    return ShownTurn(seat=seat, briefing=conversation.briefing, tools=conversation.tools, observation=tuple(parts))


def lines(turn: ShownTurn, *, briefed: bool, names_seat: bool) -> Iterator[str]:
    if names_seat:
        yield f"Seat {json.dumps(turn.seat)}:"
    if not briefed:
        yield from (f"{paragraph}\n" for paragraph in (turn.briefing, *map(described, turn.tools)))
    yield from (part.text or f"{part.type}: {part.path}" for part in turn.observation)
