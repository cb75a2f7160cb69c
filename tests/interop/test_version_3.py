"""The second reader finds the policies and the contexts of the golden stores of version 3."""

import json
import unittest

from fixture import ROOT
from format_reader import Store

GOLDEN = ROOT / "tests/golden/v3"


class Version3(unittest.TestCase):
    def test_policies_have_the_numbers_that_the_library_gave(self):
        answers = [it["policy"] for it in json.loads((GOLDEN / "answers.json").read_text())["store"] if "policy" in it]
        expected = {id: {index: bits for index, bits in enumerate(policy) if bits} for id, policy in answers}
        self.assertEqual(len(expected), 2)
        segments = Store(GOLDEN / "stride-16").segments
        found = {it.node_id(node): it.policy_and_data(node)[0] for it in segments for node in range(len(it.moves))}
        self.assertEqual({id: policy for id, policy in found.items() if policy}, expected)

    def test_each_value_in_a_context_is_under_the_key_of_its_position(self):
        checked = 0
        for segment in Store(GOLDEN / "stride-16").of_values:
            for number, (subject, value) in enumerate(segment.values()):
                key = subject.board.key() ^ (2**64 - 1 if subject.player == 2 else 0)
                if key != subject.key() and value is not None:
                    self.assertIn(number, segment.nominees("VALC", key))
                    checked += 1
        self.assertEqual(checked, 4)
