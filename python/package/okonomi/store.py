"""Reading a store."""

import functools
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeAlias, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, explored, keywords, replies, warn
from ._native import Board
from .arguments import Bytes, Fields, as_board, existing, fields, natural
from .commit import Commit
from .errors import ClosedError, Error, NotFoundError, WrongTypeError
from .explored import Explored, Value
from .keywords import StrPath
from .positions import Positions
from .reply import Reply, read
from .waiting import interruptibly

# Fewer cells of boards than this are found before anyone could press Ctrl-C.
_FEW_CELLS = 1 << 25
# The filters that decide whom a name means.
_NAMES = ("player", "black", "white", "opponent", "exact")
# A list is whole unless a limit is given, as on the command line.
_WHOLE: Fields = {"limit": str(sys.maxsize)}

_Record: TypeAlias = str | bytes | os.PathLike[str]
R = TypeVar("R", bound=Reply)


class Found(NamedTuple):
    """For each board the first node that has it, or -1, and the symmetry that turns that node's board into it."""

    node: NDArray[np.int64]
    symmetry: NDArray[np.uint8]


class Store:
    """One commit of a store, which never changes. `okonomi.open` gives one.

    Threads and forked processes can share it, and it pickles as its path and its commit.
    """

    def __init__(self, commit: Commit) -> None:
        self.path = commit.path
        self._commit: Commit | None = commit

    def refresh(self) -> "Store":
        """The latest commit of the same store."""
        return Store(Commit.of(self.path, self._opened().refresh()))

    def warm(self) -> None:
        """Loads the whole store into memory, which makes bulk work quicker if it fits."""
        interruptibly(self._opened().warm)

    def close(self) -> None:
        """Lets go of the store's files. Positions that were taken from it keep them."""
        self._commit = None

    def info(self) -> replies.Info:
        """Its counts, its size and its layout."""
        return self._ask(replies.Info, "info", {})

    def lookup(self, **options: Unpack[keywords.Lookup]) -> replies.Lookup:
        """What was played in a position, by whom, and what was said about it: `lookup(moves="Q16 D4")`.

        It goes by the stones alone. For an opening book, use `lookup_position`.
        """
        return _read(replies.Lookup, self._opened().ask("lookup", fields(options, keywords.Lookup)))

    def lookup_position(self, board: Board, **options: Unpack[keywords.Book]) -> replies.BookLookup:
        """As `lookup`, but the ko mark and the turn must agree too, so every move that it offers is legal."""
        given = fields(options, keywords.Book)
        return _read(replies.BookLookup, self._opened().lookup_position(as_board(board), given))

    def search(self, **options: Unpack[keywords.Search]) -> replies.Search:
        """The hits of a `pattern`, or of a `rect` of a position, and what was played there next."""
        return self._ask(replies.Search, "search", fields(options, keywords.Search))

    def similar(self, **options: Unpack[keywords.Similar]) -> replies.Similar:
        """The ten games that came nearest to a position, where they differ, and what was played next."""
        return self._ask(replies.Similar, "similar", fields(options, keywords.Similar))

    def tree(self, **options: Unpack[keywords.Tree]) -> replies.Tree:
        """The lines that were played from a position, as the text `sgf`."""
        tree = self._ask(replies.Tree, "tree", fields(options, keywords.Tree))
        if tree.timed_out:
            warn.warn("the time ran out, so the tree has only the most played moves")
        elif not tree.complete:
            warn.warn("the tree has only the most played moves; max_nodes allows more")
        return tree

    def review(self, sgf: _Record | None = None, **options: Unpack[keywords.Review]) -> replies.Review:
        """Where a game left known play. Give a record as its text, its bytes or a `Path`, or else a `game` id."""
        return _warned(self._ask_about(sgf, replies.Review, "review", fields(options, keywords.Review)))

    def reviews(self, sgf: _Record, **options: Unpack[keywords.Reviews]) -> list[replies.Review]:
        """The same for each game of a collection."""
        given = _WHOLE | fields(options, keywords.Reviews)
        reviews = self._ask_about(sgf, replies.Listing, "reviews", given).reviews
        for review in reviews[:1]:
            warn.of_names(review)
        return [_warned(review) for review in reviews]

    def report(self, **options: Unpack[keywords.Report]) -> replies.Report:
        """Where a `player` leaves the play of the others, whom the filters choose, and loses points."""
        return self._ask(replies.Report, "report", fields(options, keywords.Report))

    def games(self, **options: Unpack[keywords.Games]) -> list[replies.Game]:
        """The games that the filters keep."""
        return self._list("games", fields(options, keywords.Games)).games

    def count(self, **filters: Unpack[keywords.GameFilters]) -> int:
        """How many games the filters keep."""
        return self._list("games", fields(filters, keywords.GameFilters) | {"limit": "0"}).total

    def duplicates(self, **filters: Unpack[keywords.GameFilters]) -> list[list[int]]:
        """The ids of the records of each game that has several, its lead first."""
        given = self._filters(filters)
        return interruptibly(lambda: self._opened().duplicates(given))

    def copies(self, **filters: Unpack[keywords.GameFilters]) -> replies.Copies:
        """What `Writer.dedupe` would link, and the games whose records name different winners."""
        return self._ask(replies.Copies, "copies", self._filters(filters))

    def players(self, part: str | None = None, **options: Unpack[keywords.Players]) -> list[replies.Player]:
        """The players with this part in a name, most games first."""
        return self._list("players", fields(options, keywords.Players) | {"part": part or ""}).players

    def aliases(self) -> list[replies.Aliases]:
        """Each player who has several names."""
        return [replies.Aliases(**player) for player in self._list("aliases", {}).players]

    def comments(self, **options: Unpack[keywords.Comments]) -> list[replies.Comment]:
        """The comments that were added, and then those in the games' own records."""
        return self._list("comments", fields(options, keywords.Comments)).comments

    def game(self, id: int) -> replies.Record:
        """What `games` says of a game, with the main line's moves as `played` and the whole record as `sgf`."""
        return read(replies.Record, self._opened().game(natural("the id", id)))

    def show(self, **place: Unpack[keywords.Place]) -> replies.Shown:
        """One node with its stones, comments and neighbours. It is a game's last unless `move` or `node` is given."""
        given = fields(place, keywords.Place)
        # Python reserves the command's word.
        if "numbered_from" in given:
            given["from"] = given.pop("numbered_from")
        return read(replies.Shown, self._opened().ask("show", given))

    def board(self, node: int) -> Board:
        """The board of a node."""
        return self._opened().board(natural("the node", node))

    def boards(self, nodes: ArrayLike) -> NDArray[np.uint8]:
        """The boards of nodes of one size, with rows and columns as two more axes."""
        ids = np.asarray(nodes)
        if ids.size and not np.issubdtype(ids.dtype, np.integer):
            raise WrongTypeError(f"node ids must be integers, not {ids.dtype}")
        if ids.size and ids.min() < 0:
            raise NotFoundError(f"the store has no node {ids.min()}")
        boards = self._opened().boards(ids.astype(np.uint64).ravel())
        return boards.reshape(ids.shape + boards.shape[1:])

    def find(self, boards: ArrayLike) -> Found:
        """Looks for each board of a uint8 array whose last two axes are rows and columns, under any symmetry."""
        array = np.asarray(boards)
        find = functools.partial(self._opened().find, array)
        return Found(*(find() if array.size < _FEW_CELLS else interruptibly(find)))

    def data(self, node: int) -> bytes:
        """The data that was stored with a node's move."""
        return self._opened().data(natural("the node", node))

    def policy(self, node: int) -> NDArray[np.float32] | None:
        """The policy that was stored with a node's move."""
        return self._opened().policy(natural("the node", node))

    def get(self, board: Board, *, context: Bytes = b"", banned: Iterable[str] = ()) -> Value | None:
        """The value of an explored position."""
        return explored.value(self._opened().get(explored.key(board, context, banned)))

    def explored(self) -> Iterator[Explored]:
        """Every explored position of every context, in no useful order."""
        walk = self._opened().explored()
        while chunk := walk.more():
            yield from (Explored(*key, value) for key, value in chunk)

    def positions(self, **filters: Unpack[keywords.GameFilters]) -> Positions:
        """The main-line positions that have a next move, in the games that the filters keep."""
        return Positions(self._open_commit(), self._filters(filters))

    def export(
        self,
        out: StrPath,
        *,
        format: Literal["sgf", "parquet"] | None = None,
        split: bool = False,
        **options: Unpack[keywords.Export],
    ) -> replies.Export:
        """Writes the games that match to a new path. The format is SGF unless the path ends in `.parquet`."""
        by_name = "parquet" if Path(out).suffix.lower() == ".parquet" else "sgf"
        given = fields(options, keywords.Export)
        self._filters({name: value for name, value in options.items() if name in _NAMES})
        report = read(
            replies.Export, interruptibly(lambda: self._opened().export(given, out, format or by_name, split))
        )
        warn.of_export(report)
        return report

    def backup(self, destination: StrPath) -> replies.Backup:
        """Copies this commit to a folder that is missing or empty."""
        return read(replies.Backup, interruptibly(lambda: self._opened().backup(destination)))

    def verify(self) -> replies.Verified:
        """Checks every byte, and gives `sound` and the `faults`."""
        return read(replies.Verified, interruptibly(self._opened().verify))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            state = f"games: {self._opened().game_count()}"
        except Error:
            state = "not open"
        return f"<okonomi.Store {str(self.path)!r}, {state}>"

    def _open_commit(self) -> Commit:
        if self._commit is None:
            raise ClosedError("the store is closed")
        return self._commit

    def _opened(self) -> _native.Store:
        return self._open_commit().opened()

    def _ask(self, kind: type[R], query: str, given: Fields, record: bytes | None = None) -> R:
        return _read(kind, interruptibly(lambda: self._opened().ask(query, given, record)))

    def _list(self, query: str, given: Fields) -> replies.Listing:
        return self._ask(replies.Listing, query, _WHOLE | given)

    def _ask_about(self, record: _Record | None, kind: type[R], query: str, given: Fields) -> R:
        if isinstance(record, str):
            return self._ask(kind, query, given | {"sgf": record})
        if isinstance(record, os.PathLike):
            record = Path(existing(record)).read_bytes()
        return self._ask(kind, query, given, record)

    def _filters(self, filters: Mapping[str, object]) -> Fields:
        """For a call whose reply does not say whom the names in its filters mean."""
        given = fields(filters, keywords.GameFilters)
        if not given.keys().isdisjoint(_NAMES):
            _read(replies.Named, self._opened().names(given))
        return given


def open(path: StrPath) -> Store:
    """Opens the last commit of the store in a folder, for reading."""
    folder = Path(path).absolute()
    return Store(Commit.of(folder, _native.Store(folder, None)))


def _read(kind: type[R], text: str) -> R:
    reply = read(kind, text)
    if isinstance(reply, replies.Named):
        warn.of_names(reply)
    return reply


def _warned(review: replies.Review) -> replies.Review:
    for warning in review.warnings:
        warn.warn(f"in the record, {warning}")
    return review
