"""Tasks that take their facts from PDFs."""

from datetime import date, timedelta

from ..documents import Page, Rows, pdf, workbook
from ..hands import Actions, Hands
from ..task import Task
from .dice import Dice, spelt


def _invoice(dice: Dice, number: str, supplier: str, issued: date, note: str = "") -> tuple[bytes, date, float]:
    """With its due date and its total."""
    items = [(name, dice.randint(2, 12), dice.price(4, 60)) for name in dice.some("products", dice.randint(2, 4))]
    net = sum(count * price for _, count, price in items)
    due, total = issued + timedelta(dice.choice([14, 21, 30, 45])), round(net * 1.2, 2)
    table = [
        ["Item", "Quantity", "Each", "Amount"],
        *([name, str(count), f"{price:.2f}", f"{count * price:.2f}"] for name, count, price in items),
        *(["", "", name, f"{sum_:.2f}"] for name, sum_ in [("Net", net), ("Tax, 20%", net / 5), ("Total", total)]),
    ]
    dates = [f"Ordered: {spelt(issued - timedelta(dice.randint(3, 12)))}", f"Issued: {spelt(issued)}"]
    page = Page(title=f"Invoice {number}", above=dates, table=table, below=[f"Payment due: {spelt(due)}", note])
    return pdf(supplier, [page]), due, total


def enter_invoices(dice: Dice) -> Task:
    book, numbers = "Accounts/Ledger.xlsx", dice.codes("INV-", 16)
    table: Rows = [["Invoice", "Supplier", "Issued", "Due", "Total"]]
    *entered, first, second, revised = dice.sample(numbers, 5)
    files: dict[str, bytes] = {}
    right: dict[str, tuple[date, float]] = {}
    stale: dict[str, tuple[date, float]] = {}
    for number, issued in zip(numbers, sorted(dice.day(-70, -5) for _ in numbers), strict=True):
        supplier, facts = dice.one("firms"), (issued + timedelta(30), dice.price(60, 900))
        names = [f"Accounts/Invoices/{number}{end}.pdf" for end in dice.shuffled(["", " (1)"])]
        if number == revised:
            files[names[0]], due, total = _invoice(dice, number, supplier, issued, dice.say("first"))
            stale[number] = due, total
        if number in (*entered, first, second, revised):
            path = names[1] if number == revised else f"Accounts/Invoices/{number}.pdf"
            files[path], due, total = _invoice(dice, number, supplier, issued, dice.say("second") * (number == revised))
            facts = due, total
        if number in (first, second, revised):
            right[number] = facts
        table.append([number, supplier, issued, *((None, None) if number in right else facts)])

    def solve(hands: Hands) -> Actions:
        yield from hands.read(book)
        for path in files:
            if any(number in path for number in right):
                yield from hands.read(path)
        yield from hands.open(book)
        yield from hands.fill(table, "Due", right | stale if hands.hasty else right)
        yield from hands.save()

    return Task(
        brief=dice.say("brief"),
        files=files | {book: workbook({"Invoices": table}, {"Due": "yyyy-mm-dd", "Total": "0.00"})},
        solve=solve,
        book=book,
        cells={("Invoices", key, name): right[key][at] for key in right for at, name in enumerate(("Due", "Total"))},
    )


def rename_scans(dice: Dice) -> Task:
    suppliers, names, files = dice.some("firms", 5), {}, {}
    pattern, shown = dice.choice(
        [
            ("{day} {firm}", "YYYY-MM-DD Supplier"),
            ("{firm} {day}", "Supplier YYYY-MM-DD"),
            ("{day}_{firm}", "YYYY-MM-DD_Supplier"),
        ]
    )
    *scans, other = dice.shuffled(f"Scans/{code}.pdf" for code in dice.codes("scan", 5))
    for path, supplier in zip([*scans, "done"], suppliers, strict=True):
        issued = dice.day(-80, -3)
        name = pattern.format(day=issued, firm=supplier)
        data = _invoice(dice, dice.codes("", 1)[0], supplier, issued)[0]
        files[path if path in scans else f"Scans/{name}.pdf"] = data
        names[path] = name
    quote = Page(title="Quotation", above=dice.lines("quotation", day=spelt(day := dice.day(-60, -3))))
    files[other] = pdf(firm := dice.one("firms"), [quote])
    names[other] = pattern.format(day=day, firm=firm)

    def solve(hands: Hands) -> Actions:
        for path in sorted([*scans, other]):
            yield from hands.read(path)
            if path != other or hands.hasty:
                yield from hands.rename(path, names[path])

    places = {path: [f"Scans/{names[path]}.pdf"] for path in scans}
    return Task(brief=dice.say("brief", pattern=shown), files=files, solve=solve, places=places)


