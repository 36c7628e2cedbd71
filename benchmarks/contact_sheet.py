"""Draws a case's true frames on one sheet, each with its prompt: python benchmarks/contact_sheet.py CASE OUT.png"""

import argparse
import textwrap

import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

import dualexam
from dualexam.media.images import decode
from dualexam.runtime.script import rehearse, start_shadow

WIDTH, CAPTION = 416, 50


def tiles(case, most, during):
    with start_shadow(case) as shadow:
        yield shadow.frame(), case.id
        for cue, _ in zip(rehearse(case, shadow), range(most), strict=False):
            words = f"{cue.step}. {cue.prompt.splitlines()[-1]}"
            yield from ((frame, words) for frame in shadow.frames(during))


def sheet(pictures, columns):
    height = WIDTH * pictures[0][0].height // pictures[0][0].width
    page = PIL.Image.new("RGB", (columns * WIDTH, -(-len(pictures) // columns) * (height + CAPTION)), "white")
    pen, font = PIL.ImageDraw.Draw(page), PIL.ImageFont.load_default(13)
    for index, (frame, words) in enumerate(pictures):
        left, top = index % columns * WIDTH, index // columns * (height + CAPTION)
        page.paste(
            PIL.Image.fromarray(decode(frame)).resize((WIDTH - 2, height), PIL.Image.Resampling.LANCZOS), (left, top)
        )
        pen.multiline_text(
            (left + 3, top + height + 1), textwrap.fill(words, 68, max_lines=3), "black", font, spacing=2
        )
    return page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", help="A glob. With several cases, each gets its own rows.")
    parser.add_argument("out")
    parser.add_argument("--spec", action="append", default=[])
    parser.add_argument("--steps", type=int, default=20, help="The most steps of each case.")
    parser.add_argument("--during", type=int, default=1, help="Frames of each step.")
    parser.add_argument("--columns", type=int, default=4)
    given = parser.parse_args()
    cases = sorted(dualexam.list_cases("wm", case=given.case, spec=given.spec), key=lambda case: case.id)
    sheet([tile for case in cases for tile in tiles(case, given.steps, given.during)], given.columns).save(given.out)
