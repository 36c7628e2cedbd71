"""The tour as an environment. The agent sees one clip, and gives one answer."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dualexam.core import Action, Environment, Observation

from .._shared.briefing import rules_beside
from .._shared.scenes import render_clip, renderer
from . import rendering, types
from .generation import generate_home_and_journeys
from .rules import BODIES, STAIR_RISE, Body, Passage, Skill
from .types import Answer, BodyName, Claim, Claims, Edge

_FPS = 1.0
_SKILLS: dict[Skill, str] = {"doors": "open a shut door", "lifts": "use a lift", "ladders": "climb a ladder"}


class Tour(Environment):
    """A navigation task. After a filmed tour of a home, the agent says which bodies can reach a goal, and how."""

    version = 1
    caches = True
    Initial, State = types.Initial, types.State
    finish = Answer
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        seed, place = self.sharing[:2] if self.sharing else (int(self.np_random.integers(2**31)), 0)
        self.home, journeys = generate_home_and_journeys(self.initial.floors, seed)
        self.journey = journeys[place % len(journeys)]

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        return (render_clip(rendering.tour_of(self.home).snapshots, _FPS),)

    def state(self) -> types.State:
        start, *_, goal = self._places(self.journey.shortest)
        passages = self.home.passages
        return types.State(
            start=start,
            goal=goal,
            edges=self._edges(passages),
            passable={name: self._edges([each for each in passages if each.admits(BODIES[name])]) for name in BODIES},
            reachable={name: route is not None for name, route in self.journey.routes.items()},
        )

    def rules(self, seat: str) -> str:
        start, *_, goal = self._places(self.journey.shortest)
        bodies = "\n".join(_described(name, body) for name, body in BODIES.items())
        return rules_beside(__file__, bodies=bodies, rise=STAIR_RISE, start=start, goal=goal)

    def unfair(self) -> list[str]:
        close = [
            f"a {passage.opening} is too near the {name}'s limits to judge by eye"
            for passage in self.home.passages
            for name, body in BODIES.items()
            if not passage.is_clear_cut_for(body)
        ]
        return [*close, *rendering.unclear_parts(self.home)]

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        start, *_, goal = self.journey.shortest

        def route() -> list[int] | None:
            between = rng.integers(len(self.home.rooms), size=rng.integers(4)).tolist()
            return [start, *between, goal] if rng.random() < 0.5 else None

        return self._answer({name: route() for name in BODIES})

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield self._answer(self.journey.routes)

    def play_nobody(self, seat: str) -> Iterator[Action]:
        """Answer that no body can reach the goal."""
        yield self._answer(dict.fromkeys(BODIES))

    def play_shortest(self, seat: str) -> Iterator[Action]:
        """Give every body the shortest route on the floor plan, ignoring all obstacles."""
        yield self._answer(dict.fromkeys(BODIES, self.journey.shortest))

    def play_commonest(self, seat: str) -> Iterator[Action]:
        """Guess the decisions with which the shortest route is most often right: only the sweeper gets through."""
        yield self._answer(dict.fromkeys(BODIES) | {"sweeper": self.journey.shortest})

    def _answer(self, routes: Mapping[BodyName, Sequence[int] | None]) -> Answer:
        claims = {name: Claim(reachable=bool(route), route=self._places(route or ())) for name, route in routes.items()}
        return Answer(answer=Claims.model_validate(claims))

    def _places(self, rooms: Sequence[int]) -> tuple[int, ...]:
        """Convert indices of rooms to the place numbers that the agent sees."""
        return tuple(self.home.rooms[room].place for room in rooms)

    def _edges(self, passages: Sequence[Passage]) -> list[Edge]:
        pairs = (self._places(each.rooms) for each in passages)
        return sorted(edge for one, other in pairs for edge in ((one, other), (other, one)))


def _described(name: str, body: Body) -> str:
    skills = [f"{'can' if skill in body.skills else 'cannot'} {words}" for skill, words in _SKILLS.items()]
    size = f"{body.width} m wide and {body.height} m high, and takes steps of up to {body.step} m"
    return f"- The {name} is {size}. It {skills[0]}, {skills[1]} and {skills[2]}."
