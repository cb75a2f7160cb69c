"""The keywords that queries share, for type checkers and editors."""

import datetime
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from ._native import Board

StrPath: TypeAlias = str | os.PathLike[str]
Color: TypeAlias = Literal["B", "W"]
Ending: TypeAlias = Literal["score", "resign", "time", "forfeit"]
Sort: TypeAlias = Literal["id", "newest", "oldest", "strongest"]
Skip: TypeAlias = Literal["none", "identical"]
Size: TypeAlias = int | str | tuple[int, int]
Stones: TypeAlias = Board | str | np.ndarray


# A keyword that Python reserves, and so takes only as `**{"except": ...}`.
_Reserved = TypedDict("_Reserved", {"except": str | Iterable[int]}, total=False)


class Filters(_Reserved, total=False):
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
    ended: str | Sequence[Ending]
    min_rank: str
    max_rank: str
    handicap: int
    komi: float
    min_komi: float
    max_komi: float
    source: str
    file: str
    where: str | Sequence[str] | Mapping[str, str]
    game: int | str | Iterable[int]
    ids: str | Iterable[int]
    last: int
    except_last: int
    main_line: bool
    records: bool


class GameFilters(Filters, total=False):
    """The filters of a query that asks about no position."""

    size: Size


class Page(TypedDict, total=False):
    """A part of each list in a reply."""

    limit: int
    offset: int


class Drawing(TypedDict, total=False):
    """Gives a reply its boards as the text `svg`, cropped to a rectangle if there is one."""

    svg: bool
    crop: str


class Position(Filters, total=False):
    """A position, as moves from a board, from a node or from an empty board of some size."""

    moves: str | Iterable[str]
    board: Stones
    node: int
    size: Size


class Matching(Position, total=False):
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
    in_order: bool
    order: str
    origin: str


class Book(Filters, Page, total=False):
    no_symmetry: bool
    swap_colors: bool
    by_year: bool
    sort: Sort
    text_only: bool
    tag: str


class Lookup(Matching, Book, Drawing, total=False):
    match_ko: bool
    to_play: Color


class Search(Matching, Shape, Page, Drawing, total=False):
    by_year: bool
    sort: Sort
    orders: bool


class Similar(Position, Page, Drawing, total=False):
    pass


class Report(GameFilters, Page, Drawing, total=False):
    latest: int
    problems: bool


class Tree(Matching, Area, total=False):
    to_play: Color
    depth: int
    min_games: int
    branches: int
    max_nodes: int
    max_seconds: int


class Record(GameFilters, total=False):
    encoding: str
    annotate: bool


class Review(Record, Drawing, total=False):
    pass


class Reviews(Record, Page, total=False):
    pass


class Export(Matching, Shape, total=False):
    no_symmetry: bool
    match_ko: bool


class Place(Drawing, total=False):
    game: int
    move: int
    node: int
    numbered_from: int


class Games(GameFilters, Page, total=False):
    sort: Sort


class Players(GameFilters, Page, total=False):
    pass


class Comments(GameFilters, Page, total=False):
    added: bool
    contains: str


class Layout(TypedDict, total=False):
    """How a store is written. `memory` is a budget in bytes."""

    small: bool
    stride: int | None
    index: Literal["full", "thin"] | None
    pattern_index: bool | None
    threads: int | None
    memory: int | None