def update_prices(dice: Dice) -> Task:
    book, firm, codes = "Shop/Price list.xlsx", dice.one("firms"), dice.codes("K-", 36)
    goods = [f"{name}, {size}" for name in dice.some("products", 12) for size in ("small", "medium", "large")]
    rising = [price for _ in range(12) for price in sorted(dice.price(5, 80) for _ in range(3))]
    products, prices = dict(zip(codes, goods, strict=True)), dict(zip(codes, rising, strict=True))
    table: Rows = [["Code", "Product", "Price"], *([code, products[code], prices[code]] for code in codes)]
    days = [dice.day(1, 10), dice.day(40, 70)]
    paths, files, announced, right = dice.shuffled(f"Shop/Notice {each}.pdf" for each in "AB"), {}, {}, {}
    for path, day in reversed(list(zip(paths, days, strict=True))):
        announced = {code: round(prices[code] + dice.price(1, 6), 2) for code in sorted(dice.sample(codes, 6))}
        withdrawn, corrected = dice.sample(sorted(announced), 2)
        right = {code: price for code, price in announced.items() if code != withdrawn}
        right[corrected] = round(announced[corrected] + dice.price(1, 3), 2)
        rows = [[code, products[code], f"{prices[code]:.2f}", f"{price:.2f}"] for code, price in announced.items()]
        headings, above = ["Code", "Product", "Old price", "New price"], [dice.say("effect", day=spelt(day))]
        last = dice.lines("corrections", withdrawn=withdrawn, corrected=corrected, price=right[corrected])
        pages = [Page(title="Price changes", above=above, table=[headings, *rows[at : at + 3]]) for at in (0, 3)]
        files[path] = pdf(firm, [*pages, Page(title="Late corrections", above=last)])
    old = [table[0], *([code, products[code], round(prices[code] * 0.9, 1)] for code in codes)]

    def solve(hands: Hands) -> Actions:
        for path in sorted(paths):
            yield from hands.read(path, pages=3 if path == paths[0] else 1)
        yield from hands.open(book)
        yield from hands.fill(
            table, "Price", {code: [at] for code, at in (announced if hands.hasty else right).items()}
        )
        yield from hands.save()

    return Task(
        brief=dice.say("brief", day=spelt(days[0])),
        files=files | {book: workbook({"Current": table, "Last year": old})},
        solve=solve,
        book=book,
        cells={("Current", code, "Price"): price for code, price in right.items()},
    )


def match_payments(dice: Dice) -> Task:
    book, statement, codes = "Club/Members.xlsx", "Club/Statement.pdf", dice.codes("M", 9)
    names = dict(zip(codes, dice.people(9), strict=True))
    fees = {code: float(dice.choice([45, 60, 85, 120])) for code in codes}
    unpaid, split, short, returned, gift, *_ = dice.shuffled(codes)
    entries = [(names[code], code, fees[code]) for code in codes if code not in (unpaid, split, short, gift)]
    part = float(dice.randrange(10, 40, 5))
    entries += [(names[split], split, part), (names[split], split, fees[split] - part)]
    entries += [(names[short], short, fees[short] - dice.randrange(5, 30, 5)), (names[unpaid], gift, fees[gift])]
    entries += [(firm, dice.say("other"), -dice.price(20, 200)) for firm in dice.some("firms", 5)]
    entries = [*dice.shuffled(entries), ("Returned unpaid", returned, -fees[returned])]
    rows = [
        [str(day), name, reference, f"{amount:.2f}" * (amount > 0), f"{-amount:.2f}" * (amount < 0)]
        for day, (name, reference, amount) in zip(sorted(dice.day(-30, -1) for _ in entries), entries, strict=True)
    ]
    headings = ["Date", "Details", "Reference", "In", "Out"]
    pages = [Page(title="Statement, March 2025", table=[headings, *rows[at : at + 8]]) for at in (0, 8)]
    paid = {code: sum(amount for _, reference, amount in entries if reference == code) for code in codes}
    table: Rows = [
        ["Reference", "Name", "Fee", "Paid"],
        *([at, names[at], fees[at], None] for at in codes),
    ]

    def solve(hands: Hands) -> Actions:
        yield from hands.read(statement, pages=2)
        yield from hands.open(book)
        amounts = paid | {returned: fees[returned]} if hands.hasty else paid
        yield from hands.fill(table, "Paid", {code: [amount] for code, amount in amounts.items()})
        yield from hands.save()

    return Task(
        brief=dice.say("brief"),
        files={book: workbook({"Fees": table}, {"Paid": "0.00"}), statement: pdf(dice.one("banks"), pages)},
        solve=solve,
        book=book,
        cells={("Fees", code, "Paid"): amount for code, amount in paid.items()},
    )
