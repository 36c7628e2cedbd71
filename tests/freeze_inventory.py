"""Records the cases of each inventory whose version is new: python tests/freeze_inventory.py"""

from pathlib import Path

from dualexam.api import list_cases
from dualexam.loading.specs import inventory

TRACKS = ("agent", "wm", "pilot", "reveal", "persist", "revisit")


def frozen(track):
    return Path(__file__).parent / "data" / "inventories" / f"{track}-{inventory(track).version}.txt"


def listing(track):
    return sorted(f"{case.id} {case.hash[:16]}" for case in list_cases(track))


if __name__ == "__main__":
    for each in TRACKS:
        if not frozen(each).exists():
            frozen(each).write_text("\n".join(listing(each)) + "\n")
