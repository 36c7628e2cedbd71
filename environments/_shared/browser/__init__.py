"""Sites in real Chromium, for environments. It imports without Playwright.

A `Tab` is a value that any page can be put into, for shadows. A `LiveScreen` keeps one page for a whole episode.
"""

from .chromium import BrowserError, missing
from .inputs import Click, Input, Press, as_controls, typing
from .messages import Request, Response
from .screen import LiveScreen, Spot
from .site import Site
from .tab import Tab

__all__ = [
    "BrowserError",
    "Click",
    "Input",
    "LiveScreen",
    "Press",
    "Request",
    "Response",
    "Site",
    "Spot",
    "Tab",
    "as_controls",
    "missing",
    "typing",
]
