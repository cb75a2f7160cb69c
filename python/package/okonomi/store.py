"""Reading a store."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, explored, keywords
from ._native import Board
from .arguments import Bytes, existing, fields, natural
from .commit import Commit
from .errors import ClosedError, Error, NotFoundError, WrongTypeError
from .explored import Explored, Value
from .keywords import StrPath
from .positions import Positions
from .reply import Reply, reply
from .waiting import interruptibly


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
        self._opened().warm()

    def close(self) -> None:
        """Lets go of the store's files. Positions that were taken from it keep them."""
        self._commit = None

    def info(self) -> Reply:
        """Its counts, its size and its layout."""
        return self._ask("info", {})

    def lookup(self, **options: Unpack[keywords.Lookup]) -> Reply:
        """What was played in a position, by whom, and what was said about it: `lookup(moves="Q16 D4")`."""
        return self._ask("lookup", options)

    def search(self, **options: Unpack[keywords.Search]) -> Reply:
        """The hits of a `pattern`, or of a `rect` of a position, and what was played there next."""
        return _checked(interruptibly(lambda task: self._opened().ask("search", fields(options), task)))

    def tree(self, **options: Unpack[keywords.Tree]) -> Reply:
        """The lines that were played from a position, as the text `sgf`."""
        return _checked(interruptibly(lambda task: self._opened().ask("tree", fields(options), task)))

    def review(self, sgf: str | bytes | os.PathLike[str] | None = None, **options: Unpack[keywords.Review]) -> Reply:
        """Where a game left known play. Give a record as its text, its bytes or a `Path`, or else a `game` id."""
        if isinstance(sgf, os.PathLike):
            sgf = Path(existing(sgf)).read_bytes()
        given = fields({"sgf": sgf if isinstance(sgf, str) else None, **options})
        record = None if isinstance(sgf, str) else sgf
        return _checked(interruptibly(lambda task: self._opened().ask("review", given, task, record)))

    def games(self, **options: Unpack[keywords.Games]) -> list[Reply]:
        """The games that the filters keep."""
        return self._list("games", "games", options)

    def count(self, **filters: Unpack[keywords.GameFilters]) -> int:
        """How many games the filters keep."""
        return int(self._ask("games", {**filters, "limit": 0}).total)

    def duplicates(self, **filters: Unpack[keywords.GameFilters]) -> list[list[int]]:
        """The ids of the records of each game that has several, its lead first."""
        return self._opened().duplicates(fields(filters))

    def copies(self, **filters: Unpack[keywords.GameFilters]) -> Reply:
        """What `Writer.dedupe` would link, and the games whose records name different winners."""
        return self._ask("copies", filters)

    def players(self, part: str | None = None, **options: Unpack[keywords.Players]) -> list[Reply]:
        """The players with this part in a name, most games first."""
        return self._list("players", "players", {"part": part, **options})

    def aliases(self) -> list[Reply]:
        """Each player who has several names."""
        return self._list("aliases", "players", {})

    def comments(self, **options: Unpack[keywords.Comments]) -> list[Reply]:
        """The comments that were added, and then those in the games' own records."""
        return self._list("comments", "comments", options)

    def game(self, id: int) -> Reply:
        """What `games` says of a game, with the main line's moves as `played` and the whole record as `sgf`."""
        return reply(self._opened().game(natural("the id", id)))

    def show(self, *, game: int | None = None, move: int | None = None, node: int | None = None) -> Reply:
        """One node with its stones, comments and neighbours. It is a game's last unless `move` or `node` is given."""
        return self._ask("show", {"game": game, "move": move, "node": node})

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
        return Found(*self._opened().find(boards))

    def data(self, node: int) -> bytes:
        """The data that was stored with a node's move."""
        return self._opened().data(natural("the node", node))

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
        return Positions(self._open_commit(), fields(filters))

    def export(
        self,
        out: StrPath,
        *,
        format: Literal["sgf", "parquet"] | None = None,
        split: bool = False,
        **options: Unpack[keywords.Export],
    ) -> Reply:
        """Writes the games that match to a new path. The format is SGF unless the path ends in `.parquet`."""
        by_name = "parquet" if Path(out).suffix.lower() == ".parquet" else "sgf"
        given = fields(options)
        return reply(interruptibly(lambda task: self._opened().export(task, given, out, format or by_name, split)))

    def backup(self, destination: StrPath) -> Reply:
        """Copies this commit to a folder that is missing or empty."""
        return reply(self._opened().backup(destination))

    def verify(self) -> Reply:
        """Checks every byte, and gives `sound` and the `faults`."""
        return reply(self._opened().verify())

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

    def _ask(self, query: str, options: Mapping[str, object]) -> Reply:
        return _checked(self._opened().ask(query, fields(options)))

    def _list(self, query: str, key: str, options: Mapping[str, object]) -> list[Reply]:
        """A list is whole unless a limit is given, as on the command line."""
        return list(self._ask(query, {"limit": str(sys.maxsize), **fields(options)})[key])


def open(path: StrPath) -> Store:
    """Opens the last commit of the store in a folder, for reading."""
    folder = Path(path).absolute()
    return Store(Commit.of(folder, _native.Store(folder, None)))


def _checked(text: str) -> Reply:
    """A reply, after a warning for each name that means no player, several, or a team."""
    answer = reply(text)
    doubts = [
        f"no player is named {unknown.name!r}; the nearest names are {unknown.near}"
        for unknown in vars(answer).get("unknown_names", [])
    ]
    for partial in vars(answer).get("partial_names", []):
        if len(partial.players) > 1 or partial.teams:
            doubts.append(f"{partial.name!r} stands for {partial.players}{' and more' if partial.more else ''}")
    for doubt in doubts:
        own_frames = sum(frame.filename == __file__ for frame in traceback.extract_stack())
        warnings.warn(doubt, stacklevel=own_frames + 1)
    return answer
