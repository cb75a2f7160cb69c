"""A second reader of stores and decks, written from FORMAT.md alone. It is plain, not fast."""

import re
import struct
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

U64 = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
EMPTY, BLACK, WHITE, KO = range(4)
PASS, NO_MOVE = 0x3FE, 0x3FF
WHITES, TAKES, SETUP, FORKS = (1 << bit for bit in range(10, 14))
FOLLOWS, ROOT, VARIATION = range(3)
MANIFEST, SEGMENT, DECK = 1, 2, 3
NEWEST = {MANIFEST: 3, SEGMENT: 3, DECK: 1}
GAME_ROW = "<4I4B7I2s2s2i2BH2I2Q"
TAGS = {
    MANIFEST: "CNTR SEGS SETS",
    SEGMENT: "META MOVE BRDS RUNS RUNH XBRD XTRA XTRH GAME GAMH NAMT NAMB TREE THIN POSI BUST BUSD "
    "COMI NOTE NOTS NOTN NOTI NOTG IDNI LINI GONE VALS VALI GAPS EDIT EDGM EDTI LOGS LOGI ORGI FOLD FILE ALIA "
    "DATA DATP DATB VALN LINK FATE VALC MRGD",
    DECK: "RULE HAND",
}


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def mix(z: int) -> int:
    z &= U64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & U64
    z = (z ^ z >> 27) * 0x94D049BB133111EB & U64
    return z ^ z >> 31


WEIGHTS = [((mix((index + 1) * GOLDEN) >> 56 | 1) ^ 128) - 128 for index in range(625)]


