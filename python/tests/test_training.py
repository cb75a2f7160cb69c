"""Batches are held to sgfmill, and work in other processes."""

import multiprocessing
import operator
import pickle
import subprocess
import sys

import numpy as np
import pytest
from conftest import GAMES, command
from sgfmill import sgf, sgf_moves

import okonomi

FEATURES = {"history": 8, "features": ["liberties", "legal"]}


def dense(board):
    return np.array([[{None: 0, "b": 1, "w": 2}[stone] for stone in row] for row in reversed(board.board)], np.uint8)


def neighbours(point, side):
    row, column = point
    near = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [(row, column) for row, column in near if 0 <= row < side and 0 <= column < side]


def liberties(board):
    counts = np.zeros((board.side, board.side), np.uint8)
    for color, (row, column) in board.list_occupied_points():
        group = board._make_group(row, column, color).points
        near = {other for point in group for other in neighbours(point, board.side)}
        counts[row, column] = sum(board.get(*point) is None for point in near)
    return counts[::-1]


def legal(board, color, ko):
    flags = np.zeros((board.side, board.side), bool)
    for point in board.board_points:
        if board.get(*point) is None and point != ko:
            after = board.copy()
            after.play(*point, color)
            flags[point] = after.get(*point) is not None
    return np.append(flags[::-1], True)


def replayed(path, step):
    """What sgfmill makes of every so many positions of a game, and of each that has a ko."""
    board, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(path.read_bytes()))
    side = board.side
    history = [np.zeros((side, side), np.uint8)] * 7
    ko = None
    for number, (color, point) in enumerate(moves):
        history.insert(0, dense(board))
        if ko:
            history[0][side - 1 - ko[0], ko[1]] = 3
        if number % step == 0 or ko:
            yield {
                "move_number": number,
                "boards": np.stack(history[:8]),
                "liberties": liberties(board),
                "legal": legal(board, color, ko),
                "to_play": 1 if color == "b" else -1,
                "next_move": (side - 1 - point[0]) * side + point[1] if point else side * side,
            }
        ko = board.play(*point, color) if point else None


@pytest.mark.parametrize(("size", "step"), [(9, 1), (13, 15), (19, 150)])
def test_boards_history_liberties_and_legal_moves_agree_with_sgfmill(store, size, step):
    kos = 0
    for game in store.games(size=size):
        positions = store.positions(game=game.id).with_features(**FEATURES)
        assert len(positions) == game.moves
        for expected in replayed(GAMES / game.file, step):
            sample = positions[expected["move_number"]]
            np.testing.assert_equal({name: sample[name] for name in expected}, expected)
            kos += (sample["board"] == 3).any()
    assert kos > 0 or size == 9, "the larger games have kos"


def test_a_turned_sample_is_turned_as_a_whole(store):
    positions = store.positions(size=9).with_features(**FEATURES)
    turned = positions.with_features(random_symmetry=True, seed=3)
    assert set(turned[:]["symmetry"]) == set(range(8))
    for plain, sample in zip(positions, turned, strict=True):
        points = np.arange(81).reshape(9, 9)
        for bit, turn in enumerate([np.fliplr, np.flipud, np.transpose]):
            points = turn(points) if sample["symmetry"] >> bit & 1 else points
        moves = np.append(points, 81)
        assert np.array_equal(sample["boards"], plain["boards"].reshape(8, 81)[:, points])
        assert np.array_equal(sample["liberties"], plain["liberties"].ravel()[points])
        assert np.array_equal(sample["legal"], plain["legal"][moves])
        assert moves[sample["next_move"]] == plain["next_move"]


def nodes(batches):
    return [node for batch in batches for node in batch["node"].tolist()]


def test_the_shards_of_an_epoch_hold_each_position_once(store):
    positions = store.positions(size=19)
    shards = [nodes(positions.batches(100, seed=7, epoch=2, shard=(worker, 3))) for worker in range(3)]
    assert sorted(sum(shards, [])) == positions[:]["node"].tolist() == sorted(set(sum(shards, [])))
    assert nodes(positions.batches(64, seed=7, epoch=2, shard=(1, 3), start=150)) == shards[1][150:]
    assert nodes(positions.batches(100, seed=7, epoch=3, shard=(1, 3))) != shards[1]
    assert nodes(positions.batches(100, start=10**9)) == []
    assert nodes(positions.batches(10, seed=7, epoch=2, shard=(1, 3))[1:4:2]) == shards[1][10:20] + shards[1][30:40]


def test_a_batch_has_the_arrays_that_the_command_writes(store, tmp_path):
    options = "--size 13 -n 50 --seed 7 --epoch 1 --split test --test-share 0.5 --random-symmetry --history 8"
    command("sample", store.path, *options.split(), "--liberties", "--legal", "--out", tmp_path / "arrays")
    written = {path.stem: np.load(path) for path in (tmp_path / "arrays").iterdir()}
    train, test = store.positions(size=13).split(0.5)
    batch = test.batches(50, seed=7, epoch=1, random_symmetry=True, **FEATURES)[0]
    np.testing.assert_equal(batch, written)
    assert all(array.dtype == written[name].dtype and array.flags.behaved for name, array in batch.items())
    assert len(train) + len(test) == len(store.positions(size=13))
    assert set(train[:]["game"]).isdisjoint(test[:]["game"])


