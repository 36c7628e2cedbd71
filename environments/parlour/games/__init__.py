"""The games, each with its rules, its generator and its drawing."""

from ..game import Game
from .blackout import Blackout
from .clobber import Clobber
from .crates import Crates
from .dominoes import Dominoes
from .fold import Fold
from .four import Four
from .lock import Lock
from .puppets import Puppets
from .reversi import Reversi
from .snarl import Snarl
from .tumblers import Tumblers
from .vault import Vault

GAMES: dict[str, type[Game]] = {
    "blackout": Blackout,
    "clobber": Clobber,
    "crates": Crates,
    "dominoes": Dominoes,
    "fold": Fold,
    "four": Four,
    "lock": Lock,
    "puppets": Puppets,
    "reversi": Reversi,
    "snarl": Snarl,
    "tumblers": Tumblers,
    "vault": Vault,
}
