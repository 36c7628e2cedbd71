"""The base class of wrapped gymnasium environments."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import gymnasium

from dualexam.core import Action, Environment, UnsupportedError
from dualexam.core.base import JsonObject

from . import observations, types


class GymWrapper(Environment):
    """Makes, resets, steps and closes a gymnasium environment, and keeps its results as the state."""

    version = 1
    Initial, State = types.Initial, types.State
    has_oracle, runs_named_code = False, True
    distributions: ClassVar[tuple[str, ...]] = ()
    """The installed packages that the wrapped environment comes from."""
    initial: types.Initial
    observation: Any
    """The wrapped environment's last observation, for plays to read."""
    _gym: gymnasium.Env[Any, Any] | None = None

    @classmethod
    def packages(cls, initial: JsonObject) -> Sequence[str]:
        return cls.distributions

    @property
    def gym(self) -> gymnasium.Env[Any, Any]:
        """The wrapped environment, which is made when it is first needed. Plays may read it."""
        if self._gym is None:
            self._gym = self.make()
        return self._gym

    @abstractmethod
    def make(self) -> gymnasium.Env[Any, Any]:
        """Create the gymnasium environment."""

    @abstractmethod
    def as_action(self, value: Any) -> Action:
        """Convert a value that a play yields into an action."""

    def begin(self) -> None:
        seed = self.np_random_seed % 2**31
        self.observation, info = self.gym.reset(seed=seed, options=self.initial.options)
        self._state = types.State(info=self._stored_info(info))

    def advance(self, *natives: Any) -> None:
        """Step the wrapped environment with each native action, until its episode ends.

        One dualexam action may stand for several native ones, and their rewards are added.
        """
        earned, before = 0.0, self._state.total_reward
        for native in natives:
            self.observation, reward, terminated, truncated, info = self.gym.step(native)
            earned += float(reward)
            self._state = types.State(
                reward=earned,
                total_reward=before + earned,
                terminated=bool(terminated),
                truncated=bool(truncated),
                info=self._stored_info(info),
            )
            self.terminated = bool(terminated or truncated)
            if self.terminated:
                break

    def state(self) -> types.State:
        return self._state

    def play_oracle(self, seat: str) -> Iterator[Action]:
        raise UnsupportedError("its spec gives no `oracle` under `initial.plays`")

    def close(self) -> None:
        gym, self._gym = self._gym, None
        if gym is not None:
            gym.close()

    def _stored_info(self, info: Mapping[str, Any]) -> dict[str, Any]:
        return observations.info_as_json(
            {key: value for key, value in info.items() if key not in self.initial.omit_info}
        )
