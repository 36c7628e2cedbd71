"""Share out scarce stock among open orders, by priority and within credit limits, and write the picking list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dualexam.core.gestures import Press, Type

from ...documents import SheetRows, text, workbook
from ...solver import Actions, DesktopSolver
from ...tasks.base import DesktopTask
from ..generation import JobRandom, note, report, scans, table_pages
from ..rendering import Slip
from ..solver import files_in, study
from ..types import Dials, Job

_BOOK, _LIST, _LAST_DAY = "Dispatch/Orders.xlsx", "Dispatch/Picking list.txt", date(2025, 4, 4)
_MAX_LINES = 55


@dataclass(frozen=True)
class Order:
    """A row of the order book. The price of a piece is in whole euros."""

    number: str
    customer: str
    reference: str
    product: str
    quantity: int
    price: int
    wanted: date
    status: str = "open"


@dataclass(frozen=True)
class Account:
    """A customer's terms."""

    priority: int
    credit: int
    takes_substitutes: bool


def pick(
    orders: Sequence[Order], accounts: Mapping[str, Account], stock: Mapping[str, int], substitutes: Mapping[str, str]
) -> list[str]:
    """Return the lines of the picking list. The orders are given in order of number."""
    first = {(each.customer, each.reference): each for each in reversed(orders)}
    due = [each for each in first.values() if each.status == "open" and each.wanted <= _LAST_DAY]
    left, credit, lines = dict(stock), {name: each.credit for name, each in accounts.items()}, []
    for order in sorted(due, key=lambda each: (accounts[each.customer].priority, each.wanted, each.number)):
        choices = [order.product, *[substitutes[order.product]] * accounts[order.customer].takes_substitutes]
        product = next((each for each in choices if left[each] >= order.quantity), None)
        if product and order.quantity * order.price <= credit[order.customer]:
            left[product] -= order.quantity
            credit[order.customer] -= order.quantity * order.price
            lines.append(f"{order.number} {product}")
    return lines


