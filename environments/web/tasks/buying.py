"""Tasks that change a cart or place an order."""

from dataclasses import replace
from datetime import timedelta

from ..accounts import LineItem, PostalAddress, ShopOrder, draw_address
from ..content import Delivery, content, day
from ..solver import Actions, WebSolver
from ..state import line_key, placed
from ..types import Wanted
from .base import WebTask, bullets


class AddToCart(WebTask):
    """Put one configuration in the cart."""

    def set_up(self) -> None:
        self.line = LineItem(self.other_variant(*self.world.pick(1)), self.rng.randint(2, 4))
        self.briefing = self.say("add-to-cart", variant=self.line.variant.name, quantity=self.line.quantity)
        self.wanted = Wanted(cart={line_key(self.shop, self.line): self.line.quantity})

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        yield from solver.find(self.line.variant.product.variants[0] if is_hasty else self.line.variant, self.shop)
        yield from solver.add(self.line.quantity)


class TidyCart(WebTask):
    """Make five changes to a cart that also holds look-alike lines."""

    def set_up(self) -> None:
        rng, shop = self.rng, self.shop
        self.lines = [LineItem(self.other_variant(product), rng.randint(1, 3)) for product in self.world.pick(5)]
        swapped, removed, counted, saved, restored = self.lines
        restored.is_saved = True
        twin = next(each for each in restored.variant.product.variants[::-1] if each is not restored.variant)
        decoys = [LineItem(self.world.look_alike(each.variant)) for each in (removed, counted)] + [
            LineItem(twin, is_saved=True)
        ]
        self.account.lines += rng.sample(self.lines + decoys, 8)
        old = swapped.variant
        grade = rng.choice([each for each in self.world.kind.grades if each != old.grade])
        self.new = replace(swapped, variant=old.product.variant(grade, old.colour))
        self.quantity = counted.quantity + rng.randint(1, 3)
        changes = [
            self.say("swap", product=old.product.name, grade=grade),
            self.say("remove", variant=removed.variant.name),
            self.say("count", product=counted.variant.product.name, quantity=self.quantity),
            self.say("save", product=saved.variant.product.name),
            self.say("restore", variant=restored.variant.name),
        ]
        self.briefing = self.say("tidy-cart", changes=bullets(rng.sample(changes, 5)))
        cart = {swapped: 0, removed: 0, saved: 0, counted: self.quantity}
        cart |= {self.new: swapped.quantity, restored: restored.quantity}
        later = {saved: saved.quantity, restored: 0}
        self.wanted = Wanted(
            cart={line_key(shop, line): quantity for line, quantity in cart.items()},
            saved={line_key(shop, line): quantity for line, quantity in later.items()},
        )

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Make the changes. A hasty play adds the new configuration, but leaves the old one in the cart."""
        swapped, removed, counted, saved, restored = self.lines
        yield from solver.set_quantity(self.shop, counted, self.quantity)
        operations = [(removed, "remove"), (saved, "move"), (restored, "move")]
        if not is_hasty:
            operations.append((swapped, "remove"))
        for line, operation in operations:
            yield from solver.change(self.shop, line, operation)
        yield from solver.find(self.new.variant, self.shop)
        yield from solver.add(self.new.quantity)


class Purchase(WebTask):
    """The base class of tasks that end in one order."""

    order: ShopOrder

    def want_order(self, lines: list[LineItem], address: PostalAddress, card: str, delivery: Delivery) -> None:
        """Set the order that the task asks for."""
        self.order = ShopOrder("", content().today, lines, address, card, delivery, "Processing")
        self.wanted = Wanted(order=placed(self.shop, self.order))

    def buy(self, solver: WebSolver, order: ShopOrder) -> Actions:
        """Yield the actions that place an order, and leave out of it whatever was already in the cart."""
        kept = self.account.cart
        for line in order.lines:
            yield from solver.find(line.variant, self.shop)
            yield from solver.add(line.quantity)
        yield from solver.check_out(self.account, order, kept)


class Gift(Purchase):
    """Have a present delivered to a new address by a deadline."""

    def set_up(self) -> None:
        rng, shared = self.rng, content()
        line, address = LineItem(self.other_variant(*self.world.pick(1)), rng.randint(1, 3)), draw_address(rng)
        offer = line.variant.offers[self.shop.key]
        offer.dispatch = rng.choice((0, 2, 3))
        delivery = rng.choice([each for each in shared.deliveries if each.name in ("Next day", "Standard")])
        deadline = shared.today + timedelta(offer.dispatch + delivery.days + rng.randint(0, 1))
        self.want_order([line], address, rng.choice(self.account.cards[1:]), delivery)
        # The address book holds another address under the same name, as a trap.
        self.account.addresses[3] = replace(address, street=draw_address(rng).street + " East")
        facts = {"quantity": line.quantity, "variant": line.variant.name, "deadline": day(deadline)}
        self.briefing = self.say("checkout", **facts, **vars(address), card=self.order.card.lower())

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        return self.buy(solver, replace(self.order, address=self.account.addresses[3]) if is_hasty else self.order)


class BuyCheapest(Purchase):
    """Order a configuration from the shop where its total is lowest."""

    def set_up(self) -> None:
        variant = self.other_variant(*self.world.pick(1))
        self.shop, self.decoy_shop = self.set_up_cheapest(variant)
        self.account = self.world.accounts[self.shop.key]
        address, card = self.account.addresses[self.rng.randint(1, 2)], self.rng.choice(self.account.cards)
        self.want_order([LineItem(variant)], address, card, content().deliveries[-1])
        self.briefing = self.say("buy-cheapest", variant=variant.name, street=address.street, card=card.lower())

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        variant = self.order.lines[0].variant
        account = self.world.accounts[(self.decoy_shop if is_hasty else self.shop).key]
        kept = account.cart
        for shop in [self.decoy_shop] if is_hasty else content().shops:
            yield from solver.look_up(variant, shop)
        if shop is not account.shop:
            yield from solver.go(variant.page(account.shop))
        yield from solver.add(1)
        yield from solver.check_out(account, self.order, kept)


class Reorder(Purchase):
    """Repeat an old order, without the item that was returned, and with the best voucher."""

    def set_up(self) -> None:
        rng, account = self.rng, self.account
        named, second, returned, other = (
            LineItem(self.other_variant(each), rng.randint(1, 2)) for each in self.world.pick(4)
        )
        home, office = account.addresses[0], account.addresses[1]
        newer, older = sorted(rng.sample(range(20, 170), 2))
        self.past = account.add_past_order(older, rng.sample([named, second, returned], 3), office)
        self.past.refunded.add(returned.variant.part)
        self.decoy = account.add_past_order(newer, [replace(named), other], home)
        account.add_past_order(
            rng.randint(20, 170), [LineItem(self.world.look_alike(named.variant)), replace(second)], office
        )
        self.want_order([named, second], office, self.past.card, rng.choice(content().deliveries[2:]))
        self.order.voucher = max(account.vouchers, key=lambda each: each.worth(self.order.goods(self.shop)))
        self.wanted = Wanted(order=placed(self.shop, self.order))
        self.briefing = self.say("reorder", product=named.variant.product.name, delivery=self.order.delivery.name)

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Place the order. A hasty play repeats the first order in which it finds the product."""
        for order in [self.decoy] if is_hasty else [self.decoy, self.past]:
            yield from solver.open_order(self.shop, order)
        yield from solver.enter(self.shop, "/offers")
        yield from self.buy(solver, replace(self.order, lines=self.decoy.lines) if is_hasty else self.order)
