"""The steps that the web's plays are made of. Each one clicks and types on the page as it is drawn."""

from collections.abc import Iterator
from dataclasses import asdict
from urllib.parse import quote_plus, urlsplit

from dualexam.core import Action
from dualexam.core.gestures import Back, Click, GoTo, Type

from .._shared.browser import LiveScreen
from .accounts import LineItem, PostalAddress, ReturnRequest, ShopAccount, ShopOrder
from .catalogue import Product, Variant
from .content import SEARCH, ShopConfig
from .state import line_key

Actions = Iterator[Action]


class WebSolver:
    """Uses the websites as a person would. Its methods yield actions, and each must be applied before the next."""

    def __init__(self, screen: LiveScreen) -> None:
        self._screen = screen

    def sees(self, selector: str) -> bool:
        """Return whether the page draws an element that matches the selector."""
        return self._screen.locate(selector) is not None

    def go(self, url: str) -> Actions:
        """Go to an address, and decline the newsletter pop-up if it appears."""
        yield GoTo(url=url)
        yield from self._decline()

    def back(self) -> Actions:
        """Go back one page."""
        yield Back()

    def click(self, selector: str, text: str = "") -> Actions:
        """Click an element, and decline the newsletter pop-up if it appears."""
        yield from self._screen.click_on(selector, text)
        yield from self._decline()

    def fill(self, selector: str, text: str) -> Actions:
        """Replace the text in a field, which a triple click selects."""
        for action in self._screen.click_on(selector):
            yield action.model_copy(update={"times": 3}) if isinstance(action, Click) else action
        yield Type(text=text)

    def choose(self, selector: str, text: str) -> Actions:
        """Choose an option of a `<select>`, unless it is already chosen."""
        if self._screen.evaluate(f"document.querySelector({selector!r}).selectedOptions[0].text") != text:
            yield from self.click(selector)
            yield from self.click(f"{selector} option", text)

    def tick(self, selector: str, is_wanted: bool = True) -> Actions:
        """Set a checkbox or radio button, if the page has it."""
        if self.sees(selector) and self.sees(f"{selector}:checked") != is_wanted:
            yield from self.click(selector)

    def page_to(self, selector: str) -> Actions:
        """Go through the pages of a list until an element appears, and click it."""
        while not self.sees(selector):
            yield from self.click("a[rel=next]")
        yield from self.click(selector)

    def enter(self, shop: ShopConfig, path: str = "") -> Actions:
        """Go to a page of a shop, by the link in its header if the browser is already at that shop."""
        url = urlsplit(self._screen.page.url)
        if url.netloc != shop.host:
            yield from self.go(shop.host + path)
        elif path and (url.path, url.query) != (path, ""):
            yield from self.click(f'header a[href="{path}"]')

    def search(self, product: Product, page: str) -> Actions:
        """Search for a product on the search page, and open the result that leads to `page`."""
        query = f"{SEARCH}/search?q={quote_plus(product.name)}"
        if self.sees("#sellers") and self._screen.page.url.endswith(product.sheet):
            yield from self.click("#sellers")
        else:
            yield from self.go(query)
        yield from self.page_to(f'a[href="https://{page}"]')

    def look_up(self, variant: Variant, shop: ShopConfig) -> Actions:
        """Open a configuration's purchase page by way of the search page."""
        yield from self.search(variant.product, variant.product.variants[0].page(shop))
        yield from self._configure(variant, shop)

    def find(self, variant: Variant, shop: ShopConfig) -> Actions:
        """Open a configuration's purchase page by way of the shop's own search."""
        yield from self.enter(shop)
        yield from self.fill("header input", f"{variant.product.name}\n")
        yield from self.page_to(f'main a[href="{variant.product.variants[0].path(shop)}"]:not([tabindex])')
        yield from self._configure(variant, shop)

    def add(self, quantity: int) -> Actions:
        """Add the configuration on this page to the cart, without a protection plan."""
        yield from self.tick("[name=plan]", False)
        if quantity != 1:
            yield from self.fill("[name=quantity]", str(quantity))
        yield from self.click(".buy button")

    def change(self, shop: ShopConfig, line: LineItem, operation: str) -> Actions:
        """Press one of a line's buttons in the cart, such as `remove` or `move`."""
        yield from self.enter(shop, "/cart")
        yield from self.click(
            f'[data-{"saved" if line.is_saved else "line"}="{line_key(shop, line)}"] [value={operation}]'
        )

    def set_quantity(self, shop: ShopConfig, line: LineItem, quantity: int) -> Actions:
        """Set a line's quantity, with whichever control the shop has."""
        yield from self.enter(shop, "/cart")
        row = f'[data-line="{line_key(shop, line)}"]'
        if self.sees(f"{row} select"):
            yield from self.choose(f"{row} select", str(quantity))
        elif self.sees(f"{row} [name=quantity]"):
            yield from self.fill(f"{row} [name=quantity]", f"{quantity}\n")
        while line.quantity != quantity:
            yield from self.change(shop, line, "more" if line.quantity < quantity else "fewer")

    def check_out(self, account: ShopAccount, order: ShopOrder, kept: list[LineItem]) -> Actions:
        """Order what is in the cart on the terms of `order`. The lines in `kept` are first saved for later."""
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

    def write_address(self, address: PostalAddress) -> Actions:
        """Fill in those fields of an address form that differ from `address`."""
        for name, value in asdict(address).items():
            if self._screen.evaluate(f"document.querySelector('.fields [name={name}]').value") != value:
                yield from self.fill(f".fields [name={name}]", value)

    def open_order(self, shop: ShopConfig, order: ShopOrder) -> Actions:
        """Open an order from the order history."""
        yield from self.enter(shop, "/orders")
        yield from self.page_to(f'a[href="/orders/{order.number}"]')

    def cancel(self) -> Actions:
        """Cancel the order on this page."""
        yield from self.click("main summary")
        yield from self.click("main button.main")

    def request_return(self, variant: Variant, terms: ReturnRequest) -> Actions:
        """Request the return of an item of the order on this page."""
        yield from self.click(f'a[href$="/return/{variant.part}"]')
        yield from self.choose("[name=quantity]", str(terms.quantity))
        yield from self.choose("[name=reason]", terms.reason)
        yield from self.tick(f"[value={terms.refund}]")
        yield from self.tick(f"[value={terms.method}]")
        yield from self.click("main button.main")

    def _configure(self, variant: Variant, shop: ShopConfig) -> Actions:
        if self.sees(".variants"):
            yield from self.tick(f'[value="{variant.path(shop)}"]')
            return
        for name, value in (("grade", variant.grade), ("colour", variant.colour)):
            if self.sees(f"#{name}"):
                yield from self.choose(f"#{name}", value)
            elif value != getattr(variant.product.variants[0], name):
                yield from self.click(".chip", value)

    def _decline(self) -> Actions:
        if self.sees("#greeting"):
            yield from self._screen.click_on("#greeting [value=no]")
