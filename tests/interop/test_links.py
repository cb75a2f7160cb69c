"""The reader that was written from FORMAT.md, and DuckDB, count a played game once as the library does."""

import json
import tempfile
import unittest
from pathlib import Path

import duckdb
from fixture import ROOT, okonomi
from format_reader import Store
from test_format import facts

COLUMNS = "abcdefghijkl"


def moves(columns):
    return "".join(f";B[{x}b];W[{x}r]" for x in columns)


def mirrored(columns):
    return "".join(chr(ord("a") + ord("s") - ord(x)) for x in columns)


FILES = {
    "a.sgf": f"(;PB[Ada Reed]PW[Bo]DT[2001]RE[B+R]{moves(COLUMNS)})",
    "b.sgf": f"(;PB[Reed]KM[6.5]{moves(COLUMNS[:4])}C[Here.]({moves(COLUMNS[4:])})(;B[jj]C[Or this.];W[jk]))",
    "c.sgf": f"(;DT[2001-05]{moves(mirrored(COLUMNS[:2]))}C[Turned.]{moves(mirrored(COLUMNS[2:]))})",
    "d.sgf": f"(;GN[Split]{moves(COLUMNS)})",
}


class Linked(unittest.TestCase):
    compacted = False

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.path = cls.folder / "store"
        for name, text in FILES.items():
            okonomi("import", cls.path, "-", "--source", name, stdin=text)
        okonomi("dedupe", cls.path, "--split", 3)
        if cls.compacted:
            okonomi("compact", cls.path)
        cls.store = Store(cls.path)

    def test_the_rows_have_the_records_their_own_nodes_and_the_split(self):
        game, split = sorted(self.store.links(), key=lambda link: -len(link.records))
        self.assertEqual(list(game.records.items()), [(0, []), (1, [25, 26]), (2, [])])
        self.assertEqual((list(split.records), game.splits, len(game.splits)), ([3], [split.splits[0] ^ 1], 1))
        self.assertEqual((game.has_other_players, split.has_other_players), (True, False))
        self.assertEqual(self.store.link_counts(), (2, 0))
        self.assertEqual([(it["id"], it["copies"]) for it in okonomi("games", self.path)], [(0, [1, 2]), (3, [])])

    def test_the_row_of_the_lead_has_the_facts_of_the_game(self):
        self.assertEqual(facts(self.store.edited(0)[1])[:3], ["2001-05", "B+R", "6.5"])

    def test_parquet_has_the_game_once_with_every_variation_and_comment(self):
        tables = self.folder / "tables"
        okonomi("export", self.path, "--format", "parquet", "--out", tables, "--game", 2)
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            for table in tables.iterdir():
                database.read_parquet(str(table / "*.parquet")).create_view(table.name)
            expected = {
                "select UID, komi from Game": [(0, 6.5)],
                "select gameID, count(*) from Move group by all": [(0, 26)],
                "select count(*) from Node where mainLine": [(25,)],
                "select count(*) = count(distinct state) from BoardState": [(True,)],
                "select count(*) from Node where parentID not in (select UID from Node)": [(0,)],
                "select count(*) from Node where boardStateID not in (select UID from BoardState)": [(0,)],
                "select moveNumber from Comment, Node where nodeID = Node.UID order by 1": [(4,), (8,), (9,)],
                "select count(*) from Move a join Move b using (initialStateID) where a.x = 9 and a.y = 9": [(2,)],
            }
            self.assertEqual({query: database.sql(query).fetchall() for query in expected}, expected)


class Compacted(Linked):
    compacted = True


class Golden(unittest.TestCase):
    def test_version_3_has_its_linked_games(self):
        answers = json.loads((ROOT / "tests/golden/v3/answers.json").read_bytes())["store"]
        (expected,) = [answer["duplicates"] for answer in answers if "duplicates" in answer]
        for name in ["stride-1", "stride-16", "small"]:
            store = Store(ROOT / "tests/golden/v3" / name)
            games = sorted(list(link.records) for link in store.links() if len(link.records) > 1)
            self.assertEqual(games, expected)
            self.assertEqual(len(store.games()) - store.link_counts()[0], answers[0]["info"][0])

    def test_the_records_of_version_2_are_all_still_to_be_linked(self):
        store = Store(ROOT / "tests/golden/v2/stride-1")
        self.assertEqual((store.links(), store.link_counts()), ([], (0, max(store.games()) + 1)))
