"""Bring every cost in a catalogue up to date, from suppliers' notices, their corrections and agreed prices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dualexam.core.gestures import Press, Type

from ...documents import PdfPage, SheetRows, workbook
from ...generation import format_day
from ...solver import Actions, DesktopSolver
from ...tasks.base import DesktopTask
from ..generation import JobRandom, money, note, report, scans
from ..rendering import Slip
from ..solver import files_in, study
from ..types import Dials, Job

_BOOK, _DAY = "Buying/Catalogue.xlsx", date(2025, 4, 1)
_MAX_NOTICES = 16


@dataclass(frozen=True)
class Item:
    """A row of the catalogue. The cost is that of a pack, in cents."""

    code: str
    supplier: str
    group: str
    pack: int
    cost: int


@dataclass(frozen=True)
class Clause:
    """A change of cost, in per cent or in cents a piece, for the items that meet a condition."""

    test: str
    """One of `group`, `pack`, `dear`, `cheap`, `piece` and `rest`."""
    bound: int = 0
    group: str = ""
    percent: int = 0
    cents: int = 0

    def fits(self, item: Item, cost: int) -> bool:
        """Return whether the clause covers an item that has this cost now."""
        met = {"pack": item.pack >= self.bound, "dear": cost >= self.bound, "cheap": cost < self.bound}
        met["piece"] = cost > self.bound * item.pack
        return self.group in ("", item.group) and met.get(self.test, True)

    def formula(self, cost: str, otherwise: str) -> str:
        """Return the clause as a formula for row 2. The cell `cost` holds the cost in cents."""
        tests = {"pack": f"D2>={self.bound}", "dear": f"{cost}>={self.bound}", "cheap": f"{cost}<{self.bound}"}
        tests["piece"] = f"{cost}>{self.bound}*D2"
        parts = filter(None, [self.group and f'(C2="{self.group}")', self.test in tests and f"({tests[self.test]})"])
        changed = f"{cost}*{100 + self.percent}/100" if self.percent else f"{cost}+{self.cents}*D2"
        return changed if self.test == "rest" else f"IF({'*'.join(map(str, parts))},{changed},{otherwise})"


_DELETED = Clause("cheap", 0)
"""A clause that fits no item. It holds the place of a deleted one, so that the others keep their numbers."""


@dataclass(frozen=True)
class Notice:
    """A supplier's notice. An item takes the first clause that fits it."""

    number: str
    supplier: str
    day: date
    clauses: Sequence[Clause]


def in_force(notices: Sequence[Notice]) -> list[Notice]:
    """Return the notices that have taken effect by 1 April, in the order in which they did."""
    return sorted((each for each in notices if each.day <= _DAY), key=lambda each: each.day)


def new_cost(item: Item, notices: Sequence[Notice], agreed: Mapping[str, int], *, halves_up: bool = True) -> int:
    """Return the cost of a pack on 1 April, in cents. `agreed` has the highest price of a piece, by code."""
    cost = item.cost
    for notice in in_force([each for each in notices if each.supplier == item.supplier]):
        if clause := next((each for each in notice.clauses if each.fits(item, cost)), None):
            cost = (cost * (100 + clause.percent) + (50 if halves_up else 49)) // 100 + clause.cents * item.pack
    return min(cost, agreed[item.code] * item.pack) if item.code in agreed else cost


def _formulas(notices: Sequence[Notice], agreed: Mapping[str, int]) -> list[str]:
    """Return the formula for G2, and those of its working in the cells to the right, one for each notice."""
    working, cost = ['=ROUND(100*VALUE(SUBSTITUTE(E2,",",".")),0)'], "H2"
    for notice in in_force(notices):
        formula = cost
        for clause in reversed(notice.clauses):
            formula = clause.formula(cost, formula)
        working.append(f'=IF(LEFT(B2,3)="{notice.supplier[:3]}",ROUND({formula},0),{cost})')
        cost = f"{chr(ord(cost[0]) + 1)}2"
    ceilings = "".join(f',IF(A2="{code}",{price}*D2,1e9)' for code, price in agreed.items())
    return [f"=MIN({cost}{ceilings})/100", *working]


def _clauses(rng: JobRandom, count: int, groups: Sequence[str]) -> list[Clause]:
    bounds = {"group": [0], "pack": [6, 10, 12], "dear": [5000, 6000, 7500], "cheap": [2500, 3000, 4000]}
    bounds |= {"piece": [500, 800, 1200], "rest": [0]}
    tests = [*rng.sample(list(bounds)[:-1], count - 1), rng.choice(["group", "rest"])]
    clauses = []
    for test, group in zip(tests, rng.sample(groups, count), strict=True):
        clause = Clause(test, rng.choice(bounds[test]), group if test == "group" or rng.random() < 0.5 else "")
        clause = replace(clause, group="") if test == "rest" else clause
        by_piece = replace(clause, cents=rng.randrange(5, 45))
        clauses.append(
            by_piece if rng.random() < 0.3 else replace(clause, percent=rng.choice([-6, -3, 3, 4, 7, 9, 11]))
        )
    return clauses


def _change(rng: JobRandom, clause: Clause) -> str:
    phrase = "by_piece" if clause.cents else "up" if clause.percent > 0 else "down"
    return rng.say(phrase, percent=abs(clause.percent), amount=money(clause.cents))


