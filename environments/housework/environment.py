"""The environment of housework against the clock."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from dualexam.core import PLAYER, Action, Environment, Observation, Text
from dualexam.core.observations import Part
from dualexam.loading.yaml_file import read_yaml

from .._shared.briefing import rules_beside
from .._shared.scenes import one_of, renderer
from ..chores.house import HANDS, HOUSE, ROOMS, SLOTS
from ..chores.rendering import FirstPersonCamera
from . import rules, types
from .generation import generate_day, walk_in
from .rules import TimedHome
from .types import MOST_STEPS, Do, Job

_WORDING = read_yaml(Path(__file__).with_name("wording.yaml")).data


class Housework(Environment):
    """Several jobs with deadlines, which can be met only by doing them all at once in a well-chosen order."""

    version = 1
    caches = True
    Initial, State = types.Initial, types.State
    action_sets = {"default": (Do,)}
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        self.day = day = generate_day(self.initial, int(self.np_random.integers(2**31)))
        self.home = TimedHome(day.things, day.jobs, day.broken, self.initial.power, walk_in(day.corridors))
        self._camera, self._has_acted = FirstPersonCamera(self.home, self.np_random), False

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        action, self._has_acted = actions.get(PLAYER), True
        for number, step in enumerate(action.steps if isinstance(action, Do) else (), 1):
            if refusal := self.home.take_step(step):
                return {PLAYER: f"step {number}, `{step}`: {refusal} The steps before it were taken."}
            if self.home.minute > max(job.due for job in self.home.jobs):
                self.terminated = True
                break
        return {}

    def observe(self, seat: str) -> Observation:
        home, parts = self.home, list[Part]()
        if self.day.corridors and not self._has_acted:
            parts += [Text(text="The plan of the corridors:"), self.day.corridors.plan()]
        for name in () if self._has_acted else (name for name in HOUSE.fixtures if home.within(name)):
            photo = self._camera.snapshot(HOUSE.fixtures[name].room, name, {name}).photo()
            parts += [Text(text=f"The {name}:"), photo]
        news = [f"It is minute {home.minute}. You are in the {home.room}, at the {home.at}."]
        news += ["It is broken." if home.at in home.broken else "It works."] * (home.at == self.initial.unreliable)
        news += [f"The {machine} runs until minute {end}." for machine, end in home.running.items()]
        return *parts, Text(text=" ".join(news)), self._camera.snapshot(home.room, home.at, home.open).photo()

    def state(self) -> types.State:
        home = self.home
        things = [*home.things.values()]
        return types.State(minute=home.minute, at=home.at, things=things, jobs=home.jobs, broken=home.broken)

    def rules(self, seat: str) -> str:
        power, unreliable = self.initial.power, self.initial.unreliable
        limit = "Only one machine can run at a time." if power == 1 else f"Up to {power} machines can run at once."
        warning = f"- The {unreliable} may have broken down. You will see whether it has when you stand at it.\n"
        return rules_beside(
            __file__,
            ways=_WORDING["corridors" if self.day.corridors else "doors"],
            rooms="\n".join(f"- {room}: {', '.join(HOUSE.within(room))}" for room in ROOMS),
            slots=SLOTS,
            power=limit,
            unreliable=warning if unreliable else "",
            jobs="\n".join(map(self._in_words, self.day.jobs)),
            air=rules.MINUTES_TO_AIR,
            heat=rules.MINUTES_TO_HEAT,
            burn=rules.MINUTES_TO_BURN,
            **dict(zip(("wash", "rinse", "chop", "iron"), rules.TREATMENTS.values(), strict=True)),
            **rules.CYCLES,
            **{f"{name}_room": count for name, count in rules.CAPACITY.items()},
        )

    def difficulty(self) -> float:
        """Return the minutes by which doing one thing at a time misses the deadlines, added up over the jobs."""
        return self.day.minutes_to_save

    def unfair(self) -> list[str]:
        return self._camera.hard_to_see()

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        """Choose among the steps that a player who looks at the picture might try."""
        steps = [f"go {one_of(list(HOUSE.fixtures), rng)}", "start", "wait 5"]
        steps += [f"take {each.tag}" for each in self.home.within(self.home.at)]
        steps += [f"{verb} {each.tag}" for each in self.home.within(HANDS) for verb in ("put", "treat")]
        return Do(steps=(one_of(steps, rng),))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        return _in_actions(self.day.steps)

    def play_one_at_a_time(self, seat: str) -> Iterator[Action]:
        """Take the jobs in the order of their deadlines, and finish each thing before taking the next."""
        return _in_actions(self.day.plodding_steps)

    def play_leave_on_cooker(self, seat: str) -> Iterator[Action]:
        """Put the nearest thing on the cooker, and forget it."""
        thing = min(self.day.things, key=lambda each: rules.walk_minutes(each.place, "cooker"))
        return _in_actions([f"go {thing.place}", f"take {thing.tag}", "go cooker", f"put {thing.tag}", "wait 20"])

    def _in_words(self, job: Job) -> str:
        by_place: dict[str, list[str]] = {}
        for want in job.wants:
            thing = self.home.things[want.tag]
            how = ", rinsed and chopped," if thing.family == "vegetable" else " of hot soup" * (thing.kind == "pot")
            by_place.setdefault(want.place, []).append(" ".join(filter(None, ["the", thing.colour, thing.kind])) + how)
        places = (f"{' and '.join(names)} at the {place}" for place, names in by_place.items())
        return f"- By minute {job.due}: {'; '.join(places)}."


def _in_actions(steps: Sequence[str]) -> Iterator[Action]:
    return (Do(steps=tuple(steps[start : start + MOST_STEPS])) for start in range(0, len(steps), MOST_STEPS))
