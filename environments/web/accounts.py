"""The customer's account at one shop. It lives here, and pages see only what is drawn from it."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from random import Random
from typing import Literal

from .catalogue import Catalogue, Variant
from .content import Delivery, Shop, content

RETURN_DAYS = 90
MOST = 9
"""Of one thing in a cart."""


@dataclass(frozen=True)
class Address:
    name: str
    street: str
    city: str
    postcode: str

    def __str__(self) -> str:
        return f"{self.name}, {self.street}, {self.city} {self.postcode}"


@dataclass(eq=False)
class Line:
    variant: Variant
    quantity: int = 1
    has_plan: bool = False
    is_saved: bool = False

    def price(self, shop: Shop) -> int:
        each = self.variant.offers[shop.key].price
        return (each + plan_price(each) * self.has_plan) * self.quantity


@dataclass(frozen=True)
class Return:
    quantity: int
    reason: str
    refund: str
    method: str


@dataclass(eq=False)
class Order:
    number: str
    placed: date
    lines: list[Line]
    address: Address
    card: str
    delivery: Delivery
    status: Literal["Processing", "Dispatched", "Delivered", "Cancelled"]
    voucher: "Voucher | None" = None
    returns: dict[str, Return] = field(default_factory=dict)
    """By part. Those that the episode asked for."""
    refunded: set[str] = field(default_factory=set)
    """The parts that went back before it."""
    is_new: bool = False

    @property
    def is_returnable(self) -> bool:
        return self.status == "Delivered" and (content().today - self.placed).days <= RETURN_DAYS

    def goods(self, shop: Shop) -> int:
        return sum(line.price(shop) for line in self.lines)

    def discount(self, shop: Shop) -> int:
        return self.voucher.worth(self.goods(shop)) if self.voucher else 0

    def total(self, shop: Shop) -> int:
        return self.goods(shop) - self.discount(shop) + shop.fee + self.delivery.surcharge


@dataclass(frozen=True)
class Voucher:
    code: str
    percent: int
    minimum: int
    ends: date

    def worth(self, goods: int) -> int:
        return goods * self.percent // 100 if goods >= self.minimum and self.ends >= content().today else 0


@dataclass
class Account:
    shop: Shop
    name: str
    phone: str
    addresses: dict[int, Address]
    cards: list[str]
    vouchers: list[Voucher]
    default: int = 0
    """A key of `addresses`."""
    has_newsletter: bool = False
    lines: list[Line] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    voucher: Voucher | None = None
    choices: dict[str, str] = field(default_factory=dict)
    """What has been entered at the checkout."""
    entered: dict[str, str] = field(default_factory=dict)
    """What a refused form held."""
    message: str = ""
    is_greeted: bool = False

    @property
    def cart(self) -> list[Line]:
        return [line for line in self.lines if not line.is_saved]

    @property
    def history(self) -> list[Order]:
        return sorted(self.orders, key=lambda order: (order.placed, order.number), reverse=True)

    def add(self, line: Line) -> None:
        for other in self.lines:
            if (other.variant, other.has_plan, other.is_saved) == (line.variant, line.has_plan, line.is_saved):
                other.quantity = min(MOST, other.quantity + line.quantity)
                return
        self.lines.append(line)

    def next_number(self, placed: date) -> str:
        return f"{self.shop.key[0].upper()}{placed.toordinal() % 10_000 * 7 + 20_000}-{len(self.orders) + 11}"

    def bought(self, days_ago: int, lines: list[Line], address: Address | None = None) -> Order:
        """Adds an order to the past."""
        placed, shared = content().today - timedelta(days_ago), content()
        card, to = self.cards[days_ago % len(self.cards)], address or self.addresses[0]
        order = Order(self.next_number(placed), placed, lines, to, card, shared.deliveries[2], "Delivered")
        if days_ago < 7:
            order.status = "Processing" if days_ago < 3 else "Dispatched"
        self.orders.append(order)
        return order


def plan_price(price: int) -> int:
    return price // 1000 * 100 + 99


def some_address(rng: Random, name: str = "") -> Address:
    shared = content()
    name = name or f"{rng.choice(shared.first_names)} {rng.choice(shared.last_names)}"
    street = f"{rng.randint(12, 98)} {rng.choice(shared.streets)}"
    return Address(name, street, rng.choice(shared.cities), str(rng.randint(10_000, 99_999)))


def some_phone(rng: Random) -> str:
    return f"555 01{rng.randint(10, 99)} {rng.randint(100, 999)}"


def open_accounts(rng: Random, catalogue: Catalogue, spared: set[str]) -> dict[str, Account]:
    """Each has a home, an office and a relative in its address book. No family in `spared` is in a cart or order."""
    shared, phone = content(), some_phone(rng)
    first, relative = rng.sample(shared.first_names, 2)
    last = rng.choice(shared.last_names)
    home = some_address(rng, f"{first} {last}")
    number, _, street = home.street.partition(" ")
    office = replace(some_address(rng, home.name), street=f"{rng.randint(100, 400)} Foundry Plaza")
    book = [home, office, replace(home, name=f"{relative} {last}", street=f"{int(number) + 2} {street}")]
    endings = rng.sample(range(1000, 9999), 2)
    cards = [f"Debit card ending {endings[0]}", *(f"Credit card ending {ending}" for ending in endings[::-1])]
    accounts = {}
    for shop in shared.shops:
        account = Account(shop, home.name, phone, dict(enumerate(book)), rng.sample(cards, 3), _vouchers(rng))
        sold = [each for each in catalogue.products if each.is_sold_by(shop) and each.family not in spared]
        variants = [rng.choice(product.variants) for product in rng.sample(sold, 24)]
        for _ in range(2):
            account.add(Line(variant := variants.pop(), rng.randint(1, 2)))
            variant.offers[shop.key].stock = "In stock"
        for days_ago in (rng.randint(1, 2), *rng.sample(range(8, 200), 8)):
            lines = [Line(variants.pop()) for _ in range(rng.randint(1, 2))]
            account.bought(days_ago, lines, rng.choice([home, *book]))
        accounts[shop.key] = account
    return accounts


def _vouchers(rng: Random) -> list[Voucher]:
    """The largest has run out, and the next needs a spend that few orders reach."""
    today, words = content().today, rng.sample(content().voucher_words, 4)
    terms = [(25, 0, -rng.randint(1, 9)), (20, 900_000, 30), (rng.randint(11, 15), 5000, 6), (10, 0, 45)]
    vouchers = [
        Voucher(f"{word}{rng.randint(31, 79)}", percent, minimum, today + timedelta(days))
        for word, (percent, minimum, days) in zip(words, terms, strict=True)
    ]
    return rng.sample(vouchers, len(vouchers))
