"""Nothing is lost, changed or left out in silence."""

import datetime
import gc
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from conftest import GAMES

import okonomi
from okonomi import Board

KO = "D5 E5 C4 F4 D3 E3 A9 D4 E4"


def test_numbers_and_a_ko_are_stored_as_given(writer):
    start = Board(size=9).play(KO)
    for komi in (3.75, np.float32(7.2), 1e-7, 375):
        writer.add_game("J9", start=start, properties={"KM": komi, "RE": "B+2.25", "DT": datetime.datetime(2020, 1, 2)})
    writer.edit(3, set={"KM": 2.75})
    store = writer.snapshot()
    assert [(game.komi, game.result) for game in store.games()] == [(komi, "B+2.25") for komi in (3.75, 7.2, 0, 2.75)]
    assert store.board(0) == start
    filters = {"min_komi": 2.75, "max_komi": 7, "ended": ["score", "time"], "since": datetime.datetime(2020, 1, 2, 9)}
    assert store.count(**filters) == 2


def test_a_book_offers_only_legal_moves_and_unfolds_them(writer):
    writer.add_game(f"{KO} pass pass D4", size=9)
    store = writer.snapshot()
    assert [(it.color, it.point) for it in store.lookup_position(Board(size=9).play(KO)).moves] == [("W", "pass")]
    found = store.lookup_position(Board(size=9))
    assert {move.point for move in found.unfold(found.moves[0])} == {"de", "fe", "ed", "ef"}


def test_a_merge_keeps_replaces_or_combines_values(writer, tmp_path):
    with okonomi.Writer(tmp_path / "worker") as worker:
        worker.put(Board(), b"2")

    def merged(values):
        writer.merge(worker.path, values=values)
        return writer.get(Board()).bytes

    def add(theirs, ours):
        return b"%d" % (int(theirs.value) + int(ours.bytes))

    writer.put(Board(), b"40")
    assert [merged(add), merged(add), merged("keep"), merged("replace")] == [b"42", b"42", b"42", b"2"]
    with okonomi.Writer(worker.path) as worker:
        worker.put(Board(), b"no number")
    with pytest.raises(ValueError, match="no number"):
        merged(add)
    with pytest.raises(okonomi.ClosedError):
        writer.commit()


def test_a_block_that_cannot_commit_raises(tmp_path):
    with pytest.raises(okonomi.ClosedError, match="lost"), okonomi.Writer(tmp_path) as writer:
        writer.add_game("Q16")
        with pytest.raises(ZeroDivisionError):
            writer.import_files(GAMES, progress=lambda _: 1 / 0)
    assert okonomi.open(tmp_path).count() == 0


@pytest.mark.parametrize("change", [lambda it: it.import_files(GAMES), lambda it: it.put(Board(), b"")])
def test_a_writer_that_is_dropped_with_work_warns(tmp_path, change):
    with pytest.warns(UserWarning, match="uncommitted work is lost"):
        change(okonomi.Writer(tmp_path))
    writer = okonomi.Writer(tmp_path)
    change(writer)
    writer.commit()
    del writer
    gc.collect()


def run(script, *arguments):
    return subprocess.run([sys.executable, "-c", "import okonomi, sys\n" + script, *arguments], capture_output=True)


def test_at_the_exit_a_writer_warns_or_can_still_commit(tmp_path):
    script = "writer = okonomi.Writer(sys.argv[1]); writer.add_game('Q16')"
    assert b"uncommitted work is lost" in run(script, tmp_path).stderr
    held = "import threading, time; threading.Thread(target=lambda: time.sleep(99), daemon=True).start()"
    assert run(f"{script}; {held}", tmp_path).stderr.count(b"uncommitted work is lost") == 1
    assert run(f"import atexit; {script}; atexit.register(writer.commit)", tmp_path).stderr == b""
    assert okonomi.open(tmp_path).count() == 1


def test_a_lock_ends_with_its_process_whatever_that_has_forked(tmp_path):
    # The child lives until its standard input ends.
    script = """import okonomi, os, sys
writer = okonomi.Writer(sys.argv[1])
if os.fork() == 0:
    print(flush=True)
    sys.stdin.read()
os._exit(0)"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) as owner:
        owner.stdout.readline()
        owner.wait()
        okonomi.Writer(tmp_path).close()


def test_what_the_command_warns_of_is_a_warning(writer, tmp_path):
    (tmp_path / "korean.sgf").write_bytes("(;PB[돌샘];B[aa])".encode("cp949"))
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.txt").write_text("No game.")
    writer.add_game("A1 B1", size=(9, 5), data=[b"x", b""], properties={"PB": "Aoba Ren"})
    writer.add_game("A1", size=(5, 9))
    store = writer.snapshot()
    calls = {
        "korean.sgf": lambda: writer.import_files(tmp_path / "korean.sgf"),
        "passed over": lambda: writer.import_files(tmp_path / "notes"),
        "value of KM": lambda: writer.edit(0, set={"KM": "six"}),
        "value of RE": lambda: writer.add_game("", properties={"RE": 1}),
        "none of these": lambda: writer.remove(99),
        "no alias": lambda: writer.unalias("Nobody"),
        "games_with_data": lambda: store.export(tmp_path / "out.sgf"),
        "pack alike": lambda: store.export(tmp_path / "out.parquet"),
        "max_nodes": lambda: store.tree(size=(9, 5), max_nodes=1),
        "in the record": lambda: store.review("(;B[aa];W[bb]"),
        "Aoba Ren": lambda: writer.merge(store, player="Aoba Rem"),
    }
    for text, call in calls.items():
        with pytest.warns(UserWarning, match=text) as seen:
            call()
        assert seen[0].filename == __file__


def test_an_unknown_keyword_is_named_whatever_its_value(store, writer):
    calls = [store.lookup, store.games, store.positions, store.count, writer.dedupe]
    for call in calls:
        for value in ("Ada", None, ["Ada", "Bo"], object()):
            with pytest.raises(okonomi.WrongTypeError, match="unknown keyword 'playre'; did you mean 'player'"):
                call(playre=value)


@pytest.mark.parametrize("name", ["compact", "merge", "backup", "export", "salvage", "verify"])
def test_ctrl_c_stops_a_long_call_and_leaves_no_file(writer, tmp_path, monkeypatch, name):
    writer.import_files(GAMES)
    writer.commit()
    writer.remove(0)
    writer.commit()
    store = okonomi.open(writer.path)

    class Task:
        """Presses Ctrl-C as the work starts, which then waits until that has cancelled it."""

        def __init__(self):
            self.real, self.cancelled = real(), threading.Event()

        def run(self, work):
            os.kill(os.getpid(), signal.SIGINT)
            self.cancelled.wait()
            return self.real.run(work)

        def cancel(self):
            self.real.cancel()
            self.cancelled.set()

    real = okonomi._native.Task
    monkeypatch.setattr(okonomi.waiting, "Task", Task)
    monkeypatch.setattr(okonomi._native, "Task", Task)
    calls = {
        "compact": writer.compact,
        "merge": lambda: writer.merge(store, skip="none"),
        "backup": lambda: store.backup(tmp_path / "out"),
        "export": lambda: store.export(tmp_path / "out.parquet"),
        "salvage": lambda: okonomi.salvage(store.path, tmp_path / "out"),
        "verify": store.verify,
    }
    before = sorted(tmp_path.rglob("*"))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        calls[name]()
    signal.signal(signal.SIGINT, handler)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        assert thread.daemon or not thread.is_alive()
    assert sorted(tmp_path.rglob("*")) == before
