"""The survey as an environment. The agent sees a plan and a set of photos, and gives one answer."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from string import ascii_uppercase

import numpy as np

from dualexam.core import Action, Environment, Observation

from .._shared.briefing import rules_beside
from .._shared.scenes import render_clip, renderer
from ..tour.home import routes_from
from ..tour.rules import Body
from . import rendering, types
from .generation import choose_errands, generate_site
from .rules import BODIES, MARGIN_SHARES, Way
from .types import Answer, BodyName, Routes

_FPS = 1.0


class Survey(Environment):
    """A navigation task. From the plan of a maze and photos of its doorways, the agent finds a route for each body."""

    version = 1
    caches = True
    Initial, State = types.Initial, types.State
    finish = Answer
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        rng = self.np_random
        self.site = generate_site(self.initial, self.sharing.seed if self.sharing else int(rng.integers(2**31)))
        self.errands = choose_errands(self.site, rng)
        ends = sorted({errand.rooms[end] for errand in self.errands.values() for end in (0, -1)})
        self.letters: dict[int, str] = dict(zip(rng.permutation(ends).tolist(), ascii_uppercase, strict=False))
        """The letter on the plan of each room in which an errand begins or ends."""

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        return rendering.plan_of(self.site, self.letters), render_clip(rendering.close_ups(self.site), _FPS)

    def state(self) -> types.State:
        ways = dict(enumerate(self.site.ways, 1))
        return types.State(
            start={name: errand.rooms[0] for name, errand in self.errands.items()},
            goal={name: errand.rooms[-1] for name, errand in self.errands.items()},
            reachable={name: errand.is_possible for name, errand in self.errands.items()},
            joins={str(number): list(way.rooms) for number, way in ways.items()},
            passable={name: [each for each in ways if ways[each].admits(body)] for name, body in BODIES.items()},
        )

    def rules(self, seat: str) -> str:
        return rules_beside(
            __file__,
            tile=rendering.TILE,
            band=rendering.BAND,
            margin=self.initial.margin,
            sill_margin=round(self.initial.margin * MARGIN_SHARES["step"], 3),
            bodies="\n".join(map(self._described, BODIES)),
        )

    def unfair(self) -> list[str]:
        site = self.site
        cramped = [letter for room, letter in self.letters.items() if not site.maze.is_roomy(site.flags[room])]
        return [*(f"the letter {letter} hides a wall" for letter in cramped), *rendering.unclear_limits(site)]

    def difficulty(self) -> float:
        """Return the number of cells in the rooms that the four routes lead through. All of them must be searched."""
        site = self.site
        doorways = {way.cell for way in site.ways}
        rooms = (room for errand in self.errands.values() for room in errand.rooms)
        return sum(len(site.maze.steps_from(site.flags[room], doorways)) for room in rooms)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return _answer({name: (1 + rng.choice(len(self.site.ways), rng.integers(6))).tolist() for name in BODIES})

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield _answer(
            {name: self._route(each.rooms) if each.is_possible else [] for name, each in self.errands.items()}
        )

    def play_nobody(self, seat: str) -> Iterator[Action]:
        """Answer that no body can reach its goal."""
        yield _answer(dict.fromkeys(BODIES, ()))

    def play_shortest(self, seat: str) -> Iterator[Action]:
        """Give each body the shortest route on the plan, ignoring all obstacles."""
        yield self._by_way_of(lambda way, body: True)

    def play_cautious(self, seat: str) -> Iterator[Action]:
        """Know the plan and every size roughly, but keep out of each doorway that is a close call."""
        yield self._by_way_of(lambda way, body: way.admits(body) and not way.is_close_call(body, self.initial.margin))

    def play_hopeful(self, seat: str) -> Iterator[Action]:
        """Know the plan and every size roughly, and take each doorway that is a close call."""
        yield self._by_way_of(lambda way, body: way.admits(body) or way.is_close_call(body, self.initial.margin))

    def _by_way_of(self, admits: Callable[[Way, Body], bool]) -> Answer:
        """Return the answer that would be right if `admits` said which passages a body can take."""
        routes = {}
        for name, errand in self.errands.items():
            usable = [way for way in self.site.ways if admits(way, BODIES[name])]
            routes[name] = self._route(routes_from(errand.rooms[0], usable).get(errand.rooms[-1], []))
        return _answer(routes)

    def _route(self, rooms: Sequence[int]) -> list[int]:
        """Return the numbers of the doorways on a walk through these rooms."""
        numbers = {frozenset(way.rooms): number for number, way in enumerate(self.site.ways, 1)}
        return [numbers[frozenset(pair)] for pair in itertools.pairwise(rooms)]

    def _described(self, name: BodyName) -> str:
        body, rooms = BODIES[name], self.errands[name].rooms
        steps = f"takes steps of up to {body.step} m" if body.step else "takes no step at all"
        return (
            f"- The {name} is {body.width} m wide and {body.height} m high, and {steps}. "
            f"It starts at {self.letters[rooms[0]]}, and its goal is {self.letters[rooms[-1]]}."
        )


def _answer(routes: Mapping[BodyName, Sequence[int]]) -> Answer:
    return Answer(answer=Routes.model_validate(routes))
