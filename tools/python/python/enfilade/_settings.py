"""What a world is made from, and how it is run."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from . import _native
from ._arrays import integer
from ._errors import InvalidValueError, MissingFileError

Path: TypeAlias = str | os.PathLike[str]
Simd: TypeAlias = Literal["auto", "scalar", "portable", "avx2", "avx512"]
EventGroup: TypeAlias = Literal[
    "launches", "phases", "endings", "pawns", "footing", "combat", "shots", "scenery"
]


def builtin_scenarios() -> list[str]:
    """The names that `World.from_scenario` takes in place of a path."""
    return _native.builtin_scenarios()


def existing(path: Path, hint: str = "") -> str:
    if not os.path.exists(path):
        raise MissingFileError(f"{os.fspath(path)}: there is no such file{hint}")
    return os.fspath(path)


def mask_names(event_mask: Iterable[EventGroup] | None) -> list[str] | None:
    if isinstance(event_mask, str):
        return [event_mask]
    return None if event_mask is None else list(event_mask)


@dataclass(frozen=True)
class Running:
    """The settings that do not affect what happens."""

    threads: int | None
    simd: str
    event_mask: list[str] | None
    timing: bool

    @classmethod
    def of(
        cls, threads: int | None, simd: Simd, event_mask: Iterable[EventGroup] | None, timing: bool
    ) -> "Running":
        threads = None if threads is None else integer("threads", threads, "u4")
        return cls(threads, simd, mask_names(event_mask), bool(timing))


def toml(value: object) -> str:
    """Writes a value of an override, or one within it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, int | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, os.PathLike):
        return toml(os.fspath(value))
    if isinstance(value, Mapping):
        pairs = (f"{toml(str(key))} = {toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(toml, value)) + "]"
    raise InvalidValueError(f"an override is {value!r}; expected what TOML can hold")


def override_text(value: object) -> str:
    """Text is passed on as `--set` would take it, and None removes the key."""
    return "" if value is None else str(value) if isinstance(value, str) else toml(value)


@dataclass(frozen=True)
class Source:
    """A scenario, with what is changed in it."""

    builtin: str | None
    path: str
    scale: float
    overrides: list[tuple[str, str]]
    # What the file held, for a machine that lacks it.
    text: str | None = None

    @classmethod
    def of(cls, scenario: Path, scale: float, overrides: Mapping[str, object] | None) -> "Source":
        texts = [(key, override_text(value)) for key, value in (overrides or {}).items()]
        if not isinstance(scale, int | float | np.number):
            raise TypeError(f"scale must be a number, not {type(scale).__name__}")
        names = builtin_scenarios()
        if isinstance(scenario, str) and scenario in names and not os.path.isfile(scenario):
            return cls(scenario, "", float(scale), texts)
        path = existing(scenario, f", nor a built-in scene of this name ({', '.join(names)})")
        return cls(None, path, float(scale), texts)
