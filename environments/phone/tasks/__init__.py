"""The tasks that a spec can ask for."""

from typing import Literal

from .appointments import BookSlot, Reschedule
from .housekeeping import Merge, Setup, TidyInbox
from .replies import Headcount, QuickReply, Relay
from .task import Task

TaskName = Literal["quick-reply", "relay", "headcount", "reschedule", "book-slot", "merge", "setup", "tidy-inbox"]
TASKS: dict[str, type[Task]] = {
    task.name: task for task in (QuickReply, Relay, Headcount, Reschedule, BookSlot, Merge, Setup, TidyInbox)
}
