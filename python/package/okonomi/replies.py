"""The classes of replies. The manual's page on commands says what each key holds.

A key that the JSON may lack has a default here.
"""

import builtins
from collections.abc import Sequence
from typing import Literal

from .errors import NotFoundError
from .keywords import Color
from .reply import Reply


class Move(Reply):
    """A move, at an SGF point such as `pd`, or `pass`."""

    color: Color
    point: str


class UnknownName(Reply):
    """A name in a filter that means nobody."""

    name: str
    near: list[str]


class PartialName(Reply):
    """A name in a filter that is no player's whole name."""

    name: str
    players: list[str]
    more: bool
    teams: bool


class Named(Reply):
    """A reply that says whom the names in its filters mean."""

    unknown_names: Sequence[UnknownName] = ()
    partial_names: Sequence[PartialName] = ()


class Drawn(Reply):
    """A reply that has its boards as a diagram, if that was asked for. A notebook shows it."""

    svg: str | None = None

    def _repr_svg_(self) -> str | None:
        return self.svg


class Wins(Reply):
    """The wins of each colour, and of the filter's `player` if it has one."""

    black_wins: int
    white_wins: int
    player_wins: int | None = None
    player_losses: int | None = None


class Year(Reply):
    """The games of one year, among those that the filters keep."""

    year: int
    games: int
    of: int


class NextMove(Move, Wins):
    """A move that was played in a position."""

    games: int
    years: list[Year] | None = None


class BookMove(NextMove):
    """A next move, with all those that the symmetry of the board makes equal to it."""

    equals: list[Move]


class Mark(Reply):
    """Something that is drawn on the board."""

    type: Literal[
        "circle",
        "square",
        "triangle",
        "cross",
        "selected",
        "label",
        "arrow",
        "line",
        "black_territory",
        "white_territory",
    ]
    point: str
    to: str | None = None
    text: str | None = None


class Comment(Reply):
    """A text, or a program's bytes in hexadecimal."""

    id: int | None = None
    type: Literal["text", "data"]
    text: str | None
    source: str | None
    game: int | None
    node: int | None
    move: int | None = None
    symmetry: int
    marks: list[Mark]
    tag: str | None = None
    bytes: str | None = None
    swapped: bool = False
    hit: int | None = None
    board: str | None = None


class Players(Reply):
    """Who played a game, when and with what result."""

    black: str | None
    white: str | None
    black_rank: str | None
    white_rank: str | None
    event: str | None
    date: str | None
    result: str | None


class Match(Players):
    """A node that has the position."""

    game: int
    node: int
    move: int
    symmetry: int
    swapped: bool
    copy_of: int | None = None


class Hit(Match):
    """A place where the pattern appears."""

    top_left: str
    bottom_right: str
    continuation: Move | None


class StoredValue(Reply):
    """A value of an explored position. Its context and its bytes are hexadecimal only in the JSON."""

    to_play: Color
    banned: list[str]
    symmetry: int

    @property
    def context(self) -> builtins.bytes:
        """As `Store.get` takes it."""
        return builtins.bytes.fromhex(self["context"])

    @property
    def bytes(self) -> builtins.bytes:
        """As they were put."""
        return builtins.bytes.fromhex(self["bytes"])


class Counted(Named, Wins, Drawn):
    """What a lookup and a search have in common."""

    games: int
    years: list[Year] | None = None
    comments: list[Comment]
    more_comments: bool


class Candidate(Reply):
    """A move that an engine has tried."""

    point: str
    visits: int
    black_winrate: float
    black_lead: float | None
    line: list[str]


class Evaluation(Reply):
    """What an engine has made of a board."""

    engine: str
    rules: str
    komi: float
    white_bonus: int
    to_play: Color
    visits: int
    black_winrate: float
    black_lead: float | None
    moves: list[Candidate]


class Lookup(Counted):
    """What `Store.lookup` gives."""

    occurrences: int
    moves: Sequence[NextMove]
    evaluations: list[Evaluation]
    values: list[StoredValue]
    matches: list[Match]
    packed: str


