"""Checks and broadcasts arguments into the rows that the compiled half takes, and reads its own."""

import functools
import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InvalidValueError

Table: TypeAlias = NDArray[np.void]
Ids: TypeAlias = NDArray[np.uint64]


@functools.cache
def dtype_of(layout: str) -> np.dtype[np.void]:
    return np.dtype(_native.layout(layout))


def table(layout: str, data: bytearray) -> Table:
    return np.frombuffer(data, dtype_of(layout))


def ids(data: bytearray, shape: tuple[int, ...] = (-1,)) -> Ids:
    """For the shape `()` it gives a NumPy scalar, which hashes and compares as an int does."""
    return np.frombuffer(data, "<u8").reshape(shape)[()]


def integers(name: str, value: ArrayLike, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Refuses floats, which cannot hold every id, and whatever would wrap round."""
    try:
        # Left to itself, NumPy makes floats of a list of both small and very large ints.
        array = np.asarray(value, None if hasattr(value, "dtype") else object)
        # A mask of rows would pass for the ids 0 and 1.
        if dtype.itemsize == 8 and isinstance(next(array.flat, None), bool | np.bool_):
            raise TypeError("it holds booleans")
        if array.dtype.kind == "O":
            array = np.array([operator.index(x) for x in array.flat], object).reshape(array.shape)
        elif array.size and array.dtype.kind not in "iub":
            raise TypeError(f"its dtype is {array.dtype}")
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"{name} must be integers: {error}") from None
    limits = np.iinfo(dtype)
    for extreme in (int(array.min()), int(array.max())) if array.size else ():
        if not limits.min <= extreme <= limits.max:
            raise InvalidValueError(f"{name} is {extreme}; expected {limits.min} to {limits.max}")
    return array.astype(dtype, copy=False)


def integer(name: str, value: ArrayLike, dtype: str = "u8") -> int:
    array = integers(name, value, np.dtype(dtype))
    if array.ndim:
        raise InvalidValueError(f"{name} has shape {array.shape}; expected one integer")
    return int(array)


def numbers(name: str, value: ArrayLike, axes: tuple[int, ...] = ()) -> NDArray[np.float32]:
    """`axes` are the lengths that its shape must end in."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "iufbO":
            raise TypeError(f"its dtype is {array.dtype}")
        # The library refuses what becomes infinite, and says what the range is.
        with np.errstate(over="ignore"):
            array = array.astype(np.float32, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidValueError(f"{name} must be real numbers: {error}") from None
    if array.shape == (0,):
        return array.reshape(0, *axes)
    if axes and array.shape[-len(axes) :] != axes:
        expected = ", ".join(map(str, axes))
        raise InvalidValueError(f"{name} has shape {array.shape}; expected (..., {expected})")
    return array


def exactly(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Any:  # noqa: ANN401
    """Gives nested lists of floats."""
    array = numbers(name, value)
    if array.shape != shape:
        raise InvalidValueError(f"{name} has shape {array.shape}; expected {shape}")
    return array.tolist()


def pack(layout: str, **given: ArrayLike | None) -> Table:
    """Broadcasts the fields against each other. One that is None is marked as absent."""
    dtype = dtype_of(layout)
    columns: dict[str, ArrayLike] = {}
    shapes = {}
    for name, value in given.items():
        field, axes = dtype[name].base, dtype[name].shape
        if value is None:
            columns[name] = {"f": np.nan, "i": -1}.get(field.kind, 0)
            continue
        column = integers(name, value, field) if field.kind in "iu" else numbers(name, value, axes)
        columns[name], shapes[name] = column, column.shape[: column.ndim - len(axes)]
    try:
        rows = np.zeros(np.broadcast_shapes(*shapes.values()), dtype)
    except ValueError:
        found = ", ".join(f"{name} has {shape}" for name, shape in shapes.items() if shape)
        raise InvalidValueError(f"the counts do not broadcast together: {found}") from None
    for name, values in columns.items():
        rows[name] = values
    return rows


def pack_ids(name: str, value: ArrayLike) -> bytes:
    return integers(name, value, np.dtype("<u8")).tobytes()
