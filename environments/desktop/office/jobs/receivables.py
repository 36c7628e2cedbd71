"""Apply bank payments and credit notes to a sales ledger, and report what each customer still owes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from ...clock import START
from ...documents import SheetRows
from ..generation import JobRandom, Paper, money, note, report, scans, table_pages
from ..rendering import Slip
from ..solver import Answer, form_task
from ..types import Dials, Job


@dataclass(frozen=True)
class Invoice:
    """A row of the ledger. Amounts are in cents."""

    number: str
    customer: str
    order: str
    due: date
    amount: int
    paid: int


@dataclass(frozen=True)
class Payment:
    """A payment by or for a customer."""

    customer: str
    reference: str
    amount: int


def swaps(number: str) -> set[str]:
    """Return the other numbers that come from swapping two neighbouring digits."""
    return {number[:at] + number[at + 1] + number[at] + number[at + 2 :] for at in range(len(number) - 1)} - {number}


def settle(ledger: Sequence[Invoice], credits: Mapping[str, int], payments: Sequence[Payment]) -> Answer:
    """Return each customer's oldest open invoice, what is left on it, and the overdue sum.

    The ledger is in order of number. A customer who owes nothing is left out.
    """
    answer = {}
    for customer in sorted({each.customer for each in ledger}):
        first = {each.order: each for each in reversed(ledger) if each.customer == customer}
        own = sorted(first.values(), key=lambda each: (each.due, each.number))
        left = {each.number: each.amount - each.paid - credits.get(each.number, 0) for each in own}
        for payment in (each for each in payments if each.customer == customer):
            named = {payment.reference} & left.keys() or swaps(payment.reference) & left.keys()
            rest = payment.amount
            for number in (*named, *left):
                part = min(rest, left[number])
                left[number], rest = left[number] - part, rest - part
        if oldest := next((number for number in left if left[number]), None):
            overdue = sum(left[each.number] for each in own if each.due < START.date())
            answer[customer] = (oldest, left[oldest] / 100, overdue / 100)
    return answer


def _ledger(rng: JobRandom, dials: Dials, customers: Sequence[str]) -> tuple[list[Invoice], list[Invoice]]:
    """Draw the ledger, and return it with its open invoices that are not repeats."""
    owners = rng.shuffled(customers[at % len(customers)] for at in range(dials.rows))
    start, orders = rng.randrange(1200, 9000), rng.shuffled(rng.codes("R", dials.rows))
    repeats = rng.sample(range(dials.rows // 3, dials.rows), 2 * dials.mess - 1)
    ledger, unpaid = list[Invoice](), list[Invoice]()
    for at, customer in enumerate(owners):
        due = START.date() + timedelta(at * 60 // dials.rows - 80 + rng.choice([14, 30, 45, 60]))
        amount = rng.randrange(9000, 90000, 5)
        paid = rng.choice([0, 0, 0, 0, amount, amount, rng.randrange(1000, amount // 2, 500)])
        invoice = Invoice(str(start + at), customer, orders[at], due, amount, paid)
        if at in repeats:
            invoice = replace(rng.choice(ledger), number=invoice.number, paid=0)
        elif paid < amount:
            unpaid.append(invoice)
        ledger.append(invoice)
    return ledger, unpaid


def _payment(rng: JobRandom, invoice: Invoice, ledger: Sequence[Invoice], *, mistyped: bool) -> Payment:
    """Draw a payment. Its reference never fits two of the customer's invoices."""
    own = {each.number for each in ledger if each.customer == invoice.customer}
    typos = [each for each in sorted(swaps(invoice.number)) if each not in own and len(swaps(each) & own) == 1]
    reference = invoice.number if rng.random() < 0.85 else rng.say("no_reference")
    if mistyped and typos:
        reference = min(typos, key=lambda each: abs(int(each) - int(invoice.number)) * rng.uniform(1, 30))
    owed = invoice.amount - invoice.paid
    amounts = [owed, invoice.amount, rng.randrange(owed // 3, owed, 5), owed + rng.randrange(2000, 60000, 500)]
    return Payment(invoice.customer, reference, rng.choice(amounts))


def _statements(rng: JobRandom, lines: Sequence[Sequence[str]], overlap: int) -> dict[str, Paper]:
    """Return two statements, which have `overlap` lines in common."""
    days = sorted(rng.day(-18, -1) for _ in lines)
    rows = [[line[0], day, *line[1:]] for line, day in zip(lines, days, strict=True)]
    cut, bank = max(min(15, (len(rows) + overlap) // 2), len(rows) + overlap - 30), rng.one("banks")
    headings = ["Transaction", "Date", "Payer", "Reference", "Amount"]
    parts = {"Statement 1.pdf": rows[:cut], "Statement 2.pdf": rows[max(0, cut - overlap) :]}
    return {name: report(bank, table_pages(name.removesuffix(".pdf"), headings, part)) for name, part in parts.items()}


def draw(rng: JobRandom, dials: Dials) -> Job:
    """Draw the job. `subjects` counts the customers, and `entries` the payments."""
    customers = rng.alike("houses", "trades", dials.subjects)
    ledger, unpaid = _ledger(rng, dials, customers)
    payments = [_payment(rng, rng.choice(unpaid), ledger, mistyped=at < 2 * dials.mess) for at in range(dials.entries)]
    payments = rng.shuffled(payments)
    codes = rng.codes("T", dials.entries + dials.mess)
    agents = dict(zip(rng.sample(customers, min(len(customers), dials.mess)), rng.some("agents", 8), strict=False))
    lines = [
        [
            code,
            rng.choice([each.customer, agents.get(each.customer, each.customer)]),
            each.reference,
            money(each.amount),
        ]
        for code, each in zip(codes, payments, strict=False)
    ]
    returned = rng.sample(range(dials.entries), (dials.mess + 1) // 2)
    for code, at in zip(codes[dials.entries :], returned, strict=False):
        lines.append([code, lines[at][1], rng.say("returned", code=codes[at]), money(-payments[at].amount)])
    credits, slips = {}, []
    for at, invoice in enumerate(rng.sample(unpaid, min(len(unpaid), 2 * dials.mess))):
        amount, is_void = rng.randrange(500, invoice.amount - invoice.paid, 5), at % 4 == 1
        fields = [("To", invoice.customer), ("Invoice", invoice.number), ("Credit", money(amount))]
        slips.append(Slip("Credit note", fields, "VOID" if is_void else ""))
        credits[invoice.number] = 0 if is_void else amount
    papers = _statements(rng, lines, dials.mess) | scans(rng, "Credit notes", rng.shuffled(slips))
    papers["Payers.txt"] = note([rng.say("agent", agent=agent, customer=name) for name, agent in agents.items()])
    right = settle(ledger, credits, [each for at, each in enumerate(payments) if at not in returned])
    hasty = settle(ledger, {}, payments)
    sheets: dict[str, SheetRows] = {
        "Report": [["Customer", "Oldest open", "Left on it", "Overdue", "Late fee"]],
        "Ledger": [["Invoice", "Customer", "Order", "Due", "Amount", "Paid", "Open"]],
    }
    sheets["Report"] += [[name, None, None, None, f"=D{row}*0.02"] for row, name in enumerate(customers, 2)]
    sheets["Ledger"] += [
        [int(each.number), each.customer, each.order, each.due, each.amount / 100, each.paid / 100, f"=E{row}-F{row}"]
        for row, each in enumerate(ledger, 2)
    ]
    formats = dict.fromkeys(["Left on it", "Overdue", "Late fee", "Open"], "0.00")
    task = form_task(rng.say("brief"), "Accounts/Receivables.xlsx", papers, sheets, formats, (right, hasty))
    return Job(task, len(ledger) + len(lines) + len(slips), list(right) == list(hasty) == customers and right != hasty)
