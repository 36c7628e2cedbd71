"""A site in one state. It is a plain value: the browser is asked only for what has not been asked before."""

import json
from dataclasses import dataclass
from functools import lru_cache

from pydantic import JsonValue

from dualexam.core import Image

from . import chromium
from .inputs import Input
from .site import Site


@dataclass(frozen=True)
class Tab:
    site: Site
    state: str
    """As JSON, with its keys in order."""

    @classmethod
    def showing(cls, site: Site, state: JsonValue) -> "Tab":
        return cls(site, _canonical(state))

    def after(self, *inputs: Input) -> "Tab":
        """What the page's own scripts make of these real events."""
        return _after(self, inputs) if inputs else self

    def screenshot(self, look: JsonValue = None) -> Image:
        return _screenshot(self, _canonical(look))


def _canonical(value: JsonValue) -> str:
    return json.dumps(value, sort_keys=True)


@lru_cache(maxsize=8192)
def _after(tab: Tab, inputs: tuple[Input, ...]) -> Tab:
    return Tab.showing(tab.site, chromium.use(tab.site, lambda window: window.perform(tab.state, inputs)))


@lru_cache(maxsize=256)
def _screenshot(tab: Tab, look: str) -> Image:
    data = chromium.use(tab.site, lambda window: window.screenshot(tab.state, look))
    return Image.of(data, "image/png", width=tab.site.size[0], height=tab.site.size[1])
