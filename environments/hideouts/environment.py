"""The hideouts as an environment: its words, its script and its faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Count, Swatch
from dualexam.core.probes import Box
from dualexam.core.reveal import Contents
from dualexam.core.tasks import Task, number_word

from .._shared.scenes import Cast, Layout, Moment, Staged, one_of
from . import rules, staging, types
from .types import THINGS, Add, Hide, Open, Remove, Swap, Wipe

_OPENS = {
    "box": "swings the lid of {} wide open",
    "tin": "takes the lid off {} and lays it behind",
    "drawer": "pulls {} all the way out",
    "cup": "lifts {} off its coaster and stands it behind",
}
_CLOSES = {
    "box": "shuts {} box",
    "tin": "puts the lid on {} tin",
    "drawer": "pushes {} drawer shut",
    "cup": "covers {} coaster with its cup",
}


class Hideouts(Staged[types.State]):
    """You sit at a table with containers on it, in which things can be hidden."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Hide, Wipe, Swap, Add, Remove, Open)}
    scene = Path(__file__).with_name("scene.xml")
    here = away = staging.HERE
    reach = 0.6
    cast = Cast(jointed=["box *", "tin *", "drawer *", "cup *"], has_visitor=True)
    initial: types.Initial

    def begin(self) -> None:
        """Twins draw the same room and the same poses, so that once all is hidden their frames are the same."""
        own = self.np_random
        self._np_random = np.random.default_rng(self.sharing.seed) if self.sharing else own
        super().begin()
        self._np_random = own

    def deal(self, rng: Rng) -> types.State:
        turn = self.sharing.number + self.sharing.place if self.sharing else int(rng.integers(3))
        self._deal = dealt = rules.deal(self.initial, rng, turn)
        named, (target, *others) = self._named(dealt.asked), map(_in_words, dealt.answers)
        task = Task(operation=_OPENS[self.initial.container].format(named), object=named, target=target, others=others)
        state = types.State(
            hideouts={},
            in_sight=dict.fromkeys(self.initial.things, "unseen"),
            contents={place: {} for place in self.initial.places},
            asked=dealt.asked,
            task=task,
        )
        return rules.changed(state, laid_out=dealt.laid_out, opened=self.initial.places)

    def after(self, state: types.State, action: Action) -> types.State | str:
        return rules.after(state, action)

    def options(self, state: types.State) -> Iterable[Action]:
        return Hide(), *(Open(place=place) for place in self.initial.places)

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment, self.initial.container)

    def probes(self) -> Sequence[Count | Swatch]:
        return staging.probes(self.initial)

    def busy(self) -> Sequence[Box]:
        return [staging.busy(self.initial)]

    def tell(self, action: Action) -> str:
        container, each = self.initial.container, "each" if len(self.initial.places) > 1 else "the"
        match action:
            case Hide():
                into = "on the coaster of" if container == "cup" else "into"
                laid, closes = self.now.laid_out.items(), _CLOSES[container].format(each)
                if not any(sum(things.values()) for _, things in laid):
                    return f"A hand puts nothing away. It {closes} while that is still empty, and leaves."
                puts = ", ".join(f"{_in_words(things)} {into} {self._named(place)}" for place, things in laid)
                return f"A hand puts {puts}. Then it {closes}, and leaves."
            case Swap():
                swaps = ". Then ".join(f"the {one} and the {other} {container} swap" for one, other in action.pairs)
                return f"Pushed by a hand, {swaps}. Each slides with all that it holds, and is never opened or lifted."
            case Add():
                does = f"slips another of the same things into {self._named(action.place)}"
            case Remove():
                does = f"slips a thing out of {self._named(action.place)} and takes it away"
            case Open():
                opens = _OPENS[container].format(self._named(action.place))
                return f"A hand {opens}, and leaves. The shot ends on a clear view of what is there."
            case _:
                return f"A hand wipes the front of the table with a cloth, and leaves {each} {container} shut."
        return f"From behind, a closed fist {does}. No contents can be seen at any time, and it looks shut throughout."

    def say(self, path: str, value: JsonValue) -> str:
        group, name, *rest = path.split(".")
        if group == "in_sight":
            return f"{'a lining' if name == 'lining' else f'a {THINGS[name]} {name}'} is {value}"
        if rest[0] == "things":
            return f"{self._named(name)} shows {value} of the {THINGS[rest[1]]} {rest[1]}s"
        return f"the {rest[0]} of {self._named(name)} is {value}"

    def _named(self, place: str) -> str:
        return f"the {f'{place} ' * (len(self.initial.places) > 1)}{self.initial.container}"

    def recipe_shots(self, steps: int, rng: Rng) -> Iterator[Action]:
        """The setup, the gap and the reveal."""
        return iter((Hide(), self._deal.gap, Open(place=self._deal.asked)))

    # Faults

    def fault_wrong_state(self, action: Action, rng: Rng) -> bool:
        return self._open(action, one_of(self._deal.answers[1:], rng))

    def fault_guess(self, action: Action, rng: Rng) -> bool:
        return self._open(action, one_of(sorted(self._deal.answers, key=str), rng))

    def fault_unreadable(self, action: Action, rng: Rng) -> bool:
        return self._open(action, self._deal.answers[0], draped=True)

    def _open(self, action: Action, inside: Contents, draped: bool = False) -> bool:
        if isinstance(action, Open):
            self.now = rules.changed(self.now, contents=self.now.contents | {action.place: inside}, draped=draped)
            self.become(rules.changed(self.now, opened=(action.place,)), action)
        return isinstance(action, Open)


def _in_words(contents: Contents) -> str:
    ((thing, count),) = contents.items()
    return f"{number_word(count)} {THINGS[thing]} {thing}{'s' * (count > 1)}" if count else "nothing"
