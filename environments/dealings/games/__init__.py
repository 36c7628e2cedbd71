"""The games. Each has its rules here, and its text in `words/`."""

from ..game import AnyGame
from .aquifer import Aquifer
from .council import Council
from .fishery import Fishery
from .pact import Pact
from .patrols import Patrols
from .site import Site
from .suppliers import Suppliers
from .tenancies import Tenancies
from .weeds import Weeds

GAMES: dict[str, type[AnyGame]] = {
    "aquifer": Aquifer,
    "council": Council,
    "fishery": Fishery,
    "pact": Pact,
    "patrols": Patrols,
    "site": Site,
    "suppliers": Suppliers,
    "tenancies": Tenancies,
    "weeds": Weeds,
}
