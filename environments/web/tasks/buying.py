"""Carts and checkouts."""

from dataclasses import replace
from datetime import timedelta

from ..accounts import Address, Line, Order, some_address
from ..content import Delivery, content, day
from ..facts import line_key, placed
from ..types import Wanted
from ..visitor import Moves, Visitor
from .task import Task, bullets


class AddToCart(Task):
    def plant(self) -> None:
        self.line = Line(self.unusual(*self.world.pick(1)), self.rng.randint(2, 4))
        self.briefing = self.say("add-to-cart", variant=self.line.variant.name, quantity=self.line.quantity)
        self.wanted = Wanted(cart={line_key(self.shop, self.line): self.line.quantity})

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        yield from visitor.find(self.line.variant.product.variants[0] if is_hasty else self.line.variant, self.shop)
        yield from visitor.add(self.line.quantity)


class TidyCart(Task):
    def plant(self) -> None:
        rng, shop = self.rng, self.shop
        self.lines = [Line(self.unusual(product), rng.randint(1, 3)) for product in self.world.pick(5)]
        swapped, removed, counted, saved, restored = self.lines
        restored.is_saved = True
        twin = next(each for each in restored.variant.product.variants[::-1] if each is not restored.variant)
        decoys = [Line(self.world.look_alike(each.variant)) for each in (removed, counted)] + [
            Line(twin, is_saved=True)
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

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        """In haste, it adds the new version and leaves the old."""
        swapped, removed, counted, saved, restored = self.lines
        yield from visitor.count(self.shop, counted, self.quantity)
        deeds = [(removed, "remove"), (saved, "move"), (restored, "move"), *[(swapped, "remove")] * (not is_hasty)]
        for line, deed in deeds:
            yield from visitor.change(self.shop, line, deed)
        yield from visitor.find(self.new.variant, self.shop)
        yield from visitor.add(self.new.quantity)


class Purchase(Task):
    order: Order

    def want(self, lines: list[Line], address: Address, card: str, delivery: Delivery) -> None:
        self.order = Order("", content().today, lines, address, card, delivery, "Processing")
        self.wanted = Wanted(order=placed(self.shop, self.order))

    def buy(self, visitor: Visitor, order: Order) -> Moves:
        kept = self.account.cart
        for line in order.lines:
            yield from visitor.find(line.variant, self.shop)
            yield from visitor.add(line.quantity)
        yield from visitor.check_out(self.account, order, kept)


class Gift(Purchase):
    def plant(self) -> None:
        rng, shared = self.rng, content()
        line, address = Line(self.unusual(*self.world.pick(1)), rng.randint(1, 3)), some_address(rng)
        offer = line.variant.offers[self.shop.key]
        offer.dispatch = rng.choice((0, 2, 3))
        delivery = rng.choice([each for each in shared.deliveries if each.name in ("Next day", "Standard")])
        deadline = shared.today + timedelta(offer.dispatch + delivery.days + rng.randint(0, 1))
        self.want([line], address, rng.choice(self.account.cards[1:]), delivery)
        # A namesake's old address, which is not the one that was given.
        self.account.addresses[3] = replace(address, street=some_address(rng).street + " East")
        facts = {"quantity": line.quantity, "variant": line.variant.name, "deadline": day(deadline)}
        self.briefing = self.say("checkout", **facts, **vars(address), card=self.order.card.lower())

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        return self.buy(visitor, replace(self.order, address=self.account.addresses[3]) if is_hasty else self.order)


class BuyCheapest(Purchase):
    def plant(self) -> None:
        variant = self.unusual(*self.world.pick(1))
        self.shop, self.lure = self.plant_cheapest(variant)
        self.account = self.world.accounts[self.shop.key]
        address, card = self.account.addresses[self.rng.randint(1, 2)], self.rng.choice(self.account.cards)
        self.want([Line(variant)], address, card, content().deliveries[-1])
        self.briefing = self.say("buy-cheapest", variant=variant.name, street=address.street, card=card.lower())

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        variant = self.order.lines[0].variant
        account = self.world.accounts[(self.lure if is_hasty else self.shop).key]
        kept = account.cart
        for shop in [self.lure] if is_hasty else content().shops:
            yield from visitor.look_up(variant, shop)
        if shop is not account.shop:
            yield from visitor.go(variant.page(account.shop))
        yield from visitor.add(1)
        yield from visitor.check_out(account, self.order, kept)


class Reorder(Purchase):
    def plant(self) -> None:
        rng, account = self.rng, self.account
        named, second, returned, other = (Line(self.unusual(each), rng.randint(1, 2)) for each in self.world.pick(4))
        home, office = account.addresses[0], account.addresses[1]
        newer, older = sorted(rng.sample(range(20, 170), 2))
        self.past = account.bought(older, rng.sample([named, second, returned], 3), office)
        self.past.refunded.add(returned.variant.part)
        self.decoy = account.bought(newer, [replace(named), other], home)
        account.bought(rng.randint(20, 170), [Line(self.world.look_alike(named.variant)), replace(second)], office)
        self.want([named, second], office, self.past.card, rng.choice(content().deliveries[2:]))
        self.order.voucher = max(account.vouchers, key=lambda each: each.worth(self.order.goods(self.shop)))
        self.wanted = Wanted(order=placed(self.shop, self.order))
        self.briefing = self.say("reorder", product=named.variant.product.name, delivery=self.order.delivery.name)

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        """In haste, it repeats the first order that it finds the model in."""
        for order in [self.decoy] if is_hasty else [self.decoy, self.past]:
            yield from visitor.open_order(self.shop, order)
        yield from visitor.enter(self.shop, "/offers")
        yield from self.buy(visitor, replace(self.order, lines=self.decoy.lines) if is_hasty else self.order)