class BookLookup(Lookup):
    """What `Store.lookup_position` gives."""

    moves: Sequence[BookMove]

    def unfold(self, move: Move) -> list[Move]:
        """All the moves that one of its `moves` stands for."""
        for listed in self.moves:
            if Move(color=move.color, point=move.point) in listed.equals:
                return listed.equals
        raise NotFoundError(f"no game has the move {move.color} {move.point} here")


class ByColor(Reply):
    """The hits at which one colour played a continuation."""

    after_elsewhere: int
    black_wins: int
    white_wins: int


class Continuation(Wins):
    """A point of a pattern that was played next."""

    x: int
    y: int
    total: int
    black: int
    white: int
    after_elsewhere: int
    by_black: ByColor
    by_white: ByColor
    years: list[Year] | None = None


class Order(Reply):
    """One way in which games reached a pattern. A pass stands for play elsewhere."""

    moves: list[Move]
    hits: int


class Search(Counted):
    """What `Store.search` gives."""

    hits: int
    continuations: list[Continuation]
    matches: list[Hit]
    orders: list[Order] | None = None


class SimilarGame(Players):
    """A game at its nearest move. Each difference is a point, and the colour that the game has there or `None`."""

    game: int
    node: int
    move: int
    distance: int
    symmetry: int
    differences: list[list[str | None]]
    next: Move | None
    copy_of: int | None = None


class Similar(Named, Drawn):
    """What `Store.similar` gives."""

    games: list[SimilarGame]


class Tree(Named):
    """What `Store.tree` gives."""

    nodes: int
    complete: bool
    timed_out: bool
    sgf: str


class Evaluated(Reply):
    """What the stored evaluations say of a move."""

    points_lost: float | None
    black_winrate: float | None
    black_lead: float | None
    best: Candidate | None


class ReviewedMove(Evaluated):
    """A move of a reviewed game, with what is known before and after it."""

    move: int
    played: Move
    games: int
    known: list[NextMove]


class LocalMove(Move, Wins):
    """A move that was played in a corner."""

    hits: int


class CornerMove(Evaluated):
    """A move of a reviewed game in one corner."""

    move: int
    played: Move
    games: int
    known: list[LocalMove]


class Corner(Reply):
    """A corner of a reviewed game."""

    name: str
    rect: str
    novelty: int | None
    moves: list[CornerMove]


class Review(Named, Drawn):
    """What `Store.review` gives."""

    games: int
    novelty: int | None
    moves: list[ReviewedMove]
    mistakes: list[int]
    corners: list[Corner]
    copies: list[int]
    size: list[int]
    sgf: str | None = None
    warnings: Sequence[str] = ()


class Departure(Reply):
    """A move with which a player's games left known play, on the whole board or in the corner `rect`."""

    board: str
    rect: str | None
    played: Move
    move: int
    games: list[int]
    wins: int
    losses: int
    known: list[LocalMove]


class Stage(Reply):
    """What a player's analysed moves lost in one stage of the games."""

    name: Literal["opening", "middle game", "endgame"]
    moves: int
    points_lost: float


class WorstMove(Reply):
    """One of a player's worst moves, and the board before it."""

    game: int
    move: int
    board: str
    played: Move
    points_lost: float
    best: Candidate | None


class Report(Named, Drawn):
    """What `Store.report` gives."""

    games: int
    wins: int
    losses: int
    others: int
    departures: list[Departure]
    total: int
    stages: list[Stage]
    mistakes: list[WorstMove]
    problems: str | None = None


class Game(Players):
    """A game, as `Store.games` lists it."""

    id: int
    index: int
    moves: int
    nodes: int
    root: int
    file: str | None
    source: str | None
    size: list[int]
    komi: float | None
    handicap: int | None
    winner: Literal["B", "W", "draw"] | None
    copies: list[int]
    copy_of: int | None


class Record(Game):
    """What `Store.game` gives."""

    played: list[str]
    sgf: str


class Shown(Game, Drawn):
    """What `Store.show` gives."""

    black_stones: list[str]
    white_stones: list[str]
    information: Reply
    ko: str | None
    packed: str
    comments: list[str]
    node: int | None
    move: int
    played: Move | None
    main_line: bool
    parent: int | None
    children: list[int]
    node_comments: list[Comment]


