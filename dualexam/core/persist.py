"""What a spec of the persist suite says of itself."""

from typing import TYPE_CHECKING

from .words import Frozen

if TYPE_CHECKING:
    from .environment import Environment
    from .spec import Spec


class Persist(Frozen):
    """A spec's `persist`."""

    def fault(self, spec: "Spec", environment: "type[Environment]") -> str | None:
        """Why it does not fit the rest of its spec."""
        return None
