"""A turn as `dualexam play` shows it: text, and the paths of files that hold its pictures."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..core import PLAYER, Blob, Clip, Conversation, Frozen, Text, Tool
from ..core.outputs import write_files
from ..core.parts import Part
from ..models.agents.context import ROOMY, as_sent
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
    """A clip is written as a video, and as the frames that a model would be sent."""
    parts: list[Part] = []
    for part in conversation.observation:
        parts += [part, *as_sent((part,), ROOMY)] if isinstance(part, Clip) else [part]
    seat, turn = conversation.id.partition("/")[2], len(conversation.turns) + 1
    stem = f"{turn:03d}" if seat == PLAYER else f"{re.sub(r'[^A-Za-z0-9]+', '-', seat)}-{turn:03d}"
    numbers = itertools.count(1)
    shown = tuple(
        Shown(type=part.type, text=part.text)
        if isinstance(part, Text)
        else Shown(type=part.type, path=str(_write(part, folder / f"{stem}-{next(numbers):02d}")))
        for part in parts
    )
    return ShownTurn(seat=seat, briefing=conversation.briefing, tools=conversation.tools, observation=shown)


def _write(blob: Blob, stem: Path) -> Path:
    data = blob.read()
    path = stem.with_suffix(f".{sniff(data)[1]}")
    write_files({path: data})
    return path


def lines(turn: ShownTurn, *, briefed: bool, names_seat: bool) -> Iterator[str]:
    if names_seat:
        yield f"Seat {json.dumps(turn.seat)}:"
    if not briefed:
        yield from (f"{paragraph}\n" for paragraph in (turn.briefing, *map(described, turn.tools)))
    yield from (part.text or f"{part.type}: {part.path}" for part in turn.observation)
