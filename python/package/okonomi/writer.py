"""Changing a store."""

import atexit
import functools
import json
import os
import sys
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import TracebackType
from typing import Literal, NamedTuple, Self, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native, arguments, explored, keywords, replies, warn
from ._native import Board
from .arguments import Bytes, as_board, as_bytes, existing, listed, move_names, natural
from .commit import Commit
from .errors import ClosedError, InvalidError, WrongTypeError
from .explored import Explored, Value
from .keywords import Size, Skip, StrPath
from .reply import read
from .store import Store, open
from .waiting import interruptibly

# How long a commit may go on after Ctrl-C. Most are done by then, and the work is not lost.
_COMMIT_GRACE_SECONDS = 1.0

T = TypeVar("T")


class Progress(NamedTuple):
    """How far an import has come: the files that are done, those found so far, and the games that were added."""

    files: int
    found: int
    games: int


class Writer:
    """Changes the store in a folder, and creates it if the folder is missing or empty.

    A store has one writer at a time, which threads can share. Nothing is seen by readers or survives a crash before
    `commit`. A `with` block commits when it ends without an exception, and raises one if it cannot. A call that Ctrl-C
    stops halfway closes the writer without a commit.

    `small`, `stride`, `index` and `pattern_index` set the layout from now on. `memory` is a budget in bytes.
    """

    def __init__(self, path: StrPath, *, create: bool = True, **layout: Unpack[keywords.Layout]) -> None:
        self.path = Path(path).absolute()
        self._was_stopped = False
        self._has_warned = False
        settings = _settings(layout, create)
        self._writer = _native.Writer(self.path, settings)
        _OPEN[self] = None if sys.platform == "win32" else self._writer.lock_descriptor()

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
    ) -> replies.Imported:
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

        task = _native.Task()

        def tick() -> None:
            try:
                if progress is not None:
                    progress(Progress(*task.progress()))
            except BaseException:
                # Even if the import is over by now, its caller does not want it.
                self._was_stopped = True
                raise

        report = read(replies.Imported, self._work(lambda: self._writer.import_files(task, request), task, tick))
        warn.of_import(report)
        return report

    def add_game(
        self,
        moves: str | Iterable[str | int],
        *,
        size: Size | None = None,
        start: Board | None = None,
        policy: Iterable[ArrayLike | None] | None = None,
        data: Iterable[Bytes] | None = None,
        properties: Mapping[str, object] | None = None,
        source: str | None = None,
    ) -> int:
        """Adds a game, and gives its id. An illegal move is an error.

        A move is a name such as "Q16", or an index as in a batch's `next_move`. The game begins with the stones,
        the ko mark and the turn of `start`, or else on an empty board. For each move, `policy` has a number for each
        point and last the pass, or else None or NaNs, and `data` has bytes or an array. `properties` are SGF's, such
        as `{"PB": "net 7", "RE": "B+R"}`.
        """
        if start is not None and size is not None:
            raise InvalidError("give either start or size")
        board = Board(size=size) if start is None else as_board(start)
        game = {
            "start": board,
            "moves": move_names(moves, board),
            "data": None if data is None else [as_bytes(piece) for piece in data],
            "policy": None if policy is None else [_policy(row) for row in policy],
            "properties": _understood(_texts(properties)),
        }
        return self._writer.add_game(game, source)

    def merge(
        self,
        store: Store | StrPath,
        /,
        *,
        skip: Skip = "identical",
        values: Literal["keep", "replace"] | Callable[[Explored, Value], Bytes] = "keep",
        **filters: Unpack[keywords.GameFilters],
    ) -> replies.Merged:
        """Adds another store's games, comments and explored positions, and says how their ids moved.

        Where both stores have a value, the one here stays. With `values="replace"` it gives way, and with a function
        it becomes what that makes of the other store's and ours. The function may read values, but not write them, and
        an exception in it closes the writer without a commit. It is not called for a commit that was merged before.
        """
        other = store if isinstance(store, Store) else open(store)
        given = other._filters(filters)
        task = _native.Task()
        how = _combiner(values, task) if callable(values) else arguments.text("values", values)
        return read(replies.Merged, self._work(lambda: self._writer.merge(other._opened(), skip, how, given), task))

    def merge_removals(self, store: Store | StrPath, /, **filters: Unpack[keywords.GameFilters]) -> list[int]:
        """Removes the records that have gone from another store, and gives their ids here."""
        other = store if isinstance(store, Store) else open(store)
        given = other._filters(filters)
        return self._work(lambda: self._writer.merge_removals(other._opened(), given))

    def remove(self, games: int | Iterable[int]) -> list[int]:
        """Removes games with all their records, and gives the ids of the records that the store had."""
        ids = _ids(games)
        removed = self._work(lambda: self._writer.remove(ids))
        if ids and not removed:
            warn.warn("the store has none of these games")
        return removed

    def keep_last(self, count: int) -> list[int]:
        """Removes all but the newest games, and gives the ids of those that went."""
        return self._work(lambda: self._writer.keep_last(natural("the count", count)))

    def edit(
        self, games: int | Iterable[int], *, set: Mapping[str, object] | None = None, unset: str | Iterable[str] = ()
    ) -> int:
        """Changes SGF properties of games, as in `edit(7, set={"RE": "W+R"})`, and gives how many games changed.

        A property that is set to `None` is unset.
        """
        changes = {**_texts(set), **dict.fromkeys(listed(unset))}
        _understood(changes)
        ids = _ids(games)
        edit = functools.partial(self._writer.edit, ids, changes)
        return self._work(edit) if len(ids) > 1 else edit()

    def dedupe(self, **filters: Unpack[keywords.GameFilters]) -> replies.Copies:
        """Links the records of each played game, where no import or merge has. Nothing is removed."""
        given = self.snapshot()._filters(filters)
        return read(replies.Copies, self._work(lambda: self._writer.dedupe(given)))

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
        changed = self._writer.unalias(name)
        if not changed:
            warn.warn(f"{name!r} is no alias, and has none")
        return changed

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

    def put_evaluation(self, board: Board, evaluation: Mapping[str, object]) -> bool:
        """Stores an evaluation that has the keys of one in a lookup, and says whether it did.

        It does not if the same engine has one on the same terms with as many visits.
        """
        return self._writer.put_evaluation(as_board(board), json.dumps(evaluation, default=dict))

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
        return Store(Commit.of(self.path, self._work(self._writer.snapshot, grace=_COMMIT_GRACE_SECONDS)))

    def commit(self) -> None:
        """Makes all changes so far durable and visible, at once."""
        self._work(self._writer.commit, grace=_COMMIT_GRACE_SECONDS)

    def compact(self) -> None:
        """Commits, and rewrites the store in the writer's layout without what has been removed or replaced."""
        self._work(self._writer.compact)

    def close(self) -> None:
        """Discards what has not been committed, and lets the next writer in. It waits for other threads' calls."""
        _OPEN.pop(self, None)
        self._writer.close(commit=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is not None:
            return self.close()
        if self._was_stopped:
            raise ClosedError("a call was stopped halfway, so the work since the last commit is lost")
        _OPEN.pop(self, None)
        interruptibly(lambda: self._writer.close(commit=True), grace=_COMMIT_GRACE_SECONDS)

    # While Python exits, the module `warnings` may go before this does.
    def __del__(self, warn: Callable[[str, type[Warning], int], None] = warnings.warn) -> None:
        if "_writer" in vars(self) and not self._has_warned and self._writer.has_changes():
            self._has_warned = True
            warn(f"the writer of {str(self.path)!r} was dropped, and its uncommitted work is lost", UserWarning, 2)

    def __repr__(self) -> str:
        return f"<okonomi.Writer {str(self.path)!r}{', closed' if self._writer.is_closed() else ''}>"

    def _work(
        self,
        work: Callable[[], T],
        task: _native.Task | None = None,
        tick: Callable[[], None] = lambda: None,
        grace: float = 0,
    ) -> T:
        """Does work that may take long. If that is left half done, the writer is closed."""
        try:
            return interruptibly(work, task, tick, grace)
        except BaseException as error:
            if not self._writer.is_closed() and (self._was_stopped or self._writer.has_failed()):
                self._was_stopped = True
                self.close()
                error.add_note("The writer has been closed, and the store keeps its last commit.")
            raise


# The open writers, each with the descriptor of its lock.
_OPEN: weakref.WeakKeyDictionary[Writer, int | None] = weakref.WeakKeyDictionary()


@atexit.register
def _warn_of_lost_work() -> None:
    """A daemon thread can keep a writer from ever being dropped."""
    for writer in list(_OPEN):
        writer.__del__()


def _leave_locks_to_the_parent() -> None:
    while _OPEN:
        if (lock := _OPEN.popitem()[1]) is not None:
            os.close(lock)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_locks_to_the_parent)


