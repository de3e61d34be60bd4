"""Many small worlds, stepped side by side."""

import itertools
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Ids, Table, ids, integer, integers, pack_ids, table
from ._errors import InvalidValueError
from ._float_mode import methods_in_default_float_mode
from ._settings import Path, Running, Simd, Source
from ._world import World

# One more than a batch holds, so that an endless list of seeds is refused.
TOO_MANY = 65_537
# Ctrl-C is not heard during a call of `play`.
MOST_TICKS = 1024


def fitted(name: str, value: ArrayLike, dtype: str, shape: tuple[int, ...]) -> bytes:
    array = integers(name, value, np.dtype(dtype))
    try:
        return np.broadcast_to(array, shape).tobytes()
    except ValueError:
        raise InvalidValueError(f"{name} has shape {array.shape}; expected {shape}") from None


def check_ticks(ticks: int, least: int) -> int:
    if not least <= (count := integer("ticks", ticks, "u4")) <= MOST_TICKS:
        raise InvalidValueError(f"ticks is {count}; expected {least} to {MOST_TICKS}")
    return count


@methods_in_default_float_mode
class Batch:
    """Many runs of one scenario, each with a seed of its own, stepped on all cores in one call.

    Each world gives the hashes that it would alone. Arrays have the world as their first axis.

    Attributes:
        groups: The ids of the units that each group starts with, which are the same in every world.
    """

    groups: dict[str, Ids]

    def __init__(
        self,
        scenario: Path,
        seeds: Iterable[int],
        *,
        scale: float = 1,
        overrides: Mapping[str, object] | None = None,
        threads: int | None = None,
        simd: Simd = "auto",
    ) -> None:
        """Starts a world for each of up to 65,536 seeds. See `World.from_scenario` for the rest."""
        if not isinstance(seeds, Iterable):
            raise InvalidValueError(f"seeds is {seeds!r}; expected a list, such as range(64)")
        listed = list(itertools.islice(seeds, TOO_MANY))
        packed = fitted("seeds", listed, "<u8", (len(listed),))
        source = Source.of(scenario, scale, overrides)
        self._batch = _native.Batch.start(source, packed, Running.of(threads, simd, [], False))
        self._running, self._size = Running.of(threads, simd, None, False), len(listed)
        self.groups = {name: ids(members) for name, members in self._batch.groups()}

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<enfilade.Batch of {self._size} worlds>"

    def step(self, ticks: int = 1) -> None:
        """Runs some ticks in every world. Many in one call are cheaper than in many."""
        self._batch.step(integer("ticks", ticks, "u4"))

    def reset(self, seeds: ArrayLike, worlds: ArrayLike | None = None) -> None:
        """Starts worlds afresh, each with a seed: all, or those that indices or a mask pick."""
        self._batch.reset(*self._resets(seeds, np.arange(self._size) if worlds is None else worlds))

    def _resets(self, seeds: ArrayLike, worlds: ArrayLike) -> tuple[bytes, bytes]:
        picked = np.asarray(worlds)
        if picked.dtype == bool and picked.shape == (self._size,):
            picked = np.flatnonzero(picked)
        return pack_ids("worlds", picked), fitted("seeds", seeds, "<u8", picked.shape)

    def state_hashes(self) -> list[str]:
        """Each world's `World.state_hash`."""
        return self._batch.state_hashes()

    def observe(self, units: ArrayLike) -> NDArray[np.float32]:
        """`World.observe` of the same units in each world. That of a dead one is all zeros."""
        data = self._batch.observe(pack_ids("units", units))
        return np.frombuffer(data, np.float32).reshape(self._size, *np.shape(units), _native.INPUTS)

    def act(self, pawns: ArrayLike, actions: ArrayLike) -> None:
        """Gives the same pawns in each world an action each, from 0 to 17. It skips the dead."""
        packed = pack_ids("pawns", pawns)
        self._batch.act(packed, fitted("actions", actions, "u1", (self._size, *np.shape(pawns))))

    def play(
        self,
        pawns: ArrayLike,
        actions: ArrayLike,
        ticks: int = 1,
        *,
        seeds: ArrayLike = (),
        worlds: ArrayLike = (),
    ) -> tuple[NDArray[np.float32], Table, NDArray[np.bool_]]:
        """Resets some `worlds` with `seeds`. In the others pawns act, and up to 1,024 ticks run.

        Gives what `observe` and `teams` then would, and whether each world has come to its last
        tick. It is much faster than the separate calls.
        """
        shape = (self._size, *np.shape(pawns))
        seen, teams, are_over = self._batch.play(
            pack_ids("pawns", pawns),
            fitted("actions", actions, "u1", shape),
            check_ticks(ticks, 0),
            *self._resets(seeds, worlds),
        )
        return (
            np.frombuffer(seen, np.float32).reshape(*shape, _native.INPUTS),
            table("team", teams).reshape(self._size, -1),
            np.frombuffer(are_over, bool),
        )

    def units(self, units: ArrayLike) -> Table:
        """`World.units` of the same units in each world. The row of a dead one is all zeros."""
        rows = table("unit", self._batch.units(pack_ids("units", units)))
        return rows.reshape(self._size, *np.shape(units))

    def teams(self) -> Table:
        """For each world and each of the 24 teams: its `units`, and their `health` with shields."""
        return table("team", self._batch.teams()).reshape(self._size, -1)

    def progress(self) -> Table:
        """Each world's `seed`, `tick`, `last_tick` and `is_decided`."""
        return table("progress", self._batch.progress())

    def world(self, index: int) -> World:
        """A copy of one world, to look into, save or play on."""
        copy = self._batch.world(integer("index", index, "u4"), self._running)
        return World._of(copy, self._running)
