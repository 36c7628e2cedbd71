"""MiniWoB++ as a screen. Gestures are converted to its actions, and its clock is stopped."""

import io
import os
import shutil
from typing import Any

import gymnasium
import numpy as np
import PIL.Image

from dualexam.core import Action, Image, InputError, Screen
from dualexam.core.actions import parse_action
from dualexam.core.gestures import COMPUTER, KEYS, Click, Drag, Hover, Press, Scroll, Type
from dualexam.media.images import encode

from .._shared.browser.chromium import executable
from . import types
from .wrapper import GymWrapper

ZOOM = 3
"""How much the page is enlarged. MiniWoB++'s pages are 160 by 210 pixels, with lines of text only 10 pixels high."""
_STOP_THE_CLOCK = "clearTimeout(core.EP_TIMER); core.clearTimer(); document.body.style.caretAnimation = 'manual'"


class MiniWob(Screen, GymWrapper):
    """A MiniWoB++ task that the agent sees in screenshots and controls by gestures."""

    needs = ("browser",)
    size = (160 * ZOOM, 210 * ZOOM)

    @classmethod
    def suited_to(cls, initial: types.Initial) -> type["MiniWob"]:
        """Return this class. Raise `InputError` if `initial` asks for something that it does not support."""
        if "/flight." in initial.id:
            raise InputError("MiniWoB++'s flight tasks are not supported: they need a web server")
        if unused := {"action_names", "show"} & initial.model_fields_set:
            raise InputError(f"`{min(unused)}` does not apply to MiniWoB++, which is a screen")
        return cls

    @classmethod
    def missing(cls) -> list[str]:
        return [] if all(_programs()) else ["MiniWoB++ needs Chromium and its driver: apt install chromium-driver"]

    def make(self) -> gymnasium.Env[Any, Any]:
        from .miniwob_browser import make

        browser, driver = _programs()
        return make(self.initial.id.rpartition(":")[2], self.initial.arguments, str(browser), str(driver), ZOOM)

    def begin(self) -> None:
        super().begin()
        self._task.instance.driver.execute_script(_STOP_THE_CLOCK)

    def perform(self, action: Action) -> str | None:
        match action:
            case Click(button="left", holding=None, times=1 | 2):
                self.advance(self._at("CLICK" if action.times == 1 else "DBLCLICK", action.x, action.y))
            case Hover():
                self.advance(self._at("MOVE", action.x, action.y))
            case Drag():
                end = action.to_x, action.to_y
                self.advance(
                    self._at("MOUSEDOWN", action.x, action.y), self._at("MOVE", *end), self._at("MOUSEUP", *end)
                )
            case Scroll(direction="up" | "down"):
                self.advance(*[self._at(f"SCROLL_{action.direction.upper()}", action.x, action.y)] * action.notches)
            case Click() | Scroll():
                return "here there are only single and double left clicks, and scrolling up and down."
            case Type():
                self.advance(self._native("TYPE_TEXT", text=action.text))
            case Press():
                modifiers, key = action.chord
                chord = "".join(f"{each[0].upper()}-" for each in modifiers) + (f"<{key}>" if key in KEYS else key)
                if chord not in (keys := self._task.action_space_config.allowed_keys):
                    return f"{action.keys} cannot be pressed here."
                self.advance(*[self._native("PRESS_KEY", key=keys.index(chord))] * action.times)
            case _:
                self.advance(self._native("NONE"))
        return None

    def screenshot(self) -> Image:
        picture = PIL.Image.open(io.BytesIO(self._task.instance.driver.get_screenshot_as_png()))
        return encode(np.asarray(picture.convert("RGB").crop((0, 0, *self.size))))

    def caption(self) -> str:
        return str(self.observation["utterance"])

    def as_action(self, value: Any) -> Action:
        return value if isinstance(value, Action) else parse_action(value, {each.name: each for each in COMPUTER})

    @property
    def _task(self) -> Any:
        return self.gym.unwrapped

    def _at(self, kind: str, x: int, y: int) -> dict[str, Any]:
        return self._native(f"{kind}_COORDS", coords=np.array([x // ZOOM, y // ZOOM], np.float32))

    def _native(self, kind: str, **arguments: Any) -> dict[str, Any]:
        return {"action_type": self._task.action_space_config.action_types.index(kind), **arguments}


def _programs() -> tuple[str | None, str | None]:
    browser, driver = os.environ.get("MINIWOB_CHROME_BINARY"), os.environ.get("MINIWOB_CHROMEDRIVER")
    return shutil.which(browser) if browser else executable(), shutil.which(driver or "chromedriver")
