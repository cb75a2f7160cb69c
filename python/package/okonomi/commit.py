"""One commit of a store, in a form that can be sent to another process."""

from pathlib import Path
from typing import Self

from . import _native
from .errors import InvalidError


class Commit:
    """It pickles as a path and a token, and opens the store again when it is first used.

    To open it while unpickling would raise an error where a pool's worker cannot report one, and the pool would hang.
    """

    def __init__(self, path: Path, token: bytes | None) -> None:
        self.path = path
        self._token = token
        self._opened: _native.Store | None = None

    @classmethod
    def of(cls, path: Path, opened: _native.Store) -> Self:
        commit = cls(path, opened.commit())
        commit._opened = opened
        return commit

    def opened(self) -> _native.Store:
        if self._opened is None:
            self._opened = _native.Store(self.path, self._token)
        return self._opened

    def __reduce__(self) -> tuple[type[Self], tuple[Path, bytes]]:
        if self._token is None:
            raise InvalidError("a writer's snapshot cannot be pickled: commit, and open the store")
        return (type(self), (self.path, self._token))
