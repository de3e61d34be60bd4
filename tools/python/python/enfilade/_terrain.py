"""The ground."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Table, exactly, integer, numbers, pack, table
from ._errors import InvalidValueError
from ._float_mode import methods_in_default_float_mode
from ._settings import Path, existing


def grid_size(name: str, grid: NDArray[Any]) -> tuple[int, int]:
    if grid.ndim != 2:
        raise InvalidValueError(f"{name} has shape {grid.shape}; expected (rows, columns)")
    return grid.shape[1], grid.shape[0]


@methods_in_default_float_mode
class Terrain:
    """Heights on a grid, with surfaces and water. It never changes: methods give new ones."""

    _terrain: _native.Terrain

    def __init__(self, heights: ArrayLike) -> None:
        """Takes `heights[y, x]`, one cell apart from the origin, with 2 to 32,769 a side."""
        grid = numbers("heights", heights)
        data = grid.astype("<f4", copy=False).tobytes()
        self._terrain = _native.Terrain.from_heights(*grid_size("heights", grid), data)

    @classmethod
    def _of(cls, native: _native.Terrain) -> Terrain:
        terrain = cls.__new__(cls)
        terrain._terrain = native
        return terrain

    @classmethod
    def flat(cls, size: float) -> Terrain:
        """A square at height 0, `size` cells a side."""
        return cls._of(_native.Terrain.flat(size))

    @classmethod
    def hills(
        cls,
        size: float,
        *,
        depth: float | None = None,
        height: float = 6,
        wavelength: float = 48,
        seed: int = 0,
    ) -> Terrain:
        """Hills of up to `height`, about `wavelength` apart. `depth` is another length along Y."""
        depth = size if depth is None else depth
        seed = integer("seed", seed)
        return cls._of(_native.Terrain.hills(size, depth, height, wavelength, seed))

    @classmethod
    def heightmap(
        cls,
        path: Path,
        *,
        black: float | None = None,
        white: float | None = None,
        samples: tuple[int, int] | None = None,
        byte_order: Literal["little", "big"] | None = None,
        flip_x: bool = False,
        flip_y: bool = False,
        encoding: Literal["grey", "terrain_rgb", "terrarium"] = "grey",
        metres_per_cell: float | None = None,
    ) -> Terrain:
        """Reads a PNG, or a raw file of 16-bit samples.

        Args:
            path: The file.
            black: The height of black, which a grey map needs.
            white: The height of white, likewise.
            samples: The columns and rows, which a raw file needs unless it is square.
            byte_order: That of a raw file. The default is "little".
            flip_x: Whether the first column has the greatest X.
            flip_y: Whether the first row has the least Y, as in Unity's raw files.
            encoding: Grey, or the metres in the colours of a Terrain-RGB or a Terrarium tile.
            metres_per_cell: The scale of a tile's heights. The default is 1.
        """
        if samples is not None:
            columns, rows = samples
            samples = integer("samples", columns, "u4"), integer("samples", rows, "u4")
        keywords = {
            "encoding": encoding,
            "black": black,
            "white": white,
            "metres_per_cell": metres_per_cell,
            "samples": samples,
            "byte_order": byte_order,
            "flip_x": flip_x,
            "flip_y": flip_y,
        }
        return cls._of(_native.Terrain.heightmap(existing(path), keywords))

    def placed(self, origin: ArrayLike, spacing: float = 1) -> Terrain:
        """The same heights, with the first at `origin` and `spacing` cells between them."""
        return self._of(self._terrain.placed(exactly("origin", origin, (2,)), spacing))

    def with_water(self, level: float | None) -> Terrain:
        """The same ground, with water up to a height, or with none."""
        return self._of(self._terrain.with_water(level))

    def painted(self, surfaces: ArrayLike) -> Terrain:
        """The same ground, with a picture of "ground", "ice" and "blocked" stretched over it."""
        grid = np.asarray(surfaces)
        return self._of(self._terrain.painted(*grid_size("surfaces", grid), grid.ravel().tolist()))

    @property
    def water_level(self) -> float | None:
        """The height of the water, if there is any."""
        return self._terrain.water_level()

    @property
    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The corners with the least and the greatest X and Y."""
        return self._terrain.extent()

    def height_at(self, point: ArrayLike) -> NDArray[np.float32]:
        """The height at each point of shape (..., 2)."""
        return self._ground_at(point)["height"].astype(np.float32)[()]

    def surface_at(self, point: ArrayLike) -> NDArray[np.str_]:
        """The surface at each point of shape (..., 2)."""
        return self._ground_at(point)["surface"].astype(np.str_)[()]

    def _ground_at(self, point: ArrayLike) -> Table:
        rows = pack("point", point=point)
        return table("ground", self._terrain.ground_at(rows.tobytes())).reshape(rows.shape)

    def __getstate__(self) -> bytes:
        return self._terrain.save()

    def __setstate__(self, save: bytes) -> None:
        self._terrain = _native.Terrain.load(save)

    def __repr__(self) -> str:
        low, high = self.extent
        return f"<Terrain from {low} to {high}>"
