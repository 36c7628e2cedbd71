"""Runs web pages in a real Chromium, for environments. This package can be imported without Playwright.

There are two ways to use it. A `LiveScreen` keeps one page open for a whole episode, and suits agent environments. A
`Tab` is a plain value that holds a site and its state, and suits shadows: any browser page can be put into that state.
"""

from .chromium import BrowserError, missing
from .messages import HttpRequest, HttpResponse
from .screen import ElementLocation, LiveScreen
from .static_site import InputEvent, KeyPress, MouseClick, StaticSite, as_controls, key_presses
from .tab import Tab

__all__ = [
    "BrowserError",
    "ElementLocation",
    "HttpRequest",
    "HttpResponse",
    "InputEvent",
    "KeyPress",
    "LiveScreen",
    "MouseClick",
    "StaticSite",
    "Tab",
    "as_controls",
    "key_presses",
    "missing",
]
