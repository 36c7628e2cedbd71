"""Tasks that change a workbook, from a brief or from notes."""

from dualexam.core.gestures import Press, Type

from ..documents import Rows, text, workbook
from ..hands import Actions, Hands
from ..task import Task
from .dice import Dice, spelt


def fix_contact(dice: Dice) -> Task:
    book, codes, names = "Office/Contacts.xlsx", dice.codes("C", 18), dice.people(18)
    namesake, target = sorted(dice.sample(range(18), 2))
    names[namesake] = names[target]
    firms, (town, *towns) = [dice.one("firms") for _ in codes], dice.some("towns", 8)
    firms[namesake], firms[target] = dice.some("firms", 2)
    rows: Rows = [[*row, dice.choice(towns)] for row in zip(codes, names, firms, strict=True)]
    table: Rows = [["Number", "Name", "Company", "Town"], *rows]

    def solve(hands: Hands) -> Actions:
        yield from hands.open(book)
        yield from hands.fill(table, "Town", {codes[namesake if hands.hasty else target]: [town]})
        yield from hands.save()

    return Task(
        brief=dice.say("brief", name=names[target], firm=firms[target], town=town),
        files={book: workbook({"Contacts": table})},
        solve=solve,
        book=book,
        cells={("Contacts", codes[target], "Town"): town},
    )


def line_totals(dice: Dice) -> Task:
    book, least, discount = "Sales/Orders.xlsx", dice.choice([10, 12, 20, 24]), dice.choice([5, 10, 15, 25])
    prices = {name: dice.price(3, 60, cents=20) for name in dice.some("products", 10)}
    counts = dice.shuffled([least, least - 1, *(dice.randint(1, 40) for _ in range(46))])
    orders = [(code, dice.choice(list(prices)), n) for code, n in zip(dice.codes("O-", 48), counts, strict=True)]
    sheets: dict[str, Rows] = {
        "Orders": [["Order", "Product", "Quantity", "Total"], *([*order, None] for order in orders)],
        "Prices": [["Product", "Cost", "Price"], *([name, round(at * 0.6, 1), at] for name, at in prices.items())],
        "Prices 2024": [["Product", "Price"], *([name, round(at * 0.9, 1)] for name, at in prices.items())],
    }

    def solve(hands: Hands) -> Actions:
        yield from hands.open(book)
        yield from hands.show_sheet(1)
        yield from hands.show_sheet(0)
        yield from hands.skim(len(orders))
        yield from hands.go_to(f"D2:D{len(orders) + 1}")
        is_large = f"C2{'>' if hands.hasty else '>='}{least}"
        yield Type(text=f"=C2*VLOOKUP(B2,Prices!$A$2:$C$11,3,0)*IF({is_large},{1 - discount / 100},1)")
        yield Press(keys="ctrl+Enter")
        yield from hands.save()

    return Task(
        brief=dice.say("brief", least=least, discount=discount),
        files={book: workbook(sheets, {"Total": "0.00"})},
        solve=solve,
        book=book,
        cells={
            ("Orders", code, "Total"): count * prices[name] * (1 - discount / 100 * (count >= least))
            for code, name, count in orders
        },
    )


def count_stock(dice: Dice) -> Task:
    book, items, files = "Warehouse/Stock.xlsx", dice.some("products", 8), {}
    counted, first_counts = dict.fromkeys(items, 0), dict.fromkeys(items, 0)
    stocked = [items[:5], items[3:], dice.sample(items, 4)]
    for aisle, (held, name) in enumerate(zip(stocked, dice.people(3), strict=True), 1):
        counts = {item: dice.randint(3, 60) for item in dice.shuffled(held)}
        lines = {item: f"{item}: {count}" for item, count in counts.items()}
        boxed, recounted = dice.sample(held, 2)
        boxes, each, loose = dice.randint(2, 5), dice.choice([6, 10, 12]), dice.randint(1, 5)
        counts[boxed], lines[boxed] = (
            boxes * each + loose,
            dice.say("boxed", item=boxed, boxes=boxes, each=each, loose=loose),
        )
        final = counts | {recounted: counts[recounted] + dice.randint(1, 9)}
        later = dice.say("recount", item=recounted, count=final[recounted])
        files[f"Warehouse/Counts/Aisle {aisle}.txt"] = text(
            [dice.say("heading", aisle=aisle, name=name), "", *lines.values(), "", later]
        )
        for item in held:
            counted[item] += final[item]
            first_counts[item] += counts[item]
    codes = dict(zip(dice.shuffled(items), dice.codes("S", 8), strict=True))
    table: Rows = [["Code", "Item", "Expected", "Counted"]]
    table += [[code, item, max(1, counted[item] + dice.randint(-6, 6)), None] for item, code in codes.items()]

    def solve(hands: Hands) -> Actions:
        for path in files:
            yield from hands.read(path)
        yield from hands.open(book)
        counts = first_counts if hands.hasty else counted
        yield from hands.fill(table, "Counted", {codes[item]: [count] for item, count in counts.items()})
        yield from hands.save()

    return Task(
        brief=dice.say("brief"),
        files=files | {book: workbook({"Stock": table})},
        solve=solve,
        book=book,
        cells={("Stock", codes[item], "Counted"): count for item, count in counted.items()},
    )


def drop_cancelled(dice: Dice) -> Task:
    book, note, people = "Workshops/Bookings.xlsx", "Workshops/Messages.txt", dice.people(26)
    workshops = dice.some("workshops", 4)
    booked = [(name, each) for at, name in enumerate(people) for each in dice.sample(workshops, 2 if at < 8 else 1)]
    rows = dict(zip(dice.shuffled(booked), dice.codes("B", len(booked)), strict=True))
    headings = ["Booking", "Name", "Workshop", "Seats"]
    table: Rows = [[*headings], *([code, *booking, dice.randint(1, 3)] for booking, code in rows.items())]
    one, other, both, relents, asks, single = booked[0], booked[3], booked[4:6], booked[6], booked[20], booked[22]
    messages = [("cancel", one), ("cancel", other), ("all", both[0]), ("cancel", relents), ("ask", asks)]
    messages = [*dice.shuffled([*messages, ("cancel", single)]), ("relent", relents)]
    lines = []
    for day, (kind, (name, workshop)) in zip(sorted(dice.sample(range(-20, 0), 7)), messages, strict=True):
        lines += [f"From {name}, {spelt(dice.day(day, day))}", dice.say(kind, workshop=workshop), ""]
    gone = {rows[booking] for booking in (one, other, *both, single)}

    def solve(hands: Hands) -> Actions:
        yield from hands.read(note)
        yield from hands.open(book)
        yield from hands.skim(len(table))
        for number, row in reversed(list(enumerate(table, 1))):
            if row[0] in gone or (hands.hasty and row[0] == rows[relents]):
                yield from hands.go_to(f"{number}:{number}")
                yield Press(keys="ctrl+-")
        yield from hands.save()

    return Task(
        brief=dice.say("brief"),
        files={book: workbook({"Bookings": table}), note: text(lines)},
        solve=solve,
        book=book,
        cells={("Bookings", code, heading): None for code in sorted(gone) for heading in headings},
    )
