"""Tasks that end in text files."""

from datetime import timedelta

from dualexam.core.gestures import Type

from ..documents import Page, Rows, pdf, text, workbook
from ..hands import Actions, Hands
from ..task import Task
from .dice import Dice, spelt

_SETTINGS = {"port": (2000, 9000), "workers": (2, 32), "timeout": (10, 300), "retries": (1, 12), "cache_mb": (64, 999)}


def change_settings(dice: Dice) -> Task:
    path, request, sections = "Server/services.conf", "Server/Change request.pdf", dice.some("services", 4)
    values = {(section, key): dice.randint(*span) for section in sections for key, span in _SETTINGS.items()}
    asked = {place: values[place] + dice.randint(1, 20) for place in dice.sample(list(values), 6)}
    refused, deferred, amended, *_ = dice.shuffled(asked)
    granted = {place: value for place, value in asked.items() if place not in (refused, deferred)}
    granted[amended] += dice.randint(1, 9)
    decisions = {refused: "Rejected", deferred: "Not now", amended: f"Approved, but set it to {granted[amended]}"}
    proposed = [[str(at), *place, str(value)] for at, (place, value) in enumerate(asked.items(), 1)]
    decided = [[str(at), decisions.get(place, "Approved")] for at, place in enumerate(asked, 1)]
    pages = [
        Page(title="Change request", table=[["Item", "Section", "Setting", "New value"], *proposed]),
        Page(title="Review", above=[f"Reviewed by {dice.people(1)[0]}"], table=[["Item", "Decision"], *decided]),
    ]
    heading = dice.say("heading")

    def written(settings: dict[tuple[str, str], int]) -> list[str]:
        blocks = (["", f"[{each}]", *(f"{key} = {settings[each, key]}" for key in _SETTINGS)] for each in sections)
        return [heading, *(line for block in blocks for line in block)]

    def solve(hands: Hands) -> Actions:
        yield from hands.read(request, pages=2)
        yield from hands.open(path)
        yield from hands.rewrite(written(values), written(values | (asked if hands.hasty else granted)))
        yield from hands.save()

    older = {place: max(1, value - dice.randint(0, 2)) for place, value in values.items()}
    files = {path: text(written(values)), "Server/services-old.conf": text(written(older))}
    return Task(
        brief=dice.say("brief"),
        files=files | {request: pdf(dice.one("firms"), pages)},
        solve=solve,
        lines={path: written(values | granted)},
    )


def write_letter(dice: Dice) -> Task:
    book, template, codes = "Letters/Customers.xlsx", "Letters/Template.txt", dice.codes("A", 14)
    names, at = dice.people(14), dice.randrange(14)
    names[at - 5] = (
        f"{dice.choice([n for n in dice.some('first_names', 2) if n not in names[at]])} {names[at].split()[1]}"
    )
    streets = [f"{dice.randint(2, 98)} {dice.one('streets')}" for _ in range(19)]
    addresses = [[street, dice.one("towns")] for street in streets]
    balances = [dice.price(20, 700) for _ in codes]
    moved = dice.shuffled([at, *dice.sample([other for other in range(14) if other != at], 4)])
    sheets: dict[str, Rows] = {
        "Accounts": [["Account", "Name", "Street", "Town", "Balance"]],
        "Moves": [["Account", "New street", "New town"]],
    }
    sheets["Accounts"] += [[code, names[row], *addresses[row], balances[row]] for row, code in enumerate(codes)]
    sheets["Moves"] += [[codes[row], *addresses[14 + index]] for index, row in enumerate(moved)]
    blank, path = dice.lines("template", firm=dice.one("firms")), f"Letters/Outbox/{codes[at]}.txt"

    def letter(address: list[str]) -> list[str]:
        written = "\n".join(blank)
        values = (names[at], *address, codes[at], f"{balances[at]:.2f}")
        for name, value in zip(("NAME", "STREET", "TOWN", "ACCOUNT", "BALANCE"), values, strict=True):
            written = written.replace(f"<{name}>", value)
        return written.splitlines()

    right = letter(addresses[14 + moved.index(at)])

    def solve(hands: Hands) -> Actions:
        if not hands.hasty:
            yield from hands.open(book)
            yield from hands.show_sheet(1)
        yield from hands.open(template)
        yield from hands.rewrite(blank, letter(addresses[at]) if hands.hasty else right)
        yield from hands.save_text_as(path)

    return Task(
        brief=dice.say("brief", name=names[at]),
        files={book: workbook(sheets), template: text(blank), "Letters/Outbox/": b""},
        solve=solve,
        lines={path: right},
    )


def rename_term(dice: Dice) -> Task:
    (old, longer), (new, _) = (pair.split() for pair in dice.some("brands", 2))
    sentences, chapters = dice.some("manual", 15), dice.some("chapters", 3)
    pages = {
        f"Manual/{chapter}.txt": [chapter, "", *dice.shuffled([*sentences[at::3], dice.say("trap")])]
        for at, chapter in enumerate(chapters)
    }

    def written(lines: list[str], name: str) -> list[str]:
        return [line.replace("NAME", name).replace("LONGER", longer).replace("LOWER", old.lower()) for line in lines]

    def solve(hands: Hands) -> Actions:
        for path in pages:
            yield from hands.open(path)
            yield from hands.replace_all(old, new)
            yield from hands.save()
            yield from hands.close(path)

    files = {path: text(written(lines, old)) for path, lines in pages.items()}
    files[f"Manual/Released/{chapters[0]}.txt"] = text(written([chapters[0], "", *sentences[:6]], old))
    return Task(
        brief=dice.say("brief", old=old, new=new),
        files=files,
        solve=solve,
        lines={path: written(lines, new) for path, lines in pages.items()},
    )


def list_overdue(dice: Dice) -> Task:
    book, path, codes = "Library/Loans.xlsx", f"Library/{dice.say('name')}.txt", dice.codes("L", 32)
    limit = dice.day(-12, -4)
    # Days from the limit at which each is due, whether it is back, and by how many days it was extended.
    early = dice.sample(range(-40, 0), 21)
    first, *overdue = sorted(early[:7])
    loans = [(first, False, overdue.pop(dice.randint(1, 5)) - first)]  # Still overdue, but no longer the first.
    loans += [(day, False, 0) for day in (*overdue, 0)] + [(day, True, 0) for day in early[7:19]]
    loans += [(day, False, dice.randint(2, 9) - day) for day in early[19:]]
    loans += [(dice.randint(1, 25), dice.random() < 0.2, 0) for _ in range(11)]
    table: Rows = [["Loan", "Borrower", "Due", "Extended to", "Returned"]]
    late, lapsed = [], []
    for code, name, (day, is_back, more) in zip(codes, dice.people(32), dice.shuffled(loans), strict=True):
        due = limit + timedelta(day)
        back = min(due, limit) - timedelta(dice.randint(0, 6)) if is_back else None
        table.append([code, name, due, due + timedelta(more) if more else None, back])
        lapsed += [(day, code)] * (day < 0 and not is_back)
        late += [(day + more, code)] * (day + more < 0 and not is_back)

    def solve(hands: Hands) -> Actions:
        yield from hands.read(book, rows=len(table))
        yield from hands.launch("Text")
        yield Type(text="".join(f"{code}\n" for _, code in sorted(lapsed if hands.hasty else late)))
        yield from hands.save_text_as(path)

    return Task(
        brief=dice.say("brief", day=spelt(limit), path=path),
        files={book: workbook({"Loans": table})},
        solve=solve,
        lines={path: [code for _, code in sorted(late)]},
    )
