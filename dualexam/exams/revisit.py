"""How revisit is taken."""

from .conduct import Conduct

CONDUCT = Conduct()
