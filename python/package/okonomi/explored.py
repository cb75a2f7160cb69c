"""Explored positions: bytes that a program keeps for a board."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from ._native import Board
from .errors import WrongTypeError

Bytes: TypeAlias = bytes | bytearray | memoryview | np.ndarray
Key: TypeAlias = tuple[Board, bytes, list[str]]


class Value(NamedTuple):
    """What was put, and the symmetry that turns the board as it was put into the one that was asked for."""

    bytes: bytes
    symmetry: int


class Explored(NamedTuple):
    """A board as it was last put, with its context, its banned points and its value."""

    board: Board
    context: bytes
    banned: list[str]
    value: bytes


def as_bytes(data: Bytes) -> bytes:
    if not isinstance(data, np.ndarray):
        return memoryview(data).tobytes()
    if data.dtype.hasobject:
        raise WrongTypeError("an array of objects has no bytes to store")
    return data.tobytes()


def key(board: Board, context: Bytes, banned: Iterable[str]) -> Key:
    return (board, as_bytes(context), list(banned))


def value(found: tuple[bytes, int] | None) -> Value | None:
    return None if found is None else Value(*found)
