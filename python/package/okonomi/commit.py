"""One commit of a store, in a form that can be sent to another process."""

import contextlib
import os
import sys
import tempfile
import weakref
from collections.abc import Callable
from multiprocessing import AuthenticationError, reduction
from pathlib import Path
from typing import Protocol, Self

from . import _native
from .errors import CommitGoneError, InvalidError


class _SentFile(Protocol):
    def detach(self) -> int: ...


class Commit:
    """It pickles as a path and a token, and opens the store again when it is first used.

    To open it while unpickling would raise an error where a pool's worker cannot report one, and the pool would hang.
    `multiprocessing` also sends its open files, which a writer cannot take away.
    """

    def __init__(self, path: Path, token: bytes | None) -> None:
        self.path = path
        self._token = token
        self._opened: _native.Store | None = None
        # A descriptor for each segment, once it has been sent or received.
        self._files: list[int] = []
        weakref.finalize(self, _close, self._files).atexit = False

    @classmethod
    def of(cls, path: Path, opened: _native.Store) -> Self:
        commit = cls(path, opened.commit())
        commit._opened = opened
        return commit

    def opened(self) -> _native.Store:
        if self._opened is None:
            try:
                self._opened = _native.Store(self.path, self._token)
            except CommitGoneError:
                if not self._files:
                    raise
                self._opened = _native.Store(self.path, self._token, [f"/dev/fd/{file}" for file in self._files])
        return self._opened

    def __reduce__(self) -> tuple[type[Self], tuple[Path, bytes]]:
        if self._token is None:
            raise InvalidError("a writer's snapshot cannot be pickled: commit, and open the store")
        return (type(self), (self.path, self._token))

    def _send(self) -> tuple[Callable[..., "Commit"], tuple[Path, bytes, list[_SentFile]]]:
        _, name = self.__reduce__()
        if not self._files:
            self._files += [self._file(*segment) for segment in enumerate(self.opened().segments())]
        return (_receive, (*name, [reduction.DupFd(file) for file in self._files]))

    def _file(self, number: int, segment: tuple[Path, bytes]) -> int:
        """A segment's file, or else a copy without a name of what is still mapped."""
        path, header = segment
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
            if file.read(len(header)) == header:
                return os.dup(file.fileno())
        with tempfile.TemporaryFile() as copy:
            self.opened().copy_segment(number, copy)
            return os.dup(copy.fileno())


def _receive(path: Path, token: bytes, files: list[_SentFile]) -> Commit:
    commit = Commit(path, token)
    # If the sender has ended, the store's folder may still have the commit.
    with contextlib.suppress(OSError, EOFError, AuthenticationError):
        commit._files.extend(file.detach() for file in files)
    return commit


def _close(files: list[int]) -> None:
    for file in files:
        os.close(file)


# Windows deletes no file that is mapped.
if sys.platform != "win32":
    reduction.register(Commit, Commit._send)
