"""Evaluations in lookups, reviews and batches."""

import numpy as np
import pytest
from conftest import EVALUATION

import okonomi
from okonomi import Board


def test_an_evaluation_shows_wherever_its_position_does(writer):
    writer.add_game("Q16 D4")
    assert writer.put_evaluation(Board(), EVALUATION)
    (stored,) = writer.snapshot().lookup(moves="").evaluations
    assert stored.to_dict() == EVALUATION | {"white_bonus": 0}
    assert not writer.put_evaluation(Board(), stored)

    after = Board().play("D4")
    writer.put_evaluation(after, EVALUATION | {"to_play": "W", "black_lead": 4, "moves": []})
    store = writer.snapshot()
    review = store.review(game=0)
    assert ([move.points_lost for move in review.moves], review.mistakes) == ([2.5, None], [1])

    batch = store.positions().with_features(features=["evaluation"])[[0, 1]]
    assert batch["black_lead"].tolist() == [6.5, 4] and batch["visits"].tolist() == [50, 50]
    assert batch["best_moves"][0].nonzero()[0].tolist() == [3 * 19 + 16] and np.isnan(batch["best_moves"][1]).all()


@pytest.mark.parametrize("wrong", [{"black_winrate": 75}, {"rules": "chess"}, {"visits": None}])
def test_nonsense_is_refused(writer, wrong):
    with pytest.raises(okonomi.Error, match="the evaluation"):
        writer.put_evaluation(Board(), EVALUATION | wrong)
