"""Draws the pictures in docs/gallery, one for each environment: python benchmarks/gallery.py"""

import itertools
from pathlib import Path

import PIL.Image

import dualexam
from dualexam.core import Image
from dualexam.media.images import decode
from dualexam.providers.context import UNFOLDED_LIMITS, as_sent
from dualexam.runtime.script import rehearse, start_shadow

FOLDER = Path(__file__).parents[1] / "docs" / "gallery"
STEP = 4

FOLDER.mkdir(exist_ok=True)
cases = sorted(dualexam.list_cases("wm"), key=lambda case: (case.index, case.id))
for environment in sorted({case.spec.environment for case in cases} - {"minesweeper"}):
    with start_shadow(case := next(each for each in cases if each.spec.environment == environment)) as shadow:
        for _ in itertools.islice(rehearse(case, shadow), STEP):
            pass
        picture = PIL.Image.fromarray(decode(shadow.frame()))
    picture.thumbnail((832, 480))
    picture.save(FOLDER / f"{environment}.jpg", quality=82, optimize=True)
for name in ("hideouts/binding-tins/01", "lookaway/people-and-furniture/01", "scenery/out-and-back/urban/01"):
    (case,) = dualexam.list_cases("memory", case=name)
    with start_shadow(case) as shadow:
        picture = PIL.Image.fromarray(decode(shadow.frame()))
    picture.save(FOLDER / f"{case.spec.environment}.jpg", quality=82, optimize=True)
for environment, tiles in {
    "parlour": (("colours", 2, 0), ("snarl", 2, 0)),
    "survey": (("garden", 2, 0), ("ruin", 2, 2)),
}.items():
    picture = PIL.Image.new("RGB", (1280, 380))
    for place, (family, level, index) in enumerate(tiles):
        with dualexam.list_cases("agent", case=f"{environment}/{family}", level=level)[0].start() as world:
            pictures = [part for part in as_sent(world.observe("player"), UNFOLDED_LIMITS) if isinstance(part, Image)]
        picture.paste(PIL.Image.fromarray(decode(pictures[index])).resize((640, 380)), (640 * place, 0))
    picture.save(FOLDER / f"{environment}.jpg", quality=82, optimize=True)
case = dualexam.list_cases("agent", case="dexterity/pack-the-tray", level=4)[0]
with case.start() as bench:
    for action in itertools.islice(bench.play_oracle("player"), 11):
        bench.apply({"player": action})
    picture = PIL.Image.fromarray(decode(bench.observe("player")[1]))
picture.save(FOLDER / "dexterity.jpg", quality=82, optimize=True)
for family, level, shown in (("shells/beads", 3, (0, 4, 5, 6)), ("housework/broken-dishwasher", 2, (0, 1, 2, 3))):
    case = dualexam.list_cases("agent", case=family, level=level)[0]
    with case.start() as world:
        pictures = [part for part in as_sent(world.observe("player"), UNFOLDED_LIMITS) if isinstance(part, Image)]
    picture = PIL.Image.new("RGB", (832, 480))
    for place, index in enumerate(shown):
        tile = PIL.Image.fromarray(decode(pictures[index])).resize((416, 240))
        picture.paste(tile, (416 * (place % 2), 240 * (place // 2)))
    picture.save(FOLDER / f"{case.spec.environment}.jpg", quality=82, optimize=True)
for (width, height), across, moments in (
    ((416, 234), 2, (("sourcing", 6), ("invoices", 25), ("travel", 2), ("basket", 2))),
    ((208, 434), 4, (("cover", 0), ("calls", 1), ("restock", 2), ("rooms", 3))),
):
    picture = PIL.Image.new("RGB", (832, height * 4 // across))
    for place, (job, steps) in enumerate(moments):
        (case,) = dualexam.list_cases("agent", case=f"{'clerk' if across == 2 else 'workphone'}/{job}/level-3/01")
        with case.start() as screen:
            for action in itertools.islice(screen.play_oracle("player"), steps):
                screen.apply({"player": action})
            shot = PIL.Image.fromarray(decode(screen.observe("player")[-1])).resize((width, height))
        picture.paste(shot, (width * (place % across), height * (place // across)))
    picture.save(FOLDER / f"{case.spec.environment}.jpg", quality=82, optimize=True)
picture = PIL.Image.new("RGB", (832, 468))
for place, (job, steps) in enumerate((("receivables", 14), ("expenses", 7), ("repricing", 3), ("payroll", 5))):
    with dualexam.list_cases("agent", case=f"office/{job}/level-3/01")[0].start() as office:
        for action in itertools.islice(office.play_oracle("player"), steps):
            office.apply({"player": action})
        shot = PIL.Image.fromarray(decode(office.observe("player")[-1])).resize((416, 234))
    picture.paste(shot, (416 * (place % 2), 234 * (place // 2)))
picture.save(FOLDER / "office.jpg", quality=82, optimize=True)
