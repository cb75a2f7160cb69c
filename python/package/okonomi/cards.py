"""The 24 Game: combine four cards with + - * / to make 24.

A hand is four numbers, or text such as "A 5 J K". A target is a number, or a range such as "20..30".
"""

import secrets
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, Self, TypeAlias

from . import _native, replies
from .arguments import listed, natural, place, text
from .keywords import StrPath
from .replies import Verdict
from .reply import read

Cards: TypeAlias = tuple[int, int, int, int]
Hand: TypeAlias = str | Iterable[int | str]
Rules: TypeAlias = Literal["standard", "whole", "left-to-right"]
Level: TypeAlias = Literal["easy", "medium", "hard"]


def solve(hand: Hand, *, target: int | str = 24, rules: Rules = "standard") -> replies.Solved:
    """The `solutions` of a hand that differ by more than reordering, the plainest first, and the `steps` of each."""
    return read(replies.Solved, _native.Puzzle(str(target), rules).solve(_text(hand)))


def difficulty(hand: Hand, *, target: int | str = 24, rules: Rules = "standard") -> float | None:
    """A number that is higher for hands that people find harder, or None if the hand has no solution."""
    return _native.Puzzle(str(target), rules).difficulty(_text(hand))


def check(hand: Hand, answer: str, *, target: int | str = 24, rules: Rules = "standard") -> Verdict:
    """Whether an answer is `correct`, with its `value` or the `mistake`."""
    return read(Verdict, _native.Puzzle(str(target), rules).check(_text(hand), answer))


class Deck:
    """A sequence of hands that can be solved in the order that `deal` gives them. See `build` and `open`."""

    def __init__(self, deck: _native.Deck) -> None:
        self._deck = deck
        self.target, self.rules = deck.puzzle()

    @classmethod
    def build(
        cls, *, low: int = 1, high: int = 9, target: int | str = 24, rules: Rules = "standard", ordered: bool = False
    ) -> Self:
        """Every solvable hand of the cards from `low` to `high`. With `ordered`, each order is a hand of its own."""
        return cls(_native.Puzzle(str(target), rules).deck(text("low", low), text("high", high), bool(ordered)))

    @classmethod
    def open(cls, path: StrPath) -> Self:
        """Reads a deck's file."""
        return cls(_native.Deck(path))

    def write(self, path: StrPath) -> None:
        """Writes it to a file. One that exists is replaced only if it is a deck."""
        self._deck.write(path)

    def at_level(self, level: Level) -> Self:
        """A deck of the easiest, the middle or the hardest third of the hands."""
        return type(self)(self._deck.at_level(level))

    def deal(self, seed: int | None = None, *, level: Level | None = None) -> Iterator[Cards]:
        """An endless run of hands, in which none repeats before all have come. A seed always gives the same run."""
        deck = self._deck if level is None else self._deck.at_level(level)
        return iter(deck.deal(_seed(seed)).draw, None)

    def __len__(self) -> int:
        return self._deck.len()

    def __getitem__(self, index: int) -> Cards:
        return self._deck.get(place(index, len(self), "hand"))

    def __iter__(self) -> Iterator[Cards]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, hand: Hand) -> bool:
        return self._deck.contains(_text(hand))

    def __repr__(self) -> str:
        return f"<okonomi.cards.Deck: {len(self)} hands for {self.target}, {self.rules} rules>"


class Score(NamedTuple):
    """Three points for each hand that was solved, less one for each hint. Wrong answers cost none."""

    points: int
    solved: int
    played: int
    mistakes: int


class Play:
    """A game for one player. There is always a hand on the table, and it always has a solution."""

    def __init__(self, deck: Deck, seed: int | None = None) -> None:
        self._begin(deck._deck.play(_seed(seed)))

    @classmethod
    def restore(cls, saved: bytes) -> Self:
        """Goes on with a game that `save` or the command has saved."""
        play = cls.__new__(cls)
        play._begin(_native.Play(bytes(saved)))
        return play

    @property
    def hand(self) -> Cards:
        return self._play.hand()

    @property
    def score(self) -> Score:
        return Score(*self._play.score())

    def answer(self, answer: str) -> replies.Answered:
        """Judges an answer as `check` does. A right one gains its `points`, and the next hand is dealt."""
        return read(replies.Answered, self._play.answer(answer))

    def take_hint(self) -> replies.Hint:
        """The last step of a solution and, when asked again, its first step too. Each of the two costs a point."""
        return read(replies.Hint, self._play.take_hint())

    def give_up(self) -> replies.Solution:
        """Gives the solution for no points, and deals the next hand."""
        return read(replies.Solution, self._play.give_up())

    def save(self) -> bytes:
        """The whole game with its hands, which any later release can restore."""
        return self._play.save()

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return (type(self).restore, (self.save(),))

    def _begin(self, play: _native.Play) -> None:
        self._play = play
        self.target, self.rules, self.seed = play.terms()


def _seed(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else natural("the seed", seed)


def _text(hand: Hand) -> str:
    return " ".join(text("a card", card) for card in listed(hand))
