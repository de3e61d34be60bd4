"""The part of a world that has to do with units."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Ids, Table, exactly, ids, integer, pack, pack_ids, table
from ._classes import Classes, class_bits
from ._commands import Commands

Controller: TypeAlias = Literal["player", "ai", "remote", "scripted", "policy"]
Stance: TypeAlias = Literal["fire_at_will", "return_fire", "hold_fire"]


class Body(TypedDict, total=False):
    """Makes a unit physical: it stands on the ground, slides on ice and collides.

    It is a plain dict, with the keys of a scenario's `body`. `Body()` has all the defaults.
    """

    mass: float
    restitution: float
    walk_speed: float
    run_speed: float
    crouch_speed: float
    swim_speed: float
    fly_speed: float
    jump_speed: float
    turn_rate: float
    slope_limit: float
    step_height: float
    swim_depth: float
    yaw_offset: float
    packet_interval: float
    collides: bool
    acceleration: float
    turn_radius: float
    drive: Literal["foot", "tracked", "wheeled", "winged"]


def index_or_none(name: str, value: int | None) -> int:
    return -1 if value is None else integer(name, value, "i4")


class Units(Commands):
    def spawn(
        self,
        position: ArrayLike,
        *,
        velocity: ArrayLike = (0, 0, 0),
        radius: ArrayLike = 0,
        hover: ArrayLike | None = None,
        facing: ArrayLike = 0,
        body: Body | None = None,
        controller: Controller | None = None,
        team: ArrayLike | None = None,
        health: ArrayLike | None = None,
        weapon: ArrayLike | None = None,
        tag: ArrayLike = 0,
        weapons: Sequence[int] = (),
        stance: Stance = "fire_at_will",
        classes: Classes = (),
        armour: float = 0,
        regeneration: float = 0,
        shield: Mapping[str, float] | None = None,
        barrier: Mapping[str, float] | None = None,
        jammer: Mapping[str, float] | None = None,
        sight: float | None = None,
        footprint: ArrayLike | None = None,
        altitude: float | None = None,
    ) -> Ids:
        """Adds units, and gives their ids. All up to `tag` broadcast, but `body` and `controller`.

        Args:
            position: Of shape (..., 3).
            velocity: In cells a second. A unit with no body drifts at it.
            radius: What missiles and other bodies meet.
            hover: A height above the ground that a unit with no body keeps.
            facing: Degrees from +X toward +Y.
            body: Without one a unit is only a target, which the caller may move.
            controller: Makes a body a pawn, which takes orders.
            team: A number from 0.
            health: Without it a unit cannot die.
            weapon: From `add_weapon`.
            tag: A number of the caller's own, which events and poses carry.
            weapons: Further ones, up to 8 with `weapon`.
            stance: What they fire at of their own accord.
            classes: Your own from 0 to 61. "ground" or "air" follows from footing, unless named.
            armour: Taken off each blow to health.
            regeneration: The health regained in a second.
            shield: Takes a blow first, by `points`, `armour`, `recharge` and `delay`.
            barrier: Stops enemy shots, by `radius`, `points`, `recharge` and `reflects`.
            jammer: Makes enemy guided missiles within its `range` lose their targets.
            sight: How far each sees for its team, which it puts under fog.
            footprint: Two lengths, which make them buildings. It needs terrain.
            altitude: Has pawns that can fly start in flight.
        """
        rows = pack(
            "spawn",
            position=position,
            velocity=velocity,
            radius=radius,
            hover=hover,
            facing=facing,
            team=team,
            health=health,
            weapon=weapon,
            tag=tag,
        )
        shared = {
            **dict.fromkeys(["position", "velocity"], (0, 0, 0)),
            **dict.fromkeys(["radius", "facing", "tag"], 0),
            "body": body,
            "weapons": [integer("weapons", one, "u2") for one in weapons],
            "stance": stance,
            "classes": class_bits(classes),
            "armour": armour,
            "regeneration": regeneration,
            "shield": shield,
            "barrier": barrier,
            "jammer": jammer,
            "sight": sight,
            "footprint": None if footprint is None else exactly("footprint", footprint, (2,)),
            "altitude": altitude,
        }
        return ids(_native.spawn(self._world, rows.tobytes(), shared, controller), rows.shape)

    def remove_units(self, units: ArrayLike) -> None:
        """Takes units out of the world."""
        _native.remove_units(self._world, pack_ids("units", units))

    def _set(self, field: str, units: ArrayLike, values: ArrayLike | None) -> None:
        _native.set_units(self._world, field, pack(field, units=units, **{field: values}).tobytes())

    def move_units(self, units: ArrayLike, position: ArrayLike) -> None:
        """Says where the caller's own units will be. Each sweeps there during the next tick."""
        self._set("position", units, position)

    def set_velocities(self, units: ArrayLike, velocity: ArrayLike) -> None:
        """Sets velocities of shape (..., 3), in cells a second."""
        self._set("velocity", units, velocity)

    def set_healths(self, units: ArrayLike, health: ArrayLike | None) -> None:
        """Sets each unit's health. With None or NaN it cannot die."""
        self._set("health", units, health)

    def set_teams(self, units: ArrayLike, team: int | None) -> None:
        """Puts units in one team, or in none."""
        _native.set_teams(self._world, pack_ids("units", units), index_or_none("team", team))

    def set_weapons(self, units: ArrayLike, weapon: int | None) -> None:
        """Gives units one weapon from `add_weapon`, or disarms them."""
        _native.set_weapons(self._world, pack_ids("units", units), index_or_none("weapon", weapon))

    def arm(self, units: ArrayLike, weapons: Sequence[int]) -> None:
        """Replaces all of units' weapons. One that a unit has had keeps its reload and rounds."""
        indices = [integer("weapons", one, "u2") for one in weapons]
        _native.arm(self._world, pack_ids("units", units), indices)

    def set_speeds(self, unit: ArrayLike, **speeds: float) -> None:
        """Changes a body's `turn_rate`, `acceleration`, or speeds such as `run_speed`."""
        self.apply({"SetSpeeds": [integer("unit", unit), speeds]})

    def set_stance(self, units: ArrayLike, stance: Stance) -> None:
        """Sets what units fire at of their own accord."""
        _native.set_stance(self._world, pack_ids("units", units), stance)

    def set_alliances(self, alliances: Sequence[Sequence[int]]) -> None:
        """Replaces the lists of teams that do not fight each other, and that share their sight."""
        lists = [[integer("a team", team, "u1") for team in teams] for teams in alliances]
        _native.set_alliances(self._world, lists)

    def are_allied(self, one: int, other: int) -> bool:
        """Whether two teams are the same or allied."""
        teams = integer("one", one, "u1"), integer("other", other, "u1")
        return _native.are_allied(self._world, *teams)

    def is_under_fog(self, team: int) -> bool:
        """Whether a team or any ally has ever had a unit with sight. If not, it sees all."""
        return _native.is_under_fog(self._world, integer("team", team, "u1"))

    def sees(self, team: int, units: ArrayLike) -> NDArray[np.bool_]:
        """Whether a team saw each unit as the latest tick ended."""
        seen = _native.sees(self._world, integer("team", team, "u1"), pack_ids("units", units))
        return np.array(seen, dtype=bool).reshape(np.shape(units))

    def fog(self, team: int, corner: ArrayLike, columns: int, rows: int) -> NDArray[np.uint8]:
        """What a team knows of points a cell apart: 0 for nothing, 1 if explored, 2 if seen."""
        columns, rows = integer("columns", columns, "u2"), integer("rows", rows, "u2")
        team, point = integer("team", team, "u1"), exactly("corner", corner, (2,))
        known = _native.fog(self._world, team, point, columns, rows)
        return np.frombuffer(known, np.uint8).reshape(rows, columns)

    def attack(self, units: ArrayLike, target: ArrayLike | None) -> None:
        """Has armed units fire at one unit, or with None choose for themselves again."""
        target = 0 if target is None else integer("target", target)
        _native.attack(self._world, pack_ids("units", units), target)

    @property
    def unit_count(self) -> int:
        """How many units there are."""
        return self._world.unit_count()

    @property
    def groups(self) -> dict[str, Ids]:
        """The living units of each of the scenario's groups."""
        return {name: ids(data) for name, data in self._world.groups()}

    def units(self, units: ArrayLike | None = None) -> Table:
        """A row for each of some units, or by default for all in id order."""
        if units is None:
            return table("unit", _native.units(self._world, None))
        rows = table("unit", _native.units(self._world, pack_ids("units", units)))
        return rows.reshape(np.shape(units))[()]

    def defences(self, units: ArrayLike) -> Table:
        """How each unit is protected. `shield` and `barrier` are the points that are left."""
        rows = table("defences", _native.defences(self._world, pack_ids("units", units)))
        return rows.reshape(np.shape(units))[()]

    def weapon_statuses(self, unit: ArrayLike) -> Table:
        """A row for each of a unit's weapons."""
        return table("weapon_status", _native.weapon_statuses(self._world, integer("unit", unit)))

    def body(self, unit: ArrayLike) -> Body | None:
        """A unit's body as it is now, if it has one."""
        body: Body | None = _native.body(self._world, integer("unit", unit))
        return body

    def unit_poses(self, fraction: float = 1) -> Table:
        """The units to draw, at a fraction of the way through the latest tick."""
        return table("unit_pose", _native.unit_poses(self._world, fraction))

    def units_within(self, centre: ArrayLike, range: float) -> Ids:
        """The units whose centres are within `range` of a point in the ground plane."""
        return ids(_native.units_near(self._world, exactly("centre", centre, (2,)), range, False))

    def units_touching(self, centre: ArrayLike, range: float) -> Ids:
        """As `units_within`, for the units of which any part is within the range."""
        return ids(_native.units_near(self._world, exactly("centre", centre, (2,)), range, True))

    def nearest_unit(
        self,
        centre: ArrayLike,
        range: float = np.inf,
        *,
        teams: Sequence[int] | None = None,
        ignore: ArrayLike | None = None,
    ) -> int | None:
        """The unit whose centre is nearest, of any team or of some, and other than `ignore`."""
        wanted = None if teams is None else [integer("a team", team, "u1") for team in teams]
        other = 0 if ignore is None else integer("ignore", ignore)
        point = exactly("centre", centre, (2,))
        return _native.nearest_unit(self._world, point, range, wanted, other)

    def unit_events(self) -> Table:
        """What happened to units in all ticks of the latest `step`, such as "arrived" or "died"."""
        return self._reports("unit_event")
