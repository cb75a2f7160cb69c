"""The reader that was written from FORMAT.md finds positions through the thin index."""

import tempfile
import unittest
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from fixture import ROOT, okonomi
from format_reader import Container, Store


class SmallSample(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.path = Path(scratch.name) / "store"
        okonomi("import", cls.path, ROOT / "examples/games", "--small", "--pattern-index", "no")
        (cls.segment,) = Store(cls.path).segments

    def test_the_manifest_and_the_segment_have_the_layout(self):
        self.assertEqual(Container(self.path / "manifest", 1)["SETS"], bytes([64, 3]))
        self.assertEqual(self.segment["META"][56:58], bytes([64, 3]))
        self.assertNotIn("PATB", self.segment.sections)

    def test_each_stretch_has_its_entry_unless_its_key_is_crowded(self):
        segment = self.segment
        dropped_bits = 64 - sum(segment.shapes["THIN"][:2])

        def entry(node):
            return segment.board(node).thin_key(), node + 625 - segment.board(node).stone_count()

        payloads = defaultdict(list)
        for game in segment.games:
            for (key, payload), _ in groupby(range(game.root, game.root + game.nodes), entry):
                payloads[key >> dropped_bits].append(payload)
        crowded = {key for key, found in payloads.items() if len(found) > 4 or len(set(found)) < len(found)}
        self.assertTrue(0 < len(crowded) < len(payloads) < len(segment.moves))
        for key, found in payloads.items():
            self.assertEqual(segment.nominees("THIN", key << dropped_bits), [] if key in crowded else sorted(found))

    def test_a_board_has_the_nodes_that_the_library_finds(self):
        for node in [0, 1, 2, *range(3, len(self.segment.moves), 97)]:
            (reply,) = okonomi("lookup", self.path, "--node", node, "--limit", 1000)
            found = self.segment.find(self.segment.board(node).turned(node % 4))
            self.assertIn(node, found)
            self.assertEqual(found, [match["node"] for match in reply["matches"]])