def _orders(rng: JobRandom, dials: Dials, customers: Sequence[str], prices: Mapping[str, int]) -> list[Order]:
    """Draw the order book. About `entries` orders are open and due, and some rows repeat an earlier one."""
    due, orders = set(rng.sample(range(dials.rows), min(dials.rows, dials.entries))), list[Order]()
    repeats = rng.sample(range(dials.rows // 2, dials.rows), 2 * dials.mess - 1)
    references = rng.shuffled(rng.codes("R", dials.rows))
    for at, number in enumerate(rng.codes("W", dials.rows)):
        product, status = rng.choice(list(prices)), "open" if at in due else rng.choice(["open", "sent", "sent"])
        wanted = _LAST_DAY + timedelta(rng.randint(1, 12) if status == "open" and at not in due else rng.randint(-9, 0))
        order = Order(
            number, rng.choice(customers), references[at], product, rng.randint(4, 48), prices[product], wanted
        )
        if at in repeats and (earlier := [each for each in orders if each.wanted <= _LAST_DAY]):
            order, status = replace(rng.choice(earlier), number=number), "open"
        orders.append(replace(order, status=status))
    return orders


def _messages(rng: JobRandom, count: int, orders: Sequence[Order]) -> tuple[list[str], list[Order]]:
    """Draw messages about open orders that were entered once, and return them with the orders as they then stand."""
    lines, now, entered = [], list(orders), Counter(each.reference for each in orders)
    places = [at for at, each in enumerate(orders) if each.status == "open" and entered[each.reference] == 1]
    for at in rng.choices(rng.sample(places, min(len(places), count)), k=count):
        order, quantity, day = now[at], rng.randint(4, 48), _LAST_DAY + timedelta(rng.randint(-3, 2))
        outcomes = {
            "cancel": replace(order, status="cancelled"),
            "quantity": replace(order, quantity=quantity),
            "date": replace(order, wanted=day),
            "ask": order,
        }
        kind = rng.choice([*outcomes, "quantity", "date"]) if order.status == "open" else "restore"
        now[at] = outcomes.get(kind, replace(order, status="open"))
        lines.append(f"From {order.customer}: {rng.say(kind, reference=order.reference, quantity=quantity, day=day)}")
    return lines, now


def _card(rng: JobRandom, product: str, pieces: int, hour: int) -> Slip:
    size, damaged = rng.choice([6, 8, 12, 20]), rng.randint(0, 7)
    boxes, loose = divmod(pieces + damaged, size)
    fields = [("Full boxes", boxes), ("Pieces a box", size), ("Loose pieces", loose), ("Damaged", damaged)]
    return Slip(f"Stock of {product}", [("Counted at", f"{hour:02}:{rng.randrange(0, 60, 5):02}"), *fields])


def draw(rng: JobRandom, dials: Dials) -> Job:
    """Draw the job. `subjects` counts both the customers and the products, and `entries` the orders that are due."""
    customers, products = rng.alike("houses", "trades", dials.subjects), rng.codes("P", dials.subjects)
    ring = rng.shuffled(products)
    substitutes = dict(zip(ring, [*ring[1:], ring[0]], strict=True))
    orders = _orders(rng, dials, customers, {each: rng.randint(3, 19) for each in products})
    messages, changed = _messages(rng, 3 * dials.mess, orders)
    due = [each for each in changed if each.status == "open" and each.wanted <= _LAST_DAY]
    accounts, stock, terms = {}, {}, []
    for name, product in zip(customers, products, strict=True):
        value = sum(each.quantity * each.price for each in due if each.customer == name)
        credit, owed = round(value * rng.uniform(0.6, 1.2)) + 40, rng.randrange(200, 3000)
        limit = -(-(credit + owed) // 500) * 500
        account = accounts[name] = Account(rng.randint(1, 3), credit, rng.random() < 0.6)
        terms.append([name, account.priority, limit, limit - credit, "yes" if account.takes_substitutes else "no"])
        stock[product] = (
            round(sum(each.quantity for each in due if each.product == product) * rng.uniform(0.35, 0.85)) + 9
        )
    early = {each: stock[each] + rng.randint(8, 30) for each in rng.sample(products, min(len(products), dials.mess))}
    cards = [_card(rng, each, pieces, 8) for each, pieces in stock.items()]
    cards += [_card(rng, each, pieces, rng.randint(6, 7)) for each, pieces in early.items()]
    pages = table_pages("Customers", ["Customer", "Priority", "Credit limit", "Owes now", "Substitutes"], terms)
    pages += table_pages("Substitutes", ["Ordered", "May be sent instead"], sorted(substitutes.items()))
    papers = {"Terms.pdf": report(rng.one("firms"), pages), "Messages.txt": note(messages)}
    papers |= scans(rng, "Stock cards", rng.shuffled(cards))
    table: SheetRows = [["Order", "Customer", "Their ref", "Product", "Quantity", "Price", "Wanted by", "Status"]]
    table += [
        [each.number, each.customer, each.reference, each.product, each.quantity, each.price, each.wanted, each.status]
        for each in orders
    ]
    right, hasty = pick(changed, accounts, stock, substitutes), pick(orders, accounts, stock | early, substitutes)
    heading = rng.say("heading")

    def solve(solver: DesktopSolver) -> Actions:
        yield from study(solver, _BOOK, papers, {"Orders": table})
        yield from solver.open(_LIST)
        yield from (Press(keys="ctrl+End"), Type(text="\n".join(hasty if solver.hasty else right) + "\n"))
        yield from solver.save()

    task = DesktopTask(
        brief=rng.say("brief"),
        files=files_in("Dispatch", papers)
        | {_BOOK: workbook({"Orders": table}, {"Price": "0.00"}), _LIST: text([heading])},
        solve=solve,
        book=_BOOK,
        lines={_LIST: [heading, *right]},
    )
    return Job(task, len(orders) + len(messages) + len(cards), right != hasty and 2 <= len(right) <= _MAX_LINES)
