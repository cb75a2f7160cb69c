"""The package's speed beside sgfmill, LMDB and the Rust library: python python/benches/speed.py STORE

It needs cargo, `pip install lmdb sgfmill`, and 3 GB in the temporary folder. The contestants take turns, and each
figure is a median. Their answers are compared first.
"""

import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lmdb
import numpy as np
import sgfmill_loader
from numpy.typing import NDArray

import okonomi

TURNS = 11
BATCH = 256
ROWS = 2_000_000
QUERIES = 1_000_000
# The four cells of each packed byte.
UNPACKED = (np.arange(256)[:, None] >> [0, 2, 4, 6] & 3).astype(np.uint8).view(np.uint32).ravel()


def timed(work: Callable[[], int]) -> Callable[[], float]:
    """Turns work that gives its number of items into one that gives the seconds for each."""

    def run() -> float:
        start = time.perf_counter()
        count = work()
        return (time.perf_counter() - start) / count

    return run


def compare(title: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float]) -> None:
    turns = [(ours(), theirs()) for _ in range(TURNS)]
    mine, other = (statistics.median(times) * 1e9 for times in zip(*turns, strict=True))
    ratio = statistics.median(theirs / ours for ours, theirs in turns)
    print(f"{title}: {mine:,.0f} ns; {peer}: {other:,.0f} ns, which is {ratio:.2f} times as long", flush=True)


def endless(positions: okonomi.Positions, seed: int = 0) -> Iterator[okonomi.Batch]:
    for epoch in itertools.count():
        yield from positions.batches(BATCH, seed=seed, epoch=epoch)


def draw(batches: Iterator[okonomi.Batch]) -> int:
    return sum(len(batch["boards"]) for batch in itertools.islice(batches, 400))


def beside_sgfmill(store: okonomi.Store, positions: okonomi.Positions) -> None:
    ids = np.unique(positions.batches(20)[0]["game"])
    games = [sgfmill_loader.parse(store.game(id).sgf) for id in ids]
    first = store.positions(game=ids[0]).with_features(history=8, features=["liberties", "legal"])[:]
    arrays = zip(*sgfmill_loader.planes(*games[0]), strict=True)
    for name, array in zip(["boards", "liberties", "legal"], arrays, strict=True):
        assert np.array_equal(first[name], np.stack(array)), name

    def theirs() -> int:
        samples = (sample for game in games for sample in sgfmill_loader.planes(*game))
        count = 0
        while batch := list(itertools.islice(samples, BATCH)):
            count += len([np.stack(arrays) for arrays in zip(*batch, strict=True)][0])
        return count

    batches = endless(positions)
    compare("8 boards, liberties and legal moves", timed(lambda: draw(batches)), "sgfmill", timed(theirs))


def beside_lmdb(positions: okonomi.Positions, folder: str) -> None:
    rows = min(ROWS, len(positions))
    keys = np.arange(rows, dtype=">u8").view("V8")
    database = lmdb.open(folder, map_size=1 << 34, sync=False)
    with database.begin(write=True) as writing:
        for first in range(0, rows, 10_000):
            boards = positions[first : min(first + 10_000, rows)]["boards"].reshape(-1, 8, 361)
            cells = np.pad(boards, [(0, 0), (0, 0), (0, 3)]).reshape(-1, 8 * 91, 4)
            packed = cells[..., 0] | cells[..., 1] << 2 | cells[..., 2] << 4 | cells[..., 3] << 6
            writing.cursor().putmulti(zip(keys[first:][:10_000].tolist(), map(bytes, packed), strict=True), append=True)
    database.sync(True)
    reading = database.begin(buffers=True)
    random = np.random.default_rng(1)

    def fetch(numbers: NDArray[np.int64]) -> NDArray[np.uint8]:
        packed = np.frombuffer(b"".join(filter(None, map(reading.get, keys[numbers].tolist()))), np.uint8)
        return UNPACKED.take(packed).view(np.uint8).reshape(-1, 8, 364)[..., :361].reshape(-1, 8, 19, 19)

    def theirs() -> int:
        return sum(len(fetch(numbers)) for numbers in random.integers(rows, size=(400, BATCH)))

    for first in range(0, rows, 10_000):
        fetch(np.arange(first, min(first + 10_000, rows)))
    some = random.integers(rows, size=BATCH)
    assert np.array_equal(fetch(some), positions[some]["boards"])
    batches = endless(positions)
    compare("8 boards", timed(lambda: draw(batches)), "LMDB", timed(theirs))


def beside_rust(store: okonomi.Store, positions: okonomi.Positions, folder: str) -> None:
    boards = positions.batches(QUERIES, random_symmetry=True)[0]["board"]
    boards.tofile(Path(folder, "boards"))
    manifest = Path(__file__).parents[1] / "Cargo.toml"
    command = ["cargo", "run", "--quiet", "--release", f"--manifest-path={manifest}", "--example=find_many"]
    arguments = [*command, str(store.path), f"{folder}/boards"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:

        def theirs() -> float:
            assert rust.stdin and rust.stdout
            print(file=rust.stdin, flush=True)
            seconds, found = rust.stdout.readline().split()
            assert int(found) == len(boards)
            return float(seconds) / len(boards)

        theirs()
        assert (store.find(boards).node >= 0).all()
        compare("find", timed(lambda: len(store.find(boards).node)), "find_many in Rust", theirs)


def on_two_threads(title: str, work: Callable[[int], int]) -> None:
    with ThreadPoolExecutor(2) as pool:
        both = timed(lambda: sum(pool.map(work, range(2))))
        compare(f"{title}, on two threads", both, "on one", timed(lambda: work(0)))


def main() -> None:
    store = okonomi.open(sys.argv[1])
    store.warm()
    plain = store.positions(size=19)
    full = plain.with_features(history=8, features=["liberties", "legal"])
    beside_sgfmill(store, full)
    with tempfile.TemporaryDirectory() as folder:
        beside_lmdb(plain.with_features(history=8), folder)
        beside_rust(store, plain, folder)
    loaders = [endless(full, seed) for seed in range(2)]
    on_two_threads("8 boards, liberties and legal moves", lambda thread: draw(loaders[thread]))
    queries = [plain.batches(QUERIES, seed=seed)[0]["board"] for seed in range(2)]
    on_two_threads("find", lambda thread: len(store.find(queries[thread]).node))


if __name__ == "__main__":
    main()
