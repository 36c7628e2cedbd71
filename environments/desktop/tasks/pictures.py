"""Tasks for the image editor."""

from ..documents import Rows, text, workbook
from ..drawings import CARD, card, landscape, png
from ..hands import Actions, Hands
from ..task import Target, Task
from .dice import Dice

_PHOTO = (640, 480)


def turn_photos(dice: Dice) -> Task:
    folder = f"Pictures/{dice.one('trips')}"
    paths = [f"{folder}/{code}.png" for code in dice.codes("DSC", 5)]
    upright = {
        path: landscape(dice, dice.choice([(480, 360), (480, 360), (400, 480)]), sight)
        for path, sight in zip(paths, dice.some("sights", 5), strict=True)
    }
    turns = dict(zip(paths, dice.shuffled([0, 0, 1, 2, 3]), strict=True))

    def solve(hands: Hands) -> Actions:
        for path, quarters in turns.items():
            if not quarters:
                yield from hands.read(path)
            elif quarters != 2 or not hands.hasty:
                yield from hands.open(path)
                yield from hands.turn(quarters)
                yield from hands.save()
                yield from hands.close(path)

    return Task(
        brief=dice.say("brief", folder=folder),
        files={path: png(upright[path].rotate(90 * quarters, expand=True)) for path, quarters in turns.items()},
        solve=solve,
        pictures={path: Target(upright[path]) for path, quarters in turns.items() if quarters},
    )


def scale_images(dice: Dice) -> Task:
    book, sights, (use, *uses) = "Website/Pictures.xlsx", dice.some("sights", 6), dice.some("uses", 3)
    originals = {f"{sight.lower().replace(' ', '-')}.png": landscape(dice, _PHOTO, sight) for sight in sights}
    slots = dict(zip(dice.some("slots", 4), dice.sample(range(160, 520, 20), 4), strict=True))
    chosen = dict(zip(dice.sample(list(originals), 2), slots, strict=False))
    rows: Rows = [
        [name, use if name in chosen else dice.choice(uses), chosen.get(name) or dice.choice(list(slots))]
        for name in originals
    ]
    widths: Rows = [[slot, width + 40, width] for slot, width in sorted(slots.items())]
    sheets: dict[str, Rows] = {
        "Pictures": [["File", "Page", "Slot"], *rows],
        "Slots": [["Slot", "Width in 2024", "Width now"], *widths],
    }

    def solve(hands: Hands) -> Actions:
        if not hands.hasty:
            yield from hands.open(book)
            yield from hands.show_sheet(1)
        for name, slot in chosen.items():
            yield from hands.open(f"Website/Originals/{name}")
            yield from hands.scale(slots[slot] + 40 * hands.hasty)
            yield from hands.save_picture_in("Website/Upload")
            yield from hands.close(name)

    files = {f"Website/Originals/{name}": png(picture) for name, picture in originals.items()}
    return Task(
        brief=dice.say("brief", use=use),
        files=files | {book: workbook(sheets), "Website/Upload/": b""},
        solve=solve,
        pictures={
            f"Website/Upload/{name}": Target(originals[name].resize((slots[slot], slots[slot] * 3 // 4)))
            for name, slot in chosen.items()
        },
    )


def crop_photos(dice: Dice) -> Task:
    book, names = "Brochure/Crops.xlsx", [f"{code}.png" for code in dice.codes("photo-", 5)]
    photos = {name: landscape(dice, _PHOTO, sight) for name, sight in zip(names, dice.some("sights", 5), strict=True)}
    statuses = dict(zip(names, dice.shuffled([*["approved"] * 3, "proposed", "rejected"]), strict=True))
    boxes = {
        name: (
            dice.randrange(30, 200, 5),
            dice.randrange(60, 170, 5),
            *(dice.randrange(240, to, 10) for to in (420, 300)),
        )
        for name in names
    }
    table: Rows = [["File", "Left", "Top", "Width", "Height", "Status"]]
    table += [[name, *boxes[name], statuses[name]] for name in dice.shuffled(names)]
    approved = {name: (box[0], box[1], box[2], box[3]) for name, box in boxes.items() if statuses[name] == "approved"}

    def solve(hands: Hands) -> Actions:
        yield from hands.read(book)
        for name, box in approved.items():
            yield from hands.open(f"Brochure/{name}")
            yield from hands.mark(_PHOTO, (0, 0, *box[2:]) if hands.hasty else box)
            yield from hands.crop()
            yield from hands.save()
            yield from hands.close(name)

    return Task(
        brief=dice.say("brief"),
        files={f"Brochure/{name}": png(photo) for name, photo in photos.items()} | {book: workbook({"Crops": table})},
        solve=solve,
        pictures={f"Brochure/{name}": Target(photos[name], crop=box) for name, box in approved.items()},
    )


def redact_cards(dice: Dice) -> Task:
    note, club, colour = "Cards/Requests.txt", dice.one("clubs"), dice.choice(["#24527a", "#7a2e3b", "#2f6248"])
    (surname, other, last), given = dice.some("last_names", 3), dice.some("plain_names", 4)
    names = [f"{first} {family}" for first, family in zip(given, (surname, other, surname, last), strict=True)]
    paths, cards = dice.shuffled(f"Cards/card-{number}.png" for number in range(1, 5)), []
    for name in names:
        number, phone = (f"{dice.randint(1000, 9999)} {dice.randint(1000, 9999)}" for _ in range(2))
        fields = [("Card number", number), ("Telephone", phone), ("Date of birth", str(dice.day(-20000, -8000)))]
        cards.append(card(club, colour, dict([("Name", name), *dice.shuffled(fields)])))
    first, second, third = dice.shuffled(["Card number", "Telephone", "Date of birth"])
    lines = dice.lines(
        "note", one=names[0], two=names[1], first=first.lower(), second=second.lower(), third=third.lower()
    )
    right = {0: third, 1: second}

    def solve(hands: Hands) -> Actions:
        yield from hands.read(note)
        for path in sorted(paths):
            if (index := paths.index(path)) not in right:
                yield from hands.read(path)
                continue
            left, top, width, height = cards[index][1][first if hands.hasty and index == 0 else right[index]]
            yield from hands.open(path)
            yield from hands.mark(CARD, (left - 6, top - 6, width + 12, height + 12))
            yield from hands.cover()
            yield from hands.save()
            yield from hands.close(path)

    return Task(
        brief=dice.say("brief"),
        files={path: png(picture) for path, (picture, _) in zip(paths, cards, strict=True)} | {note: text(lines)},
        solve=solve,
        pictures={paths[at]: Target(cards[at][0], hide=cards[at][1][field]) for at, field in right.items()},
    )
