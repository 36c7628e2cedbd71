"""The lab as an environment, with its scripts and faults."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Level, Swatch
from dualexam.core.probes import Box

from .._shared.scenes import (
    Differences,
    LookAway,
    LookBack,
    ObjectTraits,
    SceneLayout,
    Staged,
    Transition,
    Wait,
    one_of,
)
from . import rendering, rules, types, wording
from .chemistry import INDICATORS
from .probes import make_probes
from .types import (
    CAPACITY,
    CYLINDERS,
    EMPTY,
    MARK,
    Cylinder,
    Dilute,
    Pour,
    State,
    SwitchTitrant,
    Titrate,
)

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())


class Lab(Staged[State]):
    """You work at a chemistry bench with a burette, water, and 60 mL graduated cylinders lettered A to D."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Pour, Dilute, Titrate, SwitchTitrant, LookAway, LookBack, Wait)}
    unseen = ("contents", "indicator", "titrant")
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "the far side of the laboratory"
    object_traits = ObjectTraits(
        jointed=["?"], posed_whole=["?"], has_visitor=True, names={"?": "cylinder {}", "water": "water bottle"}
    )
    camera_distance = 1.2
    initial: types.Initial

    def generate_state(self, rng: Rng) -> types.State:
        stock, indicator = rules.STOCKS[self.initial.stock], one_of(self.initial.indicators, rng)
        bare = types.State(volumes={}, colours={}, contents={}, indicator=indicator, titrant="NaOH")
        order = rng.permutation(len(CYLINDERS))
        return rules.with_contents(
            bare, {name: one_of(stock[at], rng) for name, at in zip(CYLINDERS, order, strict=True)}
        )

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        """Leave out the actions that would end near a change of colour, so that scripts and errands avoid them."""
        indicator = INDICATORS[state.indicator]
        for action in _CANDIDATE_ACTIONS:
            outcome = rules.next_state(state, action)
            if not isinstance(outcome, str) and outcome.contents[action.into].is_clear_cut(indicator):
                yield action

    def min_steps(self, state: types.State, differences: Differences) -> int:
        """Count one action for every two cylinders that differ, since a pour changes two."""
        return (len({path[-1] for path in differences if path != "view"}) + 1) // 2

    def state_key(self, state: types.State) -> str:
        return str([state.view, state.contents, state.titrant])

    def premise(self) -> str:
        contents = wording.describe_contents(self.current, *CYLINDERS)
        return f"{super().premise()} At the start, the titrant is {wording.describe_titrant(self.current)}. {contents}"

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Level | Swatch]:
        return make_probes()

    def moving_regions(self) -> Sequence[Box]:
        return rendering.moving_regions()

    def rules(self, seat: str) -> str:
        contents = wording.describe_contents(self.current, *CYLINDERS)
        return f"{contents} The titrant is {wording.describe_titrant(self.current)}. {super().rules(seat)}"

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_pouring(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Alternate between small pours that mix liquids of different colours, and pours of any kind."""
        for step in range(steps):
            yield self._pour(rng, self._is_a_small_mixing) if step % 2 == 0 else self._pour(rng)

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Follow the dilution recipe, with a look away in its second half."""
        return self.with_look_away(steps, rng, self.recipe_dilution)

    def recipe_dilution(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Add water to a cylinder, pour some of the result into another, and then make one more pour."""
        last: Action | None = None
        for step in range(steps):
            if step % 3 == 0 and sum(self.current.volumes.values()) < 3 * CAPACITY:
                last = self.pick_action(rng, Dilute, where=lambda water: water.ml < 30)
            else:
                last = self._pour_from(last.into, rng) if isinstance(last, Dilute) else self._pour(rng)
            yield last

    def recipe_titration(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Titrate each acid one mark at a time, up to the indicator's last colour and past it."""
        last = INDICATORS[self.current.indicator].colours[-1]
        order = [CYLINDERS[index] for index in rng.permutation(len(CYLINDERS))]
        for _ in range(steps):
            if not (doses := [each for each in self.possible_actions(Titrate) if isinstance(each, Titrate)]):
                yield self._pour(rng)
                continue
            yield min(
                doses, key=lambda dose: (self.current.colours[dose.into] == last, order.index(dose.into), dose.ml)
            )

    def recipe_titrants(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Switch the titrant in every third step. Choose doses whose colour depends on which titrant is used."""
        for step in range(steps):
            if step % 3 == 2 and step < steps - 1:
                yield SwitchTitrant()
                continue
            doses = [each for each in self.possible_actions(Titrate) if isinstance(each, Titrate)]
            decisive = [dose for dose in doses if self._depends_on_titrant(dose)]
            yield one_of(
                [dose for dose in decisive if dose.ml == MARK] or decisive or doses or self.possible_actions(Pour), rng
            )

    def _pour(self, rng: Rng, is_preferred: Callable[[Pour], bool] = lambda pour: True) -> Action:
        pours = [each for each in self.possible_actions(Pour) if isinstance(each, Pour)]
        return one_of([*filter(is_preferred, pours)] or pours, rng)

    def _pour_from(self, source: Cylinder, rng: Rng) -> Action:
        return self._pour(rng, lambda pour: pour.source == source)

    def _is_a_small_mixing(self, pour: Pour) -> bool:
        return pour.ml < 30 and self.current.colours[pour.into] not in (EMPTY, self.current.colours[pour.source])

    def _depends_on_titrant(self, dose: Titrate) -> bool:
        """Return whether the two titrants would give different colours for this dose."""
        outcomes = (rules.next_state(state, dose) for state in (self.current, rules.switched(self.current)))
        return len({state.colours[dose.into] for state in outcomes if not isinstance(state, str)}) == 2

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show one mark too much in a cylinder."""
        return self.apply_wrongly(action, rng, lambda state: _misfilled(state, CYLINDERS, MARK))

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Show one mark too little in a cylinder."""
        return self.apply_wrongly(action, rng, lambda state: _misfilled(state, CYLINDERS, -MARK))

    def fault_source_not_drained(self, action: Action, rng: Rng) -> bool:
        """Leave one mark of the poured liquid in both cylinders."""
        return isinstance(action, Pour) and self.apply_wrongly(
            action, rng, lambda state: _misfilled(state, [action.source], MARK)
        )

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Show one liquid in the indicator's next colour."""

        def recoloured(state: types.State) -> Iterator[types.State]:
            acid, between, base = INDICATORS[state.indicator].colours
            for name, old in state.colours.items():
                for new in () if old == EMPTY else (acid, base) if old == between else (between,):
                    yield state.model_copy(update={"colours": state.colours | {name: new}})

        return self.apply_wrongly(action, rng, recoloured)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Titrate with the titrant from before the switch."""
        if not (isinstance(action, Titrate) and self.current.has_switched):
            return False
        by_old_rule = rules.next_state(rules.switched(self.current), action)
        return self.apply_wrongly(action, rng, lambda state: [by_old_rule])


def _misfilled(state: State, names: Iterable[Cylinder], extra: int) -> Iterator[State]:
    """Yield each state in which one of these cylinders holds `extra` mL more than it should."""
    for name in names:
        held = state.contents[name]
        if held.ml and held.ml + extra <= CAPACITY:
            yield rules.with_contents(state, {name: held.portion(held.ml + extra)})
