"""The lab as an environment: its words, scripts and faults."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Level, Swatch
from dualexam.core.probes import Box

from .._shared.scenes import Cast, Differing, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from . import rules, staging, types
from .chemistry import ACETIC_PKA, INDICATORS
from .types import (
    CAPACITY,
    CYLINDERS,
    EMPTY,
    MARK,
    TITRANT_MOLAR,
    Cylinder,
    Dilute,
    Pour,
    State,
    SwitchTitrant,
    Titrate,
)

_OPTIONS = tuple(rules.options())


class Lab(Staged[State]):
    """You work at a chemistry bench with a burette, water, and 60 mL graduated cylinders lettered A to D."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Pour, Dilute, Titrate, SwitchTitrant, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "the far side of the laboratory"
    cast = Cast(jointed=["?"], has_visitor=True, names={"?": "cylinder {}", "water": "water bottle"})
    reach = 1.2
    initial: types.Initial

    def deal(self, rng: Rng) -> types.State:
        stock, indicator = rules.STOCKS[self.initial.stock], one_of(self.initial.indicators, rng)
        bare = types.State(volumes={}, colours={}, contents={}, indicator=indicator, titrant="NaOH")
        order = rng.permutation(len(CYLINDERS))
        return rules.holding(bare, {name: one_of(stock[at], rng) for name, at in zip(CYLINDERS, order, strict=True)})

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        """Scripts and errands leave out what would end near the turn of a colour."""
        indicator = INDICATORS[state.indicator]
        for action in _OPTIONS:
            outcome = rules.after(state, action)
            if not isinstance(outcome, str) and outcome.contents[action.into].is_clear_cut(indicator):
                yield action

    def fewest(self, state: types.State, differing: Differing) -> int:
        """A pour changes two cylinders."""
        return (len({path[-1] for path in differing if path != "view"}) + 1) // 2

    def likeness(self, state: types.State) -> str:
        return str([state.view, state.contents, state.titrant])

    def premise(self) -> str:
        return f"{super().premise()} At the start, the titrant is {_titrant(self.now)}. {self._given(*CYLINDERS)}"

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def probes(self) -> Sequence[Level | Swatch]:
        return staging.probes()

    def busy(self) -> Sequence[Box]:
        return staging.busy()

    def rules(self, seat: str) -> str:
        return f"{self._given(*CYLINDERS)} The titrant is {_titrant(self.now)}. {super().rules(seat)}"

    def tell(self, action: Action) -> str:
        titrant = _titrant(self.now)
        match action:
            case Pour():
                done = (
                    f"{action.ml} mL is poured from {action.source} into {action.into}, and {action.source} is put back"
                )
                return f"{self._given(action.source, action.into)} Now {done}."
            case Dilute():
                return f"{self._given(action.into)} Now {action.ml} mL of pure water is added to {action.into}."
            case Titrate():
                done = f"the burette runs {action.ml} mL of it into {action.into}, and is moved back"
                return f"{self._given(action.into)} The titrant is {titrant}. Now {done}."
        return f"From now on the titrant is {_titrant(rules.switched(self.now))}, not {titrant}. Nothing moves."

    def say(self, path: str, value: JsonValue) -> str:
        if path == "view":
            return f"the four cylinders are {'in' if value == 'here' else 'out of'} view"
        fact, name = path.split(".")
        if value in (0, EMPTY):
            return f"cylinder {name} is empty"
        return f"the liquid in cylinder {name} {f'stands at {value} mL' if fact == 'volumes' else f'is {value}'}"

    def _given(self, *names: Cylinder) -> str:
        """What no frame shows: the indicator's rule, and what these cylinders hold before the step."""
        low, high, (acid, between, base) = INDICATORS[self.now.indicator]
        rule = f"{acid} below pH {low}, {between} from {low} to {high}, and {base} above {high}"
        sentences = [f"The liquid in every cylinder is coloured by {self.now.indicator}: {rule}."]
        for name in names:
            held = self.now.contents[name]
            left = [f"{mmol / held.ml:.3g} M {solute} ({mmol:.3g} mmol)" for solute, mmol in held.left.items()]
            what = " and ".join(left) or ("a neutral solution" if held.ml else "nothing")
            sentences.append(f"Cylinder {name} holds {what}.")
        is_weak = any(self.now.contents[name].acetate for name in names)
        return " ".join(sentences + [f"Acetic acid has a pKa of {ACETIC_PKA}."] * is_weak)

    # Scripts

    def recipe_pouring(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Small pours between liquids of unlike colours take turns with any others."""
        for step in range(steps):
            yield self._pour(rng, self._is_a_small_mixing) if step % 2 == 0 else self._pour(rng)

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(steps, rng, self.recipe_dilution)

    def recipe_dilution(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Water goes into a cylinder, some of that is poured on, and so is some of another."""
        last: Action | None = None
        for step in range(steps):
            if step % 3 == 0 and sum(self.now.volumes.values()) < 3 * CAPACITY:
                last = self.pick(rng, Dilute, where=lambda water: water.ml < 30)
            else:
                last = self._pour_from(last.into, rng) if isinstance(last, Dilute) else self._pour(rng)
            yield last

    def recipe_titration(self, steps: int, rng: Rng) -> Iterator[Action]:
        """One mark at a time, each acid to its last colour, and on past it."""
        last = INDICATORS[self.now.indicator].colours[-1]
        order = [CYLINDERS[index] for index in rng.permutation(len(CYLINDERS))]
        for _ in range(steps):
            if not (doses := [each for each in self.possible(Titrate) if isinstance(each, Titrate)]):
                yield self._pour(rng)
                continue
            yield min(doses, key=lambda dose: (self.now.colours[dose.into] == last, order.index(dose.into), dose.ml))

    def recipe_titrants(self, steps: int, rng: Rng) -> Iterator[Action]:
        """The titrant changes every third step. Each dose is one that the other titrant would colour otherwise."""
        for step in range(steps):
            if step % 3 == 2 and step < steps - 1:
                yield SwitchTitrant()
                continue
            doses = [each for each in self.possible(Titrate) if isinstance(each, Titrate)]
            telling = [dose for dose in doses if self._is_telling(dose)]
            yield one_of([dose for dose in telling if dose.ml == MARK] or telling or doses or self.possible(Pour), rng)

    def _pour(self, rng: Rng, is_preferred: Callable[[Pour], bool] = lambda pour: True) -> Action:
        pours = [each for each in self.possible(Pour) if isinstance(each, Pour)]
        return one_of([*filter(is_preferred, pours)] or pours, rng)

    def _pour_from(self, source: Cylinder, rng: Rng) -> Action:
        return self._pour(rng, lambda pour: pour.source == source)

    def _is_a_small_mixing(self, pour: Pour) -> bool:
        return pour.ml < 30 and self.now.colours[pour.into] not in (EMPTY, self.now.colours[pour.source])

    def _is_telling(self, dose: Titrate) -> bool:
        outcomes = (rules.after(state, dose) for state in (self.now, rules.switched(self.now)))
        return len({state.colours[dose.into] for state in outcomes if not isinstance(state, str)}) == 2

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: _misfilled(state, CYLINDERS, MARK))

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: _misfilled(state, CYLINDERS, -MARK))

    def fault_source_not_drained(self, action: Action, rng: Rng) -> bool:
        """One mark of what is poured is in both cylinders."""
        return isinstance(action, Pour) and self.slip(
            action, rng, lambda state: _misfilled(state, [action.source], MARK)
        )

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """One liquid has the indicator's next colour."""

        def recoloured(state: types.State) -> Iterator[types.State]:
            acid, between, base = INDICATORS[state.indicator].colours
            for name, old in state.colours.items():
                for new in () if old == EMPTY else (acid, base) if old == between else (between,):
                    yield state.model_copy(update={"colours": state.colours | {name: new}})

        return self.slip(action, rng, recoloured)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        if not (isinstance(action, Titrate) and self.now.has_switched):
            return False
        by_old_rule = rules.after(rules.switched(self.now), action)
        return self.slip(action, rng, lambda state: [by_old_rule])


def _titrant(state: State) -> str:
    return f"{TITRANT_MOLAR} M {state.titrant}"


def _misfilled(state: State, names: Iterable[Cylinder], extra: int) -> Iterator[State]:
    for name in names:
        held = state.contents[name]
        if held.ml and held.ml + extra <= CAPACITY:
            yield rules.holding(state, {name: held.portion(held.ml + extra)})
