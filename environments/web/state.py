"""Turns the world into the `State` that conditions read."""

import re
from dataclasses import asdict

from .accounts import LineItem, PostalAddress, ShopAccount, ShopOrder
from .content import ShopConfig
from .generation import WebWorld
from .types import Details, Placed, Returned, State, Wanted


def normalise(text: PostalAddress | str) -> str:
    """Return an address or a name in lower case and without punctuation, for comparing."""
    return " ".join(re.findall(r"\w+", str(text).casefold()))


def digits(text: str) -> str:
    """Return only the digits of a text."""
    return re.sub(r"\D", "", text)


def line_key(shop: ShopConfig, line: LineItem) -> str:
    """Return the key of a line in the state: the shop, the part number and, if it has one, `plan`."""
    key = f"{shop.key} {line.variant.part}"
    return f"{key} plan" if line.has_plan else key


def placed(shop: ShopConfig, order: ShopOrder) -> Placed:
    """Return an order as it appears in the state."""
    return Placed(
        shop=shop.key,
        items={line_key(shop, line): line.quantity for line in order.lines},
        address=normalise(order.address),
        delivery=order.delivery.name,
        card=order.card,
        voucher=order.voucher.code if order.voucher else "",
    )


def state_of(world: WebWorld, url: str, wanted: Wanted) -> State:
    """Return the state of the world while the browser is at `url`."""
    accounts = world.accounts.values()
    lines = [(line_key(account.shop, line), line) for account in accounts for line in account.lines]
    orders = [(account.shop, order) for account in accounts for order in account.orders]
    return State(
        url=url[:200],
        opened=tuple(world.opened),
        cart={key: line.quantity for key, line in lines if not line.is_saved},
        saved={key: line.quantity for key, line in lines if line.is_saved},
        placed=tuple(placed(shop, order) for shop, order in orders if order.is_new and order.status != "Cancelled"),
        cancelled=tuple(order.number for _, order in orders if not order.is_new and order.status == "Cancelled"),
        returns={
            f"{order.number} {part}": Returned(**asdict(asked))
            for _, order in orders
            for part, asked in order.returns.items()
        },
        accounts={account.shop.key: _details(account) for account in accounts},
        wanted=wanted,
    )


def _details(account: ShopAccount) -> Details:
    return Details(
        addresses=tuple(sorted(map(normalise, account.addresses.values()))),
        default=normalise(account.addresses[account.default]),
        phone=digits(account.phone),
        name=normalise(account.name),
        newsletter=account.has_newsletter,
    )
