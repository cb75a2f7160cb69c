import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import GAMES

import okonomi
from okonomi import Board


def test_a_block_commits_only_when_it_ends_well(tmp_path):
    with okonomi.Writer(tmp_path, small=True) as writer:
        writer.add_game("Q16")
    with pytest.raises(KeyError), okonomi.Writer(tmp_path) as writer:
        writer.add_game("D4")
        raise KeyError
    info = okonomi.open(tmp_path).info()
    assert (info.games, info.stride, info.index) == (1, 64, "thin")


def test_a_game_keeps_its_moves_start_properties_and_data(writer):
    policies = np.arange(12, dtype=np.float32).reshape(3, 4)
    start = Board("X . .\n. . .", "W")
    id = writer.add_game([4, "C2", np.int16(6)], start=start, data=policies, properties={"RE": "W+R", "KM": 0.5})
    store = writer.snapshot()
    game = store.game(id)
    assert (game.played, game.result, game.komi, game.size) == (["W[bb]", "B[ca]", "W[]"], "W+R", 0.5, [3, 2])
    assert store.board(game.root) == start
    assert store.data(game.root + 2) == policies[1].tobytes()
    positions = store.positions().with_features(features=["data"])
    assert np.array_equal(positions[:]["data"].view(np.float32).reshape(3, 4), policies)
    assert np.array_equal(positions[-1]["data"].view(np.float32), policies[2])


def test_comments_edits_aliases_and_removals(writer):
    for name in ("Aoba Ren", "Ren Aoba", "Kiri Umi"):
        writer.add_game("Q16 D4", properties={"PB": name, "EV": "Cup"})
    first = writer.comment(1, "Usual.", source="club")
    second = writer.comment(Board().play("D16"), "Wrong.")
    writer.comment(Board().play("D16"), b"\x01\x02", tag="policy")
    writer.edit_comment(first, "The star point.")
    writer.delete_comment(second)
    assert writer.edit([0, 1, 1], set={"RE": "B+R"}, unset="EV") == 2
    assert writer.alias("Aoba Ren", "Ren Aoba") == 1
    assert writer.remove([2, 9]) == [2]
    store = writer.snapshot()
    text, data = store.lookup(moves="Q16").comments
    assert (text.text, text.source, data.tag, data.bytes) == ("The star point.", "club", "policy", "0102")
    assert [(player.name, player.wins) for player in store.players()] == [("Aoba Ren", 2)]
    assert (store.aliases()[0].aliases, store.count(event="Cup")) == (["Ren Aoba"], 0)
    assert (writer.unalias("Ren Aoba"), writer.keep_last(1)) == (1, [0])


def test_a_merge_can_bring_copies_that_dedupe_links(writer, store):
    assert writer.merge(store, size=9).games == 9
    assert writer.merge(store, game=27, skip="none").games == 1
    report = {"groups": 1, "linked": 1, "copies": [{"lead": 0, "copies": [9]}], "disputed": []}
    assert writer.snapshot().copies().to_dict() == writer.dedupe().to_dict() == report
    linked = writer.snapshot()
    assert (linked.duplicates(), linked.count(), linked.count(records=True)) == ([[0, 9]], 9, 10)
    assert (writer.split(9), writer.dedupe().linked, writer.join([9, 0])) == ([0], 0, 0)
    assert writer.remove(9) == [0, 9]


def test_values_have_contexts_and_symmetries(writer):
    board = Board(size=9).play("C4")
    writer.put(board, b"plain")
    writer.put(board, np.uint8([1, 2]), context=b"net", banned=["A1"])
    assert writer.get(board.turned(1), context=b"net", banned=["J1"]) == (b"\x01\x02", 1)
    assert writer.get(board, context=b"net") is None
    assert (
        writer.retain(lambda explored: explored.context and writer.get(explored.board, context=b"other") is None) == 1
    )
    store = writer.snapshot()
    assert list(store.explored()) == [(board, b"net", ["A1"], b"\x01\x02")]
    assert store.get(board, context=b"net", banned=["A1"]).bytes == b"\x01\x02"
    assert [writer.delete(board, context=b"net", banned=["A1"]) for _ in range(2)] == [True, False]


