"""The shop environment."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import get_args

import numpy as np
from pydantic import JsonValue

from dualexam.core import PLAYER, Action, Image, Intent, Observation, Reference, Shadow, View
from dualexam.core.base import JsonObject
from dualexam.media import images

from .._shared import browser
from .._shared.browser import InputEvent, Tab
from .._shared.intents import read_intents
from . import faults, scripts, types, wording
from .generation import draw_errand, draw_first_page, draw_store, pick
from .inputs import POINTER_START, inputs_for, last_click
from .probes import view_of
from .rendering import frames_between, pixels_of
from .scripts import EDITS, StepKind, shuffled_rounds
from .types import (
    MAX_QUANTITY,
    Add,
    PageState,
    Remove,
    Scroll,
    Search,
    SetFilter,
    SetMaxPrice,
    SetPerClick,
    SetResets,
    Sort,
    Wait,
)

_INTENTS = Path(__file__).with_name("intents.yaml")
_SORT_MENU = (612, 160, 336, 256)
"""The box of the open Sort menu, with its shadow."""


class Shop(Shadow):
    """One page of an online shop, for agents and as a shadow. The page's own script decides what an action does."""

    version = 1
    needs = ("browser",)
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Search, Sort, SetFilter, SetMaxPrice, Add, Remove, SetPerClick, SetResets, Scroll, Wait)}
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        from dualexam.vision import writing

        return browser.missing() + writing.missing()

    def begin(self) -> None:
        self.store = draw_store(int(self.np_random.integers(2**31)))
        self._show(draw_first_page(self.initial, self.store, self.np_random))
        self.errand = draw_errand(self.page, self.np_random, self.initial.errand)
        self._first = self._before = self._tab
        self._inputs: tuple[InputEvent, ...] = ()
        self._pointer = POINTER_START
        """The pointer's position before the last action."""
        self._has_sorted = False
        self._look: JsonObject = {}
        self._old_rules: dict[str, str] = {}

    @property
    def page(self) -> PageState:
        """The current state of the page."""
        return PageState.model_validate_json(self._tab.state)

    def _show(self, page: PageState) -> None:
        self._tab = Tab.in_state(self.store.site, page.model_dump())

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self._pointer = last_click(self._inputs, self._pointer)
        self._before, self._inputs, page = self._tab, (), self.page
        self._has_sorted = any(isinstance(action, Sort) for action in actions.values())
        for seat, action in actions.items():
            if reason := _refusal(action, page):
                return {seat: wording.sentence("refusals", reason, most=MAX_QUANTITY)}
            self._inputs = inputs_for(action)
            self._tab = self._tab.after(*self._inputs)
            if isinstance(action, SetPerClick | SetResets):
                rule = action.name.removeprefix("set_")
                self._old_rules[rule] = getattr(page, rule)
        return {}

    def observe(self, seat: str) -> Observation:
        return (self.frame(),)

    def state(self) -> types.State:
        return types.State(**self.page.model_dump(include=set(types.Seen.model_fields)), errand=self.errand)

    def rules(self, seat: str) -> str:
        return wording.briefing(self.errand, self.store)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        kinds: Sequence[StepKind] = [kind for kind in get_args(StepKind) if kind != "up"]
        return scripts.step(pick(kinds if self.page.view == "here" else ["up", "wait"], rng), self.page, rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        if self.page.per_click != "1":
            yield SetPerClick(items="1")
        yield from self.way() or ()

    def way(self) -> Sequence[Action] | None:
        """Return the actions that complete the errand, or None unless each click changes one item.

        The search comes first, because a search may reset the filters.
        """
        page, errand = self.page, self.errand
        way: list[Action] = [Scroll(to="top")] if page.view == "away" else []
        searches = page.query != errand.query
        ticks = dict.fromkeys(page.filters, "off") if searches and page.resets == "on" else page.filters
        if searches:
            way.append(Search(text=errand.query))
        if page.sort != errand.sort:
            way.append(Sort(order=errand.sort))
        way += [SetFilter(filter=name, to=tick) for name, tick in errand.filters.items() if ticks[name] != tick]
        for line, quantity in errand.quantities.items():
            lacking = quantity - page.cart[line].quantity
            way += [Add(line=line) if lacking > 0 else Remove(line=line)] * abs(lacking)
        return way if page.per_click == "1" else None

    def frame(self) -> Image:
        return self._tab.screenshot(self._look)

    def frames(self, count: int) -> Iterator[Image]:
        yield from map(images.encode, frames_between(self._before, self._inputs, self._pointer, self._look, count))
        yield self.frame()

    def arrays(self, count: int) -> Iterator[images.Pixels]:
        """Yield the pixels of `frames`, without the time that compression takes."""
        yield from frames_between(self._before, self._inputs, self._pointer, self._look, count)
        yield pixels_of(self.frame())

    def view(self) -> View:
        return view_of(self._first.screenshot({}), self.page.view == "away")

    def reference(self) -> Reference:
        """Return the true frame, and allow for the pointer and for a menu that drops down during the step."""
        return Reference(frame=self.frame(), has_visitor=True, overlays=(_SORT_MENU,) if self._has_sorted else ())

    def words(self, action: Action) -> str:
        return wording.prompt(action, self.store)

    def premise(self) -> str:
        return read_intents(_INTENTS).premise

    def intent(self, action: Action) -> Intent:
        return read_intents(_INTENTS).of(action).model_copy(update={"say": self.words(action)})

    def uncovers(self, action: Action) -> str:
        return wording.rule_in_force(action, self.page)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.fact(path, value, self.store)

    def controls(self, action: Action) -> JsonObject:
        return browser.as_controls(inputs_for(action))

    def vary(self, rng: np.random.Generator) -> None:
        """Draw other results, other lettering slightly out of place, and sometimes a caret and the pointer."""
        family, weight = pick([("Text", 400), ("Text", 600), ("sans-serif", 400)], rng)
        text: JsonObject = {
            "family": family,
            "scale": round(rng.uniform(0.89, 1.04), 2),
            "weight": weight,
            "nudge": f"{rng.integers(-3, 4)}px {rng.integers(-3, 4)}px",
        }
        self._look = {"text": text, "others": int(rng.integers(1, 400)), "caret": bool(rng.random() < 0.3)}
        if rng.random() < 0.5:
            self._look["pointer"] = [*last_click(self._inputs, self._pointer)]

    def fault_wrong_target(self, action: Action, rng: np.random.Generator) -> bool:
        """Click another control of the same kind."""
        others = [other for other in faults.other_targets(action) if not _refusal(other, self.page)]
        return bool(others) and not self.apply({PLAYER: pick(others, rng)})

    def fault_object_added(self, action: Action, rng: np.random.Generator) -> bool:
        """Take the action, and also tick a box."""
        return self._apply_with_fault(action, rng, faults.added)

    def fault_object_lost(self, action: Action, rng: np.random.Generator) -> bool:
        """Take the action, and lose a tick, a picture or a line of text."""
        return self._apply_with_fault(action, rng, faults.lost)

    def fault_object_recoloured(self, action: Action, rng: np.random.Generator) -> bool:
        """Take the action, and change the colour of a product in the cart."""
        return self._apply_with_fault(action, rng, faults.recoloured)

    def fault_one_character(self, action: Action, rng: np.random.Generator) -> bool:
        """Take the action, and change one character of a text or a number."""
        return self._apply_with_fault(action, rng, lambda page: faults.misspelt(page, rng))

    def fault_copy_left_stale(self, action: Action, rng: np.random.Generator) -> bool:
        """Take the action, but leave the second copy of a changed fact at its old value."""
        before = self.page
        return self._apply_with_fault(action, rng, lambda page: faults.stale(before, page))

    def fault_old_rule_kept(self, action: Action, rng: np.random.Generator) -> bool:
        """Follow the previous rule, while the page shows the new one."""
        rule = "resets" if isinstance(action, Search) else "per_click"
        if rule not in self._old_rules or not isinstance(action, Search | Add | Remove):
            return False
        before, right = self.page, self._tab.after(*inputs_for(action))
        self._show(faults.with_fault(before, (rule, self._old_rules[rule])))
        self.apply({PLAYER: action})
        self._show(faults.with_fault(self.page, (rule, getattr(before, rule))))
        return self._tab != right

    def _apply_with_fault(
        self, action: Action, rng: np.random.Generator, find: Callable[[PageState], list[faults.PageFault]]
    ) -> bool:
        self.apply({PLAYER: action})
        if found := find(self.page):
            self._show(faults.with_fault(self.page, pick(found, rng)))
        return bool(found)

    def recipe_typing(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Search, sort and set the maximum price."""
        return self._follow(shuffled_rounds(steps, ["search", "sort", "price", "search", "sort", "clear"], rng), rng)

    def recipe_filters(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Tick and untick filters, and set the maximum price."""
        return self._follow(shuffled_rounds(steps, ["tick", "tick", "untick", "tick", "untick", "price"], rng), rng)

    def recipe_cart(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Add items to the cart and remove them."""
        return self._follow(shuffled_rounds(steps, ["add", "add", "remove"], rng), rng)

    def recipe_per_click(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Change the cart, while the number of items per click keeps changing."""
        pattern: list[StepKind] = ["add", "per-click", "add", "sort", "remove", "per-click", "add"]
        return self._follow(list(islice(cycle(pattern), steps)), rng)

    def recipe_resets(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Search and tick filters, while the rule that a search resets the filters is turned on and off."""
        pattern: list[StepKind] = ["search", "tick", "resets", "search", "tick", "resets", "tick"]
        return self._follow(list(islice(cycle(pattern), steps)), rng)

    def recipe_scroll_back(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Make edits, and scroll to the bottom of the page and back between them."""
        return self._follow(scripts.with_scrolling(steps, rng), rng)

    def recipe_long_visit(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        """Mix every kind of edit with changes of both rules."""
        return self._follow(shuffled_rounds(steps, [*EDITS, "per-click", "resets"], rng), rng)

    def _follow(self, kinds: Sequence[StepKind], rng: np.random.Generator) -> Iterator[Action]:
        last = None
        for kind in kinds:
            yield (last := scripts.step_after(last, kind, self.page, rng))


def _refusal(action: Action, page: PageState) -> str | None:
    """Return the key of the message that refuses an action, or None if the action is allowed."""
    match action:
        case Wait():
            return None
        case Scroll():
            return "already" if (action.to == "top") == (page.view == "here") else None
        case _ if page.view == "away":
            return "away"
        case Add() if page.cart[action.line].quantity + int(page.per_click) > MAX_QUANTITY:
            return "full"
        case Remove() if page.cart[action.line].quantity == 0:
            return "empty"
        case SetFilter() if page.filters[action.filter] == action.to:
            return "already"
        case SetResets() if page.resets == action.to:
            return "already"
        case SetPerClick() if page.per_click == action.items:
            return "already"
    return None
