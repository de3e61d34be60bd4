"""Commands as data, and the reports of a step. The other parts of a world build on these."""

import json
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Table, integer, integers, numbers, table
from ._errors import InvalidValueError


def plain(value: object) -> object:
    """What `json` does not know by itself."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a command cannot hold a {type(value).__name__}")


def places(points: ArrayLike, units: ArrayLike, platforms: ArrayLike) -> list[object]:
    """As the library's targets."""
    dtype = np.dtype("u8")
    return [
        *({"Point": point} for point in numbers("points", points, (3,)).reshape(-1, 3)),
        *({"Unit": unit} for unit in integers("units", units, dtype).flat),
        *({"Platform": one} for one in integers("platforms", platforms, dtype).flat),
    ]


class Commands:
    _world: _native.World

    def apply(self, command: Mapping[str, object]) -> int | None:
        """Applies any command of the library, such as `{"SetWaterLevel": 2}`.

        It gives the id or the index of what the command made, if anything.
        """
        try:
            text = json.dumps(command, allow_nan=False, default=plain)
        except (ValueError, RecursionError) as error:
            expected = "expected finite numbers, and no list or dict within itself"
            raise InvalidValueError(f"the command: {error}; {expected}") from None
        return self._world.apply(text)

    def _add(self, command: str, definition: object) -> int:
        return self.apply({command: definition}) or 0

    def describe(
        self, kind: Literal["weapon", "munition", "platform", "trigger", "agent"], id: ArrayLike
    ) -> dict[str, Any] | None:
        """A definition as `apply` takes it, by its index or id. An agent goes by its pawn's id."""
        found = json.loads(self._world.describe(kind, integer("id", id)))
        return None if found is None else dict(found)

    def _reports(self, kind: str) -> Table:
        return table(kind, self._world.reports(kind))
