"""Tasks for the image editor."""

from ..documents import SheetRows, text, workbook
from ..drawings import CARD, card, landscape, png
from ..generation import TaskRandom
from ..solver import Actions, DesktopSolver
from .base import DesktopTask, TargetPicture

_PHOTO = (640, 480)


def turn_photos(rng: TaskRandom) -> DesktopTask:
    """Draw a task: turn upright the photos that are sideways or upside down."""
    folder = f"Pictures/{rng.one('trips')}"
    paths = [f"{folder}/{code}.png" for code in rng.codes("DSC", 5)]
    upright = {
        path: landscape(rng, rng.choice([(480, 360), (480, 360), (400, 480)]), sight)
        for path, sight in zip(paths, rng.some("sights", 5), strict=True)
    }
    turns = dict(zip(paths, rng.shuffled([0, 0, 1, 2, 3]), strict=True))

    def solve(solver: DesktopSolver) -> Actions:
        for path, quarters in turns.items():
            if not quarters:
                yield from solver.read(path)
            elif quarters != 2 or not solver.hasty:
                yield from solver.open(path)
                yield from solver.turn(quarters)
                yield from solver.save()
                yield from solver.close(path)

    return DesktopTask(
        brief=rng.say("brief", folder=folder),
        files={path: png(upright[path].rotate(90 * quarters, expand=True)) for path, quarters in turns.items()},
        solve=solve,
        pictures={path: TargetPicture(upright[path]) for path, quarters in turns.items() if quarters},
    )


def scale_images(rng: TaskRandom) -> DesktopTask:
    """Draw a task: scale pictures to the widths that a workbook gives, and save them in another folder."""
    book, sights, (use, *uses) = "Website/Pictures.xlsx", rng.some("sights", 6), rng.some("uses", 3)
    originals = {f"{sight.lower().replace(' ', '-')}.png": landscape(rng, _PHOTO, sight) for sight in sights}
    slots = dict(zip(rng.some("slots", 4), rng.sample(range(160, 520, 20), 4), strict=True))
    chosen = dict(zip(rng.sample(list(originals), 2), slots, strict=False))
    rows: SheetRows = [
        [name, use if name in chosen else rng.choice(uses), chosen.get(name) or rng.choice(list(slots))]
        for name in originals
    ]
    widths: SheetRows = [[slot, width + 40, width] for slot, width in sorted(slots.items())]
    sheets: dict[str, SheetRows] = {
        "Pictures": [["File", "Page", "Slot"], *rows],
        "Slots": [["Slot", "Width in 2024", "Width now"], *widths],
    }

    def solve(solver: DesktopSolver) -> Actions:
        if not solver.hasty:
            yield from solver.open(book)
            yield from solver.show_sheet(1)
        for name, slot in chosen.items():
            yield from solver.open(f"Website/Originals/{name}")
            yield from solver.scale(slots[slot] + 40 if solver.hasty else slots[slot])
            yield from solver.save_picture_in("Website/Upload")
            yield from solver.close(name)

    files = {f"Website/Originals/{name}": png(picture) for name, picture in originals.items()}
    return DesktopTask(
        brief=rng.say("brief", use=use),
        files=files | {book: workbook(sheets), "Website/Upload/": b""},
        solve=solve,
        pictures={
            f"Website/Upload/{name}": TargetPicture(originals[name].resize((slots[slot], slots[slot] * 3 // 4)))
            for name, slot in chosen.items()
        },
    )


def crop_photos(rng: TaskRandom) -> DesktopTask:
    """Draw a task: crop photos to the boxes that a workbook approves."""
    book, names = "Brochure/Crops.xlsx", [f"{code}.png" for code in rng.codes("photo-", 5)]
    photos = {name: landscape(rng, _PHOTO, sight) for name, sight in zip(names, rng.some("sights", 5), strict=True)}
    statuses = dict(zip(names, rng.shuffled([*["approved"] * 3, "proposed", "rejected"]), strict=True))
    boxes = {
        name: (
            rng.randrange(30, 200, 5),
            rng.randrange(60, 170, 5),
            *(rng.randrange(240, to, 10) for to in (420, 300)),
        )
        for name in names
    }
    table: SheetRows = [["File", "Left", "Top", "Width", "Height", "Status"]]
    table += [[name, *boxes[name], statuses[name]] for name in rng.shuffled(names)]
    approved = {name: (box[0], box[1], box[2], box[3]) for name, box in boxes.items() if statuses[name] == "approved"}

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(book)
        for name, box in approved.items():
            yield from solver.open(f"Brochure/{name}")
            yield from solver.select_box(_PHOTO, (0, 0, *box[2:]) if solver.hasty else box)
            yield from solver.crop()
            yield from solver.save()
            yield from solver.close(name)

    return DesktopTask(
        brief=rng.say("brief"),
        files={f"Brochure/{name}": png(photo) for name, photo in photos.items()} | {book: workbook({"Crops": table})},
        solve=solve,
        pictures={f"Brochure/{name}": TargetPicture(photos[name], crop=box) for name, box in approved.items()},
    )


def redact_cards(rng: TaskRandom) -> DesktopTask:
    """Draw a task: cover one field on each of two membership cards, as a note asks."""
    note, club, colour = "Cards/Requests.txt", rng.one("clubs"), rng.choice(["#24527a", "#7a2e3b", "#2f6248"])
    (surname, other, last), given = rng.some("last_names", 3), rng.some("plain_names", 4)
    names = [f"{first} {family}" for first, family in zip(given, (surname, other, surname, last), strict=True)]
    paths, cards = rng.shuffled(f"Cards/card-{number}.png" for number in range(1, 5)), []
    for name in names:
        number, phone = (f"{rng.randint(1000, 9999)} {rng.randint(1000, 9999)}" for _ in range(2))
        fields = [("Card number", number), ("Telephone", phone), ("Date of birth", str(rng.day(-20000, -8000)))]
        cards.append(card(club, colour, dict([("Name", name), *rng.shuffled(fields)])))
    first, second, third = rng.shuffled(["Card number", "Telephone", "Date of birth"])
    lines = rng.lines(
        "note", one=names[0], two=names[1], first=first.lower(), second=second.lower(), third=third.lower()
    )
    right = {0: third, 1: second}

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(note)
        for path in sorted(paths):
            if (index := paths.index(path)) not in right:
                yield from solver.read(path)
                continue
            left, top, width, height = cards[index][1][first if solver.hasty and index == 0 else right[index]]
            yield from solver.open(path)
            yield from solver.select_box(CARD, (left - 6, top - 6, width + 12, height + 12))
            yield from solver.cover()
            yield from solver.save()
            yield from solver.close(path)

    return DesktopTask(
        brief=rng.say("brief"),
        files={path: png(picture) for path, (picture, _) in zip(paths, cards, strict=True)} | {note: text(lines)},
        solve=solve,
        pictures={paths[at]: TargetPicture(cards[at][0], hide=cards[at][1][field]) for at, field in right.items()},
    )