def test_a_side_can_be_split_again(store):
    def games(positions):
        return set(pickle.loads(pickle.dumps(positions))[:]["game"])

    positions = store.positions(size=19)
    rest, test = positions.split(0.5)
    train, validation = rest.split(0.5)
    assert games(validation) == games(positions.split(0.75)[1]) - games(test)
    assert games(train) == games(positions.split(0.75)[0])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_same_batches(store, method):
    batches = store.positions(size=9).split(0.3)[0].batches(64, seed=1, random_symmetry=True, **FEATURES)
    with multiprocessing.get_context(method).Pool(2) as pool:
        fetched = pool.starmap(operator.getitem, [(batches, index) for index in range(len(batches))])
    np.testing.assert_equal(fetched, list(batches))


def test_a_pickle_keeps_its_commit_or_says_that_it_is_gone(writer):
    writer.import_files(GAMES)
    writer.commit()
    store = okonomi.open(writer.path)
    pickled = pickle.dumps(store)
    assert len(pickled) < 1000
    writer.remove(0)
    writer.commit()
    assert (pickle.loads(pickled).count(), store.refresh().count()) == (36, 35)
    writer.compact()
    with pytest.raises(okonomi.CommitGoneError, match="commit"):
        pickle.loads(pickled).count()
    assert store.count() == 36
    with pytest.raises(okonomi.InvalidError, match="snapshot"):
        pickle.dumps(writer.snapshot())


def test_the_package_needs_only_numpy():
    script = "import sys; before = set(sys.modules); import okonomi; print(*set(sys.modules) - before)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.split(".")[0] for name in modules if not name.startswith("_")}
    assert packages - sys.stdlib_module_names - {"cython_runtime"} == {"numpy", "okonomi"}


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_read_the_commit_that_they_were_given_while_a_writer_goes_on(writer, method):
    context = multiprocessing.get_context(method)
    with context.Pool(1) as pool:
        writer.import_files(GAMES)
        writer.commit()
        early, late = (okonomi.open(writer.path).positions(size=9).batches(50) for _ in range(2))
        pool.apply(len, (early,))
        writer.keep_last(0)
        writer.compact()
        for batches in (early, late):
            np.testing.assert_equal(pool.apply(operator.getitem, (batches, 1)), batches[1])
    process = context.Process(target=operator.getitem, args=(late, 1))
    process.start()
    process.join()
    assert process.exitcode == 0


@pytest.mark.parametrize("size", [1, 2, 4])
def test_every_shard_has_the_same_number_of_batches(writer, size):
    for count in range(3, 15):
        id = writer.add_game("pass " * count)
        positions = writer.snapshot().positions(game=id)
        shards = [positions.batches(size, shard=(rank, 3)) for rank in range(3)]
        assert len({len(shard) for shard in shards}) == 1
        assert all(0 < len(batch["node"]) <= size for shard in shards for batch in shard)
        drawn = [node for shard in shards for node in nodes(shard)]
        assert sorted(set(drawn) if size == 1 else drawn) == positions[:]["node"].tolist()


def test_a_policy_turns_with_its_board_and_plain_data_cannot(writer):
    moves = [1, 12, 23, 34, 45, 7]
    policy = np.eye(46, dtype=np.float16)[moves] * np.float16(0.3)
    policy[2] = np.nan
    writer.add_game(moves, size=(9, 5), policy=policy, data=policy, properties={"BR": "2d", "RU": "AGA"})
    store = writer.snapshot()
    assert (store.policy(2).tolist(), store.policy(3)) == (policy[1].tolist(), None)
    positions = store.positions()
    for seed in range(8):
        batch = positions.batches(6, seed=seed, features=["policy", "facts"], random_symmetry=True)[0]
        known = batch["move_number"] != 2
        assert (batch["policy"].dtype, batch["ranks"][0, 0], batch["rules"][0]) == (np.float32, 2, 4)
        assert np.array_equal(batch["policy"].argmax(1)[known], batch["next_move"][known])
        assert np.isnan(batch["policy"][~known]).all()
    with pytest.raises(okonomi.InvalidError, match="names no points"):
        positions.batches(6, features=["data"], random_symmetry=True)
    assert positions.batches(6, features=["data"], random_symmetry=True, data_names_no_points=True)[0]["data"].size
    for wrong in (policy[:5], policy[:, :45], np.full((6, 46), np.inf), policy[0, :6]):
        with pytest.raises(okonomi.InvalidError, match="policy"):
            writer.add_game(moves, size=(9, 5), policy=wrong)
