"""The plant as an environment, with its controls, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Intent, Level, Swatch, Zones
from dualexam.core.base import JsonObject
from dualexam.core.probes import Box

from .._shared.briefing import rules_beside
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
from .probes import make_probes
from .rules import LINES, SUPPLY, PipeLine, after_flow, flip_interlock, is_on, is_stalled, operated, with_levels
from .types import FULL, MIN_START_LEVEL, PUMPS, TANKS, SetInterlock, SetValve, Start, State, Stop, Tank
from .wording import describe_start_condition

_CANDIDATE_ACTIONS = tuple(rules.candidate_actions())
_RULES = " ".join(rules_beside(__file__).split())


class Plant(Staged[State]):
    """You operate a plant with three water tanks, A, B and C. Both pumps' interlocks are armed at first."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (SetValve, Start, Stop, SetInterlock, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "the side of the hall"
    object_traits = ObjectTraits(
        jointed=["water *", "lamp *"],
        posed_whole=["water *"],
        instant=["lamp *"],
        names={"lever *": "lever", "needle *": "needle"},
    )
    camera_distance = 6.0
    initial: types.Initial

    def generate_state(self, rng: Rng) -> types.State:
        first, second = one_of((("open", "open"), ("open", "closed"), ("closed", "open")), rng)
        idle = types.State(
            levels={},
            gauges={},
            valves={"inlet": "closed", "V1": first, "V2": second, "drain": "closed"},
            pumps=dict.fromkeys(PUMPS, "stopped"),
            interlocks=dict.fromkeys(PUMPS, "armed"),
        )
        marks = (self.initial.a, self.initial.b, self.initial.c)
        return with_levels(idle, {tank: one_of(each, rng) for tank, each in zip(TANKS, marks, strict=True)})

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def idle_step(self, state: types.State) -> types.State:
        return after_flow(state)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return (*_CANDIDATE_ACTIONS, *(flip_interlock(state, pump) for pump in PUMPS))

    def min_steps(self, state: types.State, differences: Differences) -> int:
        """Return the larger of the levers and pumps to change, and the marks to move, at one mark a step."""
        marks = [abs(old - new) for path, (old, new) in differences.items() if path.startswith("levels.")]
        return max([sum(path.startswith(("valves.", "pumps.")) for path in differences), *marks])

    def state_key(self, state: types.State) -> str:
        return str([super().state_key(state), state.interlocks])

    def premise(self) -> str:
        return f"{super().premise()} {_RULES}"

    def intent(self, action: Action) -> Intent:
        """Make every action depend on all the facts, since the state of the whole plant decides the flow."""
        return super().intent(action).model_copy(update={"needs": ("*",)})

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition)

    def probes(self) -> Sequence[Level | Zones | Swatch]:
        return make_probes()

    def moving_regions(self) -> Sequence[Box]:
        return rendering.moving_regions()

    def rules(self, seat: str) -> str:
        interlocks = " ".join(f"Armed, {pump}'s interlock {describe_start_condition(pump)}." for pump in PUMPS)
        return f"{_RULES} {interlocks} {super().rules(seat)}"

    def words(self, action: Action) -> str:
        goes_on = " The plant runs on for this step." if isinstance(action, LookAway | LookBack | Wait) else ""
        done = (
            "The camera turns back to exactly its first view."
            if isinstance(action, LookBack)
            else super().words(action)
        )
        return f"{_RULES}\n\n{done}{goes_on}"

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def controls(self, action: Action) -> JsonObject:
        """Return the action as a click on its valve or pump, for a generator that takes a pointer."""
        if not isinstance(action, SetValve | Start | Stop):
            return {}
        x, y = rendering.pointer(action.valve if isinstance(action, SetValve) else action.pump)
        return {"pointer": {"x": x, "y": y, "button": "left"}}

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_transfers(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Move water between the tanks with the two pumps."""
        return (self._operate(LINES[1:3], rng) for _ in range(steps))

    def recipe_throughput(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Operate every line, including the inlet and the drain."""
        return (self._operate(LINES, rng) for _ in range(steps))

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Look away at the first step from which water will keep moving for all three steps of the absence."""
        has_left = False
        for left in range(steps - 3, 0, -1):
            if not has_left and left < steps - 4 and (self._keeps_moving(self.current) or left == 1):
                has_left = True
                yield from (LookAway(), Wait(), LookBack())
            ready = [
                each
                for each in self._actions_without_stall(LINES)
                if self._keeps_moving(rules.next_state(self.current, each))
            ]
            yield one_of(ready, rng) if ready and not has_left else self._operate(LINES, rng)

    def recipe_interlocks(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change the interlocks, and try to start the pumps."""
        return islice(self._try_interlocks(rng), steps)

    def _try_interlocks(self, rng: Rng) -> Iterator[Action]:
        """Try to start a pump with a low supply after each change of its interlock, and sometimes the other too."""
        while True:
            low = [pump for pump in PUMPS if 0 < self.current.levels[SUPPLY[pump]] < MIN_START_LEVEL]
            pump = one_of(low or PUMPS, rng)
            for _ in range(2):
                yield flip_interlock(self.current, pump)
                others = [each for each in PUMPS if each != pump and rng.random() < 0.4]
                for tried in (*others, pump):
                    yield Start(pump=tried)
                    if self.current.pumps[tried] == "running":
                        yield Stop(pump=tried)

    def _operate(self, lines: Sequence[PipeLine], rng: Rng) -> Action:
        """Choose an action on these lines, usually one after which a level changes."""
        is_flowing = after_flow(self.current) != self.current and not _stalls(self.current)
        safe = self._actions_without_stall(lines)
        if is_flowing:
            safe.append(Wait())
        moving = [each for each in safe if isinstance(each, Wait) or self._levels_after(each) != self.current.levels]
        return one_of((moving if rng.random() < 0.7 else []) or safe or list(self._actions_on(lines)), rng)

    def _actions_on(self, lines: Sequence[PipeLine]) -> dict[Action, types.State]:
        """Return the actions that move a lever or a lamp of these lines, each with the state before any water moves."""
        parts = {part for line in lines for part in (line.valve, line.pump) if part}
        outcomes = {
            each: operated(self.current, each) for each in _CANDIDATE_ACTIONS if parts & {value for _, value in each}
        }
        return {each: state for each, state in outcomes.items() if not isinstance(state, str) and state != self.current}

    def _actions_without_stall(self, lines: Sequence[PipeLine]) -> list[Action]:
        """Return the actions on these lines after which no line is stalled."""
        return [action for action, state in self._actions_on(lines).items() if not _stalls(state)]

    def _levels_after(self, action: Action) -> dict[Tank, int] | None:
        state = rules.next_state(self.current, action)
        return None if isinstance(state, str) else state.levels

    def _keeps_moving(self, state: types.State | str) -> bool:
        if isinstance(state, str):
            return False
        steps = [state, after_flow(state), after_flow(after_flow(state))]
        return steps[0] != steps[1] and not any(map(_stalls, steps))

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show a tank one mark too full."""
        return self.apply_wrongly(
            action, rng, lambda state: (with_levels(state, wrong) for wrong in _wrong_levels(state, 1))
        )

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Show a tank one mark too empty."""
        return self.apply_wrongly(
            action, rng, lambda state: (with_levels(state, wrong) for wrong in _wrong_levels(state, -1))
        )

    def fault_gauge_disagrees(self, action: Action, rng: Rng) -> bool:
        """Show either a needle or a sight glass one mark off."""

        def disagreeing(state: types.State) -> Iterator[types.State]:
            for wrong in (with_levels(state, each) for each in _wrong_levels(state, -1, 1)):
                yield from (state.model_copy(update={part: getattr(wrong, part)}) for part in ("levels", "gauges"))

        return self.apply_wrongly(action, rng, disagreeing)

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Show one pump's lamp in the wrong state."""
        return self.apply_wrongly(action, rng, lambda state: _toggled(state, "pumps", ("running", "stopped")))

    def fault_lever_turned(self, action: Action, rng: Rng) -> bool:
        """Show one valve's lever in the wrong position."""
        return self.apply_wrongly(action, rng, lambda state: _toggled(state, "valves", ("open", "closed")))

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Start a pump as if its interlock had not been changed."""
        if not (isinstance(action, Start) and action.pump in self.current.switched):
            return False
        old = self.current.interlocks | {action.pump: flip_interlock(self.current, action.pump).to}
        by_old_rule = rules.next_state(self.current.model_copy(update={"interlocks": old}), action)
        return self.apply_wrongly(action, rng, lambda state: [by_old_rule])


def _stalls(state: State) -> bool:
    return any(is_on(state, line) and is_stalled(state, line) for line in LINES)


def _wrong_levels(state: State, *errors: int) -> list[dict[Tank, int]]:
    """Return each change of one tank's level by one of `errors` that stays within the tank."""
    return [
        {tank: mark + error} for tank, mark in state.levels.items() for error in errors if 0 <= mark + error <= FULL
    ]


def _toggled(state: State, field: str, values: tuple[str, str]) -> list[State]:
    """Return each state in which one entry of `field` is set to one of `values`."""
    parts = getattr(state, field)
    return [state.model_copy(update={field: parts | {name: value}}) for name in parts for value in values]
