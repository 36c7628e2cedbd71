"""Sites in real Chromium, for environments. It imports without Playwright."""

from .chromium import BrowserError, missing
from .inputs import Click, Input, Press, as_controls, typing
from .site import Site
from .tab import Tab

__all__ = ["BrowserError", "Click", "Input", "Press", "Site", "Tab", "as_controls", "missing", "typing"]
