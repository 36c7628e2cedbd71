"""The office's jobs. Each module has the rules of one job, and a function that draws a case of it."""

from collections.abc import Callable

from ..generation import JobRandom
from ..types import Dials, Job, JobName
from . import dispatch, expenses, payroll, receivables, repricing

JOBS: dict[JobName, Callable[[JobRandom, Dials], Job]] = {
    "dispatch": dispatch.draw,
    "expenses": expenses.draw,
    "payroll": payroll.draw,
    "receivables": receivables.draw,
    "repricing": repricing.draw,
}
