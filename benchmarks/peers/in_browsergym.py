"""Takes the steps that `browsing.py` gives it, and prints the CPU seconds of a step and of a reset."""

import json
import sys

from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.env import BrowserEnv
from browsergym.core.task import OpenEndedTask
from playwright.sync_api import BrowserType
from processes import cpu

job, launch = json.loads(sys.argv[1]), BrowserType.launch


def launch_ours(self, **options):
    """Its chat window takes no options, and must use the same Chromium and reach nothing but the proxy."""
    return launch(self, **options | {"executable_path": job["chromium"], "proxy": {"server": job["proxy"]}})


def plain(url: str) -> str:
    return "http://" + url.removeprefix("https://")


def code_for(action: dict) -> str:
    match action:
        case {"name": "click", "x": x, "y": y}:
            return f"mouse_click({x}, {y})"
        case {"name": "type", "text": text}:
            return f"keyboard_insert_text({text.rstrip()!r})" + "\nkeyboard_press('Enter')" * text.endswith("\n")
        case {"name": "scroll", "direction": direction, "notches": notches}:
            return f"scroll(0, {notches * (100 if direction == 'down' else -100)})"
        case {"name": "go_to", "url": url}:
            return f"goto({plain(url)!r})"
        case {"name": "back"}:
            return "go_back()"
    sys.exit(f"no translation for {action}")


BrowserType.launch = launch_ours
environment = BrowserEnv(
    OpenEndedTask,
    {"start_url": plain(job["start"]), "goal": "Follow the steps."},
    viewport={"width": 1280, "height": 720},
    slow_mo=0,
    action_mapping=HighLevelActionSet(["coord", "nav"]).to_python_code,
)
environment.reset()
before = cpu()
for _ in range(job["resets"]):
    environment.reset()
between = cpu()
for step in job["steps"]:
    seen = environment.step(code_for(step["action"]))[0]
    assert (seen["url"], seen["last_action_error"]) == (plain(step["url"]), ""), (step, seen["url"])
print(json.dumps([(cpu() - between) / len(job["steps"]), (between - before) / job["resets"]]))
environment.close()
