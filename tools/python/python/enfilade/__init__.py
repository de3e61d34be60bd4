"""Deterministic simulation of very many missiles, units and platforms.

A `World` holds units and missiles: spawn and launch, `step`, and read NumPy arrays. Lengths are in
cells, times in seconds and angles in degrees. +Z is up.
"""

import importlib

from . import _native
from ._arms import Cluster, Splash, SplashShape
from ._batch import Batch
from ._errors import (
    BusyError,
    DivergedError,
    EnfiladeError,
    FileError,
    InvalidValueError,
    LostRunWarning,
    MissingFileError,
    NoSuchEntityError,
    SaveError,
    UnknownNameError,
)
from ._native import Checkpoint
from ._pawns import Route
from ._regions import Disc, Polygon, Rectangle
from ._scenery import Rumble
from ._settings import builtin_scenarios
from ._stats import Stats
from ._sweep import sweep
from ._terrain import Terrain
from ._unit_types import UnitTypes
from ._units import Body
from ._world import World

__version__ = _native.VERSION

__all__ = [
    "Batch",
    "Body",
    "BusyError",
    "Checkpoint",
    "Cluster",
    "Disc",
    "DivergedError",
    "EnfiladeError",
    "FileError",
    "InvalidValueError",
    "LostRunWarning",
    "MissingFileError",
    "NoSuchEntityError",
    "Polygon",
    "Rectangle",
    "Route",
    "Rumble",
    "SaveError",
    "Splash",
    "SplashShape",
    "Stats",
    "Terrain",
    "UnitTypes",
    "UnknownNameError",
    "World",
    "builtin_scenarios",
    "sweep",
]

# Pickles and tracebacks then name the package, and outlive a change of its private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__


def __getattr__(name: str) -> object:
    """Imports `enfilade.envs` when it is first used, since it needs the extra `learn`."""
    if name != "envs":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.envs")
