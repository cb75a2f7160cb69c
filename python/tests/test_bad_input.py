"""Each fault is an exception that names its cause."""

import shutil

import numpy as np
import pytest

import okonomi
from okonomi import Board, InvalidError, NotFoundError, WrongTypeError

FOUR_AT_B19 = np.zeros((70, 19, 19), np.uint8)
FOUR_AT_B19[69, 0, 1] = 4


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda store: store.find(np.zeros((2, 19, 19), np.float32)), WrongTypeError, "uint8, not float32"),
        (lambda store: store.find("Q16"), WrongTypeError, "uint8"),
        (lambda store: store.find(np.zeros(361, np.uint8)), InvalidError, r"shape \[361\]"),
        (lambda store: store.find(np.zeros((2, 361), np.uint8)), InvalidError, "shape"),
        (lambda store: store.find(np.zeros((2, 0, 19), np.uint8)), InvalidError, "shape"),
        (lambda store: store.find(FOUR_AT_B19), InvalidError, "board 69: the cell at B19 is 4"),
        (lambda store: store.find(np.full((9, 9), 3, np.uint8)), InvalidError, "more than one ko"),
        (lambda store: store.boards([0.5]), WrongTypeError, "integers"),
        (lambda store: store.boards([-1]), NotFoundError, "no node -1"),
        (lambda store: store.boards([10**9]), NotFoundError, "no node 1000000000"),
        (lambda store: store.boards([0, store.game(35).root]), InvalidError, "9x9"),
        (lambda store: store.game(99), NotFoundError, "no game 99"),
        (lambda store: store.game(-1), InvalidError, "the id is -1"),
        (lambda store: store.lookup(moves="Q16 Q16"), InvalidError, "move 2"),
        (lambda store: store.lookup(sinse=2016), WrongTypeError, "sinse"),
        (lambda store: store.lookup(since="spring"), InvalidError, "since: "),
        (lambda store: store.search(pattern="XO\nO"), InvalidError, "pattern: "),
        (lambda store: store.positions(size=2), InvalidError, "nothing to sample"),
        (lambda store: store.positions().batches(8), InvalidError, "one board size"),
        (lambda store: store.positions(size=9)[10**6], okonomi.OutOfRangeError, "no position 1000000"),
        (lambda store: store.positions(size=9).split(2), InvalidError, "not from 0 to 1"),
        (lambda store: store.positions(size=9).batches(0), InvalidError, "size of a batch"),
        (lambda store: store.positions(size=9).batches(8, shard=(2, 2)), InvalidError, "no shard 2"),
        (lambda store: store.positions(size=9).batches(8, history=10**12), InvalidError, "over the limit"),
        (lambda store: store.positions(size=9).batches(8, features=["eyes"]), InvalidError, "eyes"),
        (lambda store: okonomi.open(store.path / "nothing"), okonomi.MissingError, "nothing"),
        (lambda store: okonomi.open(store.path / "manifest"), okonomi.StorageError, "not a folder"),
        (lambda store: store.positions(size=9)[np.array([False, True])], WrongTypeError, "not bool"),
        (lambda store: store.review(store.path / "none.sgf"), okonomi.MissingError, "none.sgf"),
        (lambda store: okonomi.cards.Deck.build(high=300), InvalidError, "high: "),
        (lambda store: Board().move_name(-1), InvalidError, "index -1"),
        (lambda store: Board(size=26), InvalidError, "size: "),
        (lambda store: Board(FOUR_AT_B19), InvalidError, "one board"),
        (lambda store: Board(size="9x5").turned(4), InvalidError, "no symmetry 4"),
    ],
)
def test_reading(store, call, error, cause):
    with pytest.raises(error, match=cause):
        call(store)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda writer: writer.add_game("Q16 D4", data=[b"one"]), InvalidError, "2 moves, but data for 1"),
        (lambda writer: writer.remove([False, True]), WrongTypeError, "not bool"),
        (lambda writer: writer.add_game(b"Q16"), WrongTypeError, "not bytes"),
        (lambda writer: writer.add_game("", properties={"PB": b"net"}), WrongTypeError, "PB must be text"),
        (lambda writer: writer.put(np.asarray(Board()), b""), WrongTypeError, "expected a Board"),
        (lambda writer: writer.add_game([0, 0]), InvalidError, "move 2"),
        (lambda writer: writer.add_game([82], size=9), InvalidError, "index 82"),
        (lambda writer: writer.add_game("", properties={"no name": 1}), InvalidError, "no name"),
        (lambda writer: writer.put(Board(), bytes(100_000)), InvalidError, "over the limit"),
        (lambda writer: writer.put(Board(), np.array([None])), WrongTypeError, "objects"),
        (lambda writer: writer.put(Board(size=9), b"", banned=["T19"]), InvalidError, "T19"),
        (lambda writer: writer.comment(0, "No such node."), NotFoundError, "no node 0"),
        (lambda writer: writer.comment(Board(), b"bytes"), WrongTypeError, "tag"),
        (lambda writer: writer.import_files("no such folder"), okonomi.MissingError, "no such folder"),
        (lambda writer: writer.import_files(skip="some"), InvalidError, "skip: "),
        (lambda writer: okonomi.Writer(writer.path), okonomi.LockedError, "locked"),
    ],
)
def test_writing_goes_on_afterwards(writer, call, error, cause):
    with pytest.raises(error, match=cause):
        call(writer)
    assert writer.add_game("Q16") == 0


def test_a_closed_writer(writer):
    writer.close()
    with pytest.raises(okonomi.ClosedError, match="the writer is closed"):
        writer.add_game("Q16")
    assert repr(writer).endswith("closed>")


def test_a_damaged_store(store, tmp_path):
    copy = shutil.copytree(store.path, tmp_path / "copy")
    (segment,) = copy.glob("*.seg")
    spoilt = bytearray(segment.read_bytes())
    spoilt[len(spoilt) // 2] ^= 1
    segment.write_bytes(spoilt)
    damaged = okonomi.open(copy)
    assert not damaged.verify().sound
    with pytest.raises(okonomi.DamagedError, match=f"{segment.name}: damaged at offset"):
        damaged.boards(np.arange(damaged.game(20).root))
