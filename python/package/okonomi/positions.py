"""Datasets of positions. PyTorch's `DataLoader` takes each as it is."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from . import _native
from .arguments import Fields, is_list, listed, natural, place
from .commit import Commit
from .errors import InvalidError
from .waiting import interruptibly

Feature: TypeAlias = Literal["liberties", "legal", "policy", "evaluation", "facts", "data"]
Batch: TypeAlias = dict[str, Any]
"""NumPy arrays by name: `boards`, `next_move`, `winner` and the others."""


@dataclass(frozen=True)
class Style:
    """What a sample brings, and how it is turned."""

    seed: int = 0
    history: int = 1
    features: tuple[Feature, ...] = ()
    random_symmetry: bool = False
    data_names_no_points: bool = False


class Positions:
    """The positions of some games in order of node, each with its next move. `Store.positions` gives them.

    `positions[17]` is one sample, and a slice or a list of indexes gives a batch.
    """

    def __init__(self, commit: Commit, filters: Fields) -> None:
        self._commit = commit
        self._filters = filters
        # A game's moves give it a lot from 0 to 1. These are the games whose lots lie between two bounds.
        self._lots = (0.0, 1.0)
        self._style = Style()
        # A wrong filter is reported now, and workers that are forked need not go over the games again.
        len(self)

    def split(self, test_share: float) -> tuple["Positions", "Positions"]:
        """Those for training, and those of about this share of the games for testing.

        A game's moves decide its side, so a test game stays one as the store grows. Either side can be split again.
        """
        if not 0 <= test_share <= 1:
            raise InvalidError(f"the test share is {test_share}, not from 0 to 1")
        low, high = self._lots
        bound = low + (high - low) * float(test_share)
        training = self._copy((bound, high), self._style, self._sampler.side(bound, held_out=False))
        return training, self._copy((low, bound), self._style, self._sampler.side(bound, held_out=True))

    def with_features(
        self,
        *,
        history: int | None = None,
        features: Iterable[Feature] | None = None,
        random_symmetry: bool | None = None,
        data_names_no_points: bool | None = None,
        seed: int | None = None,
    ) -> "Positions":
        """The same positions, whose samples bring more or are turned. What is not given stays as it is.

        `history` is the number of boards in `boards`, newest first, and at first 1. The `features` add the arrays
        `liberties`, `legal`, `policy` and `data`, and `facts` adds `ranks`, `rules`, `handicap` and `ended`.
        `evaluation` adds `black_winrate`, `black_lead`, `visits` and `best_moves`.
        The `seed`, at first 0, decides random symmetries and the order of batches. Data cannot be turned, so with a
        random symmetry it needs `data_names_no_points`.
        """
        old = self._style
        if isinstance(features, str):
            raise InvalidError(f"features is a list of names, such as [{features!r}]")
        style = Style(
            seed=old.seed if seed is None else natural("the seed", seed),
            history=old.history if history is None else natural("history", history),
            features=old.features if features is None else tuple(features),
            random_symmetry=old.random_symmetry if random_symmetry is None else bool(random_symmetry),
            data_names_no_points=old.data_names_no_points
            if data_names_no_points is None
            else bool(data_names_no_points),
        )
        styled = self._copy(self._lots, style, self._sampler)
        # Wrong features are reported now, and not in a worker.
        _ = styled._styled
        return styled

    def batches(
        self,
        size: int,
        *,
        seed: int | None = None,
        epoch: int = 0,
        start: int = 0,
        shard: tuple[int, int] = (0, 1),
        history: int | None = None,
        features: Iterable[Feature] | None = None,
        random_symmetry: bool | None = None,
        data_names_no_points: bool | None = None,
    ) -> "Batches":
        """Every position once, in an order that the seed and the epoch decide. The last batch may be short.

        `shard=(2, 4)` takes the third of four parts, and `start` passes over that many samples of it, to resume a
        run. Every part has the same number of batches. The other keywords are those of `with_features`.
        """
        styled = self.with_features(
            history=history,
            features=features,
            random_symmetry=random_symmetry,
            data_names_no_points=data_names_no_points,
            seed=seed,
        )
        index, count = (natural("the shard", number) for number in shard)
        if natural("the size of a batch", size) == 0:
            raise InvalidError("the size of a batch is 0")
        end = styled._styled.shard_len((index, count))
        # The first shard is the longest.
        starts = range(start, styled._styled.shard_len((0, count)) if natural("start", start) < end else 0, size)
        return Batches(styled, natural("the epoch", epoch), (index, count), size, starts, end - 1)

    def __len__(self) -> int:
        return self._sampler.positions()

    def __getitem__(self, index: int | slice | Iterable[int]) -> Batch:
        if isinstance(index, slice):
            return self._take(range(len(self))[index])
        return self._take(index) if is_list(index) else self.__getitems__(listed(index))[0]

    def __getitems__(self, indexes: Iterable[int]) -> list[Batch]:
        """Several samples for the cost of one call. A `DataLoader` looks for this."""
        batch = self._take(indexes)
        count = len(batch["node"])
        if "data" in batch:
            batch["data"] = np.split(batch["data"], batch["data_len"].cumsum()[:-1])
        return [{name: array[number] for name, array in batch.items()} for number in range(count)]

    def __iter__(self) -> Iterator[Batch]:
        return (self[index] for index in range(len(self)))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, _native.Sampler)}

    def __repr__(self) -> str:
        return f"<okonomi.Positions: {len(self)} of {str(self._commit.path)!r}>"

    @cached_property
    def _sampler(self) -> _native.Sampler:
        low, high = self._lots
        whole = interruptibly(lambda: self._commit.opened().sampler(self._filters))
        return whole.side(low, held_out=False).side(high, held_out=True)

    @cached_property
    def _styled(self) -> _native.Sampler:
        return self._sampler.styled(*dataclasses.astuple(self._style))

    def _copy(self, lots: tuple[float, float], style: Style, sampler: _native.Sampler) -> "Positions":
        other = Positions.__new__(Positions)
        vars(other).update(self.__getstate__(), _lots=lots, _style=style, _sampler=sampler)
        return other

    def _take(self, indexes: object) -> Batch:
        length = len(self)
        return self._styled.take([place(index, length, "position") for index in listed(indexes)])


@dataclass(frozen=True, repr=False)
class Batches:
    """The batches of one epoch, to loop over, index or slice. `Positions.batches` gives them.

    `DataLoader(batches, batch_size=None, num_workers=2)` shares them out among its workers, and keeps their order.
    """

    _positions: Positions
    _epoch: int
    _shard: tuple[int, int]
    _size: int
    # The place in the shard of each batch's first sample.
    _starts: range
    # A shard that is one sample short holds its last back for a batch of its own.
    _last: int

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, index: int) -> Batch: ...
    @overload
    def __getitem__(self, index: slice) -> "Batches": ...
    def __getitem__(self, index: int | slice) -> "Batch | Batches":
        if isinstance(index, slice):
            return dataclasses.replace(self, _starts=self._starts[index])
        start = min(self._starts[place(index, len(self), "batch")], self._last)
        return self._positions._styled.batch(self._epoch, self._shard, start, self._size)

    def __iter__(self) -> Iterator[Batch]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<okonomi.Batches: {len(self)} of {self._size}, epoch {self._epoch}, shard {self._shard}>"
