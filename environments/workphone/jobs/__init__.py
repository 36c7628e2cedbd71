"""The phone's jobs. Each has its world and its solver here, and its screens and wording under `pages`."""

from ..._shared.jobs import Job
from .calls import Calls
from .cover import Cover
from .restock import Restock
from .rooms import Rooms

JOBS: dict[str, type[Job]] = {"cover": Cover, "calls": Calls, "restock": Restock, "rooms": Rooms}
