"""The tasks that a spec can ask for."""

from typing import Literal

from .appointments import BookSlot, Reschedule
from .base import PhoneTask
from .housekeeping import MergeContacts, Setup, TidyInbox
from .replies import Headcount, QuickReply, Relay

TaskName = Literal["quick-reply", "relay", "headcount", "reschedule", "book-slot", "merge", "setup", "tidy-inbox"]
TASKS: dict[str, type[PhoneTask]] = {
    task.name: task for task in (QuickReply, Relay, Headcount, Reschedule, BookSlot, MergeContacts, Setup, TidyInbox)
}
