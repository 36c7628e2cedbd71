"""Gives MiniWoB++ a browser that is offline and ends with this process. It is imported only when it is needed.

The driver is started here and not by Selenium, whose manager downloads drivers and sends usage statistics.
"""

import itertools
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator
from miniwob.action import ActionSpaceConfig
from miniwob.constants import ASCII_CHARSET, WEBDRIVER_SPECIAL_KEYS
from miniwob.reward import get_raw_reward
from miniwob.selenium_instance import SeleniumInstance
from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig

from .._shared.browser.chromium import OFFLINE_FLAGS, REPEATABLE_FLAGS, BrowserError

_FLAGS = (
    *("--headless", "--no-sandbox", "--remote-debugging-pipe", "--disable-dev-shm-usage", "--disable-smooth-scrolling"),
    *("--disable-background-networking", "--disable-component-update", "--disable-breakpad", "--window-size=500,400"),
    *OFFLINE_FLAGS,
    *REPEATABLE_FLAGS,
)
_UNTIL_STDIN_CLOSES = (
    'trap : TERM; exec 3<&0; { (read _; kill 0) <&3 >/dev/null & exec "$@"; }'
    ' | { trap "" TERM; cat; rm -rf "$TMPDIR"; }'
)
"""A shell script that runs the driver until its input closes, and then removes its temporary folder.

The browser inherits the pipe, so its profile is removed only after it has stopped writing there.
"""
_MODIFIER_PREFIXES = ("", "C-", "A-", "S-", "C-A-", "C-S-", "A-S-", "C-A-S-")
_KEYS = tuple(map("".join, itertools.product(_MODIFIER_PREFIXES, [*WEBDRIVER_SPECIAL_KEYS, *ASCII_CHARSET])))


def make(name: str, arguments: Mapping[str, Any], browser: str, driver: str, zoom: int) -> gymnasium.Env[Any, Any]:
    """Return the MiniWoB++ environment `name`, set up to use the given browser and driver programs."""

    def start_browser(task: Any) -> None:
        task.instance = _Instance(index=0, **task.instance_kwargs)
        task.instance.open(browser, driver, zoom)

    spec = gymnasium.spec(name)
    original: Any = load_env_creator(str(spec.entry_point))
    offline: Any = type(original.__name__, (original,), {"_hard_reset_instance": start_browser})
    actions = replace(ActionSpaceConfig.get_preset("all_supported"), allowed_keys=_KEYS, scroll_amount=100 // zoom)
    settings = {"action_space_config": actions, "reward_processor": get_raw_reward, "refresh_freq": 1}
    return gymnasium.make(replace(spec, entry_point=offline, disable_env_checker=True), **{**arguments, **settings})


class _Instance(SeleniumInstance):  # type: ignore[misc]
    """MiniWoB++'s browser instance, with a driver that this module starts and stops."""

    def open(self, browser: str, driver: str, zoom: int) -> None:
        """Start the driver and the browser, and load the task's page."""
        self.record_screenshots = False
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _UNTIL_STDIN_CLOSES, "sh", driver, "--port=0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | {"TMPDIR": tempfile.mkdtemp(prefix="miniwob-")},
            start_new_session=True,
        )
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in self._process.stdout or ())
            if (port := next(filter(None, ports), None)) is None:
                raise BrowserError(f"{driver} did not start")
            options, address = webdriver.ChromeOptions(), f"http://127.0.0.1:{port[1]}"
            options.binary_location = browser
            options.arguments.extend([*_FLAGS, f"--force-device-scale-factor={zoom}"])
            direct = ClientConfig(address, proxy=Proxy({"proxyType": ProxyType.DIRECT}), timeout=60)
            self.driver = webdriver.Remote(address, options=options, client_config=direct)
            self.driver.get(self.url)
        except BaseException:
            self.close()
            raise

    def step(self, *given: Any) -> None:
        """Take a step, and remove from its info the values that depend on the time."""
        super().step(*given)
        for timed in ("elapsed", "env_reward"):
            del given[-1][0][timed]

    def close(self) -> None:
        with self._process:
            self.died = True
