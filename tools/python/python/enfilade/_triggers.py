"""The part of a world that has to do with triggers."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Table, integer
from ._commands import Commands, places
from ._errors import InvalidValueError
from ._regions import Region, region_table

Actions: TypeAlias = Sequence[Mapping[str, object]]


class Triggers(Commands):
    def add_trigger(
        self,
        name: str,
        actions: Actions = (),
        *,
        enter: Region | None = None,
        leave: Region | None = None,
        use: float | None = None,
        sight: float | None = None,
        after: float | None = None,
        every: float | None = None,
        at_point: ArrayLike = (),
        at_unit: ArrayLike = (),
        at_platform: ArrayLike = (),
        only_pawns: bool = False,
        only_tag: int | None = None,
        only_unit: ArrayLike | None = None,
        once: bool = False,
        cool_down: float = 0,
        tag: int = 0,
    ) -> int:
        """Adds a trigger with at most one sensor, and gives its id.

        Args:
            name: Its own, which each firing signals to scripts.
            actions: Such as `[{"Apply": {"Toggle": lift}}, {"Signal": "alarm"}, {"Defer": 7}]`.
            enter: It fires when a unit comes into this region,
            leave: or goes out of this one,
            use: or when a pawn uses something within this range of its place,
            sight: or comes into sight within this range of it,
            after: or after this many seconds,
            every: or every so many.
            at_point: Its place is this point,
            at_unit: or this unit,
            at_platform: or this platform.
            only_pawns: Whether it notices only units with a controller.
            only_tag: The tag that a unit must have for it to notice.
            only_unit: The one unit that it notices.
            once: Whether it fires only the first time.
            cool_down: The seconds after a firing in which nothing sets it off.
            tag: A number of the caller's own.
        """
        place = places(at_point, at_unit, at_platform)
        if len(place) != (use is not None or sight is not None):
            raise InvalidValueError("`use` and `sight` take one place, and other sensors none")
        sensors = {
            "Enter": None if enter is None else region_table(enter),
            "Leave": None if leave is None else region_table(leave),
            "Use": None if use is None else [*place, use],
            "Sight": None if sight is None else [*place, sight],
            "After": after,
            "Every": every,
        }
        sensor = {kind: value for kind, value in sensors.items() if value is not None}
        if len(sensor) > 1:
            raise InvalidValueError(f"the sensor is {' and '.join(sensor).lower()}; expected one")
        trigger = {
            "name": name,
            "sensor": sensor or "None",
            "actions": actions,
            "only_pawns": only_pawns,
            "only_tag": only_tag,
            "only_unit": only_unit,
            "once": once,
            "cool_down": cool_down,
            "tag": tag,
        }
        return self._add("AddTrigger", trigger)

    def remove_trigger(self, trigger: ArrayLike) -> None:
        """Takes a trigger out of the world."""
        self.apply({"RemoveTrigger": integer("trigger", trigger)})

    def set_actions(self, trigger: ArrayLike, actions: Actions) -> None:
        """Replaces a trigger's actions."""
        self.apply({"SetActions": [integer("trigger", trigger), actions]})

    def fire(self, trigger: ArrayLike, by: ArrayLike | None = None) -> None:
        """Has a trigger fire at the end of the next tick, as if a unit had set it off."""
        self.apply({"Fire": [integer("trigger", trigger), by]})

    def trigger(self, name: str) -> int:
        """The id of a trigger."""
        return _native.trigger(self._world, name)

    def is_occupied(self, trigger: ArrayLike) -> bool:
        """Whether the latest tick left a unit that a trigger notices in its region or its sight."""
        return _native.is_occupied(self._world, integer("trigger", trigger))

    def trigger_events(self) -> Table:
        """What happened to triggers in all ticks of the latest `step`."""
        return self._reports("trigger_event")

    def deferred_actions(self) -> Table:
        """The "Defer" actions of the triggers that fired in the latest `step`."""
        return self._reports("deferred_action")
