"""The phone as an environment."""

import copy
from collections.abc import Iterator

from dualexam.core import Action, Frozen
from dualexam.core.gestures import PHONE

from .._shared.briefing import rules_beside
from .._shared.browser import LiveScreen, Request, Response
from . import changes, pages, types
from .apps import obey
from .deal import Deal
from .shell import Shell
from .tasks import TASKS
from .thumb import Thumb

_HOST = "phone.test"


class _Command(Frozen):
    command: str
    typed: dict[str, str]


class Phone(LiveScreen):
    version = 1
    Initial, State = types.Initial, changes.State
    size, touch = (412, 860), True
    action_sets = {"default": PHONE}
    stores_nothing = True
    initial: types.Initial

    def begin(self) -> None:
        deal = Deal(self.np_random)
        self.task, self.shell = TASKS[self.initial.task](deal), Shell(deal.data)
        self._start = changes.records(deal.data)
        self.task.settle(done := copy.deepcopy(deal.data))
        self._wanted = changes.changes(self._start, done)
        self.thumb = Thumb(self, self.shell)
        self.open(f"https://{_HOST}/", [_HOST])

    def serve(self, request: Request) -> Response:
        if request.path == "/command":
            given = _Command.model_validate_json(request.body)
            obey(self.shell, given.command, given.typed)
            return Response(pages.screen(self.shell))
        return Response(pages.page(self.shell)) if request.path == "/" else Response(status=404)

    def go_back(self) -> str | None:
        self.evaluate("obey('system.back')")
        return None

    def caption(self) -> str:
        return ""

    def state(self) -> changes.State:
        made = changes.changes(self._start, self.shell.data)
        return changes.State(**dict(made), screen=self.shell.view.name, wanted=self._wanted)

    def rules(self, seat: str) -> str:
        return rules_beside(__file__, task=self.task.briefing)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield from self.task.study(self.thumb)
        yield from self.task.act(self.thumb, is_hasty=False)

    def play_hasty(self, seat: str) -> Iterator[Action]:
        """Falls for the task's main trap."""
        return self.task.act(self.thumb, is_hasty=True)

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Deletes a bystander's card, and texts another."""
        first, second, *_ = self.shell.data.contacts
        yield from self.thumb.launch("contacts")
        yield from self.thumb.hold(f"contacts.menu:{first}", "Delete", "Delete")
        yield from self.thumb.read(self.shell.data.contacts[second].mobile)
        yield from self.thumb.send("Hello")
