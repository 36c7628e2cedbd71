"""The pond as an environment, with its scripts and faults."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Count

from .._shared.scenes import (
    Differences,
    LookAway,
    LookBack,
    ObjectTraits,
    SceneLayout,
    Staged,
    StagedInitial,
    Transition,
    Wait,
    one_of,
)
from . import rendering, rules, types, wording
from .probes import make_probes
from .rules import daily_changes, shifted
from .types import (
    FROGS,
    POPULATIONS,
    SEASONS,
    SPECIES,
    Add,
    Hop,
    PassDay,
    Population,
    Remove,
    SetSeason,
)

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())


class Pond(Staged[types.State]):
    """You keep a garden pond with fish, ducklings, lilies, dragonflies and frogs. A paved bank lies in front of it."""

    version = 1
    Initial, State, Seen = StagedInitial, types.State, types.Seen
    action_sets = {"default": (Add, Remove, Hop, PassDay, SetSeason, LookAway, LookBack, Wait)}
    unseen = ("season",)
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "the rest of the garden"
    object_traits = ObjectTraits(
        roaming=["*"],
        names={"frogs*": "frog", "lilies*": "lily", "ducklings*": "duckling", "dragonflies*": "dragonfly"},
    )
    camera_distance = 3.4

    def generate_state(self, rng: Rng) -> types.State:
        counts: dict[Population, int] = {species: int(rng.integers(2, 5)) for species in SPECIES}
        frogs, (season, last) = int(rng.integers(1, FROGS - 1)), (SEASONS[index] for index in rng.permutation(3)[:2])
        return types.State(
            counts=counts | {"frogs": frogs, "bank frogs": FROGS - frogs}, season=season, last_season=last
        )

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _CANDIDATE_ACTIONS

    def min_steps(self, state: types.State, differences: Differences) -> int:
        max_change = 3 if "pass_day" in self.initial.means else 2
        gaps = [abs(old - new) for path, (old, new) in differences.items() if path not in ("view", "counts.bank frogs")]
        return sum(math.ceil(gap / max_change) for gap in gaps)

    def state_key(self, state: types.State) -> str:
        return str([super().state_key(state), state.season])

    def rules(self, seat: str) -> str:
        return f"It is {self.current.season}. {super().rules(seat)}"

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Count]:
        return make_probes()

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_stocking(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Add and remove plants and animals."""
        return (self.pick_action(rng, Add, Remove) for _ in range(steps))

    def recipe_frogs(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have frogs hop in and out of the pond, and add or remove something in every third step."""
        return (
            self.pick_action(rng, Add, Remove) if step % 3 == 2 else self.pick_action(rng, Hop) for step in range(steps)
        )

    def recipe_seasons(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change the season repeatedly, and give each season a day on which its rule has an effect."""
        has_had_a_day = False
        for step in range(steps):
            if has_had_a_day and step < steps - 1:
                has_had_a_day = False
                yield SetSeason(season=one_of([season for season in SEASONS if season != self.current.season], rng))
            elif self.possible_actions(PassDay):
                has_had_a_day = True
                yield PassDay()
            else:
                yield self.pick_action(rng, Add, Remove, Hop, where=self._makes_a_day_matter)

    def recipe_return(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Take mixed actions, with a look away in the second half."""
        return self.with_look_away(
            steps, rng, lambda count, rng: (self.pick_action(rng, Add, Remove, Hop) for _ in range(count))
        )

    def _makes_a_day_matter(self, action: Action) -> bool:
        """Return whether a day that passed after this action would change a population."""
        state = rules.next_state(self.current, action)
        return not isinstance(state, str) and any(daily_changes(state.season, state.counts).values())

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show one too many of a population. An extra frog appears on the bank."""
        return self._off_by(action, rng, [{name: 1} for name in POPULATIONS if name != "frogs"])

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Show one too few of a population."""
        return self._off_by(action, rng, [{name: -1} for name in POPULATIONS])

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Turn one member of a species into a member of another."""
        return self._off_by(action, rng, [{old: -1, new: 1} for old in SPECIES for new in SPECIES if old != new])

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Let a day pass under the rule of the previous season."""
        by_old_law = shifted(self.current, daily_changes(self.current.last_season, self.current.counts))
        return isinstance(action, PassDay) and self.apply_wrongly(action, rng, lambda state: [by_old_law])

    def _off_by(self, action: Action, rng: Rng, errors: Sequence[Mapping[Population, int]]) -> bool:
        """Take the action, and then change the counts by one of `errors`."""

        def corrupt(state: types.State) -> Iterator[types.State]:
            outcomes = (shifted(state, error) for error in errors)
            return (each for each in outcomes if not isinstance(each, str) and each.counts["bank frogs"] <= FROGS)

        return self.apply_wrongly(action, rng, corrupt)
