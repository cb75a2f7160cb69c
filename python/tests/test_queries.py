"""Queries give what the command line gives."""

import datetime
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import GAMES, command

import okonomi
from okonomi import Board

RECORD = GAMES / "gnugo-01-19x19.sgf"


@pytest.mark.parametrize(
    ("query", "keywords", "options"),
    [
        ("lookup", {"moves": ["Q16"], "by_year": True, "limit": 3}, "--moves Q16 --by-year --limit 3"),
        ("lookup", {"size": 9, "winner": "B", "swap_colors": False}, "--moves= --size 9 --winner B"),
        (
            "search",
            {"moves": "Q16", "rect": "N19:T13", "anchor": (0, 13, 0, 0)},
            "--moves Q16 --rect N19:T13 --anchor 0,13,0,0",
        ),
        ("show", {"game": np.int64(3), "move": 20}, "--game 3 --move 20"),
        ("review", {"game": 2}, "--game 2"),
        (
            "search",
            {"moves": "Q16 R17", "rect": "N19:T13", "in_order": True, "orders": True, "swap_colors": True},
            "--moves Q16,R17 --rect N19:T13 --in-order --orders --swap-colors",
        ),
        ("info", {}, ""),
        ("verify", {}, ""),
        ("games", {"ids": range(2, 30), "size": "13x13", "sort": "newest"}, "--ids 2-29 --size 13 --sort newest"),
        ("games", {"where": {"RE": "W+"}, "ids": [1, 2, 3, 4, 5]}, "--where RE=W+ --ids 1-5"),
        ("games", {"player": None, "limit": None}, ""),
        ("players", {}, ""),
        ("comments", {"size": 9}, "--size 9"),
    ],
)
def test_a_query_has_the_commands_json(store, query, keywords, options):
    answer = getattr(store, query)(**keywords)
    lines = [line.to_dict() for line in (answer if isinstance(answer, list) else [answer])]
    assert lines
    assert lines == command(query, store.path, *options.split())


def test_a_position_can_be_named_in_many_ways(store):
    first, second, third = store.game(0).played[:3]
    board = Board().play(f"{first} {second}")
    ways = [
        {"board": board},
        {"board": np.asarray(board)},
        {"board": str(board)},
        {"node": 2},
        {"moves": [first, second]},
    ]
    found = [store.lookup(**way) for way in ways]
    assert found[0].games > 0
    assert all(other == found[0] for other in found)
    assert store.lookup(board=Board().play("Q16"), moves="D4") == store.lookup(moves="Q16 D4")
    assert store.board(3) == board.play(third)


def test_a_tree_keeps_the_turn_of_a_board(store):
    assert store.tree(board=Board().play("Q16"), depth=2) == store.tree(moves="Q16", depth=2)
    assert store.tree(board=Board().play("Q16 D4"), moves="pass", to_play=None) == store.tree(moves="Q16 D4 pass")
    assert ";W[" in store.tree(moves="Q16", depth=1).sgf


def test_a_record_for_a_review_is_text_bytes_or_a_path(store):
    reviews = [store.review(record) for record in (RECORD, RECORD.read_text(), RECORD.read_bytes())]
    assert reviews[0].novelty == store.review(game=0).novelty > 0
    assert reviews[0] == reviews[1] == reviews[2]


def test_each_game_of_a_collection_is_reviewed(store):
    records = [RECORD.read_text(), "(;B[jj])"]
    assert store.reviews("".join(records)) == [store.review(record) for record in records]
    assert len(store.reviews("".join(records).encode(), limit=1)) == 1
    with pytest.warns(UserWarning, match="only the first of several games"):
        store.review("".join(records))


def test_similar_games_and_a_report_are_those_of_the_commands(writer):
    for moves, player in [("Q16 D4 R4", "Aoba"), ("Q16 D4 D16", "Ren"), ("K10", "Ren")]:
        writer.add_game(moves, properties={"PB": player})
    writer.commit()
    store = okonomi.open(writer.path)
    nearest = store.similar(moves="Q16 D4 Q3", limit=2).to_dict()["games"]
    assert nearest == command("similar", store.path, "--moves", "Q16 D4 Q3", "--limit", "2")
    assert [(game["distance"], game["differences"]) for game in nearest] == [(1, [["pq", None]])] * 2
    report = store.report(player="Aoba")
    assert [report.to_dict()] == command("report", store.path, "--player", "Aoba")
    assert report.departures[0].played.point == "qp"
    assert "RIGHT" in store.report(player="Aoba", problems=True).problems


