"""Generates the setup of a case and of its twins."""

from typing import NamedTuple

from numpy.random import Generator as Rng

from dualexam.core import Action
from dualexam.core.reveal import Contents

from .._shared.scenes import one_of
from .rules import count_change, swapped
from .types import PLACES, Add, HideoutPlace, Initial, Remove, Swap, Wipe

_COUNTS = {"presence": (0, 1, 2), "count": (2, 3, 4), "addition": (2, 3, 4), "removal": (0, 1, 2)}
"""The three possible answers to each question about a number."""


class HidingSetup(NamedTuple):
    """The random choices of one case: what is laid out, the action in the gap, and the container that is opened."""

    laid_out: dict[str, Contents]
    gap: Action
    asked: HideoutPlace
    answers: list[Contents]
    """The possible contents of the opened container, with the true one first."""


def generate_setup(initial: Initial, rng: Rng, variant: int) -> HidingSetup:
    """Return the setup of a case.

    With the same `rng`, three consecutive values of `variant` give three different answers, and differ only in what is
    laid out.
    """
    asked, question = one_of(initial.places, rng), initial.question
    gap: Action
    if counts := _COUNTS.get(question):
        thing = one_of(initial.things, rng)
        answers = [{thing: counts[(variant + shift) % 3]} for shift in range(3)]
        gap = Add(place=asked) if question == "addition" else Remove(place=asked) if question == "removal" else Wipe()
        return HidingSetup({asked: {thing: answers[0][thing] - count_change(gap)}}, gap, asked, answers)
    answers = [{initial.things[(variant + shift) % 3]: 1} for shift in range(3)]
    first, second = (place for index in rng.permutation(3) if (place := PLACES[index]) != asked)
    pairs = {"swap": [(asked, first)], "shuffle": [(first, second), (asked, first)]}.get(question, [])
    final_contents: dict[str, Contents] = dict(zip((asked, first, second), answers, strict=True))
    gap = Swap(pairs=[sorted(pair, key=PLACES.index) for pair in pairs]) if pairs else Wipe()
    return HidingSetup(swapped(final_contents, pairs[::-1]), gap, asked, answers)
