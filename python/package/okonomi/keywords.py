"""The keywords that queries share, and the way from Python's values to the texts that a request is read from."""

import datetime
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from ._native import Board
from .errors import InvalidError, OutOfRangeError

StrPath: TypeAlias = str | os.PathLike[str]
Color: TypeAlias = Literal["B", "W"]
Sort: TypeAlias = Literal["id", "newest", "oldest", "strongest"]
Skip: TypeAlias = Literal["none", "identical", "same-moves"]
Size: TypeAlias = int | str
Stones: TypeAlias = Board | str | np.ndarray
Fields: TypeAlias = dict[str, str | list[str]]


class Filters(TypedDict, total=False):
    """Conditions that a game must all meet."""

    player: str
    black: str
    white: str
    opponent: str
    exact: bool
    event: str
    since: int | str | datetime.date
    until: int | str | datetime.date
    winner: Literal["B", "W", "draw"]
    min_rank: str
    handicap: int
    komi: float
    source: str
    file: str
    where: str | Sequence[str] | Mapping[str, str]
    ids: str | Iterable[int]
    last: int
    main_line: bool


class GameFilters(Filters, total=False):
    """The filters of a query that asks about no position."""

    size: Size
    game: int


class Page(TypedDict, total=False):
    """A part of each list in a reply."""

    limit: int
    offset: int


class Matching(Filters, total=False):
    """A position, as moves from a board, from a node or from an empty board of some size."""

    moves: str | Iterable[str]
    board: Stones
    node: int
    size: Size
    swap_colors: bool


class Area(TypedDict, total=False):
    """A rectangle of a position, and where it may lie."""

    rect: str
    anchor: str | tuple[int, int, int, int]


class Shape(Area, total=False):
    """A local pattern."""

    pattern: str
    next: Color
    max_move: int


class Lookup(Matching, Page, total=False):
    no_symmetry: bool
    match_ko: bool
    by_year: bool
    sort: Sort
    to_play: Color
    text_only: bool
    tag: str


class Search(Matching, Shape, Page, total=False):
    by_year: bool
    sort: Sort


class Tree(Matching, Area, total=False):
    to_play: Color
    depth: int
    min_games: int
    branches: int
    max_nodes: int


class Review(Filters, total=False):
    game: int
    encoding: str
    others: bool
    annotate: bool


class Export(Matching, Shape, total=False):
    no_symmetry: bool
    match_ko: bool
    game: int | Iterable[int]


class Games(GameFilters, Page, total=False):
    sort: Sort


class Players(GameFilters, Page, total=False):
    pass


class Comments(GameFilters, Page, total=False):
    added: bool
    contains: str


def fields(keywords: Mapping[str, object]) -> Fields:
    """The keywords as a query string would have them. One that is `None` counts as not given."""
    given = {name: value for name, value in keywords.items() if value is not None}
    board = given.get("board")
    if isinstance(board, Board) and "moves" in given:
        # A diagram does not say who plays next.
        given["board"] = board.play(str(_field("moves", given.pop("moves"))))
    return {name: _field(name, value) for name, value in given.items()}


def _field(name: str, value: object) -> str | list[str]:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if name == "board" and isinstance(value, np.ndarray):
        return str(Board(value))
    if name == "ids" and isinstance(value, range) and value.step == 1 and value:
        return f"{value[0]}-{value[-1]}"
    if isinstance(value, Mapping):
        return [f"{key}={part}" for key, part in value.items()]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    items = [str(item) for item in value]
    return ",".join(items) if name in ("moves", "anchor") else items


def place(index: int, length: int, what: str) -> int:
    """The place from 0 that an index names, which may count from the end."""
    number = operator.index(index)
    if not -length <= number < length:
        raise OutOfRangeError(f"there is no {what} {number} among {length}")
    return number % length


def natural(name: str, value: int) -> int:
    """A count, an id or a seed."""
    number = operator.index(value)
    if not 0 <= number < 2**64:
        raise InvalidError(f"{name} is {number}, not from 0 to 2**64 - 1")
    return number
