"""The reader that was written from FORMAT.md gets the library's answers from the golden files."""

import json
import tempfile
import unittest
from pathlib import Path

from format_reader import BLACK, FORKS, NO_MOVE, PASS, SETUP, TAKES, WHITE, WHITES
from format_reader import Board, Cursor, Deck, Store, deal

GOLDEN = Path(__file__).resolve().parents[1] / "golden/v1"
ANSWERS = json.loads((GOLDEN / "answers.json").read_bytes())
UNKNOWN = -(2**31)


def answers(kind):
    found = [answer for answer in ANSWERS["store"] if kind in answer]
    assert found, kind
    return found


def point(record):
    return chr(97 + (record & 31)) + chr(97 + (record >> 5 & 31))


def move(record):
    if record & 0x3FF == NO_MOVE:
        return None
    return f"{'W' if record & WHITES else 'B'}[{'' if record & 0x3FF == PASS else point(record)}]"


def facts(game):
    parts = f"{game.date // 10000:04}", f"{game.date // 100 % 100:02}", f"{game.date % 100:02}"
    reason = ["", "" if game.margin == UNKNOWN else f"{game.margin / 100:g}", "R", "T", "F"][game.reason]
    return [
        "-".join(part for part in parts if int(part)) or None,
        [None, "B+" + reason, "W+" + reason, "Draw"][game.winner],
        None if game.komi == UNKNOWN else f"{game.komi / 100:g}",
        *(f"{number}{' kdp'[kind]}" if kind else None for kind, number in (game.black_rank, game.white_rank)),
    ]


def row_of(segment, node):
    return segment.games[segment.game_of(node)]


def children(segment, node):
    return [child for child, (parent, _) in segment.tree(row_of(segment, node)).items() if parent == node]


def tally(nodes):
    """The games of some nodes, and each side's wins."""
    rows = [(segment, row_of(segment, node), node) for segment, node in nodes]
    winners = list({(s, game): game.winner for s, game, node in rows if node < game.root + game.main_nodes}.values())
    return [len({row[:2] for row in rows}), winners.count(BLACK), winners.count(WHITE)]


def next_moves(nodes, board):
    moves = {}
    for segment, node in nodes:
        for child in children(segment, node):
            if move(segment.moves[child]):
                record = board.best_move(segment.moves[child], segment.board(node).onto(board))
                moves.setdefault(record, []).append((segment, child))
    rows = [(record, *tally(played)) for record, played in moves.items()]
    return sorted(rows, key=lambda row: (-row[1], row[0] & WHITES, row[0] & 0x3FF != PASS, row[0]))


def written(segment, node):
    """The text, source and node id of the comment that came with a node, if it has one."""
    game = row_of(segment, node)
    text = "\n".join(segment.tree(game)[node][1].properties.get("C", []))
    return [[text, source(segment, game), segment.first_node + node]] if text.strip() else []


def source(segment, game):
    return segment.name(game.source or game.annotator or game.file)


def added(note):
    return [[note.tag, note.body.hex()] if note.tag else note.body.decode(), note.source or None, note.node]


