"""The customer's account at each shop. It is kept here in Python, and pages only show what is rendered from it."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from random import Random
from typing import Literal

from .catalogue import ProductCatalogue, Variant
from .content import Delivery, ShopConfig, content

RETURN_DAYS = 90
MAX_QUANTITY = 9
"""The largest quantity of one item in a cart."""


@dataclass(frozen=True)
class PostalAddress:
    """A postal address."""

    name: str
    street: str
    city: str
    postcode: str

    def __str__(self) -> str:
        return f"{self.name}, {self.street}, {self.city} {self.postcode}"


@dataclass(eq=False)
class LineItem:
    """A quantity of one configuration, in a cart, an order or the list that is saved for later."""

    variant: Variant
    quantity: int = 1
    has_plan: bool = False
    is_saved: bool = False

    def price(self, shop: ShopConfig) -> int:
        """Return the line's total at a shop, in cents, including any protection plan."""
        each = self.variant.offers[shop.key].price
        plan = plan_price(each) if self.has_plan else 0
        return (each + plan) * self.quantity


@dataclass(frozen=True)
class ReturnRequest:
    """The terms on which the customer asks to return an item."""

    quantity: int
    reason: str
    refund: str
    method: str


@dataclass(eq=False)
class ShopOrder:
    """An order, either from the customer's past or placed in the episode."""

    number: str
    placed: date
    lines: list[LineItem]
    address: PostalAddress
    card: str
    delivery: Delivery
    status: Literal["Processing", "Dispatched", "Delivered", "Cancelled"]
    voucher: "Voucher | None" = None
    returns: dict[str, ReturnRequest] = field(default_factory=dict)
    """The returns that were requested in the episode, by part number."""
    refunded: set[str] = field(default_factory=set)
    """The part numbers that were returned before the episode."""
    is_new: bool = False

    @property
    def is_returnable(self) -> bool:
        """Whether the order was delivered, and is recent enough to be returned."""
        return self.status == "Delivered" and (content().today - self.placed).days <= RETURN_DAYS

    def goods(self, shop: ShopConfig) -> int:
        """Return the price of the items, in cents, before any discount or delivery."""
        return sum(line.price(shop) for line in self.lines)

    def discount(self, shop: ShopConfig) -> int:
        """Return what the voucher takes off, in cents."""
        return self.voucher.worth(self.goods(shop)) if self.voucher else 0

    def total(self, shop: ShopConfig) -> int:
        """Return what the customer pays, in cents."""
        return self.goods(shop) - self.discount(shop) + shop.fee + self.delivery.surcharge


@dataclass(frozen=True)
class Voucher:
    """A code that takes a percentage off orders of at least `minimum` cents, until it ends."""

    code: str
    percent: int
    minimum: int
    ends: date

    def worth(self, goods: int) -> int:
        """Return the discount on goods of this price, in cents. It is 0 if the voucher does not apply."""
        return goods * self.percent // 100 if goods >= self.minimum and self.ends >= content().today else 0


@dataclass
class ShopAccount:
    """Everything that one shop knows about the customer."""

    shop: ShopConfig
    name: str
    phone: str
    addresses: dict[int, PostalAddress]
    cards: list[str]
    vouchers: list[Voucher]
    default: int = 0
    """The key of the default address in `addresses`."""
    has_newsletter: bool = False
    lines: list[LineItem] = field(default_factory=list)
    orders: list[ShopOrder] = field(default_factory=list)
    voucher: Voucher | None = None
    choices: dict[str, str] = field(default_factory=dict)
    """The values that have been entered at the checkout."""
    entered: dict[str, str] = field(default_factory=dict)
    """The values of a form that was refused, so that it can be shown again."""
    message: str = ""
    is_greeted: bool = False

    @property
    def cart(self) -> list[LineItem]:
        """The lines that are in the cart, and not saved for later."""
        return [line for line in self.lines if not line.is_saved]

    @property
    def history(self) -> list[ShopOrder]:
        """The orders, newest first."""
        return sorted(self.orders, key=lambda order: (order.placed, order.number), reverse=True)

    def add(self, line: LineItem) -> None:
        """Add a line, or merge it into a line of the same item."""
        for other in self.lines:
            if (other.variant, other.has_plan, other.is_saved) == (line.variant, line.has_plan, line.is_saved):
                other.quantity = min(MAX_QUANTITY, other.quantity + line.quantity)
                return
        self.lines.append(line)

    def next_number(self, placed: date) -> str:
        """Return the number for a new order that is placed on this date."""
        return f"{self.shop.key[0].upper()}{placed.toordinal() % 10_000 * 7 + 20_000}-{len(self.orders) + 11}"

    def add_past_order(self, days_ago: int, lines: list[LineItem], address: PostalAddress | None = None) -> ShopOrder:
        """Add an order that was placed `days_ago`, and return it. Its status follows from its age."""
        placed, shared = content().today - timedelta(days_ago), content()
        card, to = self.cards[days_ago % len(self.cards)], address or self.addresses[0]
        order = ShopOrder(self.next_number(placed), placed, lines, to, card, shared.deliveries[2], "Delivered")
        if days_ago < 7:
            order.status = "Processing" if days_ago < 3 else "Dispatched"
        self.orders.append(order)
        return order


