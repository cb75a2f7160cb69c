"""The exceptions. Each is an `Error`, and also the built-in exception that Python has for its kind of fault."""


class Error(Exception):
    """Anything that okonomi refuses or fails to do."""


class InvalidError(Error, ValueError):
    """An argument cannot be read, or is past a limit."""


class WrongTypeError(Error, TypeError):
    """A keyword is unknown, or an array has the wrong type."""


class NotFoundError(Error, LookupError):
    """The store has no game, node or comment with this id."""


class OutOfRangeError(NotFoundError, IndexError):
    """An index is past the end."""


class ClosedError(Error, ValueError):
    """A store or a writer has been closed, or a writer has ended after a failure."""


class StorageError(Error, OSError):
    """A file cannot be read or written, or is not what was asked for."""


class MissingError(StorageError, FileNotFoundError):
    """Nothing is at this path."""


class DamagedError(StorageError):
    """A file does not hold what was written to it."""


class LockedError(StorageError):
    """Another writer has the store."""


class CommitGoneError(StorageError):
    """A store was pickled, and has since changed so that the same commit cannot be opened."""
