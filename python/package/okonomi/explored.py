"""Explored positions: bytes that a program keeps for a board."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ._native import Board
from .arguments import Bytes, as_board, as_bytes, listed, text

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


def key(board: Board, context: Bytes, banned: Iterable[str]) -> Key:
    return (as_board(board), as_bytes(context), [text("a banned point", point) for point in listed(banned)])


def value(found: tuple[bytes, int] | None) -> Value | None:
    return None if found is None else Value(*found)
