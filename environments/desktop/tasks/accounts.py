"""Tasks that take their facts from PDFs."""

from datetime import date, timedelta

from ..documents import PdfPage, SheetRows, pdf, workbook
from ..generation import TaskRandom, format_day
from ..solver import Actions, DesktopSolver
from .base import DesktopTask


def _invoice(rng: TaskRandom, number: str, supplier: str, issued: date, note: str = "") -> tuple[bytes, date, float]:
    """Draw an invoice, and return its PDF, its due date and its total."""
    items = [(name, rng.randint(2, 12), rng.price(4, 60)) for name in rng.some("products", rng.randint(2, 4))]
    net = sum(count * price for _, count, price in items)
    due, total = issued + timedelta(rng.choice([14, 21, 30, 45])), round(net * 1.2, 2)
    table = [
        ["Item", "Quantity", "Each", "Amount"],
        *([name, str(count), f"{price:.2f}", f"{count * price:.2f}"] for name, count, price in items),
        *(["", "", name, f"{sum_:.2f}"] for name, sum_ in [("Net", net), ("Tax, 20%", net / 5), ("Total", total)]),
    ]
    dates = [f"Ordered: {format_day(issued - timedelta(rng.randint(3, 12)))}", f"Issued: {format_day(issued)}"]
    page = PdfPage(title=f"Invoice {number}", above=dates, table=table, below=[f"Payment due: {format_day(due)}", note])
    return pdf(supplier, [page]), due, total


def enter_invoices(rng: TaskRandom) -> DesktopTask:
    """Draw a task: enter three invoices in a ledger. One of them was revised."""
    book, numbers = "Accounts/Ledger.xlsx", rng.codes("INV-", 16)
    table: SheetRows = [["Invoice", "Supplier", "Issued", "Due", "Total"]]
    *entered, first, second, revised = rng.sample(numbers, 5)
    files: dict[str, bytes] = {}
    right: dict[str, tuple[date, float]] = {}
    stale: dict[str, tuple[date, float]] = {}
    for number, issued in zip(numbers, sorted(rng.day(-70, -5) for _ in numbers), strict=True):
        supplier, facts = rng.one("firms"), (issued + timedelta(30), rng.price(60, 900))
        names = [f"Accounts/Invoices/{number}{end}.pdf" for end in rng.shuffled(["", " (1)"])]
        if number == revised:
            files[names[0]], due, total = _invoice(rng, number, supplier, issued, rng.say("first"))
            stale[number] = due, total
        if number in (*entered, first, second, revised):
            path = names[1] if number == revised else f"Accounts/Invoices/{number}.pdf"
            note = rng.say("second")
            files[path], due, total = _invoice(rng, number, supplier, issued, note if number == revised else "")
            facts = due, total
        if number in (first, second, revised):
            right[number] = facts
        table.append([number, supplier, issued, *((None, None) if number in right else facts)])

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(book)
        for path in files:
            if any(number in path for number in right):
                yield from solver.read(path)
        yield from solver.open(book)
        yield from solver.fill(table, "Due", right | stale if solver.hasty else right)
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief"),
        files=files | {book: workbook({"Invoices": table}, {"Due": "yyyy-mm-dd", "Total": "0.00"})},
        solve=solve,
        book=book,
        cells={("Invoices", key, name): right[key][at] for key in right for at, name in enumerate(("Due", "Total"))},
    )


def rename_scans(rng: TaskRandom) -> DesktopTask:
    """Draw a task: rename scanned invoices by date and supplier. One scan is not an invoice."""
    suppliers, names, files = rng.some("firms", 5), {}, {}
    pattern, shown = rng.choice(
        [
            ("{day} {firm}", "YYYY-MM-DD Supplier"),
            ("{firm} {day}", "Supplier YYYY-MM-DD"),
            ("{day}_{firm}", "YYYY-MM-DD_Supplier"),
        ]
    )
    *scans, other = rng.shuffled(f"Scans/{code}.pdf" for code in rng.codes("scan", 5))
    for path, supplier in zip([*scans, "done"], suppliers, strict=True):
        issued = rng.day(-80, -3)
        name = pattern.format(day=issued, firm=supplier)
        data = _invoice(rng, rng.codes("", 1)[0], supplier, issued)[0]
        files[path if path in scans else f"Scans/{name}.pdf"] = data
        names[path] = name
    quote = PdfPage(title="Quotation", above=rng.lines("quotation", day=format_day(day := rng.day(-60, -3))))
    files[other] = pdf(firm := rng.one("firms"), [quote])
    names[other] = pattern.format(day=day, firm=firm)

    def solve(solver: DesktopSolver) -> Actions:
        for path in sorted([*scans, other]):
            yield from solver.read(path)
            if path != other or solver.hasty:
                yield from solver.rename(path, names[path])

    places = {path: [f"Scans/{names[path]}.pdf"] for path in scans}
    return DesktopTask(brief=rng.say("brief", pattern=shown), files=files, solve=solve, places=places)


