"""Shapes in the ground plane."""

from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike

from ._arrays import exactly, numbers


@dataclass(frozen=True)
class Rectangle:
    """From its least corner to its greatest."""

    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True)
class Disc:
    """All that is within a radius of a centre."""

    centre: ArrayLike
    radius: float


@dataclass(frozen=True)
class Polygon:
    """From 3 to 4,096 corners, in either order."""

    corners: ArrayLike


Region: TypeAlias = Rectangle | Disc | Polygon


def region_table(region: Region) -> dict[str, object]:
    match region:
        case Rectangle(low, high):
            return {"Rectangle": [exactly("low", low, (2,)), exactly("high", high, (2,))]}
        case Disc(centre, radius):
            return {"Disc": [exactly("centre", centre, (2,)), radius]}
        case Polygon(corners):
            return {"Polygon": numbers("corners", corners, (2,)).reshape(-1, 2)}
    raise TypeError(f"a region is a Rectangle, a Disc or a Polygon, not {type(region).__name__}")
