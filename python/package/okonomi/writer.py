"""Changing a store."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import TracebackType
from typing import Literal, NamedTuple, Self, Unpack

from . import _native, arguments, explored, keywords
from ._native import Board
from .arguments import Bytes, as_board, as_bytes, existing, fields, listed, move_names, natural
from .commit import Commit
from .errors import InvalidError, WrongTypeError
from .explored import Explored, Value
from .keywords import Size, Skip, StrPath
from .reply import Reply, reply
from .store import Store, open
from .waiting import interruptibly


class Progress(NamedTuple):
    """How far an import has come: the files that are done, those found so far, and the games that were added."""

    files: int
    found: int
    games: int


class Writer:
    """Changes the store in a folder, and creates it if the folder is missing or empty.

    A store has one writer at a time, which threads can share. Nothing is seen by readers or survives a crash before
    `commit`. A `with` block commits when it ends without an exception.

    `small`, `stride`, `index` and `pattern_index` set the layout from now on. `memory` is a budget in bytes.
    """

    def __init__(
        self,
        path: StrPath,
        *,
        create: bool = True,
        small: bool = False,
        stride: int | None = None,
        index: Literal["full", "thin"] | None = None,
        pattern_index: bool | None = None,
        threads: int | None = None,
        memory: int | None = None,
    ) -> None:
        self.path = Path(path).absolute()
        settings = {
            "create": bool(create),
            "small": bool(small),
            "stride": None if stride is None else str(stride),
            "index": index,
            "pattern_index": pattern_index,
            "threads": None if threads is None else natural("threads", threads),
            "memory": None if memory is None else natural("memory", memory),
        }
        self._writer = _native.Writer(self.path, settings)

    def import_files(
        self,
        *paths: StrPath | Iterable[StrPath],
        source: str | None = None,
        skip: Skip = "identical",
        encoding: str | None = None,
        strict: bool = False,
        replace: bool = False,
        sync: bool = False,
        restore: bool = False,
        allow_empty: bool = False,
        moved_from: StrPath | None = None,
        max_unpacked: int | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> Reply:
        """Adds the games of files, folders and archives, and gives the counts and the `problems`.

        A file that cannot be read gets a warning, and the rest are added. `progress` is called ten times a second,
        and once at the end. If it uses this writer, it waits for the end of the import. Ctrl-C, or an exception in
        `progress`, stops the import and closes the writer without a commit.
        """
        names = [os.fsdecode(each) for path in paths for each in listed(path)]
        request = {
            "paths": names if allow_empty else [existing(name) for name in names],
            "source": source,
            "skip": skip,
            "encoding": encoding,
            "strict": bool(strict),
            "replace": bool(replace),
            "sync": bool(sync),
            "restore": bool(restore),
            "allow_empty": bool(allow_empty),
            "moved_from": moved_from,
            "max_unpacked": None if max_unpacked is None else natural("max_unpacked", max_unpacked),
        }

        def tick(task: _native.Task) -> None:
            if progress is not None:
                progress(Progress(*task.progress()))

        report = reply(interruptibly(lambda task: self._writer.import_files(task, request), tick, self.close))
        if report.rejected:
            first = next(problem for problem in report.problems if problem.rejected)
            warnings.warn(f"{report.rejected} rejected, the first in {first.path!r}: {first.cause}", stacklevel=2)
        return report

    def add_game(
        self,
        moves: str | Iterable[str | int],
        *,
        size: Size | None = None,
        start: Board | None = None,
        data: Iterable[Bytes] | None = None,
        properties: Mapping[str, object] | None = None,
        source: str | None = None,
    ) -> int:
        """Adds a game, and gives its id. An illegal move is an error.

        A move is a name such as "Q16", or an index as in a batch's `next_move`. The game begins with the stones
        and the turn of `start`, or else on an empty board. `data` has bytes or an array for each move, and
        `properties` are SGF's, such as `{"PB": "net 7", "RE": "B+R"}`.
        """
        if start is not None and size is not None:
            raise InvalidError("give either start or size")
        board = Board(size=size) if start is None else as_board(start)
        pieces = None if data is None else [as_bytes(piece) for piece in data]
        texts = {name: value for name, value in _texts(properties).items() if value is not None}
        return self._writer.add_game(board, move_names(moves, board), pieces, texts, source)

    def merge(
        self, store: Store | StrPath, /, *, skip: Skip = "identical", **filters: Unpack[keywords.GameFilters]
    ) -> Reply:
        """Adds another store's games, comments and explored positions, and says how their ids moved."""
        other = store if isinstance(store, Store) else open(store)
        return reply(self._writer.merge(other._opened(), skip, fields(filters)))

    def merge_removals(self, store: Store | StrPath, /, **filters: Unpack[keywords.GameFilters]) -> list[int]:
        """Removes the records that have gone from another store, and gives their ids here."""
        other = store if isinstance(store, Store) else open(store)
        return self._writer.merge_removals(other._opened(), fields(filters))

    def remove(self, games: int | Iterable[int]) -> list[int]:
        """Removes games with all their records, and gives the ids of the records that the store had."""
        return self._writer.remove(_ids(games))

    def keep_last(self, count: int) -> list[int]:
        """Removes all but the newest games, and gives the ids of those that went."""
        return self._writer.keep_last(natural("the count", count))

    def edit(
        self, games: int | Iterable[int], *, set: Mapping[str, object] | None = None, unset: str | Iterable[str] = ()
    ) -> int:
        """Changes SGF properties of games, as in `edit(7, set={"RE": "W+R"})`, and gives how many games changed.

        A property that is set to `None` is unset.
        """
        changes = {**_texts(set), **dict.fromkeys(listed(unset))}
        return self._writer.edit(_ids(games), changes)

    def dedupe(self, **filters: Unpack[keywords.GameFilters]) -> Reply:
        """Links the records of each played game, where no import or merge has. Nothing is removed."""
        return reply(self._writer.dedupe(fields(filters)))

    def join(self, records: Iterable[int]) -> int:
        """Says for good that these records are of one game, and gives the id of its lead."""
        return self._writer.join(_ids(records))

    def split(self, record: int) -> list[int]:
        """Says for good that a record is a game of its own, and gives the games that it is now apart from."""
        return self._writer.split(natural("the record", record))

    def alias(self, name: str, *others: str) -> int:
        """Says that these names are one player, and gives the number of aliases that changed."""
        return self._writer.alias(name, others)

    def unalias(self, name: str) -> int:
        """Undoes one alias, or all those of the player who goes by this name."""
        return self._writer.unalias(name)

    def comment(self, on: int | Board, text: Bytes, *, tag: str | None = None, source: str = "") -> int:
        """Adds a comment to a node or a board, and gives its id. With a `tag` it is a program's bytes, and no text."""
        return self._writer.comment(on if isinstance(on, Board) else natural("the node", on), _body(text, tag), source)

    def edit_comment(self, id: int, text: Bytes, *, tag: str | None = None, source: str | None = None) -> None:
        """Replaces an added comment. Its source stays unless one is given."""
        self._writer.edit_comment(natural("the id", id), _body(text, tag), source)

    def delete_comment(self, id: int) -> None:
        """Deletes an added comment."""
        self._writer.delete_comment(natural("the id", id))

    def put(self, board: Board, value: Bytes, *, context: Bytes = b"", banned: Iterable[str] = ()) -> None:
        """Stores up to 64 KiB for a board. It has one value for each context and set of banned points."""
        self._writer.put(explored.key(board, context, banned), as_bytes(value))

    def get(self, board: Board, *, context: Bytes = b"", banned: Iterable[str] = ()) -> Value | None:
        """The newest value of a board, committed or not."""
        return explored.value(self._writer.get(explored.key(board, context, banned)))

    def update(
        self,
        board: Board,
        change: Callable[[Value | None], Bytes | None],
        *,
        context: Bytes = b"",
        banned: Iterable[str] = (),
    ) -> None:
        """Puts what `change` makes of the current value, unless that is `None`.

        No other thread's write is lost: if one comes in between, `change` is called again. So it must not itself
        write this value.
        """
        key = explored.key(board, context, banned)
        while True:
            old = self._writer.get(key)
            new = change(explored.value(old))
            if new is None or self._writer.replace(key, old, as_bytes(new)):
                return

    def delete(self, board: Board, *, context: Bytes = b"", banned: Iterable[str] = ()) -> bool:
        """Deletes the value of a board, and says whether it had one."""
        return self._writer.delete(explored.key(board, context, banned), None)

    def retain(self, keep: Callable[[Explored], object]) -> int:
        """Deletes the explored positions that `keep` does not accept, and gives their number.

        `keep` sees the values as they were when the call began. One that has changed in the meantime stays.
        """
        unwanted = (seen for seen in self.snapshot().explored() if not keep(seen))
        return sum(
            self._writer.delete((board, context, banned), (value, 0)) for board, context, banned, value in unwanted
        )

    def snapshot(self) -> Store:
        """The store as a commit would leave it now. It cannot be pickled."""
        return Store(Commit.of(self.path, self._writer.snapshot()))

    def commit(self) -> None:
        """Makes all changes so far durable and visible, at once."""
        self._writer.commit()

    def compact(self) -> None:
        """Commits, and rewrites the store in the writer's layout without what has been removed or replaced."""
        self._writer.compact()

    def close(self) -> None:
        """Discards what has not been committed, and lets the next writer in. It waits for other threads' calls."""
        self._writer.close(commit=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._writer.close(commit=error is None)

    def __repr__(self) -> str:
        return f"<okonomi.Writer {str(self.path)!r}{', closed' if self._writer.is_closed() else ''}>"


def _texts(properties: Mapping[str, object] | None) -> dict[str, str | None]:
    return {name: None if value is None else arguments.text(name, value) for name, value in (properties or {}).items()}


def _ids(games: int | Iterable[int]) -> list[int]:
    return sorted({natural("a game's id", id) for id in listed(games)})


def _body(text: Bytes, tag: str | None) -> str | tuple[str, bytes]:
    if tag is not None:
        return (tag, as_bytes(text))
    if not isinstance(text, str):
        raise WrongTypeError("a comment that is not text needs a tag")
    return text