def update_prices(rng: TaskRandom) -> DesktopTask:
    """Draw a task: update a price list from the right notice, which has late corrections."""
    book, firm, codes = "Shop/Price list.xlsx", rng.one("firms"), rng.codes("K-", 36)
    goods = [f"{name}, {size}" for name in rng.some("products", 12) for size in ("small", "medium", "large")]
    rising = [price for _ in range(12) for price in sorted(rng.price(5, 80) for _ in range(3))]
    products, prices = dict(zip(codes, goods, strict=True)), dict(zip(codes, rising, strict=True))
    table: SheetRows = [["Code", "Product", "Price"], *([code, products[code], prices[code]] for code in codes)]
    days = [rng.day(1, 10), rng.day(40, 70)]
    paths, files, announced, right = rng.shuffled(f"Shop/Notice {each}.pdf" for each in "AB"), {}, {}, {}
    for path, day in reversed(list(zip(paths, days, strict=True))):
        announced = {code: round(prices[code] + rng.price(1, 6), 2) for code in sorted(rng.sample(codes, 6))}
        withdrawn, corrected = rng.sample(sorted(announced), 2)
        right = {code: price for code, price in announced.items() if code != withdrawn}
        right[corrected] = round(announced[corrected] + rng.price(1, 3), 2)
        rows = [[code, products[code], f"{prices[code]:.2f}", f"{price:.2f}"] for code, price in announced.items()]
        headings, above = ["Code", "Product", "Old price", "New price"], [rng.say("effect", day=format_day(day))]
        last = rng.lines("corrections", withdrawn=withdrawn, corrected=corrected, price=right[corrected])
        pages = [PdfPage(title="Price changes", above=above, table=[headings, *rows[at : at + 3]]) for at in (0, 3)]
        files[path] = pdf(firm, [*pages, PdfPage(title="Late corrections", above=last)])
    old = [table[0], *([code, products[code], round(prices[code] * 0.9, 1)] for code in codes)]

    def solve(solver: DesktopSolver) -> Actions:
        for path in sorted(paths):
            yield from solver.read(path, pages=3 if path == paths[0] else 1)
        yield from solver.open(book)
        yield from solver.fill(
            table, "Price", {code: [at] for code, at in (announced if solver.hasty else right).items()}
        )
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief", day=format_day(days[0])),
        files=files | {book: workbook({"Current": table, "Last year": old})},
        solve=solve,
        book=book,
        cells={("Current", code, "Price"): price for code, price in right.items()},
    )


def match_payments(rng: TaskRandom) -> DesktopTask:
    """Draw a task: enter what each member paid, from a bank statement with split and returned payments."""
    book, statement, codes = "Club/Members.xlsx", "Club/Statement.pdf", rng.codes("M", 9)
    names = dict(zip(codes, rng.people(9), strict=True))
    fees = {code: float(rng.choice([45, 60, 85, 120])) for code in codes}
    unpaid, split, short, returned, gift, *_ = rng.shuffled(codes)
    entries = [(names[code], code, fees[code]) for code in codes if code not in (unpaid, split, short, gift)]
    part = float(rng.randrange(10, 40, 5))
    entries += [(names[split], split, part), (names[split], split, fees[split] - part)]
    entries += [(names[short], short, fees[short] - rng.randrange(5, 30, 5)), (names[unpaid], gift, fees[gift])]
    entries += [(firm, rng.say("other"), -rng.price(20, 200)) for firm in rng.some("firms", 5)]
    entries = [*rng.shuffled(entries), ("Returned unpaid", returned, -fees[returned])]
    rows = [
        [str(day), name, reference, f"{amount:.2f}" if amount > 0 else "", f"{-amount:.2f}" if amount < 0 else ""]
        for day, (name, reference, amount) in zip(sorted(rng.day(-30, -1) for _ in entries), entries, strict=True)
    ]
    headings = ["Date", "Details", "Reference", "In", "Out"]
    pages = [PdfPage(title="Statement, March 2025", table=[headings, *rows[at : at + 8]]) for at in (0, 8)]
    paid = {code: sum(amount for _, reference, amount in entries if reference == code) for code in codes}
    table: SheetRows = [
        ["Reference", "Name", "Fee", "Paid"],
        *([at, names[at], fees[at], None] for at in codes),
    ]

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(statement, pages=2)
        yield from solver.open(book)
        amounts = paid | {returned: fees[returned]} if solver.hasty else paid
        yield from solver.fill(table, "Paid", {code: [amount] for code, amount in amounts.items()})
        yield from solver.save()

    return DesktopTask(
        brief=rng.say("brief"),
        files={book: workbook({"Fees": table}, {"Paid": "0.00"}), statement: pdf(rng.one("banks"), pages)},
        solve=solve,
        book=book,
        cells={("Fees", code, "Paid"): amount for code, amount in paid.items()},
    )
