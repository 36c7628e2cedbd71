"""Records the cases of each inventory whose version is new: python tests/freeze_inventory.py"""

from pathlib import Path
from typing import get_args

from dualexam import list_cases
from dualexam.core.inventory import inventory
from dualexam.core.words import Track

TRACKS = get_args(Track)


def frozen(track):
    return Path(__file__).parent / "data" / "inventories" / f"{track}-{inventory(track).version}.txt"


def listing(track):
    return sorted(f"{case.id} {case.hash[:16]}" for case in list_cases(track))


if __name__ == "__main__":
    for each in TRACKS:
        if not frozen(each).exists():
            frozen(each).write_text("\n".join(listing(each)) + "\n")
