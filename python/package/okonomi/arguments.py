"""Reading arguments, which may be Python's own values, or NumPy's or PyTorch's."""

import datetime
import difflib
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ._native import Board
from .errors import InvalidError, MissingError, OutOfRangeError, WrongTypeError

Bytes: TypeAlias = bytes | bytearray | memoryview | str | np.ndarray
Fields: TypeAlias = dict[str, str | list[str]]

_ID_LISTS = ("game", "ids", "except")


def plain(value: object) -> Any:
    """An array, a tensor or one of their numbers as Python's lists and numbers. Anything else stays."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_list(value: object) -> bool:
    return isinstance(plain(value), Iterable) and not isinstance(value, str | bytes | bytearray)


def listed(value: object) -> list[Any]:
    """The items of a list of any kind, or else the one item."""
    return list(plain(value)) if is_list(value) else [value]


def integer(name: str, value: object) -> int:
    # A mask of True and False must not be taken for the numbers 1 and 0.
    number = plain(value)
    if isinstance(number, bool) or not isinstance(number, int):
        raise WrongTypeError(f"{name} must be an integer, not {type(number).__name__}")
    return number


def natural(name: str, value: object) -> int:
    """A count, an id or a seed."""
    number = integer(name, value)
    if not 0 <= number < 2**64:
        raise InvalidError(f"{name} is {number}, not from 0 to 2**64 - 1")
    return number


def place(index: object, length: int, what: str) -> int:
    """The place from 0 that an index names, which may count from the end."""
    number = integer("an index", index)
    if not -length <= number < length:
        raise OutOfRangeError(f"there is no {what} {number} among {length}")
    return number % length


def text(name: str, value: object) -> str:
    scalar = plain(value)
    if not isinstance(scalar, str | int | float | datetime.date):
        raise WrongTypeError(f"{name} must be text, a number or a date, not {type(scalar).__name__}")
    if isinstance(scalar, datetime.datetime):
        return scalar.date().isoformat()
    # SGF's numbers have no exponent.
    return np.format_float_positional(scalar, trim="0") if isinstance(scalar, float) else str(scalar)


def as_bytes(data: Bytes) -> bytes:
    """Bytes as they are, text in UTF-8, and an array's items in order."""
    if isinstance(data, str):
        return data.encode()
    if isinstance(data, bytes | bytearray | memoryview):
        return bytes(data)
    if not hasattr(data, "__array__"):
        raise WrongTypeError(f"expected bytes, text or an array, not {type(data).__name__}")
    array = np.asarray(data)
    if array.dtype.hasobject:
        raise WrongTypeError("an array of objects has no bytes to store")
    return array.tobytes()


def as_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise WrongTypeError(f"expected a Board, which says who plays next, not {type(board).__name__}")
    return board


def existing(path: str | os.PathLike[str]) -> str | os.PathLike[str]:
    if not os.path.exists(path):
        raise MissingError(f"{path}: there is no such file or folder")
    return path


def move_names(moves: object, board: Board) -> str:
    """Moves that are given by their names or their indexes."""
    names = (move if isinstance(move, str) else board.move_name(integer("a move", move)) for move in listed(moves))
    return " ".join(names)


def require_known(keywords: Iterable[str], kind: type) -> None:
    """Refuses a keyword that this class of `okonomi.keywords` does not have."""
    for name in keywords:
        if name not in kind.__annotations__:
            near = difflib.get_close_matches(name, kind.__annotations__, 1)
            raise WrongTypeError(f"unknown keyword {name!r}" + (f"; did you mean {near[0]!r}?" if near else ""))


def fields(keywords: Mapping[str, Any], kind: type) -> Fields:
    """The keywords as a query string would have them. One that is `None` counts as not given."""
    require_known(keywords, kind)
    given = {name: value for name, value in keywords.items() if value is not None}
    if "board" in given:
        board = Board(given["board"])
        given["moves"] = move_names(given.get("moves", ""), board)
        # Only a diagram in the form of Sensei's Library says who plays next.
        given["board"] = f"$${board.to_play}\n" + "".join(f"$$ {row}\n" for row in str(board).splitlines())
    return {name: _field(name, plain(value)) for name, value in given.items()}


def _field(name: str, value: object) -> str | list[str]:
    if isinstance(value, bool):
        return "true" if value else "false"
    if name in _ID_LISTS and isinstance(value, range) and value.step == 1 and value:
        return f"{value[0]}-{value[-1]}"
    if isinstance(value, Mapping):
        return [f"{key}={text(name, part)}" for key, part in value.items()]
    if not is_list(value):
        return text(name, value)
    items = [text(name, item) for item in listed(value)]
    if name in _ID_LISTS:
        return ",".join(items) or "none"
    separator = {"moves": " ", "anchor": ",", "ended": ",", "size": "x"}.get(name)
    return separator.join(items) if separator else items
