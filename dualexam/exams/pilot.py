"""How pilot is taken."""

from .conduct import Conduct

CONDUCT = Conduct()
