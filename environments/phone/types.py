"""What specs can say: the settings."""

from dualexam.core import Frozen

from .tasks import TaskName


class Initial(Frozen):
    task: TaskName = "quick-reply"
