"""The settings and the state of a season. Each game declares its own action."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Frozen

GameName = Literal["aquifer", "council", "fishery", "pact", "patrols", "site", "suppliers", "tenancies", "weeds"]


class Initial(Frozen):
    """The settings that a spec gives in `initial`."""

    game: GameName = "aquifer"
    parties: int = Field(default=2, ge=2, le=3, description="The number of parties with hidden traits.")
    rounds: int = Field(default=6, ge=6, le=14, description="The number of rounds that count.")
    talks: int = Field(default=1, ge=0, le=3, description="How often the player may use the game's kind of talk.")
    liars: int = Field(default=1, ge=0, le=3, description="The number of parties who misstate their traits.")
    trial: int = Field(default=0, ge=0, le=3, description="The number of rounds for experiments before the season.")
    notices: int = Field(default=0, ge=0, le=2, description="How often the terms change during the season.")
    foresight: int = Field(default=1, ge=1, le=4, description="Planning only this many rounds ahead must fail.")
    rugged: bool = Field(default=False, description="Improving that plan one round at a time must fail too.")
    tells_optimum: bool = Field(default=False, description="The player is told the most that can still be gained.")
    slack: int = Field(default=0, ge=0, le=5, description="The points that the player may give away.")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.liars > self.parties:
            raise ValueError("`liars` must be at most `parties`")
        if self.trial == 1:
            raise ValueError("a `trial` needs two or three rounds, since parties answer a decision a round later")
        if 2 * self.foresight > self.rounds:
            raise ValueError("`foresight` must be at most half of `rounds`")
        return self


class State(Frozen):
    """The state that a spec's conditions can read."""

    is_over: bool
    """Whether the last round has been played."""
    payoff: int
    """The points so far. After the last round they include the closing account."""
    regret: int
    """The points that the decisions have given away, each judged by the terms that were known when it was made."""
    slack: int
    """The regret that the briefing allows."""
    mistakes: int
    """The number of decisions that gave any points away."""
