"""Environments for PettingZoo and Gymnasium, which need the extra `learn`.

The agents are the `ai` pawns that a scenario starts with. Each has an observation of 128 numbers and
18 actions, and its team's reward. The manual's page on learning describes them.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    import gymnasium
    import pettingzoo
    from gymnasium.spaces import Box, Discrete, MultiDiscrete
    from gymnasium.utils.seeding import np_random
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
    from typing_extensions import Unpack
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; install enfilade with its extra `learn`") from None

from ._arrays import integer
from ._episodes import Episodes, Options
from ._errors import InvalidValueError, UnknownNameError
from ._native import ACTIONS, INPUTS
from ._settings import Path

__all__ = ["parallel_env", "single_env", "vector_env"]

Floats: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]

# No number in a world's state is larger.
BOUND = 1e12


def observation_space(*agents: int) -> Box:
    return Box(-BOUND, BOUND, (*agents, INPUTS), np.float32)


class Seeds:
    """One world's seeds: the one that it is given, and then some that are drawn from that."""

    def __init__(self) -> None:
        self._generator: np.random.Generator | None = None

    def next(self, given: int | None = None) -> int:
        if given is not None:
            given = integer("seed", given)
        if given is not None or self._generator is None:
            self._generator, _ = np_random(given)
        return int(self._generator.integers(2**63)) if given is None else given


class Parallel(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """See `parallel_env`."""

    metadata = {"name": "enfilade_v0", "render_modes": []}  # noqa: RUF012
    render_mode = None

    def __init__(self, episodes: Episodes) -> None:
        self._episodes, self._seeds, self.batch = episodes, Seeds(), episodes.batch
        self._indices = {name: index for index, name in enumerate(episodes.names)}
        self.possible_agents = list(episodes.names)
        self.agents: list[str] = []
        self.observation_spaces = {name: observation_space() for name in episodes.names}
        self.action_spaces: dict[str, Discrete[np.int64]] = {
            name: Discrete(ACTIONS) for name in episodes.names
        }
        self.state_space = Box(-BOUND, BOUND, (len(episodes.names) * INPUTS,), np.float32)

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        return self.action_spaces[agent]

    def state(self) -> Floats:
        """All agents' observations in a row, for a central critic."""
        return self._episodes.observe().ravel()

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Floats], dict[str, Info]]:
        self._episodes.reset(self._seeds.next(seed), np.arange(1))
        rows = zip(self.possible_agents, self._episodes.observe()[0], strict=True)
        observations = {name: row for name, row in rows if row[0]}
        self.agents = list(observations)
        return observations, {name: {} for name in self.agents}

    def step(self, actions: Mapping[str, int]) -> tuple[Info, Info, Info, Info, Info]:
        """An agent that is left out takes action 0."""
        if unknown := actions.keys() - self._indices.keys():
            raise UnknownNameError(f"there is no agent {next(iter(unknown))!r}")
        chosen = [integer("an action", actions.get(name, 0), "u1") for name in self._indices]
        (rows,), outcome = self._episodes.step([chosen])
        observations: Info = {}
        rewards: Info = {}
        terminations: Info = {}
        truncations: Info = {}
        infos: Info = {}
        for name in self.agents:
            row, team = rows[self._indices[name]], self._episodes.columns[self._indices[name]]
            observations[name], rewards[name] = row, float(outcome.rewards[0, team])
            terminations[name] = bool(outcome.terminations[0, team] or not row[0])
            truncations[name] = bool(outcome.truncations[0, team]) and not terminations[name]
            infos[name] = {"result": int(outcome.results[0, team])}
        self.agents = [
            name for name in self.agents if not (terminations[name] or truncations[name])
        ]
        return observations, rewards, terminations, truncations, infos


class Single(gymnasium.Env[Floats, ArrayLike]):
    """See `single_env`."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes, self._seeds, self.batch = episodes, Seeds(), episodes.batch
        self.observation_space = observation_space(len(episodes.names))
        self.action_space = MultiDiscrete([ACTIONS] * len(episodes.names))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self._episodes.reset(self._seeds.next(seed), np.arange(1))
        return self._episodes.observe()[0], {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        (seen,), (rewards, results, terminations, truncations) = self._episodes.step(action)
        info = {"result": results.item()}
        return seen, rewards.item(), terminations.item(), truncations.item(), info


class Vector(VectorEnv[Floats, ArrayLike, NDArray[Any]]):
    """See `vector_env`."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, episodes: Episodes) -> None:
        self._episodes, self.batch, self.num_envs = episodes, episodes.batch, len(episodes.batch)
        self._seeds = [Seeds() for _ in range(self.num_envs)]
        self._has_ended = np.zeros(self.num_envs, bool)
        self.single_observation_space = observation_space(len(episodes.names))
        self.single_action_space = MultiDiscrete([ACTIONS] * len(episodes.names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """One seed is the first world's, and the others count up from it."""
        seeds: Sequence[int | None]
        if seed is None or isinstance(seed, Sequence | np.ndarray):
            seeds = [None] * self.num_envs if seed is None else seed
        else:
            seeds = [integer("seed", seed) + index for index in range(self.num_envs)]
            super().reset(seed=seeds[0])
        mask = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs), bool)
        for name, shape in (("seed", (len(seeds),)), ("reset_mask", mask.shape)):
            if shape != (self.num_envs,):
                raise InvalidValueError(f"{name} has shape {shape}; expected ({self.num_envs},)")
        worlds = np.flatnonzero(mask)
        self._episodes.reset([self._seeds[it].next(seeds[it]) for it in worlds.tolist()], worlds)
        self._has_ended[worlds] = False
        return self._episodes.observe(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        worlds = np.flatnonzero(self._has_ended)
        seeds = np.array([self._seeds[world].next() for world in worlds.tolist()], np.uint64)
        seen, outcome = self._episodes.step(actions, seeds, worlds)
        columns: list[NDArray[Any]] = [column[:, 0] for column in outcome]
        rewards, results, terminations, truncations = columns
        infos = {"result": results, "_result": ~self._has_ended}
        self._has_ended = terminations | truncations
        return seen, rewards, terminations, truncations, infos


def parallel_env(
    scenario: Path, *, teams: Iterable[int] | None = None, **options: Unpack[Options]
) -> Parallel:
    """A PettingZoo environment, whose agents are named by group and number, as `red-tank_0` is.

    Args:
        scenario: One of `builtin_scenarios()`, or the path of a file.
        teams: Those whose pawns are agents, by default all. The others follow the scenario.
        options: `ticks` in a step, by default 8, and `scale`, `overrides`, `threads` and `simd`.
    """
    return Parallel(Episodes(scenario, 1, teams, options))


def single_env(scenario: Path, *, team: int = 0, **options: Unpack[Options]) -> Single:
    """A Gymnasium environment for one team, with a row of observations and an action for each pawn.

    The options are as for `parallel_env`.
    """
    return Single(Episodes(scenario, 1, [team], options))


def vector_env(
    scenario: Path, num_envs: int = 64, *, team: int = 0, **options: Unpack[Options]
) -> Vector:
    """Many of `single_env` in one `Batch`. A world starts afresh in the step after it has ended."""
    return Vector(Episodes(scenario, num_envs, [team], options))