def _pages(rng: JobRandom, notices: Sequence[Notice]) -> list[PdfPage]:
    """Set the notices out two to a page."""
    texts = []
    for notice in notices:
        lines = [rng.say("heading", number=notice.number, supplier=notice.supplier, day=format_day(notice.day))]
        for number, clause in enumerate(notice.clauses, 1):
            items = rng.say("in_group", group=clause.group) if clause.group else "Items"
            whom = rng.say(clause.test, items=items, count=clause.bound, amount=money(clause.bound))
            lines.append(f"     {number}. {whom}: {_change(rng, clause)}.")
        texts.append(lines)
    pairs = zip(texts[::2], [*texts[1::2], []], strict=False)
    return [PdfPage(title="Price notices received", above=first, below=second) for first, second in pairs]


def _corrections(
    rng: JobRandom, count: int, notices: Sequence[Notice], days: list[date]
) -> tuple[list[str], list[Notice]]:
    """Draw messages, and return them with the notices as they stand afterwards. `days` are dates that no notice has."""
    lines, now = [], list(notices)
    for _ in range(count):
        notice = now[at := rng.randrange(len(now))]
        kind, place = (
            rng.choice(["moved", "amended", "amended", "dropped", "asked"]),
            rng.randrange(len(notice.clauses)),
        )
        clauses = list(notice.clauses)
        if clauses[place] == _DELETED:
            kind = "moved"
        amended = replace(clauses[place], percent=rng.choice([-4, 2, 6, 8, 12]), cents=0)
        day = days.pop()
        if kind == "moved":
            now[at] = replace(notice, day=day)
        elif kind != "asked":
            clauses[place] = amended if kind == "amended" else _DELETED
            now[at] = replace(notice, clauses=clauses)
        values = {"clause": place + 1, "change": _change(rng, amended), "day": format_day(day)}
        lines.append(rng.say(kind, supplier=notice.supplier, number=notice.number, **values))
    return lines, now


def _without_ties(item: Item, notices: Sequence[Notice]) -> Item:
    """Raise the cost until no exact half cent matters, since a formula in floating point may round one either way."""
    while new_cost(item, notices, {}) != new_cost(item, notices, {}, halves_up=False):
        item = replace(item, cost=item.cost + 1)
    return item


def _mistyped(rng: JobRandom, name: str) -> str:
    at = rng.randrange(3, len(name) - 1)
    return rng.choice([name[:at] + name[at + 1 :], f"{name} Ltd", name.split()[0], name[:at] + name[at] + name[at:]])


def draw(rng: JobRandom, dials: Dials) -> Job:
    """Draw the job. `subjects` counts the suppliers, and `entries` the notices."""
    suppliers, groups = rng.some("firms", min(10, dials.subjects)), rng.some("groups", 5)
    items = [
        Item(
            code, rng.choice(suppliers), rng.choice(groups), rng.choice([1, 4, 6, 10, 12, 24]), rng.randrange(900, 9900)
        )
        for code in rng.codes("K", dials.rows)
    ]
    days = rng.shuffled([_DAY + timedelta(at) for at in range(-45, 7)])
    notices = [
        Notice(number, suppliers[at % len(suppliers)], days.pop(), _clauses(rng, min(5, dials.mess + 1), groups))
        for at, number in enumerate(rng.codes("N", min(dials.entries, _MAX_NOTICES)))
    ]
    messages, corrected = _corrections(rng, 2 * dials.mess, notices, days)
    items = [_without_ties(item, corrected) for item in items]
    agreed, slips = {}, []
    for item in rng.sample(items, 2 * dials.mess):
        price = new_cost(item, corrected, {}) * rng.choice([85, 90, 95, 108]) // (100 * item.pack)
        until = _DAY + timedelta(rng.choice([-9, -1, 0, 30, 60, 90]))
        slips.append(Slip("Agreed price", [("Item", item.code), ("A piece", money(price)), ("Last day", until)]))
        if until >= _DAY:
            agreed[item.code] = price
    papers = {
        "Notices.pdf": report("Buying office", _pages(rng, rng.shuffled(notices))),
        "Messages.txt": note(messages),
    }
    papers |= scans(rng, "Agreements", slips)
    mistyped, as_text = (rng.sample(items, count * dials.mess) for count in (3, 1))
    table: SheetRows = [["Code", "Supplier", "Group", "Pack", "Cost", "Selling price", "New cost"]]
    for row, item in enumerate(items, 2):
        supplier = _mistyped(rng, item.supplier) if item in mistyped else item.supplier
        cost = money(item.cost).replace(".", ",") if item in as_text else item.cost / 100
        table.append([item.code, supplier, item.group, item.pack, cost, f"=G{row}*1.4", None])

    def solve(solver: DesktopSolver) -> Actions:
        formulas = _formulas(notices, {}) if solver.hasty else _formulas(corrected, agreed)
        yield from study(solver, _BOOK, papers, {"Items": table})
        yield from solver.go_to("G2")
        typed = "\t".join(formulas) + "\n"
        yield from (Type(text=typed[at : at + 2000]) for at in range(0, len(typed), 2000))
        yield from solver.go_to(f"G2:{chr(ord('F') + len(formulas))}{len(table)}")
        yield Press(keys="ctrl+d")
        yield from solver.save()

    book = workbook({"Items": table}, dict.fromkeys(["Selling price", "New cost"], "0.00"))
    task = DesktopTask(
        brief=rng.say("brief"),
        files=files_in("Buying", papers) | {_BOOK: book},
        solve=solve,
        book=_BOOK,
        cells={("Items", item.code, "New cost"): new_cost(item, corrected, agreed) / 100 for item in items},
    )
    differs = any(new_cost(item, corrected, agreed) != new_cost(item, notices, {}) for item in items)
    return Job(task, len(items) + sum(len(each.clauses) for each in notices) + len(messages) + len(slips), differs)
