"""The shop as an environment and as a shadow. What an action does is decided by the page's own script."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import get_args

import numpy as np
from pydantic import JsonValue

from dualexam.core import PLAYER, Action, Image, Intent, Observation, Reference, Shadow, View
from dualexam.core.intents import read_intents
from dualexam.core.words import JsonObject

from .._shared import browser
from .._shared.browser import Input, Tab
from . import hand, scripts, slips, types, wording
from .probes import view_of
from .scripts import EDITS, Kind, rounds
from .store import pick, store
from .types import (
    MOST,
    Add,
    Page,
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


class Shop(Shadow):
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
        self.store = store(int(self.np_random.integers(2**31)))
        self._show(scripts.first_page(self.initial, self.store, self.np_random))
        self.errand = scripts.errand(self.page, self.np_random, self.initial.errand)
        self._first = self._before = self._tab
        self._inputs: tuple[Input, ...] = ()
        self._pointer = hand.REST
        """Where it was before the last action."""
        self._look: JsonObject = {}
        self._old_rules: dict[str, str] = {}

    @property
    def page(self) -> Page:
        return Page.model_validate_json(self._tab.state)

    def _show(self, page: Page) -> None:
        self._tab = Tab.showing(self.store.site, page.model_dump())

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self._pointer = hand.last_click(self._inputs, self._pointer)
        self._before, self._inputs, page = self._tab, (), self.page
        for seat, action in actions.items():
            if reason := _why_not(action, page):
                return {seat: wording.sentence("refusals", reason, most=MOST)}
            self._inputs = hand.inputs_for(action)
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
        kinds: Sequence[Kind] = [kind for kind in get_args(Kind) if kind != "up"]
        return scripts.step(pick(kinds if self.page.view == "here" else ["up", "wait"], rng), self.page, rng)

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield from [SetPerClick(items="1")] * (self.page.per_click != "1")
        yield from self.way() or ()

    def way(self) -> Sequence[Action] | None:
        """One item a click. It searches first, since a search may reset the filters."""
        page, errand = self.page, self.errand
        way: list[Action] = [Scroll(to="top")] * (page.view == "away")
        searches = page.query != errand.query
        ticks = dict.fromkeys(page.filters, "off") if searches and page.resets == "on" else page.filters
        way += [Search(text=errand.query)] * searches + [Sort(order=errand.sort)] * (page.sort != errand.sort)
        way += [SetFilter(filter=name, to=tick) for name, tick in errand.filters.items() if ticks[name] != tick]
        for line, quantity in errand.quantities.items():
            lacking = quantity - page.cart[line].quantity
            way += [Add(line=line) if lacking > 0 else Remove(line=line)] * abs(lacking)
        return way if page.per_click == "1" else None

    def frame(self) -> Image:
        return self._tab.screenshot(self._look)

    def frames(self, count: int) -> Iterator[Image]:
        yield from hand.midway(self._before, self._inputs, self._pointer, self._look, count)
        yield self.frame()

    def view(self) -> View:
        return view_of(self._first.screenshot({}), self.page.view == "away")

    def reference(self) -> Reference:
        """A menu may drop down in the course of a step."""
        return Reference(frame=self.frame(), has_visitor=True)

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
        return browser.as_controls(hand.inputs_for(action))

    def vary(self, rng: np.random.Generator) -> None:
        """Other results, other lettering a little out of place, and perhaps a caret and the pointer."""
        family, weight = pick([("Text", 400), ("Text", 600), ("sans-serif", 400)], rng)
        text: JsonObject = {
            "family": family,
            "scale": round(rng.uniform(0.89, 1.04), 2),
            "weight": weight,
            "nudge": f"{rng.integers(-3, 4)}px {rng.integers(-3, 4)}px",
        }
        self._look = {"text": text, "others": int(rng.integers(1, 400)), "caret": bool(rng.random() < 0.3)}
        if rng.random() < 0.5:
            self._look["pointer"] = [*hand.last_click(self._inputs, self._pointer)]

    def fault_wrong_target(self, action: Action, rng: np.random.Generator) -> bool:
        """The click lands on another control of the same sort."""
        others = [other for other in slips.other_targets(action) if not _why_not(other, self.page)]
        return bool(others) and not self.apply({PLAYER: pick(others, rng)})

    def fault_object_added(self, action: Action, rng: np.random.Generator) -> bool:
        return self._then_slip(action, rng, slips.added)

    def fault_object_lost(self, action: Action, rng: np.random.Generator) -> bool:
        return self._then_slip(action, rng, slips.lost)

    def fault_object_recoloured(self, action: Action, rng: np.random.Generator) -> bool:
        return self._then_slip(action, rng, slips.recoloured)

    def fault_one_character(self, action: Action, rng: np.random.Generator) -> bool:
        return self._then_slip(action, rng, lambda page: slips.misspelt(page, rng))

    def fault_copy_left_stale(self, action: Action, rng: np.random.Generator) -> bool:
        before = self.page
        return self._then_slip(action, rng, lambda page: slips.stale(before, page))

    def fault_old_rule_kept(self, action: Action, rng: np.random.Generator) -> bool:
        """The page shows the new rule, and follows the one before it."""
        rule = "resets" if isinstance(action, Search) else "per_click"
        if rule not in self._old_rules or not isinstance(action, Search | Add | Remove):
            return False
        before, right = self.page, self._tab.after(*hand.inputs_for(action))
        self._show(slips.with_slip(before, (rule, self._old_rules[rule])))
        self.apply({PLAYER: action})
        self._show(slips.with_slip(self.page, (rule, getattr(before, rule))))
        return self._tab != right

    def _then_slip(self, action: Action, rng: np.random.Generator, find: Callable[[Page], list[slips.Slip]]) -> bool:
        self.apply({PLAYER: action})
        if found := find(self.page):
            self._show(slips.with_slip(self.page, pick(found, rng)))
        return bool(found)

    def recipe_typing(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        return self._follow(rounds(steps, ["search", "sort", "price", "search", "sort", "clear"], rng), rng)

    def recipe_filters(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        return self._follow(rounds(steps, ["tick", "tick", "untick", "tick", "untick", "price"], rng), rng)

    def recipe_cart(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        return self._follow(rounds(steps, ["add", "add", "remove"], rng), rng)

    def recipe_per_click(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        pattern: list[Kind] = ["add", "per-click", "add", "sort", "remove", "per-click", "add"]
        return self._follow(list(islice(cycle(pattern), steps)), rng)

    def recipe_resets(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        pattern: list[Kind] = ["search", "tick", "resets", "search", "tick", "resets", "tick"]
        return self._follow(list(islice(cycle(pattern), steps)), rng)

    def recipe_scroll_back(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        return self._follow(scripts.with_trips(steps, rng), rng)

    def recipe_long_visit(self, steps: int, rng: np.random.Generator) -> Iterator[Action]:
        return self._follow(rounds(steps, [*EDITS, "per-click", "resets"], rng), rng)

    def _follow(self, kinds: Sequence[Kind], rng: np.random.Generator) -> Iterator[Action]:
        last = None
        for kind in kinds:
            yield (last := scripts.step_after(last, kind, self.page, rng))


def _why_not(action: Action, page: Page) -> str | None:
    """The name of a refusal."""
    match action:
        case Wait():
            return None
        case Scroll():
            return "already" if (action.to == "top") == (page.view == "here") else None
        case _ if page.view == "away":
            return "away"
        case Add() if page.cart[action.line].quantity + int(page.per_click) > MOST:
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
