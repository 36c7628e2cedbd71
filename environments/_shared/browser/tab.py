"""A static site in one state, as a plain value. Results are cached, so the browser is asked only for new ones."""

import json
from dataclasses import dataclass
from functools import lru_cache

from pydantic import JsonValue

from dualexam.core import Image

from . import chromium
from .static_site import InputEvent, StaticSite


@dataclass(frozen=True)
class Tab:
    """A site together with the state of its page."""

    site: StaticSite
    state: str
    """The page's state, as JSON with sorted keys."""

    @classmethod
    def in_state(cls, site: StaticSite, state: JsonValue) -> "Tab":
        """Return a tab of `site` in the given state."""
        return cls(site, _canonical(state))

    def after(self, *inputs: InputEvent) -> "Tab":
        """Return the tab that results when the page's own scripts handle these input events."""
        return _after(self, inputs) if inputs else self

    def through(self, *inputs: InputEvent) -> tuple["Tab", ...]:
        """Return the tab after each of these input events. This is quicker than `after` for each in turn."""
        return _through(self, inputs) if len(inputs) > 1 else tuple(map(self.after, inputs))

    def screenshot(self, look: JsonValue = None) -> Image:
        """Return a picture of the page. `look` is passed to the page's `site.show`."""
        return _screenshot(self, _canonical(look))


def _canonical(value: JsonValue) -> str:
    return json.dumps(value, sort_keys=True)


@lru_cache(maxsize=8192)
def _after(tab: Tab, inputs: tuple[InputEvent, ...]) -> Tab:
    return Tab.in_state(tab.site, chromium.use(tab.site, lambda window: window.perform(tab.state, inputs)))


@lru_cache(maxsize=256)
def _through(tab: Tab, inputs: tuple[InputEvent, ...]) -> tuple[Tab, ...]:
    states = chromium.use(tab.site, lambda window: window.trace(tab.state, inputs))
    return tuple(Tab.in_state(tab.site, state) for state in states)


@lru_cache(maxsize=256)
def _screenshot(tab: Tab, look: str) -> Image:
    data = chromium.use(tab.site, lambda window: window.screenshot(tab.state, look))
    return Image.of(data, "image/png", width=tab.site.size[0], height=tab.site.size[1])