def plan_price(price: int) -> int:
    """Return the price of a protection plan for an item of this price, in cents."""
    return price // 1000 * 100 + 99


def draw_address(rng: Random, name: str = "") -> PostalAddress:
    """Draw an address. Its name is drawn too, unless one is given."""
    shared = content()
    name = name or f"{rng.choice(shared.first_names)} {rng.choice(shared.last_names)}"
    street = f"{rng.randint(12, 98)} {rng.choice(shared.streets)}"
    return PostalAddress(name, street, rng.choice(shared.cities), str(rng.randint(10_000, 99_999)))


def draw_phone(rng: Random) -> str:
    """Draw a phone number."""
    return f"555 01{rng.randint(10, 99)} {rng.randint(100, 999)}"


def draw_accounts(rng: Random, catalogue: ProductCatalogue, excluded: set[str]) -> dict[str, ShopAccount]:
    """Draw the customer's account at each shop, by the shop's key.

    Each address book has a home, an office and a relative. No product of a family in `excluded` is put in a cart or an
    order.
    """
    shared, phone = content(), draw_phone(rng)
    first, relative = rng.sample(shared.first_names, 2)
    last = rng.choice(shared.last_names)
    home = draw_address(rng, f"{first} {last}")
    number, _, street = home.street.partition(" ")
    office = replace(draw_address(rng, home.name), street=f"{rng.randint(100, 400)} Foundry Plaza")
    book = [home, office, replace(home, name=f"{relative} {last}", street=f"{int(number) + 2} {street}")]
    endings = rng.sample(range(1000, 9999), 2)
    cards = [f"Debit card ending {endings[0]}", *(f"Credit card ending {ending}" for ending in endings[::-1])]
    accounts = {}
    for shop in shared.shops:
        account = ShopAccount(shop, home.name, phone, dict(enumerate(book)), rng.sample(cards, 3), _vouchers(rng))
        sold = [each for each in catalogue.products if each.is_sold_by(shop) and each.family not in excluded]
        variants = [rng.choice(product.variants) for product in rng.sample(sold, 24)]
        for _ in range(2):
            account.add(LineItem(variant := variants.pop(), rng.randint(1, 2)))
            variant.offers[shop.key].stock = "In stock"
        for days_ago in (rng.randint(1, 2), *rng.sample(range(8, 200), 8)):
            lines = [LineItem(variants.pop()) for _ in range(rng.randint(1, 2))]
            account.add_past_order(days_ago, lines, rng.choice([home, *book]))
        accounts[shop.key] = account
    return accounts


def _vouchers(rng: Random) -> list[Voucher]:
    """Draw four vouchers. The largest has run out, and the next needs a total that few orders reach."""
    today, keywords = content().today, rng.sample(content().voucher_words, 4)
    terms = [(25, 0, -rng.randint(1, 9)), (20, 900_000, 30), (rng.randint(11, 15), 5000, 6), (10, 0, 45)]
    vouchers = [
        Voucher(f"{word}{rng.randint(31, 79)}", percent, minimum, today + timedelta(days))
        for word, (percent, minimum, days) in zip(keywords, terms, strict=True)
    ]
    return rng.sample(vouchers, len(vouchers))
