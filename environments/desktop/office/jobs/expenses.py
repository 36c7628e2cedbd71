"""Audit expense claims against scanned receipts, a policy and the record of earlier payments."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date, timedelta

from ...documents import PdfPage, SheetRows
from ..generation import JobRandom, Paper, money, note, report, rounded, scans
from ..rendering import Slip
from ..solver import form_task
from ..types import Dials, Job

_MONDAYS = [date(2025, 3, 3) + timedelta(7 * week) for week in range(3)]
_RATES = {"GBP": 1190, "CHF": 1050, "USD": 920}
_LIMITS = {"Meal": 7500, "Taxi": 5500, "Hotel": 15000}
_PRICES = {"Meal": (500, 2400), "Taxi": (600, 2200), "Hotel": (2500, 8000)}


@dataclass(frozen=True)
class Receipt:
    """A receipt. Amounts are in hundredths of its currency, and `private` holds what is never repaid."""

    vendor: str
    number: int
    kind: str
    day: date
    currency: str
    items: Mapping[str, int]
    private: Mapping[str, int]
    tip: int

    @property
    def total(self) -> int:
        """The sum that was paid."""
        return sum(self.items.values()) + sum(self.private.values()) + self.tip


@dataclass(frozen=True)
class Claim:
    """A line of the claims sheet, with an amount in euro cents."""

    person: str
    receipt: Receipt
    amount: int


@dataclass(frozen=True)
class Policy:
    """The exchange rates in thousandths by currency and Monday, and the daily limits in cents."""

    rates: Mapping[tuple[str, date], int]
    limits: Mapping[str, int]
    raised: Mapping[tuple[str, date, str], int]
    """The limits that were changed for a person, a day and a kind."""

    def euros(self, receipt: Receipt, amount: int) -> int:
        """Convert an amount on a receipt to euro cents."""
        monday = receipt.day - timedelta(receipt.day.weekday())
        return rounded(amount * self.rates.get((receipt.currency, monday), 1000), 1000)


def allow(claims: Sequence[Claim], policy: Policy, barred: Set[tuple[str, int]]) -> list[int]:
    """Return the cents allowed for each claim. `barred` has the receipts that are missing or were paid before."""
    seen, spent, allowed = set(barred), Counter[tuple[str, date, str]](), []
    for claim in claims:
        receipt, cost = claim.receipt, sum(claim.receipt.items.values())
        key = (claim.person, receipt.day, receipt.kind)
        room = policy.raised.get(key, policy.limits[receipt.kind]) - spent[key]
        amount = min(policy.euros(receipt, cost + min(receipt.tip, cost // 10)), claim.amount, room)
        allowed.append(0 if (receipt.vendor, receipt.number) in seen else amount)
        seen.add((receipt.vendor, receipt.number))
        spent[key] += allowed[-1]
    return allowed


def _receipt(rng: JobRandom, number: int, day: date, currency: str) -> Receipt:
    kind = rng.choice(["Meal", "Meal", "Meal", "Taxi", "Taxi", "Hotel"])
    items = {name: rng.randrange(*_PRICES[kind], 10) for name in rng.some(f"{kind} items", 2)}
    private = {rng.one(f"{kind} private"): rng.randrange(400, 1500, 10)} if rng.random() < 0.5 else {}
    tip = rng.choice([0, rng.randrange(100, 700, 50)]) if kind != "Hotel" else 0
    return Receipt(rng.one(f"{kind} vendors"), number, kind, day, currency, items, private, tip)


def _slip(rng: JobRandom, receipt: Receipt) -> Slip:
    lines = [*rng.shuffled({**receipt.items, **receipt.private}.items()), *[("Tip", receipt.tip)] * bool(receipt.tip)]
    lines.append((f"Total, {receipt.currency}", receipt.total))
    amounts = [(name, money(amount)) for name, amount in lines]
    return Slip(receipt.vendor, [("Receipt", receipt.number), ("Date", receipt.day), *amounts])


def _policy_paper(rng: JobRandom, policy: Policy) -> Paper:
    table = [[str(day), *(f"{policy.rates[name, day] / 1000:.3f}" for name in _RATES)] for day in _MONDAYS]
    page = PdfPage(
        title="Travel policy, March 2025",
        above=rng.lines("policy", **{kind: money(limit) for kind, limit in policy.limits.items()}),
        table=[["Week from Monday", *(f"EUR for 1 {name}" for name in _RATES)], *table],
    )
    return report(rng.one("firms"), [page])


def _history(rng: JobRandom, dials: Dials, people: Sequence[str], claims: Sequence[Claim]) -> SheetRows:
    """Draw earlier claims. Some have a present receipt, and some only its number, from another vendor."""
    numbers = [each.receipt.number for each in claims]
    rows = []
    for at, claim in enumerate(rng.sample(claims, min(len(claims) // 2, 3 * dials.mess))):
        receipt = claim.receipt
        other = next(each for each in rng.some(f"{receipt.kind} vendors", 2) if each != receipt.vendor)
        vendor, status = [(receipt.vendor, "paid"), (receipt.vendor, "sent back"), (other, "paid")][at % 3]
        rows.append((vendor, receipt.number, claim.amount, status))
    free = sorted(set(range(min(numbers) - 400, max(numbers) + 400)) - set(numbers))
    for number in rng.sample(free, max(0, dials.rows - len(rows))):
        vendor = rng.one(f"{rng.choice(list(_LIMITS))} vendors")
        rows.append((vendor, number, rng.randrange(900, 9000), rng.choice(["paid"] * 4 + ["sent back"])))
    return [
        [code, rng.choice(people), vendor, number, amount / 100, status]
        for code, (vendor, number, amount, status) in zip(rng.codes("E", len(rows)), rng.shuffled(rows), strict=True)
    ]


def draw(rng: JobRandom, dials: Dials) -> Job:
    """Draw the job. `subjects` counts the people, and `entries` the receipts."""
    people, (boss, colleague) = rng.alike("plain_names", "last_names", dials.subjects), rng.some("managers", 2)
    rates = {(name, day): rate + rng.randint(-30, 30) for name, rate in _RATES.items() for day in _MONDAYS}
    policy = Policy(rates, {kind: limit + rng.randrange(-600, 900, 100) for kind, limit in _LIMITS.items()}, {})
    trips = {name: (rng.choice(_MONDAYS[1:]), rng.choice(["EUR", *_RATES, *_RATES])) for name in people}
    claims = []
    for number in rng.shuffled(map(int, rng.codes("", dials.entries))):
        monday, currency = trips[person := rng.choice(people)]
        receipt = _receipt(rng, number, monday - timedelta(rng.randint(0, 1)), currency)
        amount = policy.euros(receipt, receipt.total) + rng.choice([0, 0, 0, 0, 900, -450])
        claims.append(Claim(person, receipt, amount))
    missing = [each.receipt for each in rng.sample(claims, dials.mess // 2)]
    slips = rng.shuffled(_slip(rng, each.receipt) for each in claims if each.receipt not in missing)
    history = _history(rng, dials, people, claims)
    claims += [replace(each, person=rng.choice(people)) for each in rng.sample(claims, dials.mess // 2)]
    claims, raised, messages = rng.shuffled(claims), {}, []
    for claim in rng.choices(rng.sample(claims, min(len(claims), 2 * dials.mess)), k=3 * dials.mess):
        day, kind, sender = claim.receipt.day, claim.receipt.kind, rng.choice([boss, boss, colleague])
        limit = policy.limits[kind] + rng.randrange(500, 3000, 100)
        said = rng.say("raise", name=claim.person, day=day, kind=kind.lower(), limit=money(limit))
        messages.append(f"From {sender}: {said}")
        if sender == boss:
            raised[claim.person, day, kind] = limit
    barred = {(str(row[2]), int(str(row[3]))) for row in history if row[5] == "paid"}
    barred |= {(each.vendor, each.number) for each in missing}
    codes = [f"L{number:02}" for number in range(1, len(claims) + 1)]
    right, hasty = (
        {code: [cents / 100] for code, cents in zip(codes, allowed, strict=True)}
        for allowed in (allow(claims, replace(policy, raised=raised), barred), allow(claims, policy, set()))
    )
    sheets: dict[str, SheetRows] = {
        "Claims": [["Line", "Person", "Kind", "Vendor", "Receipt", "Claimed", "Allowed", "Refused"]],
        "Earlier": [["Claim", "Person", "Vendor", "Receipt", "Amount", "Status"], *history],
    }
    for row, (code, claim) in enumerate(zip(codes, claims, strict=True), 2):
        named = [claim.person, claim.receipt.kind, claim.receipt.vendor, claim.receipt.number]
        sheets["Claims"].append([code, *named, claim.amount / 100, None, f"=F{row}-G{row}"])
    papers = {"Policy.pdf": _policy_paper(rng, policy), "Messages.txt": note(messages)} | scans(rng, "Receipts", slips)
    formats = dict.fromkeys(["Allowed", "Refused"], "0.00")
    task = form_task(rng.say("brief", boss=boss), "Expenses/Claims.xlsx", papers, sheets, formats, (right, hasty))
    return Job(task, len(history) + len(claims) + len(slips) + len(messages), right != hasty)
