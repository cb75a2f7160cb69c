"""The 24 Game: combine four cards with + - * / to make 24.

A hand is four numbers, or text such as "A 5 J K". A target is a number, or a range such as "20..30".
"""

import secrets
from collections.abc import Iterable, Iterator
from typing import Literal, Self, TypeAlias

from . import _native
from .arguments import listed, natural, place, text
from .keywords import StrPath
from .reply import Reply, reply

Cards: TypeAlias = tuple[int, int, int, int]
Hand: TypeAlias = str | Iterable[int | str]
Rules: TypeAlias = Literal["standard", "whole", "left-to-right"]
Level: TypeAlias = Literal["easy", "medium", "hard"]


def solve(hand: Hand, *, target: int | str = 24, rules: Rules = "standard") -> Reply:
    """The `solutions` of a hand that differ by more than reordering, the plainest first, and the `steps` of each."""
    return reply(_native.Puzzle(str(target), rules).solve(_text(hand)))


def difficulty(hand: Hand, *, target: int | str = 24, rules: Rules = "standard") -> float | None:
    """A number that is higher for hands that people find harder, or None if the hand has no solution."""
    return _native.Puzzle(str(target), rules).difficulty(_text(hand))


class Verdict(Reply):
    """What `check` gives. It is true if the answer is correct."""

    def __bool__(self) -> bool:
        return bool(self.correct)


def check(hand: Hand, answer: str, *, target: int | str = 24, rules: Rules = "standard") -> Verdict:
    """Whether an answer is `correct`, with its `value` or the `mistake`."""
    return Verdict(**reply(_native.Puzzle(str(target), rules).check(_text(hand), answer)))


class Deck:
    """A sequence of hands that can all be solved. `Deck.build` and `Deck.open` give one."""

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
        deal = deck.deal(secrets.randbits(64) if seed is None else natural("the seed", seed))
        return iter(deal.draw, None)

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


def _text(hand: Hand) -> str:
    return " ".join(text("a card", card) for card in listed(hand))
