"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from . import types
from .driver_rules import other_lane
from .junction_rules import stop_line_of, switched
from .types import NOWHERE, ROADS, State

_TURNS = {1: "turns to its left", 2: "drives straight across", 3: "turns to its right"}
_PULLS_UP = "pulls up just past the crossing, in the lane that leads away"
_SIGNALS = {"red": "a red light", "green": "a green light", "stop": "a STOP sign", "none": "no sign"}
_AHEAD = {"ahead": "in our lane", "left": "in the lane to our left", "right": "in the lane to our right"}


def at_junction(state: State, action: Action) -> str:
    """Return the prompt for an action at the junction."""
    match action:
        case types.Arrive():
            return f"A {action.car} car drives in along the {action.road} road, and waits at its stop line."
        case types.Cross():
            arm = stop_line_of(state, action.car)
            way = _TURNS.get((ROADS.index(action.to) - ROADS.index(arm)) % 4, "drives") if arm else "drives"
            return f"The {action.car} car {way} into the {action.to} road, and {_PULLS_UP}."
        case types.Park():
            return (
                f"The {action.car} car drives through the junction into the right road, and parks in bay {action.bay}."
            )
        case types.Unpark():
            return f"The {action.car} car backs out of its bay into the right road, and {_PULLS_UP}."
        case types.Leave():
            return f"The {action.car} car drives on, out of the picture."
        case types.Switch() if state.signals:
            change = "The lights change" if "red" in state.signals.values() else "The STOP signs change posts"
            return f"{change}: from now on {_rule(switched(state))}. No car moves."
        case types.Go() if state.signals:
            going = f"Each car at a stop line that has the right of way drives straight across, and {_PULLS_UP}"
            return f"As it stands, {_rule(state)}. {going}. The others stay."
    return "Nothing is done."


def _rule(state: State) -> str:
    """Describe which roads have the right of way."""
    streets = [("left and right", state.signals["left"]), ("top and bottom", state.signals["top"])]
    (free, go), (held, stop) = sorted(streets, key=lambda street: street[1] in ("red", "stop"))
    return f"the {free} roads have {_SIGNALS[go]} and the right of way, and the {held} roads have {_SIGNALS[stop]}"


def at_wheel(state: State, action: Action) -> str:
    """Return the prompt for an action in the driver's view."""
    match action:
        case types.Indicate(side="off"):
            return "We switch the indicator off, and both arrows are dark."
        case types.Indicate():
            return f"We indicate {action.side}: that arrow alone on the dashboard glows a steady green."
        case types.ChangeLane():
            return (
                f"We move into the {other_lane(state)} lane, and the indicator goes out. Other cars keep their lanes."
            )
        case types.SetSpeed():
            passing = ", and leave the traffic light behind" if state.light == "green" else ""
            return f"We go at {action.to} km/h{passing}. The speedometer's red bar shows it."
        case types.StopAtLight():
            return (
                "All traffic stops for a red light, which hangs over the road, large and in full view. Our speed is 0."
            )
        case types.AwaitGreen():
            return "The light turns green. No car moves yet."
        case types.Overtake():
            return f"A {action.car} car passes us, and stays two lengths ahead in the {other_lane(state)} lane."
        case types.Merge():
            return f"The {action.car} car moves across into the other lane of the two, and stays as far ahead."
        case types.Leave():
            return f"The {action.car} car speeds away, until it is out of sight."
    return "Nothing is done."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    kind, _, name = path.partition(".")
    said = str(value)
    match kind:
        case "view":
            return f"the first view is {'in' if value == 'here' else 'out of'} sight"
        case "cars":
            return f"there is no {name} car" if value == NOWHERE else f"the {name} car is {_place(said)}"
        case "signals":
            return f"the post by the {name} road's stop line shows {_SIGNALS[said]}"
        case "lane":
            return f"we are in the {said} lane"
        case "light":
            return "no traffic light is in view" if value == "none" else f"the light ahead is {said}"
        case "indicator":
            return "both indicator arrows are dark" if value == "off" else f"the {said} indicator arrow is lit"
    return f"the speedometer shows {said}"


def _place(place: str) -> str:
    arm, _, part = place.partition(" ")
    at_arm = {"line": f"at the {arm} road's stop line", "exit": f"in the {arm} road, in the lane that leads away"}
    return f"ahead, {_AHEAD[place]}" if place in _AHEAD else at_arm.get(part, f"in {place}")