class EveryBoardStored(unittest.TestCase):
    folder = GOLDEN / "stride-1"

    def setUp(self):
        self.store = Store(self.folder)
        self.games = self.store.games()

    def nodes(self):
        for segment, game in self.games.values():
            for node, (parent, details) in segment.tree(game).items():
                yield segment, node, parent, details

    def test_totals_leave_out_dropped_and_removed_games(self):
        last, nodes = self.store.segments[-1], sum(game.nodes for _, game in self.games.values())
        totals = [len(self.games), nodes, last.first_game + len(last.games), last.first_node + len(last.moves)]
        self.assertEqual(totals, answers("info")[0]["info"])

    def test_games_have_their_facts_names_and_comments(self):
        for (id, (segment, game)), answer in zip(self.games.items(), answers("game"), strict=True):
            root, size = segment.first_node + game.root, f"{game.columns}x{game.rows}"
            self.assertEqual([id, size, root, root + game.main_nodes - 1, game.nodes, game.moves], answer["game"])
            self.assertEqual([segment.name(game.file), game.place, source(segment, game)], answer["origin"])
            names = map(segment.name, (game.black, game.white, game.event, game.annotator))
            self.assertEqual([*names, game.handicap if game.has_handicap else None, facts(game)], answer["facts"])
            comments = [comment for node in segment.tree(game) for comment in written(segment, node)]
            comments += map(added, self.store.notes_on_game(id))
            self.assertCountEqual(comments, [comment[:3] for comment in answer["comments"]])

    def test_nodes_have_their_boards_and_details_and_are_found(self):
        nodes = {segment.first_node + node: (segment, node, *rest) for segment, node, *rest in self.nodes()}
        for answer in answers("node"):
            id, parent_id, _, *expected = answer["node"]
            segment, node, parent, details = nodes[id]
            self.assertEqual(None if parent is None else segment.first_node + parent, parent_id)
            board = segment.board(node)
            home, first = self.store.find(board)[0]
            setup = [[point(stone), [None, "B", "W"][stone >> 10]] for stone in details.setup]
            properties = [list(pair) for pair in details.properties.items()]
            found = [home.first_node + first, home.board(first).onto(board)[0]]
            self.assertEqual([move(segment.moves[node]), setup, properties, board.packed().hex(), found], expected)

    def test_every_board_follows_from_its_parent_and_is_in_the_index(self):
        for segment, node, parent, details in self.nodes():
            board, record = segment.board(node), segment.moves[node]
            before = board._replace(cells=(0,) * len(board.cells)) if parent is None else segment.board(parent)
            if details.setup:
                changes = {board.index(stone): stone >> 10 for stone in details.setup}
                for x, y in details.properties.get("OKONOMIKO", [])[:1]:
                    changes[(ord(y) - 97) * board.columns + ord(x) - 97] = 3
                cells = (changes.get(index, cell) for index, cell in enumerate(before.stones().cells))
                before = board._replace(cells=tuple(cells))
            self.assertEqual(before.play(record), board)
            self.assertIn(node, segment.find(board))
            self.assertEqual(node in segment.nominees("COMI", board.key()), bool(written(segment, node)))
            gained = before.stones().cells.count(0) - board.stones().cells.count(0)
            flags = [record & 0x3FF < PASS and gained != 1, bool(details.setup), len(children(segment, node)) > 1]
            self.assertEqual([bool(record & flag) for flag in (TAKES, SETUP, FORKS)], flags)

    def test_lookups_have_their_hits_moves_and_comments(self):
        # Each position is asked for twice, the second time with a filter.
        for answer in answers("lookup")[::2]:
            packed = bytes.fromhex(answer["lookup"])
            side = {4: 4, 91: 19}[len(packed)]
            board = Cursor(packed).board(side, side)
            found = self.store.find(board)
            games, *wins = tally(found)
            self.assertEqual([games, len(found), *wins], answer["counts"])
            hits = [[segment.first_node + node, segment.board(node).onto(board)[0]] for segment, node in found]
            self.assertEqual(hits[:5], answer["hits"])
            self.assertEqual([[move(record), *rest] for record, *rest in next_moves(found, board)], answer["moves"])
            comments = [added(note) for note in self.store.notes_on_board(board)]
            for segment, node in found:
                comments += written(segment, node) if node in segment.matches(board, "COMI") else []
            self.assertCountEqual(comments, [comment[:3] for comment in answer["comments"]])

    def test_busy_positions_sum_up_their_occurrences(self):
        witnesses = [(segment, node) for segment in self.store.segments for node in segment.witnesses]
        self.assertTrue(witnesses)
        for segment, witness in witnesses:
            board = segment.board(witness)
            stored = (node for node in range(len(segment.moves)) if row_of(segment, node).columns)
            found, occurrences = [(segment, node) for node in stored if segment.board(node).onto(board)], []
            for _, node in found:
                own, below = segment.board(node), children(segment, node)
                first = segment.moves[below[0]] & 0x7FF if below else NO_MOVE
                entry = 16 * node + 8 * (own != own.stones()) + own.onto(board)[0]
                occurrences.append((entry, first | segment.moves[node] & FORKS))
            self.assertEqual(segment.busy(witness), (tally(found), next_moves(found, board), occurrences))

    def test_fingerprints_lead_to_their_games_and_group_duplicates(self):
        groups = {}
        for id, (segment, game) in self.games.items():
            local, identity = id - segment.first_game, segment.identity(game)
            self.assertIn(local, segment.nominees("IDNI", identity))
            self.assertEqual(game.line_hash, segment.line_hash(game))
            self.assertEqual(local in segment.nominees("LINI", game.line_hash), game.moves >= 20)
            groups.setdefault(game.line_hash if game.moves >= 20 else identity, []).append(id)
        self.assertEqual([ids for ids in groups.values() if len(ids) > 1], answers("duplicates")[0]["duplicates"])

    def test_the_newest_value_of_each_position_wins(self):
        positions = {subject for segment in self.store.segments for subject, _ in segment.values()}
        values = [
            [subject.board.packed().hex(), " BW"[subject.player], self.store.value(subject.turned(1)).hex()]
            for subject in positions
        ]
        self.assertEqual(sorted(values), answers("values")[0]["values"])


class OneBoardInSixteen(EveryBoardStored):
    folder = GOLDEN / "stride-16"


class DeckAndExamples(unittest.TestCase):
    def test_the_deck_has_its_hands_and_deals_them(self):
        deck = Deck(GOLDEN / "deck")
        self.assertEqual((deck.lowest, deck.highest, deck.rules, deck.order), (24, 24, 0, 0))
        self.assertEqual({"hands": deck.hands, "dealt": deal(deck.hands, 7, 10)}, ANSWERS["deck"])

    def test_a_change_to_any_byte_is_refused(self):
        sound = (GOLDEN / "deck").read_bytes()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "deck"
            for at, byte in enumerate(sound):
                path.write_bytes(sound[:at] + bytes([byte ^ 1]) + sound[at + 1 :])
                self.assertRaises(ValueError, Deck, path)

    def test_the_examples_on_the_page_hold(self):
        empty = Board(19, 19, (0,) * 361)
        self.assertEqual([empty.key(), empty.play(15 + 32 * 3).key()], [0x4290F7E7298F0C5A, 0xF81A4794CE3C9C53])
        self.assertEqual(deal(range(404), 0, 6), [335, 156, 236, 228, 320, 200])
        self.assertEqual(deal(range(404), 2**64 - 1, 6), [32, 202, 212, 310, 104, 137])
        self.assertEqual(deal(range(5), 7, 15), [4, 3, 0, 2, 1, 3, 0, 4, 2, 1, 3, 1, 2, 4, 0])
