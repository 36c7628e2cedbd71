"""How reveal is taken."""

from .conduct import Conduct

CONDUCT = Conduct()
