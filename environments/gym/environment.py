"""Wraps a gymnasium environment. Each spec gets its own subclass, with tools for its action space and its plays."""

import importlib
import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec, load_env_creator
from pydantic import ValidationError

from dualexam.core import PLAYER, Action, Environment, InputError, Observation
from dualexam.core.actions import ActionError
from dualexam.core.base import JsonObject
from dualexam.core.errors import describe, install_hint, unknown
from dualexam.core.plugins import load_function

from . import observations, types
from .miniwob import MiniWob
from .tools import ActionTools
from .wrapper import GymWrapper

_PACKAGES_IN_GYM_EXTRA = ("minigrid", "miniwob")
_render_lock = threading.RLock()
"""A lock for rendering.

Many environments draw with pygame, whose state is global: closing one shuts it down for all.
"""


class Gymnasium(GymWrapper):
    """The gymnasium environment that a spec names in `initial.id`."""

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        try:
            types.Initial.model_validate(initial)
        except ValidationError:  # The spec's own check names the line.
            return cls
        if "id" not in initial:
            raise InputError("`initial` needs the `id` of a gymnasium environment", code="bad_spec")
        with _render_lock:
            return _subclass_for(cls, json.dumps(initial), beside)

    @cached_property
    def tools(self) -> ActionTools:
        """The tools that stand for the wrapped environment's action space."""
        return ActionTools(self.gym.action_space, self.initial.action_names)

    def make(self) -> gymnasium.Env[Any, Any]:
        spec, arguments = _registered(self.initial.id), dict[str, Any](self.initial.arguments)
        if "render" in self.initial.show and "render_mode" not in arguments:
            maker = load_env_creator(spec.entry_point) if isinstance(spec.entry_point, str) else spec.entry_point
            modes = getattr(maker, "metadata", {}).get("render_modes", ["rgb_array"])
            if not (usable := [mode for mode in ("rgb_array", "ansi") if mode in modes]):
                raise InputError(f"`show` has render, and {spec.id} renders neither as rgb_array nor as ansi")
            arguments["render_mode"] = usable[0]
        return gymnasium.make(spec.id, **arguments)

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, action in actions.items():
            try:
                native = self.tools.to_native(action)
            except ActionError as error:
                return {seat: str(error)}
            self.advance(native)
        return {}

    def observe(self, seat: str) -> Observation:
        with _render_lock:
            values = {
                path: self.gym.render() if path == "render" else observations.value_at(self.observation, path)
                for path in self.initial.show
            }
        return tuple(
            part for path, value in values.items() for part in observations.to_parts(path.split(".")[-1], value)
        )

    def as_action(self, value: Any) -> Action:
        return self.tools.from_native(value)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        self.gym.action_space.seed(int(rng.integers(2**31)))
        return self.as_action(self.gym.action_space.sample())

    def close(self) -> None:
        with _render_lock:
            super().close()


@cache
def _subclass_for(base: type[GymWrapper], text: str, beside: Path) -> type[GymWrapper]:
    """Return the subclass for a spec, whose `initial` is given as the JSON `text`.

    The environment is tried once here, so that any problem shows before a run starts.
    """
    initial = types.Initial.model_validate_json(text)
    members: dict[str, Any] = {"replay": initial.replay}
    members["has_oracle"] = "oracle" in initial.plays or base.play_oracle is not GymWrapper.play_oracle
    members |= {f"play_{name.replace('-', '_')}": _play(given, beside) for name, given in initial.plays.items()}
    with _as_input_error(initial.id):
        if _registered(initial.id).namespace == "miniwob":
            base = MiniWob.suited_to(initial)
        with base(initial) as trial:
            assert isinstance(trial, GymWrapper)
            if isinstance(trial, Gymnasium):
                members["action_sets"] = {"default": trial.tools.actions}
                trial.start(0)
                trial.observe(PLAYER)
            for value in (value for given in initial.plays.values() if isinstance(given, tuple) for value in given):
                trial.as_action(value)
    members["distributions"] = _distributions(initial.id)
    return type(base.__name__, (base,), members)


def _distributions(name: str) -> tuple[str, ...]:
    """Return the installed packages that register an id and that implement it."""
    maker = _registered(name).entry_point
    modules = [name.rpartition(":")[0], maker if isinstance(maker, str) else getattr(maker, "__module__", "")]
    tops = {re.split("[.:]", module)[0] for module in modules}
    return tuple(sorted({each for top in tops for each in _installed().get(top, ())}))


_installed = cache(packages_distributions)


def _play(given: str | tuple[Any, ...], beside: Path) -> Callable[[GymWrapper, str], Iterator[Action]]:
    choose = load_function(given, beside=beside) if isinstance(given, str) else lambda world: given
    return lambda world, seat: map(world.as_action, choose(world))


def _registered(name: str) -> EnvSpec:
    module, _, name = name.rpartition(":")
    if module:
        importlib.import_module(module)
    if name not in gymnasium.registry:
        hint = "" if module else " If a package registers it, write the id as package:id."
        raise InputError(unknown("gymnasium id", name, gymnasium.registry) + hint, code="unknown_name")
    return gymnasium.registry[name]


@contextmanager
def _as_input_error(name: str) -> Iterator[None]:
    """Turn any error into an `InputError` that names the environment."""
    try:
        yield
    except InputError:
        raise
    except (ImportError, gymnasium.error.DependencyNotInstalled) as error:
        is_ours = getattr(error, "name", None) in _PACKAGES_IN_GYM_EXTRA
        hint = install_hint("gym") if is_ours else "Install the package that provides it."
        raise InputError(f"{name} cannot be loaded: {error}. {hint}", code="missing_dependency") from error
    except Exception as error:
        raise InputError(f"{name} does not work with this `initial`: {describe(error)}", code="bad_spec") from error
