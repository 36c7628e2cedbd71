"""Small copies of the learned example's specs."""

import re
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/learned"


def write_small_specs(steps=7):
    """Write the meadow's three specs into the folder `specs`, with one case each and a script of two steps."""
    Path("specs").mkdir()
    for spec in (EXAMPLE / "specs").iterdir():
        text = re.sub(r"cases: \d+", "cases: 1", spec.read_text()).replace("../", f"{EXAMPLE}/")
        Path("specs", spec.name).write_text(
            text.replace("steps: 6", "steps: 2").replace("steps: 10", f"steps: {steps}")
        )
