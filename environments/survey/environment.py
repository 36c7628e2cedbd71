"""The survey as an environment. The agent sees one set of photos, and gives one answer."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from dualexam.core import Action, Environment, Observation
from dualexam.loading.yaml_file import read_yaml

from .._shared.briefing import rules_beside
from .._shared.scenes import render_clip, renderer
from ..tour.home import routes_from
from ..tour.rules import STAIR_RISE, Body
from . import rendering, types
from .generation import choose_errands, generate_building
from .rules import BODIES, MARGIN_SHARES, MESH, Way
from .types import Answer, BodyName, Routes

_FPS = 1.0
_WORDING = read_yaml(Path(__file__).with_name("wording.yaml")).data


class Survey(Environment):
    """A navigation task. From photos of look-alike rooms and tight doorways, the agent finds a route for each body."""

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
        self.building = generate_building(self.initial, self.sharing.seed if self.sharing else int(rng.integers(2**31)))
        self.errands = choose_errands(self.building, rng)
        self._sides: dict[str, tuple[Way, int]] = {
            f"{number}{letter}": (way, room)
            for number, way in enumerate(self.building.ways, 1)
            for letter, room in zip("AB", way.rooms, strict=True)
        }
        self._names = {room: side for side in rng.permutation(list(self._sides)) for room in self._sides[side][1:]}

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        return (render_clip(list(itertools.chain(*rendering.photos_of(self.building))), _FPS),)

    def state(self) -> types.State:
        return types.State(
            start={name: errand.rooms[0] for name, errand in self.errands.items()},
            goal={name: errand.rooms[-1] for name, errand in self.errands.items()},
            reachable={name: errand.is_possible for name, errand in self.errands.items()},
            room={side: room for side, (_, room) in self._sides.items()},
            beyond={side: way.other(room) for side, (way, room) in self._sides.items()},
            passable={
                name: [side for side, (way, _) in self._sides.items() if way.admits(body)]
                for name, body in BODIES.items()
            },
        )

    def rules(self, seat: str) -> str:
        initial = self.initial
        return rules_beside(
            __file__,
            landmark=_WORDING[initial.landmark],
            doors=_WORDING["shut doors" if initial.shut_doors else "open doors"],
            mesh=MESH,
            tile=rendering.TILE,
            band=rendering.BAND,
            margin=initial.margin,
            sill_margin=round(initial.margin * MARGIN_SHARES["step"], 3),
            rise=STAIR_RISE,
            bodies="\n".join(map(self._described, BODIES)),
        )

    def unfair(self) -> list[str]:
        pairs = itertools.combinations(range(len(self.building.rooms)), 2)
        has_twins = any(self.building.differences(*pair) == 0 for pair in pairs)
        twins = ["two rooms have the same landmark"] if has_twins else []
        return [*twins, *rendering.unclear_parts(self.building)]

    def difficulty(self) -> float:
        """Return the number of judgements that the four routes rest on, each weighted by how fine it is.

        A passage counts 0.1 m over the body's clearance in it. The room beyond counts the parts of its landmark over
        those that tell it from its nearest look-alike, times the share of passages before which the photos jump.
        """
        building, total = self.building, 0.0
        jumps = building.follows.count(False) / len(building.ways)
        for name, errand in self.errands.items():
            for way, left in (self._sides[side] for side in self._route(errand.rooms)):
                room = building.rooms[way.other(left)]
                alike = (each for each in building.rooms if each is not room and each.look == room.look)
                nearest = min((building.differences(room.place, each.place) for each in alike), default=math.inf)
                total += 0.1 / way.clearance(BODIES[name]) + jumps * self.initial.parts / nearest
        return total

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return _answer({name: rng.choice(list(self._sides), rng.integers(6)).tolist() for name in BODIES})

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield _answer(
            {name: self._route(each.rooms) if each.is_possible else [] for name, each in self.errands.items()}
        )

    def play_nobody(self, seat: str) -> Iterator[Action]:
        """Answer that no body can reach its goal."""
        yield _answer(dict.fromkeys(BODIES, ()))

    def play_shortest(self, seat: str) -> Iterator[Action]:
        """Give each body the shortest route on the floor plan, ignoring all obstacles."""
        yield self._by_way_of(lambda way, body: True)

    def play_cautious(self, seat: str) -> Iterator[Action]:
        """Know the floor plan and every size roughly, but keep out of each doorway that is a close call."""
        yield self._by_way_of(lambda way, body: way.admits(body) and not way.is_close_call(body, self.initial.margin))

    def play_hopeful(self, seat: str) -> Iterator[Action]:
        """Know the floor plan and every size roughly, and take each doorway that is a close call."""
        yield self._by_way_of(lambda way, body: way.admits(body) or way.is_close_call(body, self.initial.margin))

    def _by_way_of(self, admits: Callable[[Way, Body], bool]) -> Answer:
        """Return the answer that would be right if `admits` said which passages a body can take."""
        routes = {}
        for name, errand in self.errands.items():
            usable = [way for way in self.building.ways if admits(way, BODIES[name])]
            routes[name] = self._route(routes_from(errand.rooms[0], usable).get(errand.rooms[-1], []))
        return _answer(routes)

    def _route(self, rooms: Sequence[int]) -> list[str]:
        """Return the sides by which a walk through these rooms enters its passages."""
        sides = {(room, way.other(room)): side for side, (way, room) in self._sides.items()}
        return [sides[pair] for pair in itertools.pairwise(rooms)]

    def _described(self, name: BodyName) -> str:
        body, rooms = BODIES[name], self.errands[name].rooms
        steps = f"takes steps of up to {body.step} m" if body.step else "takes no step at all"
        lifts = "can" if "lifts" in body.skills else "cannot"
        return (
            f"- The {name} is {body.width} m wide and {body.height} m high, {steps}, and {lifts} use a lift. "
            f"It starts in the room of photo {self._names[rooms[0]]}, "
            f"and its goal is the room of photo {self._names[rooms[-1]]}."
        )


def _answer(routes: Mapping[BodyName, Sequence[str]]) -> Answer:
    return Answer(answer=Routes.model_validate(routes))
