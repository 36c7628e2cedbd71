"""The settings and the state of the phone."""

from dualexam.core import Frozen

from .tasks import TaskName


class Initial(Frozen):
    """The task that the agent is given."""

    task: TaskName = "quick-reply"


class Sent(Frozen):
    """A message that was sent."""

    to: str
    words: str
    """The text in lower case, without leading zeros, and without punctuation outside email addresses.

    For example, `At 09:30!` becomes `at 9 30`.
    """


class RecordChanges(Frozen):
    """The changes to the phone's records.

    An edit removes one record and adds another. Each record has a `kind`, and its text is in lower case.
    """

    added: list[dict[str, str]]
    removed: list[dict[str, str]]
    sent: list[Sent]


class State(RecordChanges):
    """The changes so far, the name of the view on the screen, and the changes that the task wants."""

    screen: str
    wanted: RecordChanges
