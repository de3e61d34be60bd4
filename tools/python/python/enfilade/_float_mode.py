"""Shields calls from a floating-point mode that another extension has set for the thread.

The library sets the mode for itself, but by then NumPy has rounded the arguments to float32.
"""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import ParamSpec, TypeVar

from . import _native

P = ParamSpec("P")
T = TypeVar("T")


def in_default_float_mode(function: Callable[P, T]) -> Callable[P, T]:
    @functools.wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        return _native.call_in_default_float_mode(function, arguments, keywords)

    return call


def methods_in_default_float_mode(cls: type[T]) -> type[T]:
    """Wraps all that a class has or inherits, but for its private methods."""
    for owner in cls.__mro__[:-1]:
        for name, member in list(vars(owner).items()):
            if name.startswith("_") and not name.endswith("__"):
                continue
            if isinstance(member, FunctionType):
                setattr(owner, name, in_default_float_mode(member))
            elif isinstance(member, classmethod | staticmethod):
                setattr(owner, name, type(member)(in_default_float_mode(member.__func__)))
            elif isinstance(member, property) and member.fget:
                setattr(owner, name, member.getter(in_default_float_mode(member.fget)))
    return cls