def test_all_explored_positions_come_and_a_failing_closure_deletes_none(writer):
    for number in range(600):
        writer.put(Board(), b"", context=b"%d" % number)
    with pytest.raises(ZeroDivisionError):
        writer.retain(lambda _: 1 / 0)
    assert sorted(int(explored.context) for explored in writer.snapshot().explored()) == list(range(600))


def test_updates_from_many_threads_add_up_and_may_use_the_writer(writer):
    def count(old):
        writer.put(Board(size=9), b"aside")
        return b"%d" % (int(old.bytes) + 1 if old else 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: writer.update(Board(), count), range(400)))
    assert writer.get(Board()).bytes == b"400"


def test_an_import_reports_progress_and_problems(writer, tmp_path):
    (tmp_path / "bad.sgf").write_text("(;SZ[99])")
    seen = []

    def progress(counts):
        seen.append(counts)
        # This would never return if the writer's lock were held.
        writer.snapshot()

    with pytest.warns(UserWarning, match="bad.sgf"):
        report = writer.import_files(GAMES.glob("*9x9.sgf"), tmp_path / "bad.sgf", progress=progress)
    assert seen[-1] == (report.files, report.files, report.games) == (10, 10, 9)
    assert [(problem.line, problem.rejected) for problem in report.problems] == [(1, True)]


@pytest.fixture
def press_ctrl_c():
    # A process that a script starts in the background ignores the signal unless it asks for it.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda _: os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_an_import_and_the_store_keeps_its_commit(writer, press_ctrl_c):
    writer.add_game("Q16")
    writer.commit()
    with pytest.raises(KeyboardInterrupt):
        writer.import_files([GAMES] * 100_000, progress=press_ctrl_c)
    with pytest.raises(okonomi.ClosedError, match="closed"):
        writer.commit()
    assert okonomi.open(writer.path).count() == 1


@pytest.mark.parametrize(
    ("query", "keywords"), [("search", {"pattern": "XO"}), ("tree", {"rect": "A19:K10"}), ("review", {"game": 0})]
)
def test_a_search_obeys_the_task_that_ctrl_c_cancels(store, monkeypatch, query, keywords):
    cancelled = okonomi.waiting.Task()
    cancelled.cancel()
    monkeypatch.setattr(okonomi.waiting, "Task", lambda: cancelled)
    with pytest.raises(okonomi.Error, match="cancelled"):
        getattr(store, query)(**keywords)


def test_a_block_commits_all_that_other_threads_were_told_is_stored(tmp_path):
    added = []
    has_begun = threading.Event()

    def play(writer):
        with pytest.raises(okonomi.ClosedError):
            while True:
                added.append(writer.add_game("pass " * 5000))
                has_begun.set()

    with ThreadPoolExecutor(1) as pool, okonomi.Writer(tmp_path) as writer:
        playing = pool.submit(play, writer)
        has_begun.wait()
    playing.result()
    assert okonomi.open(tmp_path).count() == len(added)


def test_retain_spares_a_value_that_has_changed(writer):
    writer.put(Board(), b"old")
    assert writer.retain(lambda seen: writer.put(seen.board, b"new")) == 0
    assert writer.get(Board()).bytes == b"new"


def test_numbers_from_numpy_are_numbers_and_none_is_no_property(writer):
    id = writer.add_game(np.array([60, 72]), properties={"RE": None, "KM": np.array(7.5), "PB": "Net"})
    writer.edit(np.array(id), set={"PB": None})
    assert dict(writer.snapshot().show(game=np.array(id)).information) == {"KM": "7.5"}


def test_a_forked_process_leaves_the_writer_alone(tmp_path):
    writer = okonomi.Writer(tmp_path)
    writer.import_files(GAMES)
    child = os.fork()
    if child == 0:
        status = 1
        try:
            with pytest.raises(okonomi.ClosedError, match="forked"):
                writer.commit()
            writer.close()
            del writer
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    with pytest.raises(okonomi.LockedError):
        okonomi.Writer(tmp_path)
    writer.commit()
    assert okonomi.open(tmp_path).count() == 36
