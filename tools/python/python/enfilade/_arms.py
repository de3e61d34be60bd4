"""The part of a world that has to do with munitions and weapons."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, TypeAlias

import numpy as np

from . import _native
from ._arrays import integer, numbers
from ._errors import InvalidValueError
from ._missiles import Missiles

Teams: TypeAlias = Literal["none", "enemies", "allies", "all"]
WhenLost: TypeAlias = Literal["fly_on", "expire"] | Mapping[str, float]
Movers: TypeAlias = str | int | Sequence[str | int]


@dataclass(frozen=True)
class Splash:
    """What a missile does around the place where it ends.

    Attributes:
        rings: Rising radii, each with the share of the damage that is done within it.
        push: The cells a second, away from the blast, that a body of mass 1 gains.
        teams: The units that it affects.
    """

    rings: Sequence[tuple[float, float]]
    push: float = 0
    teams: Teams = "enemies"


def splash_table(splash: Splash) -> dict[str, object]:
    if not isinstance(splash, Splash):
        raise TypeError(f"splash must be a Splash, not {type(splash).__name__}")
    rings = numbers("rings", splash.rings, (2,)).reshape(-1, 2).tolist()
    return {**asdict(splash), "rings": [{"radius": far, "share": share} for far, share in rings]}


def lost_rule(when_lost: WhenLost) -> object:
    if isinstance(when_lost, Mapping) and list(when_lost) == ["retarget"]:
        return {"Retarget": when_lost["retarget"]}
    rules = {"fly_on": "FlyOn", "expire": "Expire"}
    if not isinstance(when_lost, str) or when_lost not in rules:
        expected = '`fly_on`, `expire` or `{"retarget": range}`'
        raise InvalidValueError(f"when_lost is `{when_lost}`; expected {expected}")
    return rules[when_lost]


class Arms(Missiles):
    def add_munition(
        self,
        *,
        radius: float = 0,
        hits_terrain: bool = False,
        hits_solids: bool = False,
        hits_platforms: bool = False,
        hits_units: Teams = "none",
        pierce: int = 0,
        splash: Splash | None = None,
        leads: bool = False,
        when_lost: WhenLost = "fly_on",
        interceptable: bool = False,
        return_mover: str | int | None = None,
    ) -> int:
        """Says what a kind of missile does, and gives its index for `launch` and `add_weapon`.

        Args:
            radius: The missile's size, which counts in hits and adds to the impact range.
            hits_terrain: Whether the ground stops it.
            hits_solids: Whether solids do.
            hits_platforms: Whether platforms do.
            hits_units: The units that it hits on its way.
            pierce: How many of those it passes through.
            splash: What it does around the place where it ends.
            leads: Whether it heads for where a moving target will be.
            when_lost: What it does when its target is gone. With `{"retarget": range}` it looks
                for another within that range.
            interceptable: Whether point defence fires at it.
            return_mover: The mover on which it goes back to its launcher.
        """
        munition = {
            "radius": radius,
            "hits_terrain": hits_terrain,
            "hits_solids": hits_solids,
            "hits_platforms": hits_platforms,
            "hits_units": hits_units,
            "pierce": integer("pierce", pierce, "u2"),
            "splash": splash and splash_table(splash),
            "leads": leads,
            "when_lost": lost_rule(when_lost),
            "interceptable": interceptable,
            "return_mover": np.asarray(self._mover_indices(return_mover)).tolist()
            if return_mover is not None
            else None,
        }
        return _native.add_munition(self._world, munition)

    def add_weapon(
        self,
        movers: Movers,
        *,
        range: float = 10,
        period: float = 1,
        period_variance: float = 0,
        salvo: int = 1,
        salvo_gap: float = 0,
        damage: float = 0,
        beyond: Mapping[float, Movers] | None = None,
        pattern: Literal["stripe", "bounce"] = "stripe",
        munition: int | None = None,
        point_defence: bool = False,
    ) -> int:
        """Adds a weapon that fires at the nearest enemy, and gives its index for `spawn`.

        Args:
            movers: One, or several that it fires in turn.
            range: In the ground plane, between the units' edges.
            period: The seconds from one attack to the next.
            period_variance: The most seconds that chance adds to each period.
            salvo: The missiles in an attack.
            salvo_gap: The seconds between them.
            damage: That of each missile.
            beyond: Other movers, by the distance from which they are used.
            pattern: Whether it goes round its movers, or to and fro.
            munition: From `add_munition`.
            point_defence: Whether it fires at interceptable missiles instead of at units.
        """
        index = None if munition is None or munition == -1 else integer("munition", munition, "u2")
        lists = [(0.0, movers), *sorted((beyond or {}).items())]
        weapon = {
            "movers": [
                {"distance": far, "movers": np.ravel(self._mover_indices(it)).tolist()}
                for far, it in lists
            ],
            "range": range,
            "period": period,
            "period_variance": period_variance,
            "salvo": integer("salvo", salvo, "u2"),
            "salvo_gap": salvo_gap,
            "damage": damage,
            "pattern": pattern,
            "munition": index,
            "point_defence": point_defence,
        }
        return _native.add_weapon(self._world, weapon)
