"""Runs a scenario for every combination of some values, with several seeds each."""

from __future__ import annotations

import dataclasses
import itertools
import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from . import _native, _spread
from ._arrays import Table, integer
from ._errors import InvalidValueError, LostRunWarning
from ._float_mode import in_default_float_mode
from ._settings import Path, Running, Source, override_text
from ._world import World

if TYPE_CHECKING:
    from distributed import Client

FLIGHTS = ("flight_mean", "flight_p50", "flight_p99", "flight_max")
RESULT_FIELDS = [
    *((name, "u8") for name in _native.sweep_count_names()),
    *((name, "f8") for name in FLIGHTS),
    ("hash", "U16"),
    ("seconds", "f8"),
    ("team_0", "u8"),
    ("team_1", "u8"),
    ("won", "f8"),
    ("lead", "f8"),
]


@dataclasses.dataclass(frozen=True)
class Grid:
    """All that a worker needs to do any run."""

    source: Source
    vary: list[tuple[str, list[str]]]
    seeds: int
    root_seed: int

    @in_default_float_mode
    def run(self, run: int, abandoned: threading.Event | None = None) -> tuple[object, ...]:
        row = _native.run_sweep(self, run, abandoned)
        return (*row[0], *row[1], *row[2]) if row else ()

    def own_seed(self) -> int:
        """The seed that the scenario itself gives."""
        first = [(key, values[0]) for key, values in self.vary]
        source = dataclasses.replace(self.source, overrides=self.source.overrides + first)
        running = Running.of(1, "auto", [], False)
        return World._of(_native.World.start(source, None, running), running).seed


def column_of(key: str, values: Iterable[object]) -> list[object]:
    """Numbers stay numbers, to plot against. A list with anything else is text."""
    if isinstance(values, str) or not isinstance(values, Iterable) or not (found := list(values)):
        raise InvalidValueError(f"`{key}` varies over {values!r}; expected a list of values")
    are_numbers = all(isinstance(value, int | float | np.number) for value in found)
    return found if are_numbers else [*map(override_text, found)]


@in_default_float_mode
def sweep(
    scenario: Path,
    vary: Mapping[str, Iterable[object]] | None = None,
    *,
    seeds: int = 1,
    seed: int | None = None,
    ticks: int | None = None,
    scale: float = 1,
    overrides: Mapping[str, object] | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> Table:
    """Runs a grid of worlds to their last tick, and gives a structured array with a row for each.

    The table is the same however the work is split, and is that of `enfilade sweep`.

    Args:
        scenario: As for `World.from_scenario`, and so are `scale` and `overrides`.
        vary: The values for each key. The last key changes fastest.
        seeds: How many runs each combination gets.
        seed: What each run's seed is hashed from, with its number. The default is the scenario's.
        ticks: The tick that each run stops at. The default is the scenario's.
        threads: How many runs go at once on this machine. The default is one for each core.
        client: A `distributed.Client`, to run on its cluster. The scenario's text is sent there,
            but the files that it names must be at the same paths on every worker. A run that
            kills its workers has no row, and a `LostRunWarning` names it.
    """
    if threads is not None and (client is not None or integer("threads", threads, "u4") == 0):
        raise InvalidValueError(f"threads is {threads}; expected 1 or more, and no client")
    if ticks is not None:
        overrides = {**(overrides or {}), "ticks": integer("ticks", ticks)}
    if both := set(vary or ()) & set(overrides or ()):
        raise InvalidValueError(f"`{min(both)}` is varied, so it cannot also be set")
    source = Source.of(scenario, scale, overrides)
    if source.builtin is None:
        path = os.path.abspath(source.path)
        source = dataclasses.replace(source, path=path, text=_native.scenario_text(path))
    columns = {key: column_of(key, values) for key, values in (vary or {}).items()}
    texts = [(key, [*map(override_text, values)]) for key, values in columns.items()]
    grid = Grid(source, texts, integer("seeds", seeds, "u4"), 0)
    runs = _native.check_sweep(grid)
    root_seed = grid.own_seed() if seed is None else integer("seed", seed)
    grid = dataclasses.replace(grid, root_seed=root_seed)

    if client is None:
        results = dict(enumerate(_spread.locally(grid.run, runs, threads)))
    else:
        results = _spread.on_dask(grid.run, runs, client)

    combinations = enumerate(itertools.product(*columns.values(), range(grid.seeds)))
    rows = []
    for run, (*chosen, _) in combinations:
        if run in results:
            rows.append((run, *chosen, *results[run]))
        else:
            where = "".join(f", {key}={it}" for key, it in zip(columns, chosen, strict=True))
            message = f"run {run}{where} killed its workers, and has no row"
            # The caller is beyond the wrapper that sets the floating-point mode.
            warnings.warn(message, LostRunWarning, stacklevel=3)
    varied = [(key, np.asarray(values).dtype) for key, values in columns.items()]
    return np.array(rows, [("run", "u8"), *varied, ("run_seed", "u8"), *RESULT_FIELDS])
