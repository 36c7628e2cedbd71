"""Draws the side view, which scrolls with the bird."""

from collections.abc import Sequence
from pathlib import Path

from dualexam.core import Image

from .._shared.canvas import Canvas, read_figures
from .rules import GROUND, PIPE_WIDTH, TICKS_PER_TURN, Bird, ObstacleCourse, Pipe
from .solver import VIEW_DISTANCE

_WIDTH, _HEIGHT = 1280, 720
_INK = "#173247"


def draw(course: ObstacleCourse, trail: Sequence[Bird], score: str) -> Image:
    """Return the screen. `trail` holds the bird at every tick so far."""
    figures, bird = read_figures(Path(__file__).with_name("figures.yaml")), trail[-1]
    canvas, shift = Canvas((_WIDTH, _HEIGHT), "#74c3ee", "#e3f5fb"), _WIDTH - VIEW_DISTANCE - bird.x
    for index in range(6):
        canvas.figure(
            figures["cloud"], (index * 290 + shift // 6) % 1740 - 200, 80 + index * 97 % 230, 1 + index % 3 / 4
        )
    for colour, slowness, rise in (("#bfe3d4", 4, 130), ("#a3d6b4", 2, 70)):
        for index in range(7):
            canvas.oval((index * 260 + shift // slowness) % 1820 - 260, GROUND, 220, rise + index * 37 % 60, colour)
    for pipe in course.pipes:
        _pipe(canvas, pipe._replace(left=pipe.left + shift))
    _ground_and_ruler(canvas, shift)
    for name, spots in (("cherry", course.cherries), ("lantern", course.lanterns)):
        for x, y in spots:
            canvas.figure(figures[name], x + shift, y)
    for tick, (x, y, _) in list(enumerate(trail))[-4 * TICKS_PER_TURN - 1 :]:
        radius = 2.5 if tick % TICKS_PER_TURN else 5
        canvas.oval(x + shift, y, radius, radius, _INK)
    canvas.figure(figures["bird"], bird.x + shift, bird.y)
    canvas.box((420, 674, 440, 36), "#3c2a14d0", 18)
    canvas.text(640, 692, score, 20, "#ffffff", "mm", bold=True)
    return canvas.image()


def _pipe(canvas: Canvas, pipe: Pipe) -> None:
    for top, bottom, collar in ((-10, pipe.top, pipe.top - 26), (pipe.bottom, GROUND + 10, pipe.bottom)):
        canvas.box((pipe.left, top, PIPE_WIDTH, bottom - top), "#c8763c", 0, "#54290e")
        canvas.box((pipe.left + 10, top + 3, 10, bottom - top - 6), "#e9a56d")
        canvas.box((pipe.left + PIPE_WIDTH - 16, top + 3, 13, bottom - top - 6), "#a85a28")
        canvas.box((pipe.left, collar, PIPE_WIDTH, 26), "#e0b04a", 0, "#54290e")
        for rivet in range(4):
            canvas.oval(pipe.left + 14 + 16 * rivet, collar + 13, 2.5, 2.5, "#8a6218")


def _ground_and_ruler(canvas: Canvas, shift: int) -> None:
    canvas.box((0, GROUND, _WIDTH, _HEIGHT - GROUND), "#d9bf86")
    canvas.box((0, GROUND, _WIDTH, 16), "#5fae45")
    for left in range(shift % 40 - 40, _WIDTH, 40):
        canvas.polygon((left, GROUND + 16, left + 10, GROUND, left + 30, GROUND, left + 20, GROUND + 16), "#7cc65c")
    canvas.line((0, GROUND + 1, _WIDTH, GROUND + 1), "#2f5c20")
    canvas.box((0, 0, 52, GROUND), "#ffffffb0")
    for y in range(50, GROUND, 50):
        canvas.line((40, y, 52, y), _INK, 1.5)
        canvas.line((52, y, _WIDTH, y), "#17324718", 1)
        canvas.text(35, y, str(y), 14, _INK, "rm")
