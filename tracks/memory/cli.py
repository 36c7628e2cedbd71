"""The command-line options for a revision, which `dualexam memory reveal` and `persist` share."""

from dataclasses import dataclass
from typing import Annotated

from typer import BadParameter, Option

_REVISE_HELP = "Draw the last shot K more times in each arm."
_ARMS_HELP = "With --revise: rewrite, answer-only, new-seeds, open-only or target-withheld. By default, all five."
_SELECTORS_HELP = "With --revise: oracle or target-blind. By default, both."
_REVISER_HELP = "With --revise: provider:model that rewrites prompts. By default, rules do."


@dataclass(frozen=True)
class Revising:
    """The options that ask for a revision, in which the last shot is drawn again from other prompts."""

    candidates: Annotated[int | None, Option("--revise", metavar="K", min=1, max=100, help=_REVISE_HELP)] = None
    arms: Annotated[list[str] | None, Option("--arm", metavar="NAME", help=_ARMS_HELP)] = None
    selectors: Annotated[list[str] | None, Option("--selector", metavar="NAME", help=_SELECTORS_HELP)] = None
    revisers: Annotated[list[str] | None, Option("--reviser", "--agent", metavar="NAME", help=_REVISER_HELP)] = None

    def options(self) -> dict[str, object]:
        """Return the options as a config's keys. Raises `BadParameter` or `InputError` if they are not valid."""
        from dualexam.core import InputError
        from dualexam.core.errors import unknown

        from .last_shot import ARMS, SELECTORS

        for kind, given, valid in (("arm", self.arms, ARMS), ("selector", self.selectors, SELECTORS)):
            if wrong := [name for name in given or () if name not in valid]:
                raise BadParameter(unknown(kind, wrong[0], valid), param_hint=f"--{kind}")
        if self.candidates is None and (self.arms or self.selectors or self.revisers):
            raise InputError("--arm, --selector and --reviser go with --revise K. Give that too, such as --revise 5.")
        chosen = {"candidates": self.candidates, "arms": self.arms, "selectors": self.selectors}
        return {"revise": {key: value for key, value in chosen.items() if value}} if self.candidates else {}
