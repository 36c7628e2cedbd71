"""Tasks that move, copy and delete files."""

from ..documents import SheetRows, text, workbook
from ..drawings import landscape, png
from ..generation import TaskRandom
from ..solver import Actions, DesktopSolver
from .base import DesktopTask


def sort_inbox(rng: TaskRandom) -> DesktopTask:
    """Draw a task: file papers in project folders as a note says. One paper has the wrong code."""
    note, projects, codes = "Inbox/How to file.txt", rng.some("projects", 3), rng.shuffled(rng.codes("P", 4))
    kinds = [rng.some("papers", 4) for _ in codes]
    paths = [[f"Inbox/{code} {kind}.txt" for kind in each[:3]] for code, each in zip(codes, kinds, strict=True)]
    drafts = [f"Inbox/{codes[at]} {kinds[at][3]} draft.txt" for at in rng.sample(range(3), 2)]
    misnamed = rng.choice(paths[0])
    homes = [f"Projects/{name}" for name in projects]
    by_code = {path: home for each, home in zip(paths, homes, strict=False) for path in each}
    right = by_code | {misnamed: homes[1]}
    listed = "\n".join(sorted(f"  {code}  {name}" for code, name in zip(codes, projects, strict=False)))
    every = [*(path for each in paths for path in each), *drafts]
    files = {path: text(rng.lines("paper", title=path[6:-4], name=rng.people(1)[0])) for path in every}
    files[note] = text(rng.lines("note", listed=listed, file=misnamed[6:], project=projects[1]))

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(note)
        for home in homes:
            yield from solver.move_files(
                [path for path, to in (by_code if solver.hasty else right).items() if to == home], home
            )

    return DesktopTask(
        brief=rng.say("brief"),
        files=files | {f"{folder}/": b"" for folder in (*homes, f"{rng.choice(homes)} 2023")},
        solve=solve,
        places={path: [path.replace("Inbox", home)] for path, home in right.items()},
    )


def prune_drafts(rng: TaskRandom) -> DesktopTask:
    """Draw a task: delete the old versions of each paper, except signed ones."""
    files: dict[str, bytes] = {}
    stale: dict[str, list[str]] = {}
    for project in rng.some("projects", 2):
        folder = f"Drafts/{project}"
        stale[folder] = []
        for index, paper in enumerate(rng.some("papers", 3)):
            versions = sorted(rng.sample(range(1, 14), rng.randint(3, 4) if index < 2 else 1))
            marked = rng.choice(versions[:-1] or [0])
            for version in versions:
                mark = (" final", " signed", "")[index] if version == marked else ""
                path = f"{folder}/{paper} v{version}{mark}.txt"
                files[path] = text(rng.lines("paper", project=project, paper=paper, version=version))
                if version < versions[-1] and mark != " signed":
                    stale[folder].append(path)

    def solve(solver: DesktopSolver) -> Actions:
        for paths in stale.values():
            yield from solver.delete([path for path in paths if not (solver.hasty and "final" in path)])

    places: dict[str, list[str]] = {path: [] for paths in stale.values() for path in paths}
    return DesktopTask(brief=rng.say("brief"), files=files, solve=solve, places=places)


def collect_photos(rng: TaskRandom) -> DesktopTask:
    """Draw a task: copy into a new folder the photos that a catalogue rates highly and permits."""
    book, folder, least = "Photos/Catalogue.xlsx", f"Photos/{rng.say('folder')}", rng.randint(3, 4)
    marks = [(least, "yes"), *((rng.randint(least, 5), "yes") for _ in range(4)), (5, "no"), (least, "asked")]
    marks += [(rng.randint(1, least - 1), rng.choice(["yes", "yes", "no"])) for _ in range(9)]
    names = [f"{code}.png" for code in rng.shuffled(rng.codes("IMG_", 16))]
    photos = list(zip(names, rng.some("sights", 16), rng.shuffled(marks), strict=True))
    table: SheetRows = [["File", "Subject", "Rating", "Permission"]]
    table += [[name, sight, *mark] for name, sight, mark in photos]
    files = {f"Photos/Camera/{name}": png(landscape(rng, (320, 240), sight)) for name, sight, _ in photos}
    good = {f"Photos/Camera/{name}": permission for name, _, (rating, permission) in photos if rating >= least}
    chosen = [path for path, permission in good.items() if permission == "yes"]

    def solve(solver: DesktopSolver) -> Actions:
        yield from solver.read(book)
        yield from solver.make_folder(folder)
        yield from solver.move_files(list(good) if solver.hasty else chosen, folder, copy=True)

    return DesktopTask(
        brief=rng.say("brief", least=least, folder=folder),
        files=files | {book: workbook({"Photos": table})},
        solve=solve,
        places={path: [path, path.replace("Photos/Camera", folder)] if path in chosen else [path] for path in files},
    )
