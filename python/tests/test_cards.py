from itertools import islice

import pytest
from conftest import command

from okonomi import DamagedError, InvalidError, cards


def test_solving_and_checking():
    assert cards.solve([3, 3, 8, 8]).solutions == ["8 / (3 - 8 / 3)"]
    assert [cards.solve("A 5 J K", target="20..22").to_dict()] == command("cards", "solve", *"A5JK", "--target=20..22")
    assert cards.check((1, 5, 5, 5), "5 x (5 - 1/5)").value == 24
    assert not cards.check((1, 5, 5, 5), "5 x (5 - 1/5)", rules="whole")
    with pytest.raises(InvalidError, match="four cards, not 3"):
        cards.solve([1, 2, 3])


def test_a_deck_deals_as_the_command_does(tmp_path):
    path = tmp_path / "24.deck"
    cards.Deck.build().write(path)
    deck = cards.Deck.open(path)
    assert (len(deck), deck[0], (8, 3, 8, 3) in deck, "1 1 1 1" in deck) == (404, (2, 2, 2, 3), True, False)
    assert sorted(islice(deck.deal(), 404)) == sorted(deck)
    dealt = command("cards", "deal", path, "--seed", 7, "-n", 5)
    assert list(islice(deck.deal(7), 5)) == [tuple(line["cards"]) for line in dealt]
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(DamagedError):
        cards.Deck.open(path)


def test_steps_and_levels_are_those_of_the_command(tmp_path):
    assert [step.result for step in cards.solve("3 3 8 8").steps[0]] == ["8/3", "1/3", "24"]
    deck = cards.Deck.build()
    deck.write(tmp_path / "24.deck")
    dealt = command("cards", "deal", tmp_path / "24.deck", "--seed", 7, "-n", 5, "--level", "hard")
    hands = list(islice(deck.deal(7, level="hard"), 5))
    assert hands == [tuple(line["cards"]) for line in dealt]
    assert [cards.difficulty(hand) for hand in hands] == pytest.approx([line["difficulty"] for line in dealt])
    assert (len(deck.at_level("easy")), cards.difficulty("1 1 1 1")) == (134, None)
    with pytest.raises(InvalidError, match="easy, medium or hard"):
        deck.at_level("tough")


def test_a_game_is_played_saved_and_restored():
    play = cards.Play(cards.Deck.build(rules="left-to-right"), seed=7)
    assert (play.answer("1 +").mistake.kind, play.answer("1").points, len(play.take_hint().steps)) == (
        "unfinished",
        0,
        1,
    )
    restored = cards.Play.restore(play.save())
    assert restored.answer(play.give_up().solution).points == 2
    assert (restored.score, play.score, restored.hand) == ((2, 1, 1, 1), (0, 0, 1, 1), play.hand)
