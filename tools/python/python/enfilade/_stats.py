"""A world's counts of what it has done."""

from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:

    class Counters:
        def __getattr__(self, name: str) -> int: ...

else:
    Counters = make_dataclass(
        "Counters", [(name, int) for name in _native.counter_names()], frozen=True, kw_only=True
    )


@dataclass(frozen=True, kw_only=True)
class Stats(Counters):
    """Totals since the world was made, or since `World.reset_stats`.

    It has an int for each of the library's counters, such as `launched`, and among them one for
    each outcome, such as `arrived`. `asleep`, `pools` and `pool_bytes` are as they stand now.
    `stage_seconds` are by the stage's name, and 0 without `timing=True`.
    """

    lane_fill: float
    stage_seconds: dict[str, float]