def salvage(damaged: StrPath, destination: StrPath, **layout: Unpack[keywords.Layout]) -> replies.Salvaged:
    """Copies all that is intact in a damaged store to a folder that is missing or empty, and lists the `losses`."""
    settings = _settings(layout, create=True)
    report = read(replies.Salvaged, interruptibly(lambda: _native.salvage(damaged, destination, settings)))
    if report.losses:
        warn.warn(f"not all could be read: `losses` lists {len(report.losses)}, first {report.losses[0].cause.message}")
    return report


def _settings(layout: keywords.Layout, create: bool) -> dict[str, object]:
    arguments.require_known(layout, keywords.Layout)
    stride, threads, memory = layout.get("stride"), layout.get("threads"), layout.get("memory")
    return {
        "create": bool(create),
        "small": bool(layout.get("small")),
        "stride": None if stride is None else str(stride),
        "index": layout.get("index"),
        "pattern_index": layout.get("pattern_index"),
        "threads": None if threads is None else natural("threads", threads),
        "memory": None if memory is None else natural("memory", memory),
    }


def _combiner(
    combine: Callable[[Explored, Value], Bytes], task: _native.Task
) -> Callable[[explored.Key, bytes, tuple[bytes, int]], bytes]:
    def combined(key: explored.Key, theirs: bytes, ours: tuple[bytes, int]) -> bytes:
        try:
            return as_bytes(combine(Explored(*key, theirs), Value(*ours)))
        except BaseException:
            task.cancel()
            raise

    return combined


def _policy(row: ArrayLike | None) -> bytes:
    """One move's policy as 32-bit floats, or no bytes for none."""
    try:
        numbers = np.asarray(np.nan if row is None else row, np.float32)
    except (TypeError, ValueError) as error:
        raise WrongTypeError(f"a policy must be numbers: {error}") from None
    if numbers.size and np.isnan(numbers).all():
        return b""
    if numbers.ndim != 1 or not numbers.size:
        raise InvalidError(f"the policy of a move must be one row of numbers, and has the shape {numbers.shape}")
    return numbers.tobytes()


def _understood(properties: Mapping[str, str | None]) -> dict[str, str]:
    """Those that have values, after a warning for each that filters cannot read."""
    given = {name: value for name, value in properties.items() if value is not None}
    for name in _native.Writer.not_understood(given):
        warn.warn(f"the value of {name} is stored as written, but filters cannot read it")
    return given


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
