"""The part of a world that has to do with pawns: orders, routes, scripts and animation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Table, dtype_of, exactly, integer, numbers, pack_ids, table
from ._commands import Commands, places
from ._errors import InvalidValueError
from ._settings import Path, existing
from ._units import Body, Controller


@dataclass(frozen=True, eq=False)
class Route:
    """The way that a pawn would take, were no other bodies about.

    Attributes:
        points: Its start, its corners and its end.
        arrives: If not, it ends at the nearest point that can be reached.
    """

    points: NDArray[np.float32]
    arrives: bool


def order_table(
    name: str,
    points: ArrayLike,
    unit: ArrayLike | None,
    amount: float | None,
    text: str | None,
    queued: bool,
) -> dict[str, object]:
    return {
        "name": name,
        "points": numbers("points", points, (2,)).reshape(-1, 2).tolist(),
        "unit": None if unit is None else integer("unit", unit) or None,
        "amount": None if amount is None else exactly("amount", amount, ()),
        "text": text,
        "is_queued": bool(queued),
    }


def ends(start: ArrayLike, end: ArrayLike) -> list[list[float]]:
    return [exactly("start", start, (2,)), exactly("end", end, (2,))]


class Pawns(Commands):
    def set_controllers(self, units: ArrayLike, controller: Controller | None) -> None:
        """Hands bodies to a controller, or takes them from theirs."""
        _native.set_controllers(self._world, pack_ids("units", units), controller)

    def order(
        self,
        pawns: ArrayLike,
        name: str,
        *,
        points: ArrayLike = (),
        unit: ArrayLike | None = None,
        amount: float | None = None,
        text: str | None = None,
        queued: bool = False,
    ) -> None:
        """Gives pawns one order, with what it needs.

        Args:
            pawns: Units with a controller that knows the order.
            name: Such as "go_to", "march", "attack_move", "patrol", "chase", "move" or "halt".
            points: One point or several, in the ground plane. For "move" it is a direction.
            unit: The one to "attack", "guard", "chase", "intercept" or "evade".
            amount: The degrees of "turn", or the altitude of "fly".
            text: The name for "script" or "signal", or the formation of "march".
            queued: Whether it waits for the orders before it, in place of replacing them.
        """
        order = order_table(name, points, unit, amount, text, queued)
        _native.order(self._world, pack_ids("pawns", pawns), order, False)

    def order_selection(
        self,
        units: ArrayLike,
        name: str,
        *,
        points: ArrayLike = (),
        unit: ArrayLike | None = None,
        amount: float | None = None,
        text: str | None = None,
        queued: bool = False,
    ) -> int:
        """As `order`, but passes over units that are gone or are no pawns. Gives how many took it."""
        order = order_table(name, points, unit, amount, text, queued)
        return _native.order(self._world, pack_ids("units", units), order, True)

    def wake(self, pawn: ArrayLike) -> None:
        """Has a pawn decide in the next tick, whatever its tier."""
        self.apply({"Wake": integer("pawn", pawn)})

    def find_route(
        self, start: ArrayLike, end: ArrayLike, *, radius: float = 0, body: Body | None = None
    ) -> Route | None:
        """The route that a body would take, or None if it could not set out."""
        found = _native.find_route(self._world, ends(start, end), radius, body or {})
        return None if found is None else Route(numbers("points", found[0], (2,)), found[1])

    def is_reachable(
        self, start: ArrayLike, end: ArrayLike, *, radius: float = 0, body: Body | None = None
    ) -> bool:
        """Whether `find_route` would give one that arrives. It needs no search."""
        return _native.is_reachable(self._world, ends(start, end), radius, body or {})

    def set_observers(
        self, points: ArrayLike = (), *, units: ArrayLike = (), platforms: ArrayLike = ()
    ) -> None:
        """Replaces the places from which pawns' tiers of detail are measured."""
        self.apply({"SetObservers": places(points, units, platforms)})

    def observers(self) -> Table:
        """A row for each observer."""
        return table("observer", _native.observers(self._world))

    @property
    def tier_counts(self) -> list[int]:
        """How many pawns are in each tier of detail, the nearest first."""
        return self._world.tier_counts()

    def packets(self) -> Table:
        """What pawns with a `packet_interval` sent in all ticks of the latest `step`."""
        return self._reports("packet")

    def deliver(self, pawns: ArrayLike, packets: Table) -> None:
        """Hands each pawn a row of another world's `packets`. The "remote" controller follows it."""
        rows, ids = np.ravel(packets), pack_ids("pawns", pawns)
        if rows.dtype != dtype_of("packet") or np.size(pawns) != rows.size:
            raise InvalidValueError("packets must be rows of `packets()`, one for each pawn")
        tables = [{name: row[name].tolist() for name in rows.dtype.names or ()} for row in rows]
        for one in tables:
            one.update(gait=one["gait"].title(), footing=one["footing"].title())
        _native.deliver(self._world, ids, tables)

    def add_script(self, name: str, text: str) -> None:
        """Compiles and adds a script, in place of any of that name. The order "script" runs it."""
        self.apply({"AddScript": [name, text]})

    def add_policy(self, name: str, path: Path) -> None:
        """Adds a safetensors file's network, in place of any of that name.

        The order "policy", with the name as its text, starts it in a pawn of the "policy" kind.
        """
        _native.add_policy(self._world, name, existing(path))

    def observe(self, units: ArrayLike) -> NDArray[np.float32]:
        """What each unit knows of the fight around it, along a last axis of 128."""
        data = _native.observe(self._world, pack_ids("units", units))
        return np.frombuffer(data, np.float32).reshape(*np.shape(units), _native.INPUTS)

    def set_nodes(
        self, name: str, points: ArrayLike = (), *, units: ArrayLike = (), platforms: ArrayLike = ()
    ) -> None:
        """Names places for scripts. To a pawn the name means the nearest of them."""
        self.apply({"SetNodes": [name, places(points, units, platforms)]})

    def add_agent(self, agent: Mapping[str, object]) -> None:
        """Adds or reloads an animation agent, which has the keys of one in a scenario."""
        self.apply({"AddAgent": agent})

    def set_agents(self, pawns: ArrayLike, agent: str | None) -> None:
        """Gives pawns the agent of a name, or none."""
        _native.set_agents(self._world, pack_ids("pawns", pawns), agent)

    def play(self, pawn: ArrayLike, clip: str, channel: int = 1, alpha: float = 1) -> None:
        """Has a pawn play a clip once, on a channel from 1 to 4 and with a weight from 0 to 1."""
        self.apply({"Play": [integer("pawn", pawn), clip, channel, alpha]})

    def set_input(self, pawn: ArrayLike, input: str, is_set: bool) -> None:
        """Sets or clears an input of a pawn's agent."""
        self.apply({"SetInput": [integer("pawn", pawn), input, is_set]})

    def animations(self) -> Table:
        """What each pawn with an agent plays. A clip is an index into its clips in order of name."""
        return table("animation", _native.animations(self._world))
