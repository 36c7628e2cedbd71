"""Tasks that end in text files."""

from datetime import timedelta

from dualexam.core.gestures import Type

from ..documents import PdfPage, SheetRows, pdf, text, workbook
from ..generation import TaskRandom, format_day
from ..solver import Actions, DesktopSolver
from .base import DesktopTask

_SETTINGS = {"port": (2000, 9000), "workers": (2, 32), "timeout": (10, 300), "retries": (1, 12), "cache_mb": (64, 999)}


def change_settings(rng: TaskRandom) -> DesktopTask:
    """Draw a task: edit a configuration file, making only the changes that a review approved."""
    path, request, sections = "Server/services.conf", "Server/Change request.pdf", rng.some("services", 4)
    values = {(section, key): rng.randint(*span) for section in sections for key, span in _SETTINGS.items()}
    asked = {place: values[place] + rng.randint(1, 20) for place in rng.sample(list(values), 6)}
    refused, deferred, amended, *_ = rng.shuffled(asked)
    granted = {place: value for place, value in asked.items() if place not in (refused, deferred)}
    granted[amended] += rng.randint(1, 9)
    decisions = {refused: "Rejected", deferred: "Not now", amended: f"Approved, but set it to {granted[amended]}"}
    proposed = [[str(at), *place, str(value)] for at, (place, value) in enumerate(asked.items(), 1)]
    decided = [[str(at), decisions.get(place, "Approved")] for at, place in enumerate(asked, 1)]
    pages = [
        PdfPage(title="Change request", table=[["Item", "Section", "Setting", "New value"], *proposed]),
        PdfPage(title="Review", above=[f"Reviewed by {rng.people(1)[0]}"], table=[["Item", "Decision"], *decided]),
    ]
    heading = rng.say("heading")

    def written(settings: dict[tuple[str, str], int]) -> list[str]:
        blocks = (["", f"[{each}]", *(f"{key} = {settings[each, key]}" for key in _SETTINGS)] for each in sections)
        return [heading, *(line for block in blocks for line in block)]

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(request, pages=2)
        yield from solver.open(path)
        yield from solver.rewrite(written(values), written(values | (asked if solver.hasty else granted)))
        yield from solver.save()

    older = {place: max(1, value - rng.randint(0, 2)) for place, value in values.items()}
    files = {path: text(written(values)), "Server/services-old.conf": text(written(older))}
    return DesktopTask(
        brief=rng.say("brief"),
        files=files | {request: pdf(rng.one("firms"), pages)},
        solve=solve,
        lines={path: written(values | granted)},
    )


def write_letter(rng: TaskRandom) -> DesktopTask:
    """Draw a task: fill in a letter's template for a customer who has moved."""
    book, template, codes = "Letters/Customers.xlsx", "Letters/Template.txt", rng.codes("A", 14)
    names, at = rng.people(14), rng.randrange(14)
    names[at - 5] = (
        f"{rng.choice([n for n in rng.some('first_names', 2) if n not in names[at]])} {names[at].split()[1]}"
    )
    streets = [f"{rng.randint(2, 98)} {rng.one('streets')}" for _ in range(19)]
    addresses = [[street, rng.one("towns")] for street in streets]
    balances = [rng.price(20, 700) for _ in codes]
    moved = rng.shuffled([at, *rng.sample([other for other in range(14) if other != at], 4)])
    sheets: dict[str, SheetRows] = {
        "Accounts": [["Account", "Name", "Street", "Town", "Balance"]],
        "Moves": [["Account", "New street", "New town"]],
    }
    sheets["Accounts"] += [[code, names[row], *addresses[row], balances[row]] for row, code in enumerate(codes)]
    sheets["Moves"] += [[codes[row], *addresses[14 + index]] for index, row in enumerate(moved)]
    blank, path = rng.lines("template", firm=rng.one("firms")), f"Letters/Outbox/{codes[at]}.txt"

    def letter(address: list[str]) -> list[str]:
        written = "\n".join(blank)
        values = (names[at], *address, codes[at], f"{balances[at]:.2f}")
        for name, value in zip(("NAME", "STREET", "TOWN", "ACCOUNT", "BALANCE"), values, strict=True):
            written = written.replace(f"<{name}>", value)
        return written.splitlines()

    right = letter(addresses[14 + moved.index(at)])

    def solve(solver: DesktopSolver) -> Actions:
        if not solver.hasty:
            yield from solver.open(book)
            yield from solver.show_sheet(1)
        yield from solver.open(template)
        yield from solver.rewrite(blank, letter(addresses[at]) if solver.hasty else right)
        yield from solver.save_text_as(path)

    return DesktopTask(
        brief=rng.say("brief", name=names[at]),
        files={book: workbook(sheets), template: text(blank), "Letters/Outbox/": b""},
        solve=solve,
        lines={path: right},
    )


