"""How persist is taken."""

from .conduct import Conduct

CONDUCT = Conduct()
