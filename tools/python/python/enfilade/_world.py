"""Making, stepping, tracing and copying a world."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arms import Arms
from ._arrays import Table, exactly, integer, pack, table
from ._errors import BusyError
from ._float_mode import methods_in_default_float_mode
from ._native import Checkpoint
from ._pawns import Pawns
from ._scenery import Scenery
from ._settings import EventGroup, Path, Running, Simd, Source, existing, mask_names
from ._stats import Stats
from ._terrain import Terrain
from ._triggers import Triggers
from ._unit_types import UnitTypes
from ._units import Units


def paths(catalogs: Path | Iterable[Path]) -> list[str]:
    listed = [catalogs] if isinstance(catalogs, str | os.PathLike) else catalogs
    return [existing(path) for path in listed]


@methods_in_default_float_mode
class World(Units, Pawns, Arms, Scenery, Triggers):
    """Units and missiles, and the scenario that plays into them, if there is one.

    Commands take one entity or arrays of them, and act on all or on none. What is read is a NumPy
    structured array of the caller's own. In both, an id that is absent is 0, an index -1, a number
    NaN and a name "".

    A world serves one call at a time: one from another thread meanwhile raises `BusyError`.
    """

    _running: Running

    def __init__(
        self,
        catalogs: Path | Iterable[Path] | None = None,
        *,
        terrain: Terrain | None = None,
        seed: int = 0,
        tick_rate: float = 32,
        gravity: float = 9.8,
        least_damage: float = 0.5,
        longest_flight: float = 60,
        bounds: ArrayLike | None = None,
        threads: int | None = None,
        simd: Simd = "auto",
        event_mask: Iterable[EventGroup] | None = None,
        timing: bool = False,
    ) -> None:
        """Makes an empty world. The last four arguments do not affect what happens in it.

        Args:
            catalogs: Catalog XML and mover files, each layered on those before it. Without any
                the world has the built-in movers.
            terrain: The ground.
            seed: What all chance is drawn from.
            tick_rate: Ticks in a second.
            gravity: What bodies fall by, in cells a second squared.
            least_damage: The least that armour leaves of a blow.
            longest_flight: The seconds after which a missile expires.
            bounds: The least and the greatest corner, of shape (2, 3).
            threads: The most that a tick uses. The default is one for each core.
            simd: The instructions that it steps with.
            event_mask: As for `set_event_mask`.
            timing: Whether `stats` has the time of each stage.
        """
        if not isinstance(terrain, Terrain | None):
            raise TypeError(f"terrain must be a Terrain, not {type(terrain).__name__}")
        rules = {
            "catalogs": None if catalogs is None else paths(catalogs),
            "seed": integer("seed", seed),
            "tick_rate": exactly("tick_rate", tick_rate, ()),
            "gravity": exactly("gravity", gravity, ()),
            "least_damage": exactly("least_damage", least_damage, ()),
            "longest_flight": exactly("longest_flight", longest_flight, ()),
            "bounds": None if bounds is None else exactly("bounds", bounds, (2, 3)),
        }
        self._running = Running.of(threads, simd, event_mask, timing)
        ground = terrain._terrain if terrain else None
        self._world = _native.World.build(rules, ground, self._running)

    @classmethod
    def _of(cls, native: _native.World, running: Running) -> World:
        world = cls.__new__(cls)
        world._world, world._running = native, running
        return world

    @classmethod
    def from_scenario(
        cls,
        scenario: Path,
        *,
        seed: int | None = None,
        scale: float = 1,
        overrides: Mapping[str, object] | None = None,
        threads: int | None = None,
        simd: Simd = "auto",
        event_mask: Iterable[EventGroup] | None = None,
        timing: bool = False,
    ) -> World:
        """Starts a scenario, as `enfilade run` does. The last four arguments are as for `World`.

        Args:
            scenario: One of `builtin_scenarios()`, or the path of a file.
            seed: In place of the scenario's.
            scale: Multiplies the counts and the area.
            overrides: Values by dotted path, such as `{"launchers.flak.keep": 0}`. A str is read
                as `--set` reads it, and None removes the key.
        """
        running = Running.of(threads, simd, event_mask, timing)
        seed = None if seed is None else integer("seed", seed)
        source = Source.of(scenario, scale, overrides)
        return cls._of(_native.World.start(source, seed, running), running)

    @classmethod
    def load(
        cls,
        save: bytes | bytearray | memoryview,
        *,
        threads: int | None = None,
        simd: Simd = "auto",
        event_mask: Iterable[EventGroup] | None = None,
        timing: bool = False,
    ) -> World:
        """Goes on from the bytes of `save` or of `enfilade run --save`. See `World` for the rest."""
        running = Running.of(threads, simd, event_mask, timing)
        return cls._of(_native.World.load(bytes(memoryview(save)), running), running)

    @classmethod
    def from_replay(
        cls,
        replay: bytes | bytearray | memoryview,
        *,
        threads: int | None = None,
        simd: Simd = "auto",
        event_mask: Iterable[EventGroup] | None = None,
        timing: bool = False,
    ) -> World:
        """Plays the bytes of `replay` or of `enfilade run --record`. See `World` for the rest.

        The world steps, seeks, saves and is read, and takes no commands.
        """
        running = Running.of(threads, simd, event_mask, timing)
        return cls._of(_native.World.play(bytes(memoryview(replay)), running), running)

    def seek(self, tick: int) -> None:
        """Takes a world that plays a replay forward or back, until so many ticks are complete."""
        self._world.seek(integer("tick", tick))

    def start_recording(self, hash_interval: int = 32) -> None:
        """Begins a replay. It notes the hash once in so many ticks, or with 0 only at its end."""
        self._world.start_recording(integer("hash_interval", hash_interval, "u4"))

    def stop_recording(self) -> None:
        """Drops what was recorded."""
        self._world.stop_recording()

    def replay(self) -> bytes:
        """A replay file of all that is recorded so far."""
        return self._world.replay()

    def add_unit_types(
        self, names: str | Iterable[str] = (), catalogs: Path | Iterable[Path] = ()
    ) -> UnitTypes:
        """Adds the weapons and munitions of some types, or by default of all the built-in ones.

        A name is looked for in the catalogs first. The world must have the movers that it fires.
        """
        listed = [names] if isinstance(names, str) else list(names)
        return UnitTypes(_native.UnitTypes.add(self._world, paths(catalogs), listed))

    def save(self) -> bytes:
        """The whole world and its scenario, in a form that loads on any machine."""
        return self._world.save()

    def step(self, ticks: int = 1) -> None:
        """Runs ticks without the GIL. `events` and the other reports then cover them all.

        Ctrl-C stops it between two ticks. The world can go on, and has the events so far.
        """
        self._world.step(integer("ticks", ticks))

    def set_event_mask(self, event_mask: Iterable[EventGroup] | None) -> None:
        """Chooses the events to report. The default is all but "launches", "phases" and "footing"."""
        names = mask_names(event_mask)
        self._world.set_event_mask(names)
        self._running = dataclasses.replace(self._running, event_mask=names)

    def trace(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        radius: ArrayLike = 0,
        terrain: ArrayLike = True,
        solids: ArrayLike = True,
        platforms: ArrayLike = True,
        units: ArrayLike = False,
        ignore: ArrayLike | None = None,
    ) -> Table:
        """Finds the first thing in the way of each ray, or of a sphere with a `radius`.

        The flags say what it can meet, and `ignore` is a unit to pass through. Every argument
        broadcasts. A row's `hit` says whether it met anything.
        """
        rows = pack(
            "trace",
            start=start,
            end=end,
            radius=radius,
            terrain=terrain,
            solids=solids,
            platforms=platforms,
            units=units,
            ignore=ignore,
        )
        return table("hit", _native.trace(self._world, rows.tobytes())).reshape(rows.shape)[()]

    def checkpoint(self) -> Checkpoint:
        """Copies the state, in memory, for `restore`. It is much quicker than `save`."""
        return self._world.checkpoint()

    def restore(self, checkpoint: Checkpoint) -> None:
        """Goes back to a checkpoint, which can be used again."""
        self._world.restore(checkpoint)

    def state_hash(self) -> str:
        """Sixteen hexadecimal digits, as the command line prints them."""
        return self._world.state_hash()

    def stats(self) -> Stats:
        """What it has done so far."""
        return Stats(**self._world.stats())

    def reset_stats(self) -> None:
        """Starts the totals of `stats` again."""
        self._world.reset_stats()

    @property
    def tick(self) -> int:
        """How many ticks are complete, leaving out a scenario's warm-up."""
        return self._world.tick()

    @property
    def last_tick(self) -> int | None:
        """The tick at which the scenario says to stop, which `step` can pass, or a replay ends."""
        return self._world.last_tick()

    @property
    def hash_was_verified(self) -> bool | None:
        """Whether `load` checked the save's hash, which it cannot for a save of earlier rules.

        It is None for a world that was not loaded.
        """
        return self._world.hash_was_verified()

    @property
    def is_decided(self) -> bool:
        """Whether no two units are enemies, and no missile is in the air."""
        return self._world.is_decided()

    @property
    def tick_rate(self) -> float:
        """Ticks in a second."""
        return self._world.tick_rate()

    @property
    def seed(self) -> int:
        """What all chance is drawn from."""
        return self._world.seed()

    @property
    def threads(self) -> int:
        """The most threads that a tick uses."""
        return self._world.threads()

    @property
    def simd(self) -> str:
        """The instructions that it steps with."""
        return self._world.simd()

    @property
    def terrain(self) -> Terrain | None:
        """The ground as it is now, if there is any."""
        native = self._world.terrain()
        return None if native is None else Terrain._of(native)

    def __getstate__(self) -> dict[str, Any]:
        return {"save": self.save(), "running": dataclasses.asdict(self._running)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._running = Running(**state["running"])
        self._world = _native.World.load(state["save"], self._running)

    def __repr__(self) -> str:
        try:
            counts = f"{self.unit_count} units and {self.missile_count} missiles"
            return f"<World at tick {self.tick} with {counts}>"
        except BusyError:
            return "<World in use>"
