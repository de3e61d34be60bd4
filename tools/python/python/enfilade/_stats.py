"""A world's counts of what it has done."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Stats:
    """Totals since the world was made, or since `World.reset_stats`.

    Those from `arrived` to `removed` count missiles by outcome. `asleep`, `pools` and `pool_bytes`
    are as they stand now. `stage_seconds` are by the stage's name, and 0 without `timing=True`.
    """

    ticks: int
    launched: int
    arrived: int
    landed: int
    expired: int
    hit: int
    intercepted: int
    docked: int
    removed: int
    deaths: int
    missile_steps: int
    unit_steps: int
    decisions: int
    contacts: int
    asleep: int
    migrations: int
    pools: int
    pool_bytes: int
    lane_fill: float
    stage_seconds: dict[str, float]
