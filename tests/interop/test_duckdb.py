"""DuckDB runs the two documented queries on an export, and its rows agree with `lookup`."""

import re
from collections import Counter

import duckdb
from fixture import ROOT, StoreTest, okonomi

# The queries are taken from the manual, as a user would take them.
MANUAL = (ROOT / "docs/scaling-out.md").read_text(encoding="utf-8")
COMMENTS, BLACK_MOVES = re.findall(r"^select [^;]*state = \?;", MANUAL, re.MULTILINE)

BOARDS = """
select state, width, height from BoardState where UID in (
  (select boardStateID from Node group by all order by count(*) desc, 1 limit 60)
  union (select boardStateID from Node, Comment where nodeID = Node.UID order by hash(Node.UID) limit 100)
  union (select boardStateID from Node where UID < 0)
  union (select boardStateID from Node where not mainLine order by hash(UID) limit 30)
  union (select initialStateID from Move where x is null order by hash(UID) limit 20)
  union (select UID from BoardState where regexp_matches(hex(state), '[37BCDEF]') order by hash(UID) limit 30)
  union (select UID from BoardState order by hash(UID) limit 60))"""


def diagram(state, width, height):
    cells = "".join(".XOK"[byte >> shift & 3] for byte in state for shift in (0, 2, 4, 6))
    return "\n".join(cells[row * width : (row + 1) * width] for row in range(height))


def point(x, y):
    return "pass" if x is None else chr(97 + x) + chr(97 + y)


class DuckDbTest(StoreTest):
    def export(self, *filters):
        okonomi("comment", self.store, "--moves", "A1 T19", "--text", "No game has this; 'it' is 黒's idea")
        okonomi("comment", self.store, "--node", 2, "--text", "Added later")
        okonomi("export", self.store, "--format", "parquet", "--out", self.folder / "tables", *filters)
        database = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.addCleanup(database.close)
        for table in (self.folder / "tables").iterdir():
            database.read_parquet(str(table / "*.parquet")).create_view(table.name)
        return database

    def test_values_data_policies_and_days_have_their_columns(self):
        dates = ["1600-02-29", "1853", "1969-12-31", "2000-03", "2100-03-01"]
        okonomi("import", self.store, "-", "--source", "dated", stdin="".join(f"(;DT[{date}])" for date in dates))
        okonomi("merge", self.store, ROOT / "tests/golden/v3/small")
        database = self.export()

        def rows(query):
            return database.execute(query).fetchall()

        days = rows("select day::text from Game where source = 'dated' and day < date '2200-01-01' order by day")
        self.assertEqual([day for (day,) in days], [(date + "-01-01")[:10] for date in dates])
        values = Counter((it["context"], " ".join(it["banned"]), it["bytes"]) for it in okonomi("explored", self.store))
        exported = rows("select lower(hex(context)), banned, lower(hex(value)) from ExploredPosition")
        self.assertEqual((Counter(exported), len(exported) > 9), (values, True))
        policy = rows("select x, y, weight from Policy where weight > 1 order by y")
        self.assertEqual(policy, [(0, 0, 400), (0, 2, 400), (None, None, 400)])
        self.assertIn((b"net 7",), rows("select data from NodeData join Node using (UID) where parentID is null"))
        said = rows("select text from PositionComment join TextComment using (UID)")
        self.assertEqual(sorted(text[:7] for (text,) in said), ["It wait", "No game", "Start i"])

    def test_evaluations_are_turned_to_each_board_that_has_them(self):
        saved = "LZ[v 40 9 move B1 visits 9 winrate 6000 scoreMean 2 pv B1 pass]"
        games = f"(;SZ[7]KM[9];B[ab]{saved})(;SZ[7];B[gb])(;SZ[7]GN[gone];B[bc]SBKV[10])"
        okonomi("import", self.store, "-", stdin=games)
        okonomi("analyse", self.store, "--from-records")
        okonomi("remove", self.store, "--where", "GN=gone")
        database = self.export()
        query = """select gameID, komi, e.blackWinrate, e.blackLead, x, y, line
            from Evaluation e left join Node using (boardStateID) left join EvaluatedMove on evaluationID = e.UID
            order by gameID"""
        expected = [(36, 9, 0.4, -2, 1, 6, "bg pass"), (37, 9, 0.4, -2, 5, 6, "fg pass")]
        self.assertEqual(database.execute(query).fetchall(), [*expected, (None, 0, 0.1, None, None, None, None)])

    def check_queries(self, *filters):
        database, seen = self.export(*filters), Counter()
        for state, width, height in database.execute(BOARDS).fetchall():
            board = diagram(state, width, height)
            exact = ["--no-symmetry", "--match-ko", "--limit", 100_000, *filters]
            (found,) = okonomi("lookup", self.store, "--board", "-", *exact, stdin=board)
            packed = bytes.fromhex(found["packed"])
            self.assertEqual(packed, state)
            texts = [text for (text,) in database.execute(COMMENTS, [packed]).fetchall()]
            self.assertCountEqual(texts, [said["text"] for said in found["comments"]], board)

            # The query has a row each time that a move was played, and `lookup` counts each game once.
            games = {move["point"]: move["games"] for move in found["moves"] if move["color"] == "B"}
            self.assertEqual({point(*row) for row in database.execute(BLACK_MOVES, [packed]).fetchall()}, set(games))
            by_game = database.execute(BLACK_MOVES.replace("x, y", "distinct x, y, gameID"), [packed]).fetchall()
            self.assertEqual(Counter(point(x, y) for x, y, _ in by_game), games, board)
            seen.update(boards=1, texts=len(texts), moves=len(games), kos="K" in board)
        self.assertTrue(seen["boards"] > 100 and seen["texts"] and seen["moves"] > 30, seen)
        return seen

    def test_both_queries_agree_with_lookup(self):
        self.assertGreater(self.check_queries()["kos"], 0)

    def test_both_queries_agree_with_a_filtered_lookup(self):
        self.check_queries("--main-line", "--winner", "B")

    def test_each_board_is_there_once_and_each_game_whole(self):
        database = self.export()
        [(rows, distinct)] = database.sql("select count(*), count(distinct state) from BoardState").fetchall()
        self.assertEqual(rows, distinct)
        self.assertEqual(database.sql("select count(distinct boardStateID) from Node").fetchall(), [(rows,)])
        games = database.sql("""
            select UID, file, black, komi, winner, date, moves, (select count(*) from Node where gameID = Game.UID)
            from Game order by UID""")
        keys = ["id", "file", "black", "komi", "winner", "date", "moves", "nodes"]
        self.assertEqual(games.fetchall(), [tuple(map(game.get, keys)) for game in okonomi("games", self.store)])
