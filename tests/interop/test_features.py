"""NumPy loads the features that `sample --out` writes, and they agree with the second reader's rules."""

import tempfile
import unittest
from pathlib import Path

import numpy
from fixture import ROOT, okonomi
from format_reader import Store

GOLDEN = ROOT / "tests/golden/v2/stride-16"


class Features(unittest.TestCase):
    def test_an_epoch_has_every_position_with_its_history_liberties_legal_moves_and_data(self):
        with tempfile.TemporaryDirectory() as folder:
            options = "--size 4 --seed 1 --epoch 0 --history 3 --liberties --legal --data --out".split()
            (written,) = okonomi("sample", GOLDEN, *options, Path(folder) / "arrays")
            arrays = {path.stem: numpy.load(path) for path in (Path(folder) / "arrays").iterdir()}
        count = written["positions"]
        self.assertEqual(len(set(arrays["node"])), count)
        shapes = {name: (arrays[name].dtype.name, arrays[name].shape) for name in ("boards", "liberties", "legal")}
        expected = [("uint8", (count, 3, 4, 4)), ("uint8", (count, 4, 4)), ("bool", (count, 17))]
        self.assertEqual(list(shapes.values()), expected)
        numpy.testing.assert_array_equal(arrays["boards"][:, 0], arrays["board"])
        stones = numpy.isin(arrays["board"], [1, 2])
        # The games have moves on stones, and each is legal in its own mask.
        self.assertTrue(arrays["legal"][range(count), arrays["next_move"]].all())
        arrays["legal"][range(count), arrays["next_move"]] = arrays["next_move"] == 16
        self.assertFalse(arrays["liberties"][~stones].any() or arrays["legal"][:, :16][stones.reshape(-1, 16)].any())
        self.assertTrue(arrays["legal"][:, 16].all())

        segments = Store(GOLDEN).segments
        nodes = {segment.node_id(node): (segment, node) for segment in segments for node in range(len(segment.moves))}
        data = numpy.split(arrays["data"], arrays["data_len"].cumsum()[:-1])
        self.assertGreater(arrays["data"].size, 0)
        for id, board, piece in zip(arrays["node"], arrays["board"], data, strict=True):
            segment, node = nodes[id]
            self.assertEqual((tuple(board.flat), piece.tobytes()), (segment.board(node).cells, segment.data(node + 1)))