def rename_term(rng: TaskRandom) -> DesktopTask:
    """Draw a task: replace a product's name in a manual, but not in words that only resemble it."""
    (old, longer), (new, _) = (pair.split() for pair in rng.some("brands", 2))
    sentences, chapters = rng.some("manual", 15), rng.some("chapters", 3)
    pages = {
        f"Manual/{chapter}.txt": [chapter, "", *rng.shuffled([*sentences[at::3], rng.say("trap")])]
        for at, chapter in enumerate(chapters)
    }

    def written(lines: list[str], name: str) -> list[str]:
        return [line.replace("NAME", name).replace("LONGER", longer).replace("LOWER", old.lower()) for line in lines]

    def solve(solver: DesktopSolver) -> Actions:
        for path in pages:
            yield from solver.open(path)
            yield from solver.replace_all(old, new)
            yield from solver.save()
            yield from solver.close(path)

    files = {path: text(written(lines, old)) for path, lines in pages.items()}
    files[f"Manual/Released/{chapters[0]}.txt"] = text(written([chapters[0], "", *sentences[:6]], old))
    return DesktopTask(
        brief=rng.say("brief", old=old, new=new),
        files=files,
        solve=solve,
        lines={path: written(lines, new) for path, lines in pages.items()},
    )


def list_overdue(rng: TaskRandom) -> DesktopTask:
    """Draw a task: list the overdue loans of a library in order. Some loans were extended."""
    book, path, codes = "Library/Loans.xlsx", f"Library/{rng.say('name')}.txt", rng.codes("L", 32)
    limit = rng.day(-12, -4)
    # Each loan is its due date in days from the limit, whether it was returned, and the days of its extension.
    early = rng.sample(range(-40, 0), 21)
    first, *overdue = sorted(early[:7])
    loans = [(first, False, overdue.pop(rng.randint(1, 5)) - first)]  # It is overdue, but no longer the first.
    loans += [(day, False, 0) for day in (*overdue, 0)] + [(day, True, 0) for day in early[7:19]]
    loans += [(day, False, rng.randint(2, 9) - day) for day in early[19:]]
    loans += [(rng.randint(1, 25), rng.random() < 0.2, 0) for _ in range(11)]
    table: SheetRows = [["Loan", "Borrower", "Due", "Extended to", "Returned"]]
    late, lapsed = [], []
    for code, name, (day, is_back, more) in zip(codes, rng.people(32), rng.shuffled(loans), strict=True):
        due = limit + timedelta(day)
        back = min(due, limit) - timedelta(rng.randint(0, 6)) if is_back else None
        table.append([code, name, due, due + timedelta(more) if more else None, back])
        if day < 0 and not is_back:
            lapsed.append((day, code))
        if day + more < 0 and not is_back:
            late.append((day + more, code))

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(book, rows=len(table))
        yield from solver.launch("Text")
        yield Type(text="".join(f"{code}\n" for _, code in sorted(lapsed if solver.hasty else late)))
        yield from solver.save_text_as(path)

    return DesktopTask(
        brief=rng.say("brief", day=format_day(limit), path=path),
        files={book: workbook({"Loans": table})},
        solve=solve,
        lines={path: [code for _, code in sorted(late)]},
    )
