"""The part of a world that has to do with missiles."""

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Ids, Table, ids, pack, pack_ids, table
from ._commands import Commands
from ._errors import InvalidValueError


def only_target(**targets: ArrayLike | None) -> str:
    given = [name for name, target in targets.items() if target is not None]
    if len(given) != 1:
        found = " and ".join(given) or "missing"
        raise InvalidValueError(f"the target is {found}; expected one of {', '.join(targets)}")
    return given[0]


class Missiles(Commands):
    @property
    def movers(self) -> list[str]:
        """The movers' names. The `mover` column of an array is an index into them."""
        return _native.movers(self._world)

    def mover(self, name: str) -> int:
        """The index of a mover."""
        return _native.mover(self._world, name)

    def _mover_indices(self, movers: ArrayLike) -> ArrayLike:
        array = np.asarray(movers, None if hasattr(movers, "dtype") else object)
        if array.dtype.kind in "iu":
            return array
        items = array.ravel().tolist()
        known = {name: self.mover(name) for name in dict.fromkeys(items) if isinstance(name, str)}
        return np.array([known.get(item, item) for item in items], object).reshape(array.shape)

    def launch(
        self,
        mover: ArrayLike,
        start: ArrayLike,
        *,
        at_point: ArrayLike | None = None,
        at_unit: ArrayLike | None = None,
        at_missile: ArrayLike | None = None,
        at_platform: ArrayLike | None = None,
        forward: ArrayLike | None = None,
        impact_range: ArrayLike = 0.1,
        launcher: ArrayLike | None = None,
        munition: ArrayLike | None = None,
        damage: ArrayLike = 0,
        team: ArrayLike | None = None,
        cargo: ArrayLike | None = None,
        attack: ArrayLike = 0,
        salvo_index: ArrayLike = 0,
        key: ArrayLike | None = None,
        tag: ArrayLike = 0,
        launch_offset: ArrayLike | None = None,
        launch_forward: ArrayLike | None = None,
        impact_offset: ArrayLike | None = None,
        impact_forward: ArrayLike | None = None,
    ) -> Ids:
        """Launches missiles at one kind of target, and gives their ids. Every argument broadcasts.

        Args:
            mover: How it flies: a name or an index.
            start: Where it starts, of shape (..., 3).
            at_point: A place, of shape (..., 3).
            at_unit: A unit's id.
            at_missile: A missile's id.
            at_platform: A platform's id.
            forward: The direction that the launcher faces, of shape (..., 3).
            impact_range: How near to its target it must come.
            launcher: The unit that fired it.
            munition: From `add_munition`.
            damage: What it takes from the health of a unit that it reaches.
            team: Its own, which tells enemies from allies.
            cargo: A unit that it carries.
            attack: Which of the launcher's attacks this is, for overlays that alternate.
            salvo_index: Which missile of that attack this is.
            key: What its variance is drawn from, in place of its launch number.
            tag: A number of the caller's own, which events and poses carry.
            launch_offset: Starts the drawn path this far from `start`. The flight is the same.
            launch_forward: The way that the drawn missile first faces, if its mover asks.
            impact_offset: Ends the drawn path this far from the target's centre.
            impact_forward: The way that point faces, for a mover that docks.
        """
        targets = {
            "at_point": at_point,
            "at_unit": at_unit,
            "at_missile": at_missile,
            "at_platform": at_platform,
        }
        at = only_target(**targets)
        rows = pack(
            "launch",
            mover=self._mover_indices(mover),
            start=start,
            **targets,
            forward=forward,
            has_forward=forward is not None,
            impact_range=impact_range,
            launcher=launcher,
            munition=munition,
            damage=damage,
            team=team,
            cargo=cargo,
            attack=attack,
            salvo_index=salvo_index,
            key=key,
            has_key=key is not None,
            tag=tag,
            launch_offset=launch_offset,
            launch_forward=launch_forward,
            impact_offset=impact_offset,
            impact_forward=impact_forward,
        )
        return ids(_native.launch(self._world, rows.tobytes(), at), rows.shape)

    def retarget(
        self,
        missiles: ArrayLike,
        *,
        at_point: ArrayLike | None = None,
        at_unit: ArrayLike | None = None,
        at_missile: ArrayLike | None = None,
        at_platform: ArrayLike | None = None,
    ) -> None:
        """Gives missiles new targets, which are as for `launch`."""
        targets = {
            "at_point": at_point,
            "at_unit": at_unit,
            "at_missile": at_missile,
            "at_platform": at_platform,
        }
        at = only_target(**targets)
        _native.retarget(self._world, pack("retarget", missiles=missiles, **targets).tobytes(), at)

    def remove_missiles(self, missiles: ArrayLike) -> None:
        """Ends missiles. The next tick reports them as "removed"."""
        _native.remove_missiles(self._world, pack_ids("missiles", missiles))

    @property
    def missile_count(self) -> int:
        """How many missiles are in the air."""
        return self._world.missile_count()

    def missiles(self, missiles: ArrayLike | None = None) -> Table:
        """A row for each of some missiles, or by default for all in id order."""
        if missiles is None:
            return table("missile", _native.missiles(self._world, None))
        rows = table("missile", _native.missiles(self._world, pack_ids("missiles", missiles)))
        return rows.reshape(np.shape(missiles))[()]

    def missile_poses(self, fraction: float = 1) -> Table:
        """The missiles to draw, at a fraction of the way through the latest tick."""
        return table("pose", _native.missile_poses(self._world, fraction))

    def events(self) -> Table:
        """What happened to missiles in all ticks of the latest `step`, in order."""
        return self._reports("event")

    def damage(self) -> Table:
        """The damage that was done in all ticks of the latest `step`, in order."""
        return self._reports("damage")

    def strikes(self) -> Table:
        """The lines to draw for weapons that struck at once, in all ticks of the latest `step`."""
        return self._reports("strike")
