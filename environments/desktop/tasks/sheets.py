"""Tasks that change a workbook, following the brief or some notes."""

from dualexam.core.gestures import Press, Type

from ..documents import SheetRows, text, workbook
from ..generation import TaskRandom, format_day
from ..solver import Actions, DesktopSolver
from .base import DesktopTask


def fix_contact(rng: TaskRandom) -> DesktopTask:
    """Draw a task: change the town of one contact, who has a namesake."""
    book, codes, names = "Office/Contacts.xlsx", rng.codes("C", 18), rng.people(18)
    namesake, target = sorted(rng.sample(range(18), 2))
    names[namesake] = names[target]
    firms, (town, *towns) = [rng.one("firms") for _ in codes], rng.some("towns", 8)
    firms[namesake], firms[target] = rng.some("firms", 2)
    rows: SheetRows = [[*row, rng.choice(towns)] for row in zip(codes, names, firms, strict=True)]
    table: SheetRows = [["Number", "Name", "Company", "Town"], *rows]

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.open(book)
        yield from solver.fill(table, "Town", {codes[namesake if solver.hasty else target]: [town]})
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief", name=names[target], firm=firms[target], town=town),
        files={book: workbook({"Contacts": table})},
        solve=solve,
        book=book,
        cells={("Contacts", codes[target], "Town"): town},
    )


def line_totals(rng: TaskRandom) -> DesktopTask:
    """Draw a task: compute each order's total from a price sheet, with a discount for large orders."""
    book, least, discount = "Sales/Orders.xlsx", rng.choice([10, 12, 20, 24]), rng.choice([5, 10, 15, 25])
    prices = {name: rng.price(3, 60, cents=20) for name in rng.some("products", 10)}
    counts = rng.shuffled([least, least - 1, *(rng.randint(1, 40) for _ in range(46))])
    orders = [(code, rng.choice(list(prices)), n) for code, n in zip(rng.codes("O-", 48), counts, strict=True)]
    sheets: dict[str, SheetRows] = {
        "Orders": [["Order", "Product", "Quantity", "Total"], *([*order, None] for order in orders)],
        "Prices": [["Product", "Cost", "Price"], *([name, round(at * 0.6, 1), at] for name, at in prices.items())],
        "Prices 2024": [["Product", "Price"], *([name, round(at * 0.9, 1)] for name, at in prices.items())],
    }

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.open(book)
        yield from solver.show_sheet(1)
        yield from solver.show_sheet(0)
        yield from solver.skim(len(orders))
        yield from solver.go_to(f"D2:D{len(orders) + 1}")
        is_large = f"C2{'>' if solver.hasty else '>='}{least}"
        yield Type(text=f"=C2*VLOOKUP(B2,Prices!$A$2:$C$11,3,0)*IF({is_large},{1 - discount / 100},1)")
        yield Press(keys="ctrl+Enter")
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief", least=least, discount=discount),
        files={book: workbook(sheets, {"Total": "0.00"})},
        solve=solve,
        book=book,
        cells={
            ("Orders", code, "Total"): count * prices[name] * (1 - discount / 100 if count >= least else 1)
            for code, name, count in orders
        },
    )


def count_stock(rng: TaskRandom) -> DesktopTask:
    """Draw a task: add up stock counts from notes that include recounts."""
    book, items, files = "Warehouse/Stock.xlsx", rng.some("products", 8), {}
    counted, first_counts = dict.fromkeys(items, 0), dict.fromkeys(items, 0)
    stocked = [items[:5], items[3:], rng.sample(items, 4)]
    for aisle, (held, name) in enumerate(zip(stocked, rng.people(3), strict=True), 1):
        counts = {item: rng.randint(3, 60) for item in rng.shuffled(held)}
        lines = {item: f"{item}: {count}" for item, count in counts.items()}
        boxed, recounted = rng.sample(held, 2)
        boxes, each, loose = rng.randint(2, 5), rng.choice([6, 10, 12]), rng.randint(1, 5)
        counts[boxed], lines[boxed] = (
            boxes * each + loose,
            rng.say("boxed", item=boxed, boxes=boxes, each=each, loose=loose),
        )
        final = counts | {recounted: counts[recounted] + rng.randint(1, 9)}
        later = rng.say("recount", item=recounted, count=final[recounted])
        files[f"Warehouse/Counts/Aisle {aisle}.txt"] = text(
            [rng.say("heading", aisle=aisle, name=name), "", *lines.values(), "", later]
        )
        for item in held:
            counted[item] += final[item]
            first_counts[item] += counts[item]
    codes = dict(zip(rng.shuffled(items), rng.codes("S", 8), strict=True))
    table: SheetRows = [["Code", "Item", "Expected", "Counted"]]
    table += [[code, item, max(1, counted[item] + rng.randint(-6, 6)), None] for item, code in codes.items()]

    def solve(solver: DesktopSolver) -> Actions:
        for path in files:
            yield from solver.read(path)
        yield from solver.open(book)
        counts = first_counts if solver.hasty else counted
        yield from solver.fill(table, "Counted", {codes[item]: [count] for item, count in counts.items()})
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief"),
        files=files | {book: workbook({"Stock": table})},
        solve=solve,
        book=book,
        cells={("Stock", codes[item], "Counted"): count for item, count in counted.items()},
    )


def drop_cancelled(rng: TaskRandom) -> DesktopTask:
    """Draw a task: delete the bookings that messages cancel. One cancellation is taken back."""
    book, note, people = "Workshops/Bookings.xlsx", "Workshops/Messages.txt", rng.people(26)
    workshops = rng.some("workshops", 4)
    booked = [(name, each) for at, name in enumerate(people) for each in rng.sample(workshops, 2 if at < 8 else 1)]
    rows = dict(zip(rng.shuffled(booked), rng.codes("B", len(booked)), strict=True))
    headings = ["Booking", "Name", "Workshop", "Seats"]
    table: SheetRows = [[*headings], *([code, *booking, rng.randint(1, 3)] for booking, code in rows.items())]
    one, other, both, relents, asks, single = booked[0], booked[3], booked[4:6], booked[6], booked[20], booked[22]
    messages = [("cancel", one), ("cancel", other), ("all", both[0]), ("cancel", relents), ("ask", asks)]
    messages = [*rng.shuffled([*messages, ("cancel", single)]), ("relent", relents)]
    lines = []
    for day, (kind, (name, workshop)) in zip(sorted(rng.sample(range(-20, 0), 7)), messages, strict=True):
        lines += [f"From {name}, {format_day(rng.day(day, day))}", rng.say(kind, workshop=workshop), ""]
    gone = {rows[booking] for booking in (one, other, *both, single)}

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(note)
        yield from solver.open(book)
        yield from solver.skim(len(table))
        for number, row in reversed(list(enumerate(table, 1))):
            if row[0] in gone or (solver.hasty and row[0] == rows[relents]):
                yield from solver.go_to(f"{number}:{number}")
                yield Press(keys="ctrl+-")
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief"),
        files={book: workbook({"Bookings": table}), note: text(lines)},
        solve=solve,
        book=book,
        cells={("Bookings", code, heading): None for code in sorted(gone) for heading in headings},
    )
