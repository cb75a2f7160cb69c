"""sgfmill reads trees and reviews, and their counts are those of `lookup` and `search`."""

import re

from fixture import ROOT, StoreTest, okonomi
from sgfmill import boards, common, sgf

COUNTS = re.compile(r"(\d+) games?(?:; Black won (\d+) \(.*?\), White (\d+))?")


def lines(node, before=()):
    """Each node from this one down, with the moves that lead to it."""
    colour, point = node.get_move()
    moves = (*before, (colour, point)) if colour else before
    yield node, moves
    for child in node:
        yield from lines(child, moves)


def typed(moves):
    return " ".join(f"{colour}:{common.format_vertex(point)}" for colour, point in moves)


class Study(StoreTest):
    def written(self, *arguments):
        """The reply of a command, and the game that it writes."""
        path = self.folder / f"{len(list(self.folder.iterdir()))}.sgf"
        (reply,) = okonomi(*arguments, "--out", path)
        return reply, sgf.Sgf_game.from_bytes(path.read_bytes())

    def check_tree(self, start, options, command, limits):
        """Gives the comments."""
        reply, tree = self.written("tree", self.store, "--moves", start, *options, *limits)
        nodes = list(lines(tree.get_root()))
        self.assertEqual(len(nodes), reply["nodes"])
        for node, moves in nodes:
            (found,) = okonomi(command, self.store, "--moves", f"{start} {typed(moves)}", *options)
            counts = [int(count or 0) for count in COUNTS.match(node.get("C")).groups()]
            self.assertEqual(counts, [found["games"], found["black_wins"], found["white_wins"]], typed(moves))
            self.assertGreater(counts[0], 0)
        return [node.get("C") for node, _ in nodes]

    def test_each_count_of_an_opening_tree_is_that_of_a_lookup(self):
        comments = self.check_tree("", [], "lookup", ["--depth", 6])
        self.assertGreater(len(comments), 50)
        self.assertTrue(any("Transposes to" in comment for comment in comments))
        self.check_tree("", ["--size", 9, "--winner", "W"], "lookup", ["--depth", 4])

    def test_each_count_of_a_corner_tree_is_that_of_a_search(self):
        comments = self.check_tree("D16", ["--rect", "A19:G13", "--swap-colors"], "search", ["--max-nodes", 80])
        self.assertGreater(len(comments), 50)
        self.assertTrue(any("plays elsewhere" in comment for comment in comments))

    def test_a_review_keeps_the_game_and_adds_legal_variations(self):
        path = ROOT / "examples/games/gnugo-01-19x19.sgf"
        game = sgf.Sgf_game.from_bytes(path.read_bytes())
        review, copy = self.written("review", self.store, "--sgf", path)
        pairs = list(zip(game.get_main_sequence(), copy.get_main_sequence(), strict=True))
        for old, new in pairs:
            self.assertEqual(old.get_move(), new.get_move())
            self.assertTrue(not old.has_property("C") or new.get("C").startswith(old.get("C")))

        played = [new for _, new in pairs if new.get_move()[0]]
        for node, reviewed in zip(played[: review["novelty"] - 1], review["moves"], strict=False):
            self.assertIn(f"Known position: {reviewed['games']} game", node.get("C"))
        novelty = played[review["novelty"] - 1]
        self.assertIn("New on the whole board", novelty.get("C"))
        instead = {known["point"] for known in review["moves"][review["novelty"] - 1]["known"][:5]}
        self.assertLessEqual(instead, {node.get_raw_move()[1].decode() for node in novelty.parent})
        self.assertTrue(instead)

        for _, moves in filter(lambda line: len(line[0]) == 0, lines(copy.get_root())):
            board = boards.Board(19)
            for colour, point in moves:
                # sgfmill refuses an occupied point.
                if point:
                    board.play(*point, colour)
