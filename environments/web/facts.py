"""The world as the plain facts that conditions read."""

import re
from dataclasses import asdict

from .accounts import Account, Address, Line, Order
from .content import Shop
from .types import Details, Placed, Returned, Wanted, WebState
from .world import World


def plain(text: Address | str) -> str:
    return " ".join(re.findall(r"\w+", str(text).casefold()))


def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def line_key(shop: Shop, line: Line) -> str:
    return f"{shop.key} {line.variant.part}{' plan' * line.has_plan}"


def placed(shop: Shop, order: Order) -> Placed:
    return Placed(
        shop=shop.key,
        items={line_key(shop, line): line.quantity for line in order.lines},
        address=plain(order.address),
        delivery=order.delivery.name,
        card=order.card,
        voucher=order.voucher.code if order.voucher else "",
    )


def state_of(world: World, url: str, wanted: Wanted) -> WebState:
    accounts = world.accounts.values()
    lines = [(line_key(account.shop, line), line) for account in accounts for line in account.lines]
    orders = [(account.shop, order) for account in accounts for order in account.orders]
    return WebState(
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


def _details(account: Account) -> Details:
    return Details(
        addresses=tuple(sorted(map(plain, account.addresses.values()))),
        default=plain(account.addresses[account.default]),
        phone=digits(account.phone),
        name=plain(account.name),
        newsletter=account.has_newsletter,
    )
