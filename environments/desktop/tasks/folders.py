"""Tasks that move, copy and delete files."""

from ..documents import Rows, text, workbook
from ..drawings import landscape, png
from ..hands import Actions, Hands
from ..task import Task
from .dice import Dice


def sort_inbox(dice: Dice) -> Task:
    note, projects, codes = "Inbox/How to file.txt", dice.some("projects", 3), dice.shuffled(dice.codes("P", 4))
    kinds = [dice.some("papers", 4) for _ in codes]
    paths = [[f"Inbox/{code} {kind}.txt" for kind in each[:3]] for code, each in zip(codes, kinds, strict=True)]
    drafts = [f"Inbox/{codes[at]} {kinds[at][3]} draft.txt" for at in dice.sample(range(3), 2)]
    misnamed = dice.choice(paths[0])
    homes = [f"Projects/{name}" for name in projects]
    by_code = {path: home for each, home in zip(paths, homes, strict=False) for path in each}
    right = by_code | {misnamed: homes[1]}
    listed = "\n".join(sorted(f"  {code}  {name}" for code, name in zip(codes, projects, strict=False)))
    every = [*(path for each in paths for path in each), *drafts]
    files = {path: text(dice.lines("paper", title=path[6:-4], name=dice.people(1)[0])) for path in every}
    files[note] = text(dice.lines("note", listed=listed, file=misnamed[6:], project=projects[1]))

    def solve(hands: Hands) -> Actions:
        yield from hands.read(note)
        for home in homes:
            yield from hands.carry(
                [path for path, to in (by_code if hands.hasty else right).items() if to == home], home
            )

    return Task(
        brief=dice.say("brief"),
        files=files | {f"{folder}/": b"" for folder in (*homes, f"{dice.choice(homes)} 2023")},
        solve=solve,
        places={path: [path.replace("Inbox", home)] for path, home in right.items()},
    )


def prune_drafts(dice: Dice) -> Task:
    files: dict[str, bytes] = {}
    stale: dict[str, list[str]] = {}
    for project in dice.some("projects", 2):
        folder = f"Drafts/{project}"
        stale[folder] = []
        for index, paper in enumerate(dice.some("papers", 3)):
            versions = sorted(dice.sample(range(1, 14), dice.randint(3, 4) if index < 2 else 1))
            marked = dice.choice(versions[:-1] or [0])
            for version in versions:
                mark = (" final", " signed", "")[index] * (version == marked)
                path = f"{folder}/{paper} v{version}{mark}.txt"
                files[path] = text(dice.lines("paper", project=project, paper=paper, version=version))
                stale[folder] += [path] * (version < versions[-1] and mark != " signed")

    def solve(hands: Hands) -> Actions:
        for paths in stale.values():
            yield from hands.delete([path for path in paths if not (hands.hasty and "final" in path)])

    places: dict[str, list[str]] = {path: [] for paths in stale.values() for path in paths}
    return Task(brief=dice.say("brief"), files=files, solve=solve, places=places)


def collect_photos(dice: Dice) -> Task:
    book, folder, least = "Photos/Catalogue.xlsx", f"Photos/{dice.say('folder')}", dice.randint(3, 4)
    marks = [(least, "yes"), *((dice.randint(least, 5), "yes") for _ in range(4)), (5, "no"), (least, "asked")]
    marks += [(dice.randint(1, least - 1), dice.choice(["yes", "yes", "no"])) for _ in range(9)]
    names = [f"{code}.png" for code in dice.shuffled(dice.codes("IMG_", 16))]
    photos = list(zip(names, dice.some("sights", 16), dice.shuffled(marks), strict=True))
    table: Rows = [["File", "Subject", "Rating", "Permission"]]
    table += [[name, sight, *mark] for name, sight, mark in photos]
    files = {f"Photos/Camera/{name}": png(landscape(dice, (320, 240), sight)) for name, sight, _ in photos}
    good = {f"Photos/Camera/{name}": permission for name, _, (rating, permission) in photos if rating >= least}
    chosen = [path for path, permission in good.items() if permission == "yes"]

    def solve(hands: Hands) -> Actions:
        yield from hands.read(book)
        yield from hands.make_folder(folder)
        yield from hands.carry(list(good) if hands.hasty else chosen, folder, copy=True)

    return Task(
        brief=dice.say("brief", least=least, folder=folder),
        files=files | {book: workbook({"Photos": table})},
        solve=solve,
        places={path: [path, *[path.replace("Photos/Camera", folder)] * (path in chosen)] for path in files},
    )
