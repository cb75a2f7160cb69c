"""Training planes from sgfmill and NumPy, as a peer.

It has every advantage: the games are parsed beforehand, and their positions come in order, so each move is played once.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sgfmill import boards, sgf, sgf_moves  # type: ignore[import-untyped]

SIDE = 19
CELLS = {None: 0, "b": 1, "w": 2}
NEIGHBOURS = [
    [y * SIDE + x for y, x in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)] if 0 <= y < SIDE and 0 <= x < SIDE]
    for y in range(SIDE)
    for x in range(SIDE)
]

Moves = list[tuple[str, tuple[int, int] | None]]
Planes = tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.bool_]]


def parse(text: str) -> tuple[boards.Board, Moves]:
    board, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_string(text))
    return board, moves


def liberties(cells: list[int]) -> list[int]:
    counts = [0] * len(cells)
    for start, color in enumerate(cells):
        if color and not counts[start]:
            group = {start}
            waiting = [start]
            free = set()
            while waiting:
                for near in NEIGHBOURS[waiting.pop()]:
                    if not cells[near]:
                        free.add(near)
                    elif cells[near] == color and near not in group:
                        group.add(near)
                        waiting.append(near)
            for point in group:
                counts[point] = len(free)
    return counts


def legal(board: NDArray[np.uint8], counts: NDArray[np.uint8], color: int) -> NDArray[np.bool_]:
    """A move needs a neighbour that is empty, is a friend with another liberty, or is captured."""
    helps = np.zeros((SIDE + 2, SIDE + 2), bool)
    helps[1:-1, 1:-1] = (counts == 0) | ((board == color) == (counts > 1))
    return np.append((board == 0) & (helps[:-2, 1:-1] | helps[2:, 1:-1] | helps[1:-1, :-2] | helps[1:-1, 2:]), True)


def planes(start: boards.Board, moves: Moves) -> Iterator[Planes]:
    """Eight boards, the liberties and the legal moves before each move of a game."""
    position = start.copy()
    history = np.zeros((8, SIDE, SIDE), np.uint8)
    ko = None
    for color, point in moves:
        cells = [CELLS[stone] for row in reversed(position.board) for stone in row]
        board = np.array(cells, np.uint8).reshape(SIDE, SIDE)
        if ko:
            board[SIDE - 1 - ko[0], ko[1]] = 3
        history = np.concatenate([board[None], history[:-1]])
        counts = np.array(liberties(cells), np.uint8).reshape(SIDE, SIDE)
        yield history, counts, legal(board, counts, CELLS[color])
        ko = position.play(*point, color) if point else None
