"""Replies have the keys and the types that their classes declare."""

import collections.abc
import subprocess
import sys
import types
import typing

import pytest
from conftest import EVALUATION, GAMES

import okonomi
from okonomi import Board, Reply, cards, replies


def fits(value, hint, seen):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return any(fits(value, part, seen) for part in parts)
    if origin in (list, collections.abc.Sequence):
        return isinstance(value, list | tuple) and all(fits(item, parts[0], seen) for item in value)
    if origin is typing.Literal:
        return value in parts
    if type(value) is hint and isinstance(value, Reply) and hint is not Reply:
        hints = typing.get_type_hints(hint)
        seen.update(hint.__mro__)
        assert all(key in hints or isinstance(getattr(hint, key, None), property) for key in value), hint
        for key, part in hints.items():
            assert fits(getattr(value, key), part, seen), (hint, key, value)
    return type(value) is hint


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_class_describes_its_replies(writer, tmp_path):
    (tmp_path / "bad.sgf").write_text("(;SZ[99])")
    found = [writer.import_files(GAMES, tmp_path / "bad.sgf")]
    writer.add_game("Q16 D4", properties={"PB": "Aoba Ren", "DT": "2020", "RE": "B+R", "C": "Hello", "TR": "aa"})
    writer.alias("Aoba Ren", "Ren Aoba")
    writer.comment(Board(), b"\x01", tag="visits")
    writer.put(Board(), b"even", context=b"net", banned=["A1"])
    writer.put_evaluation(Board(), EVALUATION)
    writer.add_game("A1", properties={"PB": "Kuroda"})
    writer.put_evaluation(Board().play("A1"), EVALUATION | {"to_play": "W", "black_lead": -20.0, "moves": []})
    writer.commit()
    store = okonomi.open(writer.path)
    found.append(store.backup(tmp_path / "copy"))
    with okonomi.Writer(tmp_path / "copy") as other:
        other.edit(0, set={"EV": "Theirs"})
    writer.edit(0, set={"EV": "Ours"})
    found += [writer.merge(other.path), writer.merge(store, game=0, skip="none"), writer.dedupe()]
    play = cards.Play(cards.Deck.build(), 1)
    found += [
        *(store.lookup(moves="", by_year=True, player=name) for name in ("Aoba", "Aoba Rem")),
        store.lookup(moves=""),
        store.lookup_position(Board()),
        store.search(pattern="X.", by_year=True, player="Aoba Ren"),
        store.search(pattern="XO\n..", orders=True, svg=True),
        store.similar(moves="K10 K11"),
        store.report(player="Kuroda", problems=True),
        store.tree(depth=2),
        store.review("(;B[pd];W[dp];B[qf];W[pd])", annotate=True),
        *store.games(), *store.players(), *store.aliases(), *store.comments(),
        store.game(0), store.show(game=36, move=0), store.info(), store.export(tmp_path / "out.sgf"),
        cards.solve("3 3 8 8"), cards.check("3 3 8 8", "3 +"), play.answer("1"), play.take_hint(), play.give_up(),
    ]  # fmt: skip
    segment = max(other.path.glob("*.seg"), key=lambda path: path.stat().st_size)
    with segment.open("r+b") as file:
        file.seek(5000)
        file.write(b"damage")
    found += [okonomi.open(other.path).verify(), okonomi.salvage(other.path, tmp_path / "saved")]
    seen = {replies.Listing}
    assert all(fits(reply, type(reply), seen) for reply in found)
    assert {kind for kind in vars(replies).values() if isinstance(kind, type) and issubclass(kind, Reply)} <= seen


def test_mypy_knows_the_keys(tmp_path):
    program = """import okonomi
found = okonomi.open("s").lookup(moves="Q16", max_rank="1d")
games: int = found.moves[0].games
point: int = found.moves[0].point
found.gmaes
"""
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path, "-c", program]
    lines = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path).stdout.splitlines()
    assert [line.split(":")[1] for line in lines if "error:" in line] == ["4", "5"]


def test_a_value_in_a_lookup_has_the_bytes_that_were_put(writer):
    writer.put(Board(), b"even", context=b"net")
    store = writer.snapshot()
    (value,) = store.lookup(board=Board()).values
    assert (value.context, value.bytes, value.to_dict()["bytes"]) == (b"net", b"even", "6576656e")
    assert store.get(Board(), context=value.context).bytes == b"even"
