"""The flapping-bird game, which an agent plays with a key or a pointer."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dualexam.core import Action, Image, Screen
from dualexam.core.gestures import Click, Press, Wait

from .._shared.briefing import rules_beside
from . import generation, rendering, solver, types
from .rules import CHERRY_RADIUS, LANTERN_RADIUS, MAX_FALL_SPEED, START, TICKS_PER_TURN, ObstacleCourse

_FLAP = Press(keys="Space")


class Flapper(Screen):
    """A turn-based game in which the agent flaps a bird through the gaps in pipes."""

    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Press, Click, Wait)}
    initial: types.Initial

    def begin(self) -> None:
        self.course = generation.generate_course(
            self.np_random, self.initial.pipes, self.initial.gap, self.initial.cherries
        )
        self.trail = [START]
        self._cherries = len(self.course.cherries)

    def perform(self, action: Action) -> str | None:
        if self.terminated:
            return "the game is over."
        if isinstance(action, Press) and action.keys != "Space":
            return "only Space does anything. No time has passed."
        if isinstance(action, Press | Click) and action.times > 1:
            return "the bird flaps once in a turn. No time has passed."
        for bird in self.course.turn(self.trail[-1], not isinstance(action, Wait)):
            self.trail.append(bird)
            self.course = course = replace(
                self.course,
                cherries=tuple(spot for spot in self.course.cherries if not bird.touches(spot, CHERRY_RADIUS)),
                lanterns=tuple(spot for spot in self.course.lanterns if not bird.touches(spot, LANTERN_RADIUS)),
            )
            if course.crashes(bird) or course.passed(bird) == len(course.pipes):
                self.terminated = True
                break
        return None

    def screenshot(self) -> Image:
        state = self.state()
        cherries = f"        Cherries {self._cherries - state.cherries} / {self._cherries}" if self._cherries else ""
        return rendering.draw(self.course, self.trail, f"Pipes {state.passed} / {state.pipes}{cherries}")

    def state(self) -> types.State:
        course, bird = self.course, self.trail[-1]
        return types.State(
            y=bird.y,
            fall=bird.fall,
            crashed=course.crashes(bird),
            pipes=len(course.pipes),
            passed=course.passed(bird),
            cherries=len(course.cherries),
            lanterns=len(course.lanterns),
        )

    def rules(self, seat: str) -> str:
        course, ends = self.course, [START]
        for turn in range(6):
            ends.append(list(course.turn(ends[-1], turn == 0))[-1])
        drops = (after.y - before.y for before, after in itertools.pairwise(ends))
        changes = ", ".join(f"{abs(drop)} {'down' if drop > 0 else 'up'}" if drop else "0" for drop in drops)
        numbers = {"ticks": TICKS_PER_TURN, "fastest": MAX_FALL_SPEED, "speed": course.speed, "lift": course.lift}
        cherries = " It picks up a cherry by touching it." if self._cherries else ""
        return rules_beside(__file__, pipes=len(course.pipes), cherries=cherries, changes=changes, **numbers)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Flap about as often as level flight needs."""
        return _FLAP if rng.random() < 0.25 else Wait()

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Plan from what is on the screen, and plan again whenever another pipe comes into view."""
        flaps: list[bool] = []
        farthest = None
        while not self.terminated:
            seen = solver.visible_part(self.course, self.trail[-1])
            if seen.pipes[-1] != farthest or not flaps:
                flaps, farthest = solver.plan(seen, self.trail[-1]) or flaps or [False], seen.pipes[-1]
            yield _FLAP if flaps.pop(0) else Wait()

    def play_rhythm(self, seat: str) -> Iterator[Action]:
        """Flap at a steady rhythm, without looking."""
        return itertools.cycle([_FLAP, Wait(), Wait(), Wait()])

    def play_careless(self, seat: str) -> Iterator[Action]:
        """Fly into the first lantern, as if it were a prize."""
        while not self.terminated:
            seen: ObstacleCourse = solver.visible_part(self.course, self.trail[-1])
            flaps = solver.plan(replace(seen, cherries=seen.lanterns[:1], lanterns=()), self.trail[-1])
            yield from (_FLAP if flap else Wait() for flap in flaps or [False])
