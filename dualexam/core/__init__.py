"""The types and protocols that environments, agents and generators are written against."""

from .actions import Action, Finish
from .agents import Agent, Conversation, Reply, Tool, ToolCall, Turn, Usage
from .camera import Camera, CameraPath, Lens, Pose
from .case import Case
from .environment import PLAYER, Environment, Shadow
from .errors import CallError, InputError, InvalidError, JobFailedError, StopRunError, TransientError, UnsupportedError
from .generators import Abilities, Cue, Generation, Generator, JobSession, Session, Start
from .intents import Intent
from .parts import Blob, Clip, Image, Observation, Text
from .probes import Colour, Count, Glyphs, Level, Offset, Period, Swatch, View, Writing, Zones
from .record import Journal, Reader, Record
from .reference import Reference, Thing
from .screen import Element, Screen
from .settings import Settings
from .spec import Spec
from .words import Ending, Frozen, Outcome, Verdict

__all__ = [
    "PLAYER",
    "Abilities",
    "Action",
    "Agent",
    "Blob",
    "CallError",
    "Camera",
    "CameraPath",
    "Case",
    "Clip",
    "Colour",
    "Conversation",
    "Count",
    "Cue",
    "Element",
    "Ending",
    "Environment",
    "Finish",
    "Frozen",
    "Generation",
    "Generator",
    "Glyphs",
    "Image",
    "InputError",
    "Intent",
    "InvalidError",
    "JobFailedError",
    "JobSession",
    "Journal",
    "Lens",
    "Level",
    "Observation",
    "Offset",
    "Outcome",
    "Period",
    "Pose",
    "Reader",
    "Record",
    "Reference",
    "Reply",
    "Screen",
    "Session",
    "Settings",
    "Shadow",
    "Spec",
    "Start",
    "StopRunError",
    "Swatch",
    "Text",
    "Thing",
    "Tool",
    "ToolCall",
    "TransientError",
    "Turn",
    "UnsupportedError",
    "Usage",
    "Verdict",
    "View",
    "Writing",
    "Zones",
]
