"""The office environment."""

from ..environment import Programs
from ..tasks.base import DesktopTask
from . import types
from .generation import JobRandom, wording
from .jobs import JOBS
from .state import JobReader

_ATTEMPTS = 200


class Office(Programs):
    """A piece of office work on the desktop's programs, from a long sheet, PDFs, scans and messages."""

    version = 1
    Initial, State = types.Dials, types.State
    initial: types.Dials

    def draw_task(self) -> DesktopTask:
        """Draw jobs until one is sound. Raises `ValueError` if the dials allow none."""
        rng = JobRandom(int(self.np_random.integers(1 << 32)), self.initial.job)
        for _ in range(_ATTEMPTS):
            self.job = JOBS[self.initial.job](rng, self.initial)
            if self.job.is_sound:
                return self.job.task
        raise ValueError(f"no job can be drawn with {self.initial}. Try more rows or fewer entries.")

    def begin(self) -> None:
        super().begin()
        self._reader = JobReader(self.task)

    def state(self) -> types.State:
        return self._reader.state(self.session().files() if self._done else None)

    def rules(self, seat: str) -> str:
        return f"{super().rules(seat)}\n{wording().rules}"

    def difficulty(self) -> float:
        """Return the number of rows, lines and slips that have to be taken into account."""
        return self.job.facts
