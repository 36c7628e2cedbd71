"""`dualexam prepare`."""

import logging

from . import options as o
from .output import show_json
from .selecting import AcrossTracks
from .sharing import sharing


@sharing
def prepare(
    agent: o.Agents = None,
    generator: o.Generators = None,
    judge: o.Judges = None,
    config: o.Configs = None,
    *,
    chosen: AcrossTracks,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Cache weights and renders, for machines with no internet.

    It fetches the local models that are named and the networks of the cases' metrics, and draws the cases' scenes.
    """
    from ..exams import preparing
    from ..exams.config import ROLES
    from .progress import watching

    cases = chosen.cases()
    names = [(role, name) for role, own in zip(ROLES, (agent, generator, judge), strict=True) for name in own or ()]
    items = []
    with watching():
        for item in preparing.prepare(cases, config or (), names):
            items.append(item)
            level = logging.WARNING if item.problem else logging.INFO
            logging.getLogger(__name__).log(level, "%s: %s: %s", item.kind, item.name, item.problem or "cached")
    failed = [item.name for item in items if item.problem]
    if as_json:
        show_json(prepared=[item._asdict() for item in items])
    elif failed:
        print(f"Cached {len(items) - len(failed)} of {len(items)}. Not cached: {', '.join(failed)}.")
    else:
        print(f"Cached {len(items)} of {len(items)}." if items else "These cases and models need nothing cached.")
        print("Where there is no internet, use the same HF_HOME and DUALEXAM_CACHE, and set HF_HUB_OFFLINE=1.")
    return 1 if failed else 0
