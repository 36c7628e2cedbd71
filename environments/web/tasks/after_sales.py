"""Tasks about returns, recalls and account forms."""

from dataclasses import asdict, replace
from datetime import timedelta

from ..accounts import RETURN_DAYS, LineItem, ReturnRequest, ShopOrder, draw_address, draw_phone
from ..content import MAKERS, ShopConfig, content
from ..generation import Notice
from ..solver import Actions, WebSolver
from ..state import digits, normalise
from ..types import Returned, Wanted
from .base import WebTask


def _key(order: ShopOrder) -> str:
    return f"{order.number} {order.lines[0].variant.part}"


class Returns(WebTask):
    """Return two items, each of which also appears in other orders."""

    def set_up(self) -> None:
        rng, account = self.rng, self.account
        first, second, filler = (self.other_variant(product) for product in self.world.pick(3))
        relative, days = account.addresses[2], sorted(rng.sample(range(9, RETURN_DAYS - 5), 6))
        twin = next(each for each in second.product.variants if each.grade == second.grade and each is not second)
        self.decoys = [
            account.add_past_order(days[0], [LineItem(first, 3)]),
            account.add_past_order(days[1], [LineItem(twin, 2)]),
        ]
        account.add_past_order(days[2], [LineItem(self.world.look_alike(first), 3)], relative)
        orders = [account.add_past_order(days[4], [LineItem(first, 3), LineItem(filler)], relative)]
        orders.append(
            account.add_past_order(
                days[3], [LineItem(second, rng.randint(1, 2)), LineItem(self.world.look_alike(second))]
            )
        )
        account.add_past_order(days[5], [LineItem(second, 2)])
        reasons, quantities = rng.sample(content().reasons[:-1], 2), (rng.randint(1, 2), orders[1].lines[0].quantity)
        terms = [
            ReturnRequest(count, reason, "money", "drop-off") for count, reason in zip(quantities, reasons, strict=True)
        ]
        self.returns = dict(zip(orders, terms, strict=True))
        self.wanted = Wanted(returns={_key(order): Returned(**asdict(each)) for order, each in self.returns.items()})
        self.briefing = self.say(
            "returns",
            first=first.name,
            second=second.name,
            name=relative.name,
            quantity=quantities[0],
            first_reason=self.say(reasons[0]),
            second_reason=self.say(reasons[1]),
        )

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Request the returns. A hasty play uses the newest order that names each product."""
        for decoy, (order, terms) in zip(self.decoys, self.returns.items(), strict=True):
            yield from solver.open_order(self.shop, decoy)
            if not is_hasty:
                yield from solver.open_order(self.shop, order)
            yield from solver.request_return((decoy if is_hasty else order).lines[0].variant, terms)


class Recall(WebTask):
    """Cancel or return every order that a recall notice covers, at two shops."""

    def set_up(self) -> None:
        rng, world, today = self.rng, self.world, content().today
        product, *others = world.pick(3)
        cleared, kept, added, safe = rng.sample(product.variants, 4)
        numbers = sorted(rng.sample(range(100, 999), 5))
        self.notices = [
            Notice(numbers[0], today - timedelta(9), product, (cleared, kept)),
            Notice(numbers[3], today - timedelta(1), product, (kept, added)),
        ]
        unrelated = zip((1, 2, 4), (7, 4, 0), [*others, world.look_alike(kept).product], strict=True)
        world.notices = self.notices + [
            Notice(numbers[place], today - timedelta(ago), each, (rng.choice(each.variants),))
            for place, ago, each in unrelated
        ]
        sibling = world.catalogue.siblings(product)[1].variant(added.grade, added.colour)
        shops = rng.sample(content().shops, 2)
        plans = [
            [(added, 2), (sibling, 1), (kept, rng.randint(10, 80)), (cleared, rng.randint(10, 80))],
            [(safe, 1), (added, rng.randint(10, 80)), (sibling, rng.randint(10, 80))],
        ]
        self.orders: list[tuple[ShopConfig, ShopOrder]] = []
        for shop, plan in zip(shops, plans, strict=True):
            made = [
                world.accounts[shop.key].add_past_order(ago, [LineItem(each, rng.randint(1, 3))]) for each, ago in plan
            ]
            self.orders += [(shop, order) for order in made if order.lines[0].variant.product is product]
        hit = [order for _, order in self.orders if order.lines[0].variant in (kept, added)]
        self.wanted = Wanted(
            cancelled=tuple(order.number for order in hit if order.status == "Processing"),
            returns={_key(order): Returned(**asdict(self._terms(order))) for order in hit if order.is_returnable},
        )
        names = " and at ".join(shop.name for shop in rng.sample(shops, 2))
        self.briefing = self.say("recall", product=product.name, shops=names)

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Act on the latest notice. A hasty play follows the notice that it replaced."""
        notice = self.notices[0 if is_hasty else 1]
        yield from solver.go(f"{MAKERS}/notices")
        yield from solver.click(f'a[href="/notices/{notice.number}"]')
        for shop, order in self.orders:
            yield from solver.open_order(shop, order)
            if (variant := order.lines[0].variant) in notice.variants:
                yield from (
                    solver.request_return(variant, self._terms(order)) if order.is_returnable else solver.cancel()
                )

    @staticmethod
    def _terms(order: ShopOrder) -> ReturnRequest:
        return ReturnRequest(order.lines[0].quantity, content().reasons[-1], "money", "drop-off")


class Moving(WebTask):
    """Change the home address and the phone number at all three shops."""

    def set_up(self) -> None:
        rng = self.rng
        self.old = self.account.addresses[0]
        self.new = replace(draw_address(rng, self.old.name), street=f"{rng.randint(101, 240)} Orchard Rise")
        self.phone = next(each for each in iter(lambda: draw_phone(rng), None) if each != self.account.phone)
        accounts = rng.sample(list(self.world.accounts.values()), 3)
        for account in accounts:
            book = list(account.addresses.values())
            if account is accounts[0] and rng.random() < 0.5:
                book.remove(self.old)
            default = self.old if account is accounts[1] else account.addresses[1]
            book = rng.sample(book, len(book))
            account.addresses, account.default = dict(enumerate(book)), book.index(default)
        accounts[2].has_newsletter = accounts[2].is_greeted = accounts[2].shop != content().shops[0]
        self.wanted = Wanted(old_address=normalise(self.old), new_address=normalise(self.new), phone=digits(self.phone))
        old = f"{self.old.street}, {self.old.city}"
        self.briefing = self.say("moving", old=old, phone=self.phone, **vars(self.new))

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Update each account. A hasty play edits whichever address is the default."""
        for account in self.world.accounts.values():
            yield from solver.enter(account.shop, "/account")
            yield from solver.fill("[name=phone]", f"{self.phone}\n")
            old = [key for key, address in account.addresses.items() if address == self.old]
            for key in [account.default] if is_hasty else old:
                yield from solver.click(f'a[href="/account/addresses/{key}"]')
                yield from solver.write_address(self.new)
                yield from solver.click("main button.main")
