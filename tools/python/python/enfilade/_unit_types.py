"""Kinds of unit that are ready to spawn."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from . import _native
from ._classes import Class, class_list
from ._errors import UnknownNameError
from ._units import Controller

# A type is at the origin and in no team, which leaves these to the caller.
PLACEMENT = ("position", "velocity", "facing", "team", "tag")


def keywords(unit: dict[str, Any]) -> dict[str, Any]:
    found = {key: value for key, value in unit.items() if key not in PLACEMENT}
    found["classes"] = class_list(unit["classes"])
    if unit["controller"] is not None:
        found["controller"] = get_args(Controller)[unit["controller"]]
    return found


class UnitTypes(Mapping[str, dict[str, Any]]):
    """By name, each type's keywords for `spawn`, in the world whose `add_unit_types` gave it."""

    def __init__(self, native: _native.UnitTypes) -> None:
        self._native = native
        self._units = dict(native.units())

    def __getitem__(self, name: str) -> dict[str, Any]:
        if name not in self._units:
            raise UnknownNameError(f"there is no unit type `{name}`; expected one of {list(self)}")
        return keywords(self._units[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._units)

    def __len__(self) -> int:
        return len(self._units)

    def class_of(self, name: str) -> Class:
        """One of the types' classes, such as "light", as `add_weapon` takes it."""
        if not (bits := self._native.class_bits(name)):
            raise UnknownNameError(f"there is no class `{name}`")
        return class_list(bits)[0]
