"""The clerk's jobs. Each has its world and its solver here, and its pages and wording under `pages`."""

from ..._shared.jobs import Job
from .basket import Basket
from .invoices import Invoices
from .owners import Owners
from .sourcing import Sourcing
from .travel import Travel

JOBS: dict[str, type[Job]] = {
    "sourcing": Sourcing,
    "basket": Basket,
    "invoices": Invoices,
    "travel": Travel,
    "owners": Owners,
}
