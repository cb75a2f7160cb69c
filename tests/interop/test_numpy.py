"""NumPy loads what `sample --out` writes, and it agrees with the JSON lines."""

import math

import numpy
from fixture import StoreTest, okonomi


def margin(result):
    if result == "Draw":
        return 0
    try:
        return float(result[2:]) * (1 if result[0] == "B" else -1)
    except (TypeError, ValueError):
        return math.nan


class NumPyTest(StoreTest):
    def check_arrays(self, count, side, *size):
        options = [self.store, "-n", count, "--seed", 7, "--random-symmetry"]
        okonomi("sample", *options, *size, "--out", self.folder / "arrays")
        lines = okonomi("sample", *options, "--size", side)

        def index(point):
            return side * side if point == "pass" else (ord(point[1]) - 97) * side + ord(point[0]) - 97

        expected = {
            "board": ("uint8", lambda line: [[".XOK".index(cell) for cell in row] for row in line["board"]]),
            "to_play": ("int8", lambda line: {"B": 1, "W": -1}[line["to_play"]]),
            "next_move": ("int16", lambda line: index(line["next_move"])),
            "winner": ("float32", lambda line: {"B": 1, "W": -1, "draw": 0, None: math.nan}[line["winner"]]),
            "margin": ("float32", lambda line: margin(line["result"])),
            "komi": ("float32", lambda line: math.nan if line["komi"] is None else line["komi"]),
            "game": ("int64", lambda line: line["game"]),
            "node": ("int64", lambda line: line["node"]),
            "symmetry": ("uint8", lambda line: line["symmetry"]),
            "move_number": ("int32", lambda line: line["move_number"]),
        }
        self.assertCountEqual([file.stem for file in (self.folder / "arrays").iterdir()], expected)
        for name, (kind, value) in expected.items():
            shape = (count, side, side) if name == "board" else (count,)
            wanted = numpy.array([value(line) for line in lines], kind).reshape(shape)
            loaded = numpy.load(self.folder / f"arrays/{name}.npy")
            numpy.testing.assert_array_equal(loaded, wanted, name, strict=True)

    def test_the_default_size_is_19(self):
        self.check_arrays(3000, 19)

    def test_another_size(self):
        self.check_arrays(1025, 9, "--size", 9)

    def test_no_samples(self):
        self.check_arrays(0, 19)
