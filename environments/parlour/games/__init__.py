"""The games, each with its rules, its generator and its drawing."""

from ..game import Game
from .blackout import Blackout
from .crates import Crates
from .dominoes import Dominoes
from .four import Four
from .lock import Lock
from .pegs import Pegs
from .puppets import Puppets
from .reversi import Reversi
from .tumblers import Tumblers

GAMES: dict[str, type[Game]] = {
    "blackout": Blackout,
    "crates": Crates,
    "dominoes": Dominoes,
    "four": Four,
    "lock": Lock,
    "pegs": Pegs,
    "puppets": Puppets,
    "reversi": Reversi,
    "tumblers": Tumblers,
}
