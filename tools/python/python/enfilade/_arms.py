"""The part of a world that has to do with munitions and weapons."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from . import _native
from ._arrays import integer, numbers
from ._classes import Class, Classes, class_bits
from ._errors import InvalidValueError
from ._missiles import Missiles

Teams: TypeAlias = Literal["none", "enemies", "allies", "all"]
WhenLost: TypeAlias = Literal["fly_on", "expire"] | Mapping[str, float]
Movers: TypeAlias = str | int | Sequence[str | int]


class SplashShape(TypedDict, total=False):
    """A plain dict, with the keys of a scenario's `shape`. It lays a splash out on the ground."""

    origin: Literal["target", "target_edge", "launcher", "launcher_edge"]
    line: Sequence[tuple[float, float]]
    arc: float


@dataclass(frozen=True)
class Splash:
    """What a missile does around the place where it ends.

    Attributes:
        rings: Rising radii, each with the share of the damage that is done within it.
        push: The cells a second, away from the blast, that a body of mass 1 gains.
        teams: The units that it affects.
        classes: It affects only those that are of any of these.
        excludes: It spares those that are of any of these.
        shape: Without one its rings are spheres round the impact.
    """

    rings: Sequence[tuple[float, float]]
    push: float = 0
    teams: Teams = "enemies"
    classes: Classes | None = None
    excludes: Classes = ()
    shape: SplashShape | None = None


class Turret(TypedDict, total=False):
    """A plain dict, with the keys of a scenario's `turret`. It needs `rate`."""

    rate: float
    arc: float


class Ammunition(TypedDict, total=False):
    """A plain dict, with the keys of a scenario's `ammunition`. It needs `rounds`."""

    rounds: int
    reload: float
    stockpile: bool


@dataclass(frozen=True)
class Cluster:
    """The missiles that one launches where it ends.

    Attributes:
        count: How many.
        mover: How they fly.
        munition: What they do, from `add_munition`.
        damage: That of each. With None it is that of the missile that they come from.
        spread: How far off the points that they fly at can be.
    """

    count: int
    mover: str | int
    munition: int | None = None
    damage: float | None = None
    spread: float = 3


def splash_table(splash: Splash) -> dict[str, object]:
    if not isinstance(splash, Splash):
        raise TypeError(f"splash must be a Splash, not {type(splash).__name__}")
    rings = numbers("rings", splash.rings, (2,)).reshape(-1, 2).tolist()
    return {
        **asdict(splash),
        "rings": [{"radius": far, "share": share} for far, share in rings],
        "classes": class_bits(splash.classes),
        "excludes": class_bits(splash.excludes),
    }


def lost_rule(when_lost: WhenLost) -> object:
    if isinstance(when_lost, Mapping) and list(when_lost) == ["retarget"]:
        return {"Retarget": when_lost["retarget"]}
    rules = {"fly_on": "FlyOn", "expire": "Expire"}
    if not isinstance(when_lost, str) or when_lost not in rules:
        expected = '`fly_on`, `expire` or `{"retarget": range}`'
        raise InvalidValueError(f"when_lost is `{when_lost}`; expected {expected}")
    return rules[when_lost]


class Arms(Missiles):
    def _mover_index(self, mover: str | int | None) -> object:
        return None if mover is None else np.asarray(self._mover_indices(mover)).tolist()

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
        classes: Classes = (),
        cluster: Cluster | None = None,
        chain: Mapping[str, float] | None = None,
        bounces: Mapping[str, float] | None = None,
        chain_mover: str | int | None = None,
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
            classes: What it is to point defence that has `targets`.
            cluster: The missiles that it launches where it ends.
            chain: Has it go on to other enemies, by `count`, `share` and `range`.
            bounces: Has it come off the ground, by `count` and `restitution`.
            chain_mover: How a chain's further missiles fly, if not as the first did.
        """
        if not isinstance(cluster, Cluster | None):
            raise TypeError(f"cluster must be a Cluster, not {type(cluster).__name__}")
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
            "return_mover": self._mover_index(return_mover),
            "classes": class_bits(classes),
            "cluster": cluster and {**asdict(cluster), "mover": self._mover_index(cluster.mover)},
            "chain": chain,
            "bounces": bounces,
            "chain_mover": self._mover_index(chain_mover),
        }
        return _native.add_munition(self._world, munition)

    def add_weapon(
        self,
        movers: Movers | None = None,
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
        targets: Classes | None = None,
        prefers: Classes = (),
        bonus: Mapping[Class, float] | None = None,
        min_range: float = 0,
        wind_up: float = 0,
        scatter: float = 0,
        turret: Turret | None = None,
        ammunition: Ammunition | None = None,
        beam: float = 0,
        drops: bool = False,
        excludes: Classes = (),
        priorities: Sequence[Classes] = (),
        armour_factor: float = 1,
        period_jitter: float = 0,
        backswing: float = 0,
        range_slop: float = 0,
        linked: bool = False,
        self_destructs: bool = False,
    ) -> int:
        """Adds a weapon that fires at the nearest enemy, and gives its index for `spawn`.

        Args:
            movers: One, or several that it fires in turn. With None it strikes at once.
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
            targets: The classes that it can fire at: "ground", "air", or your own from 0 to 61.
            prefers: The classes that it picks first.
            bonus: Extra damage by class.
            min_range: It does not fire at what is nearer.
            wind_up: The seconds from aiming to firing.
            scatter: The most degrees by which a shot is off its aim.
            turret: Has it turn to aim, and fire only on target.
            ammunition: Limits its shots.
            beam: With no movers: the seconds over which it deals each attack's damage.
            drops: Whether it lets its missiles fall, at the moment that will hit.
            excludes: The classes that it never fires at.
            priorities: After those that it prefers, it picks earlier sets of classes before later.
            armour_factor: What its victims' armour is multiplied by.
            period_jitter: The most seconds by which chance makes each period shorter or longer.
            backswing: The seconds after an attack for which a pawn does not close on an enemy.
            range_slop: How far past its range a target can get before an attack is broken off.
            linked: Whether it shares one reload with its unit's other linked weapons.
            self_destructs: Whether its unit dies with the last shot of an attack.
        """
        index = None if munition is None or munition == -1 else integer("munition", munition, "u2")
        lists = [(0.0, movers), *sorted((beyond or {}).items())]
        weapon = {
            "movers": [
                {"distance": far, "movers": np.ravel(self._mover_indices(it)).tolist()}
                if it is not None
                else {"distance": far, "movers": []}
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
            "targets": class_bits(targets),
            "prefers": class_bits(prefers),
            "bonus": [(class_bits(one), extra) for one, extra in (bonus or {}).items()],
            "min_range": min_range,
            "wind_up": wind_up,
            "scatter": scatter,
            "turret": turret,
            "ammunition": ammunition,
            "beam": beam,
            "drops": drops,
            "excludes": class_bits(excludes),
            "priorities": [class_bits(classes) for classes in priorities],
            "armour_factor": armour_factor,
            "period_jitter": period_jitter,
            "backswing": backswing,
            "range_slop": range_slop,
            "linked": linked,
            "self_destructs": self_destructs,
        }
        return _native.add_weapon(self._world, weapon)