class Cursor:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def take(self, length: int) -> bytes:
        self.at += length
        require(self.at <= len(self.data), "a record is cut short")
        return self.data[self.at - length : self.at]

    def number(self, length: int) -> int:
        return int.from_bytes(self.take(length), "little")

    def rows(self, layout: str, count: int) -> list[Any]:
        return list(struct.iter_unpack(layout, self.take(count * struct.calcsize(layout))))

    def count(self) -> int:
        byte = self.number(1)
        return byte if byte < 128 else byte - 128 + 128 * self.count()

    def text(self) -> str:
        return self.take(self.count()).decode()

    def record(self) -> "Cursor":
        """The contents of a record that has its length in front."""
        return Cursor(self.take(self.number(4)))

    def skip_zero(self) -> bool:
        """Takes the 0 that marks a part which version 2 lacks."""
        is_there = self.data[self.at : self.at + 1] == b"\0"
        self.at += is_there
        return is_there

    def log(self) -> "Log":
        log, has_values = Log(self.number(8), {}, {}), self.skip_zero()
        while self.at < len(self.data):
            name = self.text()
            log.histories[name] = self.history()
            if has_values:
                self.number(4)
                log.values[name] = [self.text() for _ in range(self.count())]
        return log

    def history(self) -> list[int]:
        return [version for (version,) in self.rows("<Q", self.count())]

    def board(self, columns: int, rows: int) -> "Board":
        packed = self.number((columns * rows + 3) // 4)
        return Board(columns, rows, tuple(packed >> 2 * i & 3 for i in range(columns * rows)))


class Board(NamedTuple):
    columns: int
    rows: int
    cells: tuple[int, ...]

    def packed(self) -> bytes:
        number = sum(cell << 2 * i for i, cell in enumerate(self.cells))
        return number.to_bytes((len(self.cells) + 3) // 4, "little")

    def stones(self) -> "Board":
        return self._replace(cells=tuple(EMPTY if cell == KO else cell for cell in self.cells))

    def symmetries(self) -> range:
        return range(8 if self.columns == self.rows else 4)

    def turn(self, index: int, symmetry: int) -> int:
        y, x = divmod(index, self.columns)
        x = self.columns - 1 - x if symmetry & 1 else x
        y = self.rows - 1 - y if symmetry & 2 else y
        return x * self.columns + y if symmetry & 4 else y * self.columns + x

    @cache
    def turned(self, symmetry: int) -> "Board":
        cells = [EMPTY] * len(self.cells)
        for index, cell in enumerate(self.cells):
            if cell:
                cells[self.turn(index, symmetry)] = cell
        return self._replace(cells=tuple(cells))

    def onto(self, other: "Board") -> list[int]:
        """The symmetries that turn this board's stones into the other's, lowest first."""
        return [s for s in self.symmetries() if self.stones().turned(s) == other.stones()]

    def key(self) -> int:
        stones = [(i, 61 if cell == BLACK else 113) for i, cell in enumerate(self.stones().cells) if cell]
        total = self.columns * 256 + self.rows
        for symmetry in self.symmetries():
            lane = sum(factor * WEIGHTS[self.turn(i, symmetry)] for i, factor in stones) % 2**16
            spread = lane * GOLDEN & U64
            total += spread ^ spread >> 29
        return mix(total)

    def stone_count(self) -> int:
        return sum(cell in (BLACK, WHITE) for cell in self.cells)

    def orbit(self, index: int) -> int:
        y, x = divmod(index, self.columns)
        a, b = sorted([min(x, self.columns - 1 - x), min(y, self.rows - 1 - y)])
        return b * (b + 1) // 2 + a + 1

    def thin_key(self) -> int:
        stones = self.stone_count()
        level = sum(threshold <= stones for threshold in (24, 48, 96, 192))
        cells = (EMPTY if self.orbit(index) % 2**level else cell for index, cell in enumerate(self.cells))
        return self._replace(cells=tuple(cells)).key() ^ mix(level)

    def index(self, record: int) -> int:
        return (record >> 5 & 31) * self.columns + (record & 31)

    def neighbours(self, index: int) -> list[int]:
        y, x = divmod(index, self.columns)
        around = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
        return [y * self.columns + x for x, y in around if 0 <= x < self.columns and 0 <= y < self.rows]

    def captured(self, cells: list[int], start: int) -> set[int]:
        """The group at a point if it has no liberty, or else nothing."""
        group = [start]
        for index in group:
            for near in self.neighbours(index):
                if cells[near] == EMPTY:
                    return set()
                if cells[near] == cells[start] and near not in group:
                    group.append(near)
        return set(group)

    def play(self, record: int) -> "Board":
        if record & 0x3FF == NO_MOVE:
            return self
        if record & 0x3FF == PASS:
            return self.stones()
        cells, point = list(self.stones().cells), self.index(record)
        cells[point], other = (WHITE, BLACK) if record & WHITES else (BLACK, WHITE)
        enemies = [near for near in self.neighbours(point) if cells[near] == other]
        taken = {index for near in enemies for index in self.captured(cells, near)}
        ko = len(taken) == 1 and enemies == self.neighbours(point)
        for index in taken or self.captured(cells, point):
            cells[index] = KO if ko else EMPTY
        return self._replace(cells=tuple(cells))

    def best_move(self, record: int, symmetries: list[int]) -> int:
        """Of a move turned by each symmetry, the one with the highest x and then the lowest y."""
        if record & 0x3FF == PASS:
            return record & 0x7FF
        points = (divmod(self.turn(self.index(record), s), self.columns) for s in symmetries)
        y, x = max(points, key=lambda point: (point[1], -point[0]))
        return record & WHITES | 32 * y + x


class Container:
    def __init__(self, path: Path, kind: int) -> None:
        data = path.read_bytes()
        require(len(data) >= 40 and data[:8] == b"okonomi\0", f"{path}: no container")
        body, rows, checksum = struct.unpack("<QII", data[-16:])
        blocks = (body + 4095) // 4096
        require(len(data) == body + 4 * blocks + 16 * rows + 16, f"{path}: wrong length")
        require(crc32(data[:24] + data[body + 4 * blocks : -4]) == checksum, f"{path}: wrong footer checksum")
        self.version, *rest = struct.unpack_from("<HHI", data, 8)
        require(1 <= self.version <= NEWEST[kind] and rest == [kind, 0], f"{path}: wrong version or kind")
        self.id, self.length = Cursor(data, 16).number(8), len(data)
        tail, sections = Cursor(data, body), Cursor(data[:body], 24)
        for start in range(0, body, 4096):
            require(crc32(sections.data[start : start + 4096]) == tail.number(4), f"{path}: wrong block checksum")
        self.sections: dict[str, bytes] = {}
        self.shapes: dict[str, bytes] = {}
        for name, need, shape, length in tail.rows("<4sB3sQ", rows):
            tag = name.decode()
            require(tag in TAGS[kind].split() or need in (1, 2), f"{path}: unknown section {tag}")
            self.sections[tag], self.shapes[tag] = sections.take(length), shape
        require(sections.at == body, f"{path}: the sections do not fill the body")

    def __getitem__(self, tag: str) -> bytes:
        return self.sections.get(tag, b"")

    def table(self, tag: str, layout: str) -> list[Any]:
        return list(struct.iter_unpack(layout, self[tag]))

    def nominees(self, tag: str, key: int) -> list[int]:
        """The payloads that an index has for a key."""
        if not self[tag]:
            return []
        data, (b, t, p) = self[tag], self.shapes[tag]
        width, bucket, wanted = (t + p + 7) // 8, key >> 64 - b, (key >> 64 - b - t) % 2**t
        start, end = struct.unpack_from("<II", data, len(data) - 4 * (2**b + 1 - bucket))
        entries = (Cursor(data, i * width).number(width) for i in range(start, end))
        return [entry % 2**p for entry in entries if entry >> p == wanted]

    def interval(self, rows: list[Any], hints: str, step: int, node: int) -> int:
        """The number of the row for a node."""
        low, high = struct.unpack_from("<II", self[hints], 4 * (node // step))
        return bisect_right(rows, node, low, high + 1, key=lambda row: row[0]) - 1


class Game(NamedTuple):
    root: int
    nodes: int
    main_nodes: int
    moves: int
    columns: int
    rows: int
    winner: int
    reason: int
    date: int
    black: int
    white: int
    event: int
    annotator: int
    file: int
    source: int
    black_rank: bytes
    white_rank: bytes
    komi: int
    margin: int
    has_handicap: int
    handicap: int
    folder: int
    place: int
    tree_length: int
    tree_offset: int
    line_hash: int


class Details(NamedTuple):
    setup: list[int]
    properties: dict[str, list[str]]


class Note(NamedTuple):
    """An added comment. Its game and node are ids, or None for a position."""

    game: int | None
    node: int | None
    board: Board
    tag: str
    source: str
    body: bytes
    id: int
    history: list[int]
    owner: tuple[int, int] | None

    def is_deleted(self) -> bool:
        return not (self.tag or self.body)


class Log(NamedTuple):
    """A game's key before its first edit, and the history and the values of each edited property."""

    original: int
    histories: dict[str, list[int]]
    values: dict[str, list[str]]


class Fate(NamedTuple):
    kind: int
    stamp: int
    is_fleeting: bool
    heir: int | None
    mate: Sequence[int] = ()
    splits: Sequence[int] = ()
    outline: bytes = b""
    log: Log | None = None


class File(NamedTuple):
    state: int
    hash: int | None
    own_games: int
    borrowed: list[tuple[int, int, int]]
    path: str | None


class Link(NamedTuple):
    """A played game. Its records are ids, the lead first, each with its own nodes as counted from its root."""

    has_other_players: bool
    splits: list[int]
    records: dict[int, list[int]]


class Subject(NamedTuple):
    """What a value is stored under. The banned points are black stones."""

    board: Board
    player: int
    context: bytes = b""
    banned: Board | None = None

    def turned(self, symmetry: int) -> "Subject":
        return self._replace(board=self.board.turned(symmetry), banned=self.banned and self.banned.turned(symmetry))

    def key(self) -> int:
        key = self.board.key() ^ (U64 if self.player == WHITE else 0)
        key ^= mix(len(self.context) << 32 | crc32(self.context)) if self.context else 0
        return key ^ (mix(self.banned.key()) if self.banned else 0)


class Segment(Container):
    """Games and nodes have their local numbers here."""

    def __init__(self, path: Path, first_comment: int) -> None:
        super().__init__(path, SEGMENT)
        self.first_game, self.first_node, *_, self.stride = struct.unpack_from("<QQ4I3QB", self["META"])
        self.gaps = self.table("GAPS", "<IIQQ")
        self.notes = self.read_notes(first_comment)
        self.end_comment = first_comment + len(self.notes)
        if self.version > 1:
            first, self.end_comment = struct.unpack_from("<QQ", self["META"], 74)
            require(first == (0 if self["VALN"] else first_comment), f"{path}: the comment ids do not follow on")
        edits = zip(self.table("EDIT", "<QB"), self.table("EDGM", GAME_ROW), strict=True)
        self.edits: dict[int, tuple[int, Game]] = {id: (flags, Game(*row)) for (id, flags), row in edits}
        self.moves: list[int] = [record for (record,) in self.table("MOVE", "<H")]
        self.games = [Game(*row) for row in self.table("GAME", GAME_ROW)]
        self.runs, self.extras = self.table("RUNS", "<II6sBB"), self.table("XTRA", "<IQ")
        self.witnesses: dict[int, int] = dict(self.table("BUST", "<IQ"))

    def game_id(self, number: int) -> int:
        return self.first_game + number + max((ids for stored, _, ids, _ in self.gaps if stored <= number), default=0)

    def node_id(self, number: int) -> int:
        return self.first_node + number + max((ids for _, stored, _, ids in self.gaps if stored <= number), default=0)

    def game_of(self, node: int) -> int:
        return self.interval(self.games, "GAMH", 256, node)

    def name(self, number: int) -> str | None:
        if number == 0:
            return None
        start, end = struct.unpack_from("<QQ", self["NAMB"], 8 * (number - 1))
        return self["NAMT"][start:end].decode()

    @cache
    def board(self, node: int) -> Board:
        _, first, offset, columns, rows = self.runs[self.interval(self.runs, "RUNH", 1024, node)]
        record, length = self.moves[node], (columns * rows + 3) // 4
        if node % self.stride == 0:
            at = int.from_bytes(offset, "little") + (node // self.stride - first) * length
            return Cursor(self["BRDS"], at).board(columns, rows)
        if record & SETUP or record >> 14 == VARIATION:
            _, at = self.extras[self.interval(self.extras, "XTRH", 256, node)]
            return Cursor(self["XBRD"], at).board(columns, rows)
        empty = Board(columns, rows, (EMPTY,) * (columns * rows))
        return (empty if record >> 14 == ROOT else self.board(node - 1)).play(record)

    def record(self, game: Game) -> bytes:
        """A game's tree record in the usual form, even if it is short."""
        record = Cursor(self["TREE"], game.tree_offset).take(game.tree_length)
        if record[:2] != b"\0\0" or len(record) == 2:
            return record
        cursor = Cursor(record, 2)
        cursor.rows("<H", cursor.count())
        details = record[2 : cursor.at]
        while cursor.at < len(record):
            source = cursor
            if record[cursor.at] >= 128:
                source = Cursor(self["TREE"], game.tree_offset - (int.from_bytes(cursor.take(2), "big") - 32768))
            start = source.at
            source.text()
            for _ in range(source.count()):
                source.text()
            details += source.data[start : source.at]
        return b"\0\1" + struct.pack("<II", 0, len(details)) + details

    @cache
    def tree(self, game: Game) -> dict[int, tuple[int | None, Details]]:
        """The parent and details of each node of a game."""
        cursor = Cursor(self.record(game))
        variations, detailed = cursor.count(), cursor.count()
        parents = dict(cursor.rows("<II", variations))
        require(cursor.rows("<II", variations) == sorted((p, n) for n, p in parents.items()), "TREE: tables differ")
        ends, start = dict(cursor.rows("<II", detailed)), cursor.at
        nodes = {}
        for node in range(game.nodes):
            details = Details([], {})
            if node in ends:
                details.setup.extend(point for (point,) in cursor.rows("<H", cursor.count()))
                while cursor.at < start + ends[node]:
                    name = cursor.text()
                    details.properties[name] = [cursor.text() for _ in range(cursor.count())]
            parent = game.root + parents.get(node, node - 1) if node else None
            nodes[game.root + node] = parent, details
        return nodes

    def attached(self, node: int) -> tuple[bytes, int]:
        """All the bytes on a node, and 2^31 if they start with a policy."""
        pages, (page, place) = self.table("DATP", "<QI"), divmod(node, 1024)
        offset, first = pages[page] if page < len(pages) else (0, 2**32 - 1)
        if first == 2**32 - 1:
            return b"", 0
        start, end = struct.unpack_from("<II", self["DATB"], 4 * (first + place))
        return self["DATA"][offset + start % 2**31 : offset + end % 2**31], end & 2**31

    def policy_and_data(self, node: int) -> tuple[dict[int, int] | None, bytes]:
        """The bits of each number of the node's policy that is not 0, by index, and its other data."""
        attached, has_policy = self.attached(node)
        if not has_policy:
            return None, attached
        cursor = Cursor(attached)
        count, base = cursor.number(2), cursor.number(2)
        codes = [cursor.number(2) for _ in range(count % 2**15)]
        indexes = [cursor.number(2) if count >> 15 else place for place in range(len(codes))]
        bits = [code >> 15 << 31 | (base << 23) + (code % 2**15 << 13) for code in codes]
        return {index: it for index, it, code in zip(indexes, bits, codes, strict=True) if code}, attached[cursor.at :]

    def data(self, node: int) -> bytes:
        return self.policy_and_data(node)[1]

    def busy(self, witness: int) -> tuple[list[int], list[Any], list[Any]]:
        """The games and wins, the next moves and the occurrences of a busy position."""
        cursor = Cursor(self["BUSD"], self.witnesses[witness])
        ((occurrences, moves, *counts),) = cursor.rows("<5I", 1)
        return counts, cursor.rows("<H3I", moves), cursor.rows("<IH", occurrences)

    def matches(self, board: Board, index: str) -> list[int]:
        return [node for node in self.nominees(index, board.key()) if self.board(node).onto(board)]

    def find(self, board: Board) -> list[int]:
        if payloads := self.nominees("THIN", board.thin_key()):
            numbers = (payload + board.stone_count() - 625 for payload in payloads)
            boards = ((node, self.board(node)) for node in numbers if 0 <= node < len(self.moves))
            return [node for node, stored in boards if stored.onto(board)]
        nodes = self.matches(board, "POSI")
        if nodes and nodes[0] in self.witnesses:
            return [entry >> 4 for entry, _ in self.busy(nodes[0])[2]]
        return nodes

    def read_notes(self, first_id: int) -> dict[int, Note]:
        """Every row by its offset."""
        outer = Cursor(self["NOTS" if self.version > 1 else "NOTE"])
        notes: dict[int, Note] = {}
        while (offset := outer.at) < len(outer.data):
            cursor = outer.record()
            id, owner, history = first_id + len(notes), None, []
            if self.version > 1:
                id = cursor.number(8)
                owner = (cursor.number(8), cursor.count()) if cursor.skip_zero() else None
                history = cursor.history()
            game, node = (None if id == U64 else id for id in cursor.rows("<QQ", 1)[0])
            head = cursor.at
            board, tag, source = cursor.board(*cursor.take(2)), cursor.text(), cursor.text()
            body = cursor.data[cursor.at :]
            history = history or [crc32(cursor.data[head : cursor.at]) << 32 | crc32(body)]
            notes[offset] = Note(game, node, board, tag, source, body, id, history, owner)
        return notes

    def log(self, id: int) -> Log | None:
        for offset in self.nominees("LOGI", mix(id)):
            cursor = Cursor(self["LOGS"], offset).record()
            if cursor.number(8) == id:
                return cursor.log()
        return None

    def folder(self, game: Game) -> str | None:
        return self.name(self.table("FOLD", "<I")[game.folder - 1][0]) if game.folder else None

    def files(self) -> Iterator[tuple[tuple[str | None, int], File]]:
        """Each record with its folder and key."""
        cursor = Cursor(self["FILE"])
        while cursor.at < len(cursor.data):
            folder, key, state = self.name(cursor.count()), cursor.number(8), cursor.number(1)
            hash = cursor.number(8) if state == 2 else None
            own_games, borrowed = cursor.count(), cursor.rows("<IQB", cursor.count())
            yield (folder, key), File(state, hash, own_games, borrowed, cursor.text() if borrowed else None)

    def links(self) -> Iterator[Link]:
        outer = Cursor(self["LINK"])
        while outer.at < len(outer.data):
            cursor = outer.record()
            link = Link(bool(cursor.number(1)), cursor.history(), {})
            while cursor.at < len(cursor.data):
                own = link.records.setdefault(cursor.number(8), [])
                end = 0
                for _ in range(cursor.count()):
                    start = end + cursor.count()
                    end = start + cursor.count()
                    own += range(start, end)
            yield link

    def fates(self) -> Iterator[tuple[int, Fate]]:
        """Each with its print."""
        cursor = Cursor(self["FATE"])
        while cursor.at < len(cursor.data):
            flags, print, stamp = cursor.number(1), cursor.number(8), cursor.number(8)
            fate = Fate(flags >> 4, stamp, bool(flags & 1), cursor.number(8) if flags & 2 else None)
            if flags & 4:
                mate, splits, outline = cursor.history(), cursor.history(), cursor.take(cursor.count())
                cursor.take(8 * bool(outline))
                log = Cursor(cursor.take(cursor.count()))
                fate = fate._replace(mate=mate, splits=splits, outline=outline, log=log.log() if log.data else None)
            yield print, fate

    def identity(self, game: Game) -> int:
        """A game's key in IDNI."""
        moves = self["MOVE"][2 * game.root : 2 * (game.root + game.nodes)]
        key = mix(mix(crc32(moves) << 32 | crc32(self.record(game))) ^ game.columns * 256 + game.rows)
        attached = [self.attached(node) for node in range(game.root, game.root + game.nodes)]
        data = [piece for piece, _ in attached]
        lengths = struct.pack(f"<{len(data)}I", *(len(piece) + flag for piece, flag in attached))
        return key ^ (mix(crc32(lengths) << 32 | crc32(b"".join(data))) if any(data) else 0)

    def line_hash(self, game: Game) -> int:
        line, total = range(game.root, game.root + game.main_nodes), 0
        for node in line:
            if self.moves[node] & 0x3FF != NO_MOVE:
                key = self.board(node).key() ^ (U64 if self.moves[node] & WHITES else 0)
                total = (total << 7 | total >> 57) + key & U64
        return mix(total ^ mix(self.board(line[-1]).key()))

    def values(self, offset: int = 0) -> Iterator[tuple[Subject, bytes | None]]:
        """The subject and value of each entry from an offset on. A deletion has no value."""
        cursor = Cursor(self["VALS"], offset)
        while cursor.at < len(cursor.data):
            top, (columns, rows, flags), length = cursor.number(5), cursor.take(3), cursor.number(3)
            board, rest = cursor.board(columns, rows), Cursor(cursor.take(length))
            banned = rest.board(columns, rows) if flags & 8 else None
            subject = Subject(board, flags & 3, rest.take(rest.number(1)) if flags & 16 else b"", banned)
            require(top == subject.key() >> 24, "VALS: wrong key")
            yield subject, None if flags & 4 else rest.data[rest.at :]


def file_key(path: str) -> int:
    key = len(path.encode())
    for byte in path.encode():
        key = mix(key + byte)
    return key


def plain_name(name: str) -> str:
    """Right for names in Latin letters."""
    name = re.sub(r"(?<=\S)\s*[(\[](\d{3,4}|\d\d?[kdp])[)\]]\s*$", "", name)
    letters = unicodedata.normalize("NFKD", name.casefold()).replace(",", " ")
    first, *rest = "".join(it for it in letters if not (it in "-'" or unicodedata.combining(it))).split() or [""]
    return f"{first} {''.join(rest)}".strip()


class Store:
    def __init__(self, folder: Path) -> None:
        self.segments: list[Segment] = []
        self.of_values: list[Segment] = []
        for number, id, length in Container(folder / "manifest", MANIFEST).table("SEGS", "<3Q"):
            segment = Segment(folder / f"{number:010}.seg", self.segments[-1].end_comment if self.segments else 0)
            require((segment.id, segment.length) == (id, length), f"{folder}: segment {number} is another file")
            (self.of_values if segment["VALN"] else self.segments).append(segment)
        self.gone = {id for segment in self.segments for (id,) in segment.table("GONE", "<Q")}

    def games(self) -> dict[int, tuple[Segment, Game]]:
        """By id, the games that are neither dropped nor removed, as their own segments have them."""
        rows = ((s.game_id(number), s, game) for s in self.segments for number, game in enumerate(s.games))
        return {id: (s, game) for id, s, game in rows if game.columns and id not in self.gone}

    def find(self, board: Board) -> list[tuple[Segment, int]]:
        found = ((segment, node) for segment in self.segments for node in segment.find(board))
        return [(s, node) for s, node in found if s.game_id(s.game_of(node)) not in self.gone]

    def edited(self, id: int) -> tuple[Segment, Game]:
        """A game's newest row, and its home: the segment with that row's names, tree and log."""
        edits = [(segment, segment.edits[id][1]) for segment in self.segments if id in segment.edits]
        return edits[-1] if edits else self.games()[id]

    def links(self) -> list[Link]:
        """Each row that holds, with the records that are still its own."""
        unclaimed = set(self.games())
        links = []
        for link in (link for segment in reversed(self.segments) for link in segment.links()):
            records = {id: own for id, own in link.records.items() if id in unclaimed}
            unclaimed -= records.keys()
            if records:
                links.append(link._replace(records=records))
        return links

    def link_counts(self) -> tuple[int, int]:
        """The number of copies, and the id below which records are still to be linked."""
        last = self.segments[-1]
        if last.version < 3:
            return 0, last.game_id(len(last.games))
        copies, unlinked_end = struct.unpack_from("<QQ", last["META"], 94)
        return copies, unlinked_end

    def files(self) -> dict[tuple[str | None, int], File]:
        newest = {key: file for segment in self.segments for key, file in segment.files()}
        return {key: file for key, file in newest.items() if file.state != 0}

    def fates(self) -> dict[int, Fate]:
        return {print: fate for segment in self.segments for print, fate in segment.fates()}

    def root_properties(self, id: int) -> dict[str, list[str]]:
        """With the edits that are not yet folded into the game's tree."""
        segment, own = self.games()[id]
        home, game = self.edited(id)
        if home.version < 3:
            return home.tree(game)[game.root][1].properties
        log = home.log(id)
        properties = segment.tree(own)[own.root][1].properties | (log.values if log else {})
        return {name: values for name, values in properties.items() if values}

    def aliases(self) -> dict[str, str]:
        """Each alias, with the name that its player goes by."""
        newest: dict[str, tuple[str, str]] = {}
        for segment in self.segments:
            rows = Cursor(segment["ALIA"])
            while rows.at < len(rows.data):
                if rows.skip_zero():
                    rows.history()
                alias, player = rows.text(), rows.text()
                newest[plain_name(alias)] = alias, player
        return {alias: player for alias, player in newest.values() if player}

    def newest(self, note: Note) -> Note:
        rows = (s.notes[offset] for s in reversed(self.segments) for offset in s.nominees("NOTN", mix(note.id)))
        return next((row for row in rows if row.id == note.id), note)

    def notes(self, index: str, key: int) -> list[Note]:
        """The comments that an index nominates and that are still there, as they are now, in order of id."""
        rows = (self.newest(s.notes[offset]) for s in self.segments for offset in s.nominees(index, key))
        notes, games = {note.id: note for note in rows if not note.is_deleted()}, self.games()
        return [note for _, note in sorted(notes.items()) if note.game is None or note.game in games]

    def notes_on_board(self, board: Board) -> list[Note]:
        return [note for note in self.notes("NOTI", board.key()) if note.board.onto(board)]

    def notes_on_game(self, id: int) -> list[Note]:
        return [note for note in self.notes("NOTG", mix(id)) if note.game == id]

    def value(self, subject: Subject) -> bytes | None:
        turns = [subject.turned(symmetry) for symmetry in subject.board.symmetries()]
        for segment in reversed(self.segments + self.of_values):
            for offset in segment.nominees("VALI", subject.key()):
                stored, value = next(segment.values(offset))
                if stored in turns:
                    return value
        return None


class Deck:
    def __init__(self, path: Path) -> None:
        container = Container(path, DECK)
        self.lowest, self.highest, self.rules, self.order = struct.unpack("<iiBB", container["RULE"])
        self.hands: list[int] = [code for (code,) in container.table("HAND", "<H")]
        require(self.lowest <= self.highest and self.rules <= 2 and self.order <= 1, f"{path}: unknown rules")
        require(bool(self.hands) and self.hands == sorted(set(self.hands)), f"{path}: the hands do not ascend")


def deal(hands: list[int], seed: int, count: int) -> list[int]:
    def dealt(hands: list[int], state: int) -> Iterator[int]:
        while True:
            for i in range(len(hands)):
                step = bound = len(hands) - i
                while step >= bound:
                    state += GOLDEN
                    step = mix(state) % 2 ** (bound - 1).bit_length()
                hands[i], hands[i + step] = hands[i + step], hands[i]
                yield hands[i]

    return list(islice(dealt(list(hands), seed), count))