class Aliases(Reply):
    """A player who has several names."""

    name: str
    aliases: list[str]


class Player(Aliases):
    """A player, as `Store.players` lists them."""

    spellings: list[str]
    games: int
    wins: int
    losses: int
    first: str | None
    last: str | None


class Listing(Named):
    """A page of one list."""

    games: list[Game]
    players: list[Player]
    comments: list[Comment]
    reviews: list[Review]
    total: int


class Info(Reply):
    """What `Store.info` gives."""

    games: int
    records: int
    nodes: int
    explored_positions: int
    segments: int
    bytes: int
    stride: int
    format_version: int
    index: Literal["full", "thin"]
    pattern_index: bool


class Group(Reply):
    """The records of one game."""

    lead: int
    copies: list[int]


class Copies(Reply):
    """What `Writer.dedupe` links."""

    groups: int
    linked: int
    copies: list[Group]
    disputed: list[Group]


class LeftOut(Reply):
    """What SGF could not carry."""

    data_comments: int
    position_comments: int
    explored_positions: int
    games_with_data: int


class Backup(Reply):
    """What `Store.backup` wrote."""

    games: int
    bytes: int


class Export(Backup):
    """What `Store.export` wrote."""

    left_out: LeftOut | None = None
    ambiguous_sizes: Sequence[str] = ()


class Fault(Reply):
    """Damage in a file."""

    file: str
    offset: int | None
    message: str


class Verified(Reply):
    """What `Store.verify` found."""

    sound: bool
    faults: list[Fault]
    unlisted: int


class Problem(Reply):
    """A file or a game that was rejected, or repaired."""

    path: str
    line: int | None
    cause: str
    rejected: bool
    kind: str | None


class Imported(Reply):
    """What `Writer.import_files` did."""

    files: int
    games: int
    copies: int
    nodes: int
    duplicates: int
    left_out: int
    comments: int
    rejected: int
    warnings: int
    passed_over: int
    replaced: int
    removed: int
    renamed: int
    unchanged: int
    problems: list[Problem]


class Conflict(Reply):
    """What two stores had both changed."""

    kind: Literal["property", "comment", "alias"]
    kept: str | None
    lost: str | None
    game: int | None = None
    name: str | None = None
    comment: int | None = None


class Moved(Reply):
    """A run of ids that a merge moved."""

    from_game: int
    to_game: int
    games: int
    from_node: int
    to_node: int
    nodes: int


class Merged(Reply):
    """What `Writer.merge` did."""

    games: int
    copies: int
    nodes: int
    duplicates: int
    left_out: int
    replaced: int
    removals: int
    comments: int
    edited_comments: int
    deleted_comments: int
    edited_games: int
    aliases: int
    explored_positions: int
    value_conflicts: int
    values_changed: int
    values_left_out: int
    conflicts: list[Conflict]
    moved: list[Moved]


class Loss(Reply):
    """What a salvage could not read."""

    kind: str
    first_game: int | None
    games: int | None
    cause: Fault


class Salvaged(Merged):
    """What `salvage` copied and lost."""

    losses: list[Loss]


class Step(Reply):
    """One step of a solution to a hand of cards. A number may be a fraction."""

    left: str
    operator: str
    right: str
    result: str


class Solved(Reply):
    """What `cards.solve` gives."""

    solutions: list[str]
    steps: list[list[Step]]


class Mistake(Reply):
    """What is wrong with an answer."""

    kind: str
    column: int | None
    message: str


class Verdict(Reply):
    """What `cards.check` gives. It is true if the answer is correct."""

    correct: bool
    value: int | None
    mistake: Mistake | None

    def __bool__(self) -> bool:
        return self.correct


class Answered(Verdict):
    """What `cards.Play.answer` gives."""

    points: int


class Hint(Reply):
    """What `cards.Play.take_hint` gives."""

    hint: str
    steps: list[Step]


class Solution(Reply):
    """What `cards.Play.give_up` gives."""

    solution: str
    value: int
    steps: list[Step]
