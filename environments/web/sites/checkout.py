"""A shop's cart and checkout."""

from dataclasses import replace

from ..._shared.browser import HttpRequest, HttpResponse
from ..accounts import MAX_QUANTITY, LineItem, ShopOrder
from ..content import content
from ..state import line_key
from .customer import address_in
from .routes import ShopSite, parse_int, route


class Checkout(ShopSite):
    """The pages of a shop on which the customer buys."""

    @route("GET /cart")
    def cart(self, request: HttpRequest) -> HttpResponse:
        """Show the cart, and the lines that are saved for later."""
        goods = sum(line.price(self.shop) for line in self.account.cart)
        return self.show("cart", request, goods=goods, key=lambda line: line_key(self.shop, line))

    @route("POST /cart/add")
    def add(self, request: HttpRequest) -> HttpResponse:
        """Add a configuration to the cart."""
        form = request.form
        variant = self.world.catalogue.part(form.get("part", ""))
        if not variant or variant.offers[self.shop.key].stock == "Out of stock":
            return self.redirect_to("/cart", "That item cannot be ordered.")
        if not 1 <= (quantity := parse_int(form.get("quantity"), 0)) <= MAX_QUANTITY:
            return self.redirect_to(variant.path(self.shop), f"Enter a quantity from 1 to {MAX_QUANTITY}.")
        self.account.add(LineItem(variant, quantity, "plan" in form))
        return self.redirect_to(variant.path(self.shop), f"Added {quantity} × {variant.name}.")

    @route("POST /(cart|saved)/change")
    def change(self, request: HttpRequest, place: str) -> HttpResponse:
        """Change a line's quantity, remove it or its plan, or move it between the cart and the saved lines."""
        form, lines = request.form, self.account.lines
        there = (each for each in lines if each.is_saved == (place == "saved"))
        if not (line := next((each for each in there if line_key(self.shop, each) == form.get("line")), None)):
            return self.redirect_to("/cart", "That item is no longer there.")
        operation = form.get("do", "update")
        steps = {"more": line.quantity + 1, "fewer": line.quantity - 1, "remove": 0}
        quantity = steps.get(operation, parse_int(form.get("quantity"), -1) if operation == "update" else line.quantity)
        if not 0 <= quantity <= MAX_QUANTITY:
            return self.redirect_to("/cart", f"Enter a quantity from 0 to {MAX_QUANTITY}.")
        line.quantity = quantity
        if not quantity or operation in ("move", "unplan"):
            lines.remove(line)
        if operation == "move":
            self.account.add(replace(line, is_saved=not line.is_saved))
        elif operation == "unplan":
            self.account.add(replace(line, has_plan=False))
        return self.redirect_to("/cart")

    @route("POST /cart/voucher")
    def voucher(self, request: HttpRequest) -> HttpResponse:
        """Apply a voucher code. An empty code removes the voucher."""
        code, account = request.form.get("code", "").strip().upper(), self.account
        voucher = next((each for each in account.vouchers if each.code == code), None)
        if code and not (voucher and voucher.worth(sum(line.price(self.shop) for line in account.cart))):
            return self.redirect_to("/cart", "That code is unknown, has run out, or needs a larger order.")
        account.voucher = voucher
        return self.redirect_to("/cart", f"Code {code} applied." if code else "No code is applied.")

    @route("GET /checkout(?:/([1-9]))?")
    def step(self, request: HttpRequest, number: str | None) -> HttpResponse:
        """Show a step of the checkout, or after the last step, the order to review."""
        place, steps = int(number or 1), self.shop.checkout
        if not self.account.cart:
            return self.redirect_to("/cart")
        if place <= len(steps):
            return self.show("checkout", request, place=place, sections=steps[place - 1], chosen=self._chosen())
        return self.show("review", request, order=order) if (order := self._order()) else self._to_address()

    @route("POST /checkout/([1-9])")
    def choose(self, request: HttpRequest, number: str) -> HttpResponse:
        """Store the choices of a checkout step, and go on to the next."""
        form, account = request.form, self.account
        if "address" in form:
            account.choices = {name: value for name, value in account.choices.items() if name in ("delivery", "card")}
        account.choices |= form
        return self.redirect_to(f"/checkout/{int(number) + 1}") if self._order() else self._to_address()

    @route("POST /checkout/place")
    def place(self, request: HttpRequest) -> HttpResponse:
        """Place the order, and empty the cart."""
        account = self.account
        if not account.cart or not (order := self._order()):
            return self.redirect_to("/cart")
        account.orders.append(order)
        account.lines = [line for line in account.lines if line.is_saved]
        account.choices, account.voucher = {}, None
        account.has_newsletter |= "newsletter" in request.form
        return self.redirect_to(f"/orders/{order.number}", "Thank you. Your order has been placed.")

    def _chosen(self) -> dict[str, str]:
        account = self.account
        return {"address": str(account.default), "delivery": "Express", "card": account.cards[0]} | account.choices

    def _to_address(self) -> HttpResponse:
        place = next(place for place, step in enumerate(self.shop.checkout, 1) if "address" in step)
        return self.redirect_to(
            f"/checkout/{place}", "Choose an address, or give a name, street, city and 5-digit postcode."
        )

    def _order(self) -> ShopOrder | None:
        """Return the order that the checkout would place, or None if it has no valid address."""
        account, chosen, today = self.account, self._chosen(), content().today
        is_other = chosen["address"] == "other"
        if not (address := address_in(chosen) if is_other else account.addresses.get(parse_int(chosen["address"], -1))):
            return None
        delivery = next(each for each in content().deliveries if each.name == chosen["delivery"])
        order = ShopOrder(
            account.next_number(today), today, account.cart, address, chosen["card"], delivery, "Processing"
        )
        order.voucher, order.is_new = account.voucher, True
        return order if order.discount(self.shop) else replace(order, voucher=None)
