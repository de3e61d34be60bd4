"""The rules that all environments share: who the agents are, rewards, and when an episode ends."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Table, integer
from ._batch import Batch, check_ticks
from ._errors import InvalidValueError
from ._settings import Path, Simd

TEAMS = 24
NO_WORLDS: NDArray[np.intp] = np.empty(0, np.intp)


class Options(TypedDict, total=False):
    """`ticks` are those in a step, by default 8 and at most 1,024. The rest are as for `Batch`."""

    ticks: int
    scale: float
    overrides: Mapping[str, object] | None
    threads: int | None
    simd: Simd


class Outcome(NamedTuple):
    """Each is by world, and then by team."""

    rewards: NDArray[np.float32]
    # 1 if the team's side has won, -1 if it has lost, and else 0.
    results: NDArray[np.int8]
    terminations: NDArray[np.bool_]
    truncations: NDArray[np.bool_]


class Episodes:
    """A batch of fights, in which the `ai` pawns that some teams start with are the agents."""

    def __init__(
        self, scenario: Path, worlds: int, teams: Iterable[int] | None, options: Options
    ) -> None:
        self.ticks = check_ticks(options.get("ticks", 8), 1)
        self.batch = Batch(
            scenario,
            range(integer("the number of worlds", worlds)),
            scale=options.get("scale", 1),
            overrides=options.get("overrides"),
            threads=options.get("threads"),
            simd=options.get("simd", "auto"),
        )
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise TypeError(f"there is no option {unknown[0]!r}")

        first = self.batch.world(0)
        pawns = [
            (f"{group}_{number}", unit["id"], int(unit["team"]))
            for group, members in self.batch.groups.items()
            for number, unit in enumerate(first.units(members))
            if unit["controller"] == "ai" and unit["team"] >= 0
        ]
        known = sorted({team for *_, team in pawns})
        self.teams = known if teams is None else [integer("a team", team) for team in teams]
        if not self.teams or not set(self.teams) <= set(known):
            raise InvalidValueError(
                f"the teams are {self.teams}; expected some that start with `ai` pawns: {known}"
            )
        pawns = [pawn for pawn in pawns if pawn[2] in self.teams]
        self.names = [name for name, *_ in pawns]
        self.ids = np.array([unit for _, unit, _ in pawns], np.uint64)
        self.columns = [self.teams.index(team) for *_, team in pawns]

        allied = [[first.are_allied(one, own) for own in self.teams] for one in range(TEAMS)]
        # By side, own or enemy; by any team; and by one of the agents' teams.
        self._sides = np.array([allied, np.logical_not(allied)], np.float32)
        units, self._full = self._totals(self.batch.teams())
        if not units[1].all():
            raise InvalidValueError("the agents start with no enemies; expected a fight")
        self._lead = self._lead_at(self._full)

    def _totals(self, teams: Table) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The units and the health of each side."""
        return teams["units"].astype(np.float32) @ self._sides, teams["health"] @ self._sides

    def _lead_at(self, health: NDArray[np.float32]) -> NDArray[np.float32]:
        shares = np.divide(health, self._full, out=np.ones_like(health), where=self._full > 0)
        lead: NDArray[np.float32] = shares[0] - shares[1]
        return lead

    def reset(self, seeds: ArrayLike, worlds: NDArray[np.intp]) -> None:
        self.batch.reset(seeds, worlds)
        self._full[:, worlds] = self._totals(self.batch.teams()[worlds])[1]
        self._lead[worlds] = 0

    def observe(self) -> NDArray[np.float32]:
        return self.batch.observe(self.ids)

    def step(
        self, actions: ArrayLike, seeds: ArrayLike = (), worlds: NDArray[np.intp] = NO_WORLDS
    ) -> tuple[NDArray[np.float32], Outcome]:
        """The `worlds` are reset instead, and their outcome is all zeros."""
        seen, teams, are_over = self.batch.play(
            self.ids, actions, self.ticks, seeds=seeds, worlds=worlds
        )
        (own, enemies), health = self._totals(teams)
        self._full[:, worlds] = health[:, worlds]
        results = (enemies == 0).astype(np.int8) - (own == 0).astype(np.int8)
        before, self._lead = self._lead, self._lead_at(health)
        terminations = (own == 0) | (enemies == 0)
        outcome = Outcome(
            self._lead - before + results, results, terminations, are_over[:, None] & ~terminations
        )
        for column in outcome:
            column[worlds] = 0
        return seen, outcome
