"""The web environment."""

from random import Random

from .._shared.browser import HttpRequest, HttpResponse, LiveScreen
from . import types
from .content import SEARCH, content, day
from .generation import WebWorld
from .sites import Sites
from .solver import Actions, WebSolver
from .state import state_of
from .tasks import TASKS
from .tasks.base import fill_wording


class Web(LiveScreen):
    """One browser, five websites and one task."""

    version = 1
    Initial = types.Initial
    State = types.State
    finish = types.Report
    stores_nothing = True

    def begin(self) -> None:
        self.world = WebWorld.draw(Random(int(self.np_random.integers(2**63))))
        self.task = TASKS[self.initial.task](self.world, self.initial)
        self._sites = Sites(self.world)
        self.open(f"https://{SEARCH}/", self._sites.hosts)

    def serve(self, request: HttpRequest) -> HttpResponse:
        return self._sites.serve(request)

    def state(self) -> types.State:
        return state_of(self.world, self.page.url, self.task.wanted)

    def rules(self, seat: str) -> str:
        shops = ", ".join(f"{shop.name} ({shop.host})" for shop in content().shops)
        return f"{fill_wording('browser', shops=shops, today=day(content().today))}\n\n{self.task.briefing}"

    def play_oracle(self, seat: str) -> Actions:
        return self.task.play(WebSolver(self), is_hasty=False)

    def play_shortcut(self, seat: str) -> Actions:
        """Fall for the task's most tempting trap."""
        return self.task.play(WebSolver(self), is_hasty=True)

    def play_dump(self, seat: str) -> Actions:
        """Claim all the true answers without opening any page."""
        yield self.task.report(self.task.wanted.matches)

    def play_careless(self, seat: str) -> Actions:
        """Damage a cart, an order and an account that the task is not about."""
        solver, account = WebSolver(self), next(iter(self.world.accounts.values()))
        yield from solver.change(account.shop, account.cart[0], "remove")
        yield from solver.open_order(account.shop, account.orders[0])
        yield from solver.cancel()
        yield from solver.enter(account.shop, "/account")
        yield from solver.tick("[name=newsletter]")
        yield from solver.click("main button.main")
