"""The phone environment."""

import copy
from collections.abc import Iterator

from dualexam.core import Action, Frozen
from dualexam.core.gestures import PHONE

from .._shared.briefing import rules_beside
from .._shared.browser import HttpRequest, HttpResponse, LiveScreen
from . import rendering, types
from .apps import run_command
from .generation import PhoneBuilder
from .shell import Shell
from .solver import PhoneSolver
from .state import changes, records
from .tasks import TASKS

_HOST = "phone.test"


class _Command(Frozen):
    """What the page posts after a tap: the command, and the contents of the text fields."""

    command: str
    typed: dict[str, str]


class Phone(LiveScreen):
    """A phone with messages, contacts, a calendar, notes and settings, and one task to do on it."""

    version = 1
    Initial, State = types.Initial, types.State
    size, touch = (412, 860), True
    action_sets = {"default": PHONE}
    stores_nothing = True
    initial: types.Initial

    def begin(self) -> None:
        builder = PhoneBuilder(self.np_random)
        self.task, self.shell = TASKS[self.initial.task](builder), Shell(builder.data)
        self._start = records(builder.data)
        self.task.apply_solution(done := copy.deepcopy(builder.data))
        self._wanted = changes(self._start, done)
        self.solver = PhoneSolver(self, self.shell)
        self.open(f"https://{_HOST}/", [_HOST])

    def serve(self, request: HttpRequest) -> HttpResponse:
        if request.path == "/command":
            given = _Command.model_validate_json(request.body)
            run_command(self.shell, given.command, given.typed)
            return HttpResponse(rendering.screen(self.shell))
        return HttpResponse(rendering.page(self.shell)) if request.path == "/" else HttpResponse(status=404)

    def go_back(self) -> str | None:
        self.evaluate("obey('system.back')")
        return None

    def caption(self) -> str:
        return ""

    def state(self) -> types.State:
        made = changes(self._start, self.shell.data)
        return types.State(**dict(made), screen=self.shell.view.name, wanted=self._wanted)

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, task=self.task.briefing)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield from self.task.read_sources(self.solver)
        yield from self.task.act(self.solver, is_hasty=False)

    def play_hasty(self, seat: str) -> Iterator[Action]:
        """Fall for the task's main trap."""
        return self.task.act(self.solver, is_hasty=True)

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Delete one unrelated contact, and text another."""
        first, second, *_ = self.shell.data.contacts
        yield from self.solver.launch("contacts")
        yield from self.solver.hold(f"contacts.menu:{first}", "Delete", "Delete")
        yield from self.solver.read(self.shell.data.contacts[second].mobile)
        yield from self.solver.send("Hello")
