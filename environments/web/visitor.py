"""The moves that plays are made of. Each is clicks and keys on the page as it is drawn."""

from collections.abc import Iterator
from dataclasses import asdict
from urllib.parse import quote_plus, urlsplit

from dualexam.core import Action
from dualexam.core.gestures import Back, Click, GoTo, Type

from .._shared.browser import LiveScreen
from .accounts import Account, Address, Line, Order, Return
from .catalogue import Product, Variant
from .content import SEARCH, Shop
from .facts import line_key

Moves = Iterator[Action]


class Visitor:
    def __init__(self, screen: LiveScreen) -> None:
        self._screen = screen

    def sees(self, selector: str) -> bool:
        return self._screen.locate(selector) is not None

    def go(self, url: str) -> Moves:
        yield GoTo(url=url)
        yield from self._decline()

    def back(self) -> Moves:
        yield Back()

    def click(self, selector: str, text: str = "") -> Moves:
        yield from self._screen.click_on(selector, text)
        yield from self._decline()

    def fill(self, selector: str, text: str) -> Moves:
        """A triple click selects what is there."""
        for action in self._screen.click_on(selector):
            yield action.model_copy(update={"times": 3}) if isinstance(action, Click) else action
        yield Type(text=text)

    def choose(self, selector: str, text: str) -> Moves:
        if self._screen.evaluate(f"document.querySelector({selector!r}).selectedOptions[0].text") != text:
            yield from self.click(selector)
            yield from self.click(f"{selector} option", text)

    def tick(self, selector: str, is_wanted: bool = True) -> Moves:
        if self.sees(selector) and self.sees(f"{selector}:checked") != is_wanted:
            yield from self.click(selector)

    def page_to(self, selector: str) -> Moves:
        while not self.sees(selector):
            yield from self.click("a[rel=next]")
        yield from self.click(selector)

    def enter(self, shop: Shop, path: str = "") -> Moves:
        url = urlsplit(self._screen.page.url)
        if url.netloc != shop.host:
            yield from self.go(shop.host + path)
        elif path and (url.path, url.query) != (path, ""):
            yield from self.click(f'header a[href="{path}"]')

    def search(self, product: Product, page: str) -> Moves:
        """Opens one of the search page's results for it."""
        query = f"{SEARCH}/search?q={quote_plus(product.name)}"
        if self.sees("#sellers") and self._screen.page.url.endswith(product.sheet):
            yield from self.click("#sellers")
        else:
            yield from self.go(query)
        yield from self.page_to(f'a[href="https://{page}"]')

    def look_up(self, variant: Variant, shop: Shop) -> Moves:
        yield from self.search(variant.product, variant.product.variants[0].page(shop))
        yield from self._configure(variant, shop)

    def find(self, variant: Variant, shop: Shop) -> Moves:
        """By the shop's own search."""
        yield from self.enter(shop)
        yield from self.fill("header input", f"{variant.product.name}\n")
        yield from self.page_to(f'main a[href="{variant.product.variants[0].path(shop)}"]:not([tabindex])')
        yield from self._configure(variant, shop)

    def add(self, quantity: int) -> Moves:
        yield from self.tick("[name=plan]", False)
        if quantity != 1:
            yield from self.fill("[name=quantity]", str(quantity))
        yield from self.click(".buy button")

    def change(self, shop: Shop, line: Line, deed: str) -> Moves:
        yield from self.enter(shop, "/cart")
        yield from self.click(f'[data-{"saved" if line.is_saved else "line"}="{line_key(shop, line)}"] [value={deed}]')

    def count(self, shop: Shop, line: Line, quantity: int) -> Moves:
        yield from self.enter(shop, "/cart")
        row = f'[data-line="{line_key(shop, line)}"]'
        if self.sees(f"{row} select"):
            yield from self.choose(f"{row} select", str(quantity))
        elif self.sees(f"{row} [name=quantity]"):
            yield from self.fill(f"{row} [name=quantity]", f"{quantity}\n")
        while line.quantity != quantity:
            yield from self.change(shop, line, "more" if line.quantity < quantity else "fewer")

    def check_out(self, account: Account, order: Order, kept: list[Line]) -> Moves:
        """Orders what is in the cart, less `kept`, on the terms of `order`."""
        yield from self.enter(account.shop, "/cart")
        for line in kept:
            yield from self.change(account.shop, line, "move")
        if order.voucher:
            yield from self.fill("[name=code]", f"{order.voucher.code}\n")
        yield from self.click("a.main")
        key = next((key for key, each in account.addresses.items() if each == order.address), None)
        chosen = {"address": key, "delivery": order.delivery.name, "payment": order.card}
        for sections in account.shop.checkout:
            for section in sections:
                if chosen[section] is None:
                    yield from self.write_address(order.address)
                else:
                    yield from self.tick(f'[type=radio][value="{chosen[section]}"]')
            yield from self.click("main button.main")
        yield from self.tick("[name=newsletter]", False)
        yield from self.click("main button.main")

    def write_address(self, address: Address) -> Moves:
        for name, value in asdict(address).items():
            if self._screen.evaluate(f"document.querySelector('.fields [name={name}]').value") != value:
                yield from self.fill(f".fields [name={name}]", value)

    def open_order(self, shop: Shop, order: Order) -> Moves:
        yield from self.enter(shop, "/orders")
        yield from self.page_to(f'a[href="/orders/{order.number}"]')

    def cancel(self) -> Moves:
        yield from self.click("main summary")
        yield from self.click("main button.main")

    def send_back(self, variant: Variant, terms: Return) -> Moves:
        yield from self.click(f'a[href$="/return/{variant.part}"]')
        yield from self.choose("[name=quantity]", str(terms.quantity))
        yield from self.choose("[name=reason]", terms.reason)
        yield from self.tick(f"[value={terms.refund}]")
        yield from self.tick(f"[value={terms.method}]")
        yield from self.click("main button.main")

    def _configure(self, variant: Variant, shop: Shop) -> Moves:
        if self.sees(".variants"):
            yield from self.tick(f'[value="{variant.path(shop)}"]')
            return
        for name, value in (("grade", variant.grade), ("colour", variant.colour)):
            if self.sees(f"#{name}"):
                yield from self.choose(f"#{name}", value)
            elif value != getattr(variant.product.variants[0], name):
                yield from self.click(".chip", value)

    def _decline(self) -> Moves:
        if self.sees("#greeting"):
            yield from self._screen.click_on("#greeting [value=no]")
