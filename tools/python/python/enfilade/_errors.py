"""The exceptions. A call that raises one of them leaves the world as it was, but for `step`."""


class EnfiladeError(Exception):
    """The base of all of the package's exceptions."""


class InvalidValueError(EnfiladeError, ValueError):
    """A value is out of range or of the wrong shape, or an order was refused."""


class UnknownNameError(EnfiladeError, KeyError):
    """There is no mover, controller, trigger or the like of this name."""

    # KeyError would put quotes round the message.
    __str__ = Exception.__str__


class NoSuchEntityError(EnfiladeError, KeyError):
    """An id's entity is gone."""

    __str__ = Exception.__str__


class FileError(EnfiladeError, ValueError):
    """A scenario, a catalog or a heightmap cannot be read or is wrong. The message says where."""


class MissingFileError(FileNotFoundError, FileError):
    """A path that was passed in leads nowhere."""


class SaveError(EnfiladeError, ValueError):
    """The bytes are not a whole save that this version can read."""


class DivergedError(EnfiladeError):
    """A replay did not play as it was recorded. The tick has been run all the same."""


class LostRunWarning(RuntimeWarning):
    """A run of a sweep killed the workers that tried it, so the table lacks its row."""


class BusyError(EnfiladeError, RuntimeError):
    """Another thread is in a call on the same world."""
