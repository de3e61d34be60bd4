"""Sets of classes, as the library takes them."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from ._errors import InvalidValueError

Class: TypeAlias = int | Literal["ground", "air"]
Classes: TypeAlias = Class | Sequence[Class]

OWN_CLASSES = 62
NAMED = {"ground": OWN_CLASSES, "air": OWN_CLASSES + 1}


def class_bits(classes: Classes | None) -> int:
    """A bit for each class. With None it has all."""
    if classes is None:
        return 2**64 - 1
    bits = 0
    for one in [classes] if isinstance(classes, int | str) else classes:
        if one not in NAMED and one not in range(OWN_CLASSES):
            raise InvalidValueError(f"a class is `{one}`; expected `ground`, `air` or 0 to 61")
        bits |= 1 << (NAMED[one] if isinstance(one, str) else int(one))
    return bits


def class_list(bits: int) -> list[Class]:
    """The reverse of `class_bits`."""
    every: list[Class] = [*range(OWN_CLASSES), "ground", "air"]
    return [one for bit, one in enumerate(every) if bits >> bit & 1]
