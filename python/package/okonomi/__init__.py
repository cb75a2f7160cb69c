"""A store for Go positions: search a collection of games, and train on it.

    import okonomi

    with okonomi.Writer("go.okonomi") as writer:
        writer.import_files("games")

    store = okonomi.open("go.okonomi")
    print(store.lookup(moves="Q16 D4").moves)
    for batch in store.positions(size=19).batches(256, seed=7, history=8):
        print(batch["boards"].shape)

Keywords have the names of the command line's options, and replies have the keys of its JSON as attributes.
"""

from . import _native, cards, replies
from ._native import Board
from .errors import (
    ClosedError,
    CommitGoneError,
    DamagedError,
    Error,
    InvalidError,
    LockedError,
    MissingError,
    NotFoundError,
    OutOfRangeError,
    StorageError,
    WrongTypeError,
)
from .explored import Explored, Value
from .positions import Batch, Batches, Feature, Positions
from .reply import Reply
from .store import Found, Store, open
from .writer import Progress, Writer, salvage

__version__ = _native.VERSION

__all__ = [
    "Batch",
    "Batches",
    "Board",
    "ClosedError",
    "CommitGoneError",
    "DamagedError",
    "Error",
    "Explored",
    "Feature",
    "Found",
    "InvalidError",
    "LockedError",
    "MissingError",
    "NotFoundError",
    "OutOfRangeError",
    "Positions",
    "Progress",
    "Reply",
    "StorageError",
    "Store",
    "Value",
    "Writer",
    "WrongTypeError",
    "cards",
    "open",
    "replies",
    "salvage",
]
