"""The part of a world that has to do with the ground, solids, platforms and vines."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Table, exactly, integer, numbers, table
from ._commands import Commands
from ._errors import InvalidValueError
from ._regions import Region, region_table

Surface: TypeAlias = Literal["ground", "ice", "blocked"]


@dataclass(frozen=True)
class Rumble:
    """How a platform is drawn shaking on a stretch of its path, and its speed there."""

    axis: ArrayLike
    strength: float
    speed: float | None = None


class Scenery(Commands):
    def paint(self, region: Region, surface: Surface) -> None:
        """Changes the terrain's surface in a region."""
        self.apply({"Paint": [region_table(region), surface]})

    def set_water_level(self, level: float | None) -> None:
        """Raises or lowers the water, or with None drains it."""
        self.apply({"SetWaterLevel": level})

    def add_solid(
        self,
        centre: ArrayLike,
        *,
        size: ArrayLike | None = None,
        turn: ArrayLike | None = None,
        radius: float | None = None,
        end: ArrayLike | None = None,
        surface: Surface = "ground",
        blocks: bool = False,
        tag: int = 0,
    ) -> int:
        """Adds a still obstacle, and gives its id.

        Args:
            centre: Its middle, or the centre of one end of a capsule.
            size: Makes it a box with these edges.
            turn: A box's yaw, pitch and roll.
            radius: Makes it a sphere, or with `end` a capsule.
            end: The centre of a capsule's other end.
            surface: What a trace that strikes it reports.
            blocks: Whether it stops bodies and routes.
            tag: A number of the caller's own.
        """
        centre = exactly("centre", centre, (3,))
        form: dict[str, object]
        if size is not None and radius is None and end is None:
            yaw, pitch, roll = (0, 0, 0) if turn is None else exactly("turn", turn, (3,))
            size = exactly("size", size, (3,))
            form = {
                "Box": {"centre": centre, "size": size, "yaw": yaw, "pitch": pitch, "roll": roll}
            }
        elif size is not None or turn is not None or radius is None:
            raise InvalidValueError(
                "a solid takes `size` and any `turn`, or `radius` and any `end`"
            )
        elif end is None:
            form = {"Sphere": {"centre": centre, "radius": radius}}
        else:
            form = {"Capsule": {"ends": [centre, exactly("end", end, (3,))], "radius": radius}}
        return self._add(
            "AddSolid", {"form": form, "surface": surface, "blocks": blocks, "tag": tag}
        )

    def remove_solid(self, solid: ArrayLike) -> None:
        """Takes a solid out of the world."""
        self.apply({"RemoveSolid": integer("solid", solid)})

    def solids(self) -> Table:
        """A row for each solid, in id order."""
        return table("solid", _native.solids(self._world))

    def add_platform(
        self,
        path: ArrayLike,
        *,
        spline: bool = False,
        closed: bool = False,
        rumbles: Mapping[int, Rumble] | None = None,
        offset: ArrayLike = (0, 0, 0),
        size: ArrayLike = (2, 2, 0.25),
        speed: float = 1,
        start: float = 0,
        kind: Literal["moving", "freezing"] = "moving",
        switched: bool = False,
        active: bool = False,
        frozen: bool = False,
        delay: float = 1,
        shake: float = 0.05,
        pause: float = 1,
        rotation: Literal["path", "path_yaw"] | tuple[float, float] = (0, 0),
        on_missile: bool = True,
        on_use: bool = True,
        on_crush: Literal["stop", "reverse", "continue"] = "stop",
        surface: Surface = "ground",
        tag: int = 0,
    ) -> int:
        """Adds a box that travels a path, and gives its id. docs/stage.md has the rules.

        Args:
            path: Its points, of shape (..., 3).
            spline: Whether the path curves through them.
            closed: Whether it goes back to the first.
            rumbles: By the index of the point at which each stretch begins.
            offset: Added to each point.
            size: Its length, width and thickness.
            speed: Along the path.
            start: How far along the path it begins.
            kind: A moving one runs to its end while active. A freezing one runs until frozen.
            switched: Whether it starts where the path ends.
            active: Whether it begins active.
            frozen: Whether it begins frozen.
            delay: How long each change of `active` holds it.
            shake: How far it is drawn to each side meanwhile.
            pause: How long a freezing one waits at each end.
            rotation: How it follows the path, or a yaw and a spin of its own.
            on_missile: Whether a missile sets it off.
            on_use: Whether a pawn's use does.
            on_crush: What it does when it pins a body.
            surface: What its deck is like to stand on.
            tag: A number of the caller's own.
        """
        facing: object = rotation
        if not isinstance(rotation, str):
            yaw, spin = exactly("rotation", rotation, (2,))
            facing = {"own": {"yaw": yaw, "spin": spin}}
        platform = {
            "path": {
                "points": numbers("path", path, (3,)).reshape(-1, 3),
                "spline": spline,
                "closed": closed,
                "rumbles": {
                    integer("a point", at): asdict(it) for at, it in (rumbles or {}).items()
                },
            },
            "offset": exactly("offset", offset, (3,)),
            "size": exactly("size", size, (3,)),
            "rotation": facing,
            "speed": speed,
            "start": start,
            "kind": kind,
            "switched": switched,
            "active": active,
            "frozen": frozen,
            "delay": delay,
            "shake": shake,
            "pause": pause,
            "on_missile": on_missile,
            "on_use": on_use,
            "on_crush": on_crush,
            "surface": surface,
            "tag": tag,
        }
        return self._add("AddPlatform", platform)

    def remove_platform(self, platform: ArrayLike) -> None:
        """Takes a platform out of the world."""
        self.apply({"RemovePlatform": integer("platform", platform)})

    def set_active(self, platform: ArrayLike, active: bool) -> None:
        """Sends a moving platform to its end, or back to its start."""
        self.apply({"SetActive": [integer("platform", platform), active]})

    def set_frozen(self, platform: ArrayLike, frozen: bool) -> None:
        """Stops a platform where it is, or lets it go on."""
        self.apply({"SetFrozen": [integer("platform", platform), frozen]})

    def toggle(self, platform: ArrayLike) -> None:
        """Flips whether a moving platform is active, or whether a freezing one is frozen."""
        self.apply({"Toggle": integer("platform", platform)})

    def platforms(self) -> Table:
        """A row for each platform, in id order."""
        return table("platform", _native.platforms(self._world))

    def platform_poses(self, fraction: float = 1) -> Table:
        """The platforms to draw, at a fraction of the way through the latest tick."""
        return table("platform_pose", _native.platform_poses(self._world, fraction))

    def platform_events(self) -> Table:
        """What happened to platforms in all ticks of the latest `step`."""
        return self._reports("platform_event")

    def add_vine(
        self,
        start: ArrayLike,
        direction: ArrayLike,
        *,
        reach: float = 64,
        seed: int = 0,
        step: float = 0.5,
        offset: float = 0.1,
        max_points: int = 64,
        fan: float = 60,
        fan_traces: int = 13,
        rate: float = 8,
        tag: int = 0,
    ) -> int:
        """Adds a line of points that creeps over the terrain and solids, and gives its id.

        Args:
            start: Where the trace that finds its first surface starts.
            direction: The way that trace goes.
            reach: How far it goes.
            seed: Picks the vine's turns.
            step: How far it reaches for each further point.
            offset: How far its points are from the surface.
            max_points: The number at which it is complete.
            fan: The degrees of its fan of traces. A wider one wanders more.
            fan_traces: The traces in that.
            rate: The points that it grows in a second.
            tag: A number of the caller's own.
        """
        vine = {
            "start": exactly("start", start, (3,)),
            "direction": exactly("direction", direction, (3,)),
            "reach": reach,
            "seed": seed,
            "step": step,
            "offset": offset,
            "max_points": max_points,
            "fan": fan,
            "fan_traces": fan_traces,
            "rate": rate,
            "tag": tag,
        }
        return self._add("AddVine", vine)

    def remove_vine(self, vine: ArrayLike) -> None:
        """Takes a vine out of the world."""
        self.apply({"RemoveVine": integer("vine", vine)})

    def vines(self) -> dict[int, NDArray[np.float32]]:
        """The points that each vine has grown, by its id."""
        return {id: numbers("points", points, (3,)) for id, points in _native.vines(self._world)}

    def vine_events(self) -> Table:
        """What happened to vines in all ticks of the latest `step`."""
        return self._reports("vine_event")
