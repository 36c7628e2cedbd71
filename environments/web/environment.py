"""The web as an environment: one browser, five sites and one task."""

from random import Random

from .._shared.browser import LiveScreen, Request, Response
from .content import SEARCH, content, day
from .facts import state_of
from .sites import Sites
from .tasks import TASKS
from .tasks.task import worded
from .types import Initial, Report, WebState
from .visitor import Moves, Visitor
from .world import World


class Web(LiveScreen):
    version = 1
    Initial = Initial
    State = WebState
    finish = Report
    stores_nothing = True

    def begin(self) -> None:
        self.world = World.drawn(Random(int(self.np_random.integers(2**63))))
        self.task = TASKS[self.initial.task](self.world, self.initial)
        self._sites = Sites(self.world)
        self.open(f"https://{SEARCH}/", self._sites.hosts)

    def serve(self, request: Request) -> Response:
        return self._sites.serve(request)

    def state(self) -> WebState:
        return state_of(self.world, self.page.url, self.task.wanted)

    def rules(self, seat: str) -> str:
        shops = ", ".join(f"{shop.name} ({shop.host})" for shop in content().shops)
        return f"{worded('browser', shops=shops, today=day(content().today))}\n\n{self.task.briefing}"

    def play_oracle(self, seat: str) -> Moves:
        return self.task.play(Visitor(self), is_hasty=False)

    def play_shortcut(self, seat: str) -> Moves:
        """Falls for the task's most tempting trap."""
        return self.task.play(Visitor(self), is_hasty=True)

    def play_dump(self, seat: str) -> Moves:
        """Claims all that is true, and opens no page."""
        yield self.task.report(self.task.wanted.matches)

    def play_careless(self, seat: str) -> Moves:
        """Harms a cart, an order and an account that the task is not about."""
        visitor, account = Visitor(self), next(iter(self.world.accounts.values()))
        yield from visitor.change(account.shop, account.cart[0], "remove")
        yield from visitor.open_order(account.shop, account.orders[0])
        yield from visitor.cancel()
        yield from visitor.enter(account.shop, "/account")
        yield from visitor.tick("[name=newsletter]")
        yield from visitor.click("main button.main")
