"""The plant as an environment: its words, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Intent, Level, Swatch, Zones
from dualexam.core.probes import Box
from dualexam.core.words import JsonObject

from .._shared.briefing import rules_beside
from .._shared.scenes import Cast, Differing, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from . import rules, staging, types
from .rules import LINES, SUPPLY, Line, filled, flipped, flowed, is_on, is_stalled, operated
from .types import FULL, LEAST_TO_START, PUMPS, TANKS, Pump, SetInterlock, SetValve, Start, State, Stop, Tank, Valve

_OPTIONS = tuple(rules.options())
_RULES = " ".join(rules_beside(__file__).split())


class Plant(Staged[State]):
    """You operate a plant with three water tanks, A, B and C. Both pumps' interlocks are armed at first."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (SetValve, Start, Stop, SetInterlock, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away, elsewhere = staging.HERE, staging.AWAY, "the side of the hall"
    cast = Cast(jointed=["water *", "lamp *"], instant=["lamp *"])
    reach = 6.0
    initial: types.Initial

    def deal(self, rng: Rng) -> types.State:
        first, second = one_of((("open", "open"), ("open", "closed"), ("closed", "open")), rng)
        idle = types.State(
            levels={},
            gauges={},
            valves={"inlet": "closed", "V1": first, "V2": second, "drain": "closed"},
            pumps=dict.fromkeys(PUMPS, "stopped"),
            interlocks=dict.fromkeys(PUMPS, "armed"),
        )
        marks = (self.initial.a, self.initial.b, self.initial.c)
        return filled(idle, {tank: one_of(each, rng) for tank, each in zip(TANKS, marks, strict=True)})

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def meanwhile(self, state: types.State) -> types.State:
        return flowed(state)

    def options(self, state: types.State) -> Iterable[Action]:
        return (*_OPTIONS, *(flipped(state, pump) for pump in PUMPS))

    def fewest(self, state: types.State, differing: Differing) -> int:
        """Water moves a mark a step, while levers and pumps are worked."""
        marks = [abs(old - new) for path, (old, new) in differing.items() if path.startswith("levels.")]
        return max([sum(path.startswith(("valves.", "pumps.")) for path in differing), *marks])

    def likeness(self, state: types.State) -> str:
        return str([super().likeness(state), state.interlocks])

    def premise(self) -> str:
        return f"{super().premise()} {_RULES}"

    def intent(self, action: Action) -> Intent:
        """Whatever is done, the water moves by how everything stands."""
        return super().intent(action).model_copy(update={"needs": ("*",)})

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment)

    def probes(self) -> Sequence[Level | Zones | Swatch]:
        return staging.probes()

    def busy(self) -> Sequence[Box]:
        return staging.busy()

    def rules(self, seat: str) -> str:
        interlocks = " ".join(f"Armed, {pump}'s interlock {_permit(pump)}." for pump in PUMPS)
        return f"{_RULES} {interlocks} {super().rules(seat)}"

    def words(self, action: Action) -> str:
        goes_on = " The plant runs on for this step." * isinstance(action, LookAway | LookBack | Wait)
        done = (
            "The camera turns back to exactly its first view."
            if isinstance(action, LookBack)
            else super().words(action)
        )
        return f"{_RULES}\n\n{done}{goes_on}"

    def tell(self, action: Action) -> str:
        if isinstance(action, SetValve):
            return f"As this step begins, {_named(action.valve)} is {'opened' if action.to == 'open' else 'closed'}."
        if isinstance(action, SetInterlock):
            return f"From now on {_interlock(action.pump, action.to)}. That by itself moves nothing."
        if isinstance(action, Start):
            rule = _interlock(action.pump, self.now.interlocks[action.pump])
            return f"{rule}. As this step begins, {action.pump}'s start button is pressed."
        assert isinstance(action, Stop)
        return f"As this step begins, {action.pump} is stopped."

    def controls(self, action: Action) -> JsonObject:
        if not isinstance(action, SetValve | Start | Stop):
            return {}
        x, y = staging.pointer(action.valve if isinstance(action, SetValve) else action.pump)
        return {"pointer": {"x": x, "y": y, "button": "left"}}

    def say(self, path: str, value: JsonValue) -> str:
        fact, _, name = path.partition(".")
        return {
            "view": f"the three tanks are {'in' if value == 'here' else 'out of'} view",
            "levels": f"the water in tank {name}'s sight glass stands at mark {value}",
            "gauges": f"the needle of tank {name}'s gauge points to {value}",
            "valves": f"{_named(name)} is {value}, with its lever pointing {'up' if value == 'open' else 'right'}",
            "pumps": f"pump {name} is {value}, with its lamp {'green' if value == 'running' else 'dark'}",
        }[fact]

    # Scripts

    def recipe_transfers(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self._operate(LINES[1:3], rng) for _ in range(steps))

    def recipe_throughput(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self._operate(LINES, rng) for _ in range(steps))

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        """The camera leaves at the first chance that water will go on moving for all three steps."""
        has_left = False
        for left in range(steps - 3, 0, -1):
            if not has_left and left < steps - 4 and (self._keeps_moving(self.now) or left == 1):
                has_left = True
                yield from (LookAway(), Wait(), LookBack())
            ready = [each for each in self._smooth(LINES) if self._keeps_moving(rules.after(self.now, each))]
            yield one_of(ready, rng) if ready and not has_left else self._operate(LINES, rng)

    def recipe_interlocks(self, steps: int, rng: Rng) -> Iterator[Action]:
        return islice(self._try_interlocks(rng), steps)

    def _try_interlocks(self, rng: Rng) -> Iterator[Action]:
        """A pump with little supply is tried after each change of its interlock, and now and then so is the other."""
        while True:
            low = [pump for pump in PUMPS if 0 < self.now.levels[SUPPLY[pump]] < LEAST_TO_START]
            pump = one_of(low or PUMPS, rng)
            for _ in range(2):
                yield flipped(self.now, pump)
                others = [each for each in PUMPS if each != pump and rng.random() < 0.4]
                for tried in (*others, pump):
                    yield Start(pump=tried)
                    yield from [Stop(pump=tried)] * (self.now.pumps[tried] == "running")

    def _operate(self, lines: Sequence[Line], rng: Rng) -> Action:
        """Mostly, an action after which a level changes."""
        is_flowing = flowed(self.now) != self.now and not _stalls(self.now)
        smooth = [*self._smooth(lines), *[Wait()] * is_flowing]
        moving = [each for each in smooth if isinstance(each, Wait) or self._levels_after(each) != self.now.levels]
        return one_of((moving if rng.random() < 0.7 else []) or smooth or list(self._on(lines)), rng)

    def _on(self, lines: Sequence[Line]) -> dict[Action, types.State]:
        """The actions that move a lever or a lamp of these lines, and the plant just after each."""
        parts = {part for line in lines for part in (line.valve, line.pump) if part}
        outcomes = {each: operated(self.now, each) for each in _OPTIONS if parts & {value for _, value in each}}
        return {each: state for each, state in outcomes.items() if not isinstance(state, str) and state != self.now}

    def _smooth(self, lines: Sequence[Line]) -> list[Action]:
        return [action for action, state in self._on(lines).items() if not _stalls(state)]

    def _levels_after(self, action: Action) -> dict[Tank, int] | None:
        state = rules.after(self.now, action)
        return None if isinstance(state, str) else state.levels

    def _keeps_moving(self, state: types.State | str) -> bool:
        if isinstance(state, str):
            return False
        steps = [state, flowed(state), flowed(flowed(state))]
        return steps[0] != steps[1] and not any(map(_stalls, steps))

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: (filled(state, wrong) for wrong in _off(state, 1)))

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: (filled(state, wrong) for wrong in _off(state, -1)))

    def fault_gauge_disagrees(self, action: Action, rng: Rng) -> bool:
        """Either the needle or the sight glass is one mark out."""

        def disagreeing(state: types.State) -> Iterator[types.State]:
            for wrong in (filled(state, each) for each in _off(state, -1, 1)):
                yield from (state.model_copy(update={part: getattr(wrong, part)}) for part in ("levels", "gauges"))

        return self.slip(action, rng, disagreeing)

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """One lamp is wrong."""
        return self.slip(action, rng, lambda state: _toggled(state, "pumps", ("running", "stopped")))

    def fault_lever_turned(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: _toggled(state, "valves", ("open", "closed")))

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        if not (isinstance(action, Start) and action.pump in self.now.switched):
            return False
        old = self.now.interlocks | {action.pump: flipped(self.now, action.pump).to}
        by_old_rule = rules.after(self.now.model_copy(update={"interlocks": old}), action)
        return self.slip(action, rng, lambda state: [by_old_rule])


def _named(valve: Valve | str) -> str:
    return f"valve {valve}" if valve.startswith("V") else f"the {valve} valve"


def _permit(pump: Pump) -> str:
    return f"lets it start only if tank {SUPPLY[pump]} stands at mark {LEAST_TO_START} or higher"


def _interlock(pump: Pump, mode: str) -> str:
    return f"{pump}'s interlock is {mode}, and {_permit(pump) if mode == 'armed' else 'lets it start at any level'}"


def _stalls(state: State) -> bool:
    return any(is_on(state, line) and is_stalled(state, line) for line in LINES)


def _off(state: State, *errors: int) -> list[dict[Tank, int]]:
    return [
        {tank: mark + error} for tank, mark in state.levels.items() for error in errors if 0 <= mark + error <= FULL
    ]


def _toggled(state: State, field: str, values: tuple[str, str]) -> list[State]:
    parts = getattr(state, field)
    return [state.model_copy(update={field: parts | {name: value}}) for name in parts for value in values]
