"""The types and protocols that environments, agents, generators and exams are written against."""

from .actions import Action, Finish
from .base import Ending, Frozen, Outcome, Verdict
from .camera import Camera, CameraPath, Lens, Pose
from .case import Case
from .environment import PLAYER, Environment, Intent, Shadow
from .errors import CallError, InputError, InvalidError, JobFailedError, StopRunError, TransientError, UnsupportedError
from .exam import CaseAttempts, Driver, Exam, ExamOptions
from .grade import Grade, ReaderContext, Readings
from .models import (
    Abilities,
    Agent,
    Conversation,
    Cue,
    Generation,
    Generator,
    JobSession,
    Reply,
    Session,
    Settings,
    Start,
    Tool,
    ToolCall,
    Turn,
    Usage,
)
from .observations import Blob, Clip, Image, Observation, Text
from .probes import Colour, Count, Glyphs, Level, Offset, Period, Reference, Swatch, Thing, View, Writing, Zones
from .record import Journal, Reader, Record
from .results import Analysis, GradedRun
from .screen import Element, Screen
from .spec import Spec
from .task_sets import Benchmark, TaskFormat

__all__ = [
    "PLAYER",
    "Abilities",
    "Action",
    "Agent",
    "Analysis",
    "Benchmark",
    "Blob",
    "CallError",
    "Camera",
    "CameraPath",
    "Case",
    "CaseAttempts",
    "Clip",
    "Colour",
    "Conversation",
    "Count",
    "Cue",
    "Driver",
    "Element",
    "Ending",
    "Environment",
    "Exam",
    "ExamOptions",
    "Finish",
    "Frozen",
    "Generation",
    "Generator",
    "Glyphs",
    "Grade",
    "GradedRun",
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
    "ReaderContext",
    "Readings",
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
    "TaskFormat",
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