def test_a_reply_can_have_its_boards_as_a_diagram(store):
    shown = store.show(game=0, move=12, numbered_from=10, svg=True)
    texts = [text.text for text in ElementTree.fromstring(shown._repr_svg_()).iterfind(".//{*}text")]
    assert texts.count("10") == texts.count("9") + 1 == 2
    assert store.show(game=0).svg is None
    assert len(store.lookup(moves="Q16", svg=True, crop="K19:T10").svg) < len(store.lookup(moves="Q16", svg=True).svg)


def test_dates_and_unknown_names(writer):
    for day in ("2015-12-31", "2016-01-01"):
        writer.add_game("Q16", properties={"DT": day, "PB": "Aoba Ren"})
    store = writer.snapshot()
    assert [store.count(since=since) for since in (2016, "2016", datetime.date(2015, 12, 31))] == [1, 1, 2]
    with pytest.warns(UserWarning, match="Aoba Ren") as warned:
        assert store.games(player="Aoba Rem") == []
    assert warned[0].filename == __file__


def test_filters_mean_what_they_do_on_the_command_line(writer):
    for name in ("Aoba Ren", "Aoba Jun"):
        writer.add_game("B:Q16 B:D4 W:Q4", properties={"PB": name, "HA": "2"})
    store = writer.snapshot()
    with pytest.warns(UserWarning, match="stands for.*Aoba Jun"):
        assert len(store.games(opponent="aoba")) == 2
    with pytest.raises(okonomi.InvalidError, match="empty"):
        store.count(player="")
    assert store.lookup(board=okonomi.Board(), moves="Q4", handicap=2).games == 2
    diagram = "$$W\n$$ . X\n$$ . ."
    assert okonomi.Board(diagram).to_play == "W"
    assert "PL[W]" in store.tree(board=diagram).sgf


def test_boards_by_id_are_found_again_under_any_symmetry(store):
    nodes = np.arange(20, 100).reshape(2, 40)
    boards = store.boards(nodes)
    assert boards.shape == (2, 40, 19, 19)
    assert np.array_equal(boards[1, 3], store.board(63))
    # This view does not lie in order.
    found = store.find(boards[..., ::-1])
    assert np.array_equal(found.node, nodes)
    assert (found.symmetry == 1).all()
    assert store.find([Board().play("A1 T19 A2"), Board()]).node.tolist() == [-1, 0]
    assert store.find(store.board(50)).node == 50
    assert store.find(store.boards([])).node.shape == (0,)


def test_exports_and_backups(store, tmp_path):
    assert store.export(tmp_path / "two.sgf", game=[3, 4]).games == 2
    assert (tmp_path / "two.sgf").read_text().startswith(store.game(3).sgf)
    with pytest.warns(UserWarning, match="no game"):
        assert store.export(tmp_path / "none.sgf", game=[]).games == 0
    assert store.export(tmp_path / "split", size=9, split=True).games == len(list((tmp_path / "split").iterdir())) == 9
    store.export(tmp_path / "tables.parquet", game=1)
    assert list((tmp_path / "tables.parquet").glob("Move/*.parquet"))
    store.backup(tmp_path / "copy")
    with okonomi.open(tmp_path / "copy") as copy:
        assert copy.games() == store.games()
        assert repr(copy) == f"<okonomi.Store '{tmp_path}/copy', games: 36>"
    with pytest.raises(okonomi.ClosedError, match="closed"):
        copy.info()


def test_a_board_plays_pickles_and_draws_itself():
    board = Board(". X O .\nX O . O\n. X O .").play("C2")
    assert (board.size, board.to_play) == ((4, 3), "W")
    assert np.asarray(board).tolist() == [[0, 1, 2, 0], [1, 3, 1, 2], [0, 1, 2, 0]]
    assert board.liberties()[1].tolist() == [3, 0, 1, 2]
    assert [board.move_name(move) for move in np.flatnonzero(board.legal_moves())] == ["D3", "D1", "pass"]
    assert {Board(board), pickle.loads(pickle.dumps(board)), Board(np.asarray(board), "W")} == {board}
    assert np.array_equal(board.turned(1), np.fliplr(board))
    assert Board(size=board.size).play(1) == Board(size="4x3").play("B3")
    circles = ElementTree.fromstring(board._repr_svg_()).iterfind(".//{*}circle")
    assert sorted(circle.get("fill") for circle in circles) == ["#111"] * 4 + ["#fff"] * 3


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    root = GAMES.parents[1]
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    for page in ("docs/python.md", "README.md"):
        blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
        assert blocks
        exec("".join(blocks), {})
    assert okonomi.open("go.okonomi").count() == 37
