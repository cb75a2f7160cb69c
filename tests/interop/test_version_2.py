"""The reader that was written from FORMAT.md gets the library's answers from the golden files of version 2."""

import json
import unittest

from fixture import ROOT
from format_reader import Store
from test_format import facts, source

GOLDEN = ROOT / "tests/golden/v2"
ANSWERS = json.loads((GOLDEN / "answers.json").read_bytes())["store"]


def answers(kind):
    found = [answer for answer in ANSWERS if kind in answer]
    assert found, kind
    return found


def points(board):
    places = [divmod(index, board.columns) for index, cell in enumerate(board.cells) if cell]
    return "".join(chr(97 + x) + chr(97 + y) for y, x in places)


class EveryBoardStored(unittest.TestCase):
    folder = GOLDEN / "stride-1"

    def setUp(self):
        self.store = Store(self.folder)
        self.games = self.store.games()
        self.nodes = {
            segment.node_id(node): (segment, node)
            for segment, game in self.games.values()
            for node in range(game.root, game.root + game.nodes)
        }

    def test_games_have_their_edited_facts_and_are_known_by_their_keys(self):
        for (id, (segment, own)), answer in zip(self.games.items(), answers("game"), strict=True):
            home, game = self.store.edited(id)
            self.assertEqual([id, segment.node_id(own.root)], [answer["game"][0], answer["game"][2]])
            self.assertEqual([home.name(game.file), game.place, source(home, game)], answer["origin"])
            self.assertEqual(facts(game), answer["facts"][-1])
            self.assertIn(segment.game_of(own.root), segment.nominees("IDNI", segment.identity(own)))

    def test_nodes_have_their_boards_and_are_found(self):
        for answer in answers("node"):
            id, *_, packed, (found, _) = answer["node"]
            segment, node = self.nodes[id]
            home, first = min(self.store.find(segment.board(node)), key=lambda it: it[0].node_id(it[1]))
            self.assertEqual([segment.board(node).packed().hex(), home.node_id(first)], [packed, found])

    def test_nodes_have_their_data(self):
        data = [[id, segment.data(node).hex()] for id, (segment, node) in self.nodes.items() if segment.data(node)]
        self.assertEqual(data, [answer["data"] for answer in answers("data")])

    def test_the_newest_entry_of_each_subject_wins_and_may_delete_it(self):
        subjects = {subject for segment in self.store.of_values for subject, _ in segment.values()}
        values = {subject: self.store.value(subject.turned(1)) for subject in subjects}
        self.assertEqual(list(values.values()).count(None), 2)
        rows = [
            [board.packed().hex(), " BW"[player], context.hex(), points(banned) if banned else "", value.hex()]
            for (board, player, context, banned), value in values.items()
            if value is not None
        ]
        plain = [[board, player, value] for board, player, *context, value in rows if not any(context)]
        self.assertCountEqual(plain, answers("values")[0]["values"])
        self.assertCountEqual(
            [row for row in rows if any(row[2:4])], [it["in_context"] for it in answers("in_context")]
        )

    def test_a_segment_of_values_counts_them_and_holds_nothing_else(self):
        self.assertEqual(len(self.store.of_values), 2)
        for segment in self.store.of_values:
            live = [bool(subject.context or subject.banned) for subject, value in segment.values() if value is not None]
            self.assertEqual(segment.table("VALN", "<QQ"), [(live.count(False), live.count(True))])
            self.assertCountEqual(segment.sections, ["VALS", "VALI", "VALN", "META"])


class OneBoardInSixteen(EveryBoardStored):
    folder = GOLDEN / "stride-16"


class Small(EveryBoardStored):
    folder = GOLDEN / "small"
