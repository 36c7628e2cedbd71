"""The pond as an environment: its words, scripts and faults."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Count

from .._shared.scenes import Cast, Differing, Layout, LookAway, LookBack, Moment, Staged, StagedInitial, Wait, one_of
from . import rules, staging, types
from .rules import a_day_in, shifted
from .types import FROGS, MOST, POPULATIONS, SEASONS, SPECIES, Add, Hop, PassDay, Population, Remove, Season, SetSeason

_OPTIONS = tuple(rules.options())
_NAMES = {
    "fish": ("red fish", "red fish"),
    "ducklings": ("yellow duckling", "yellow ducklings"),
    "lilies": ("purple lily", "purple lilies"),
    "dragonflies": ("blue dragonfly", "blue dragonflies"),
    "frogs": ("green frog in the water", "green frogs in the water"),
    "bank frogs": ("green frog on the paved bank", "green frogs on the paved bank"),
}
_LAWS: dict[Season, tuple[str, tuple[Population, ...]]] = {
    "spring": (f"each pair of fish has one full-sized young a day, up to {MOST} fish", ("fish",)),
    "summer": ("each frog in the water eats one dragonfly a day", ("frogs", "dragonflies")),
    "autumn": ("each pair of ducklings eats one lily a day", ("ducklings", "lilies")),
}


class Pond(Staged[types.State]):
    """You keep a garden pond with fish, ducklings, lilies, dragonflies and frogs. A paved bank lies in front of it."""

    version = 1
    Initial, State, Seen = StagedInitial, types.State, types.Seen
    action_sets = {"default": (Add, Remove, Hop, PassDay, SetSeason, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "the rest of the garden"
    cast = Cast(
        roaming=["*"],
        names={"frogs*": "frog", "lilies*": "lily", "ducklings*": "duckling", "dragonflies*": "dragonfly"},
    )
    reach = 3.4

    def deal(self, rng: Rng) -> types.State:
        counts: dict[Population, int] = {species: int(rng.integers(2, 5)) for species in SPECIES}
        frogs, (season, last) = int(rng.integers(1, FROGS - 1)), (SEASONS[index] for index in rng.permutation(3)[:2])
        return types.State(
            counts=counts | {"frogs": frogs, "bank frogs": FROGS - frogs}, season=season, last_season=last
        )

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        return _OPTIONS

    def fewest(self, state: types.State, differing: Differing) -> int:
        most = 3 if "pass_day" in self.initial.means else 2
        gaps = [abs(old - new) for path, (old, new) in differing.items() if path not in ("view", "counts.bank frogs")]
        return sum(math.ceil(gap / most) for gap in gaps)

    def likeness(self, state: types.State) -> str:
        return str([super().likeness(state), state.season])

    def rules(self, seat: str) -> str:
        return f"It is {self.now.season}. {super().rules(seat)}"

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def probes(self) -> Sequence[Count]:
        return staging.probes()

    def tell(self, action: Action) -> str:
        """It gives the counts that the step starts from, so that one miscount does not spoil every later step."""

        def there_are(*names: Population) -> str:
            return f"Before this step: {' and '.join(_some(self.now.counts[name], name) for name in names)}."

        match action:
            case Add():
                return f"{there_are(action.species)} Now {action.count} more {_verb(action.count, 'arrive')}."
            case Remove():
                return f"{there_are(action.species)} Now someone takes {action.count} of them away."
            case Hop():
                way = "from the bank into the water" if action.to == "pond" else "out of the water onto the bank"
                return f"{there_are('frogs', 'bank frogs')} Now {action.count} {_verb(action.count, 'hop')} {way}."
            case SetSeason():
                return f"It is now {action.season}, when {_LAWS[action.season][0]}. Nothing changes yet."
        law, names = _LAWS[self.now.season]
        return f"It is {self.now.season}, when {law}. {there_are(*names)} One day passes."

    def say(self, path: str, value: JsonValue) -> str:
        if not isinstance(value, int):
            return f"the pond is {'in' if value == 'here' else 'out of'} view"
        return f"there {'is' if value == 1 else 'are'} exactly {_some(value, path.removeprefix('counts.'))}"

    # Scripts

    def recipe_stocking(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self.pick(rng, Add, Remove) for _ in range(steps))

    def recipe_frogs(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self.pick(rng, Add, Remove) if step % 3 == 2 else self.pick(rng, Hop) for step in range(steps))

    def recipe_seasons(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Each season gets a day on which its law has something to act on."""
        has_had_a_day = False
        for step in range(steps):
            if has_had_a_day and step < steps - 1:
                has_had_a_day = False
                yield SetSeason(season=one_of([season for season in SEASONS if season != self.now.season], rng))
            elif self.possible(PassDay):
                has_had_a_day = True
                yield PassDay()
            else:
                yield self.pick(rng, Add, Remove, Hop, where=self._gives_the_law_work)

    def recipe_return(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(
            steps, rng, lambda count, rng: (self.pick(rng, Add, Remove, Hop) for _ in range(count))
        )

    def _gives_the_law_work(self, action: Action) -> bool:
        state = rules.after(self.now, action)
        return not isinstance(state, str) and any(a_day_in(state.season, state.counts).values())

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Of the frogs, one more is on the bank."""
        return self._off_by(action, rng, [{name: 1} for name in POPULATIONS if name != "frogs"])

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self._off_by(action, rng, [{name: -1} for name in POPULATIONS])

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """One of a species turns into one of another."""
        return self._off_by(action, rng, [{old: -1, new: 1} for old in SPECIES for new in SPECIES if old != new])

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        by_old_law = shifted(self.now, a_day_in(self.now.last_season, self.now.counts))
        return isinstance(action, PassDay) and self.slip(action, rng, lambda state: [by_old_law])

    def _off_by(self, action: Action, rng: Rng, slips: Sequence[Mapping[Population, int]]) -> bool:
        def wrongly(state: types.State) -> Iterator[types.State]:
            outcomes = (shifted(state, slip) for slip in slips)
            return (each for each in outcomes if not isinstance(each, str) and each.counts["bank frogs"] <= FROGS)

        return self.slip(action, rng, wrongly)


def _some(count: int, name: str) -> str:
    return f"{count} {_NAMES[name][count != 1]}"


def _verb(count: int, verb: str) -> str:
    return verb + "s" * (count == 1)
