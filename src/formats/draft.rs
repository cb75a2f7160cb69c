//! The lines of a record in one of the servers' formats, and the game that is being built from them.

use std::fmt::Display;

use crate::go::{
    Color, Date, Game, GameNode, Move, NodeIndex, Outcome, Point, Position, Rank, Size, Symmetry,
};
use crate::sgf::{Error, Extent, Part, Record, Repairs, Shown, WarningKind, decode};

/// The most lines that are kept in memory.
pub(super) const MAX_LINES: usize = 4 * Game::MAX_NODES;
/// The end-of-file mark of old editors.
const END_OF_FILE: u8 = 0x1A;

/// A line without the white space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub bytes: &'a [u8],
    /// Whether a line break ends it. The last line of a file that is cut off has none.
    pub is_whole: bool,
}

impl<'a> Line<'a> {
    /// The line as text, if it needs no decoding, as moves and keywords do not.
    pub fn ascii(self) -> &'a str {
        self.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

/// The lines of some bytes. They end with LF, CR LF or CR, or with CR CR LF after two conversions.
pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut rest = bytes.strip_suffix(&[END_OF_FILE]).unwrap_or(bytes);
    (1..).map_while(move |number| {
        rest.first()?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let (line, end) = rest.split_at(length);
        rest = end.strip_prefix(b"\r\n").or(end.strip_prefix(b"\r\r\n")).or(end.get(1..)).unwrap_or_default();
        Some(Line { number, bytes: line.trim_ascii(), is_whole: !end.is_empty() })
    })
}

/// Decodes some lines, or the values in them, as one text. No other part of the file bears on the encoding.
pub(super) fn decode_lines(
    part: &Part,
    lines: &[Line<'_>],
    label: &[u8],
    repairs: &mut Repairs,
) -> Vec<String> {
    let pieces: Vec<&[u8]> = lines.iter().flat_map(|line| [line.bytes, b"\n"]).collect();
    let decoded = decode(&pieces, &pieces, part.known, label);
    let text = &decoded.text;
    decoded.warn(0..text.len(), |at| lines[text[..at].matches('\n').count()].number, repairs);
    text.split_terminator('\n').map(str::to_owned).collect()
}

/// The places in its warnings are lines.
pub(super) struct Draft {
    pub game: Game,
    pub repairs: Repairs,
    /// The end of the main line.
    last: NodeIndex,
    /// The line of each node but the root.
    lines: Vec<(NodeIndex, usize)>,
}

impl Draft {
    pub fn new(size: Size, repairs: Repairs) -> Self {
        Self { game: Game::new(size), repairs, last: NodeIndex::ROOT, lines: Vec::new() }
    }

    /// Gives the root one of SGF's properties, unless the value is blank.
    pub fn set(&mut self, name: &'static str, value: &str) {
        if !value.trim().is_empty() {
            self.game.set_game_property(name, &[value.trim().to_owned()]).expect("the name is one of SGF's");
        }
    }

    /// Sets a player's name and rank. Where SGF has a form for a rank, a date or a result, it is written so.
    pub fn set_player(&mut self, color: Color, name: &str, rank: &str) {
        let [name_property, rank_property] = if color == Color::Black { ["PB", "BR"] } else { ["PW", "WR"] };
        self.set(name_property, name);
        self.set(rank_property, &rank.parse::<Rank>().map_or(rank.to_owned(), |rank| rank.to_string()));
    }

    pub fn set_date(&mut self, text: &str) {
        self.set("DT", &Date::read(text).map_or(text.to_owned(), |date| date.to_string()));
    }

    pub fn set_result(&mut self, text: &str) {
        self.set("RE", &Outcome::read(text).map_or(text.to_owned(), |outcome| outcome.to_string()));
    }

    /// Sets the handicap, and the stones that Tygem and WBaduk imply by it. One stone means only that there is no komi.
    pub fn place_handicap(&mut self, line: usize, stones: u8) -> Result<(), Error> {
        if stones > 0 {
            self.set("HA", &stones.to_string());
        }
        if stones < 2 {
            return Ok(());
        }
        let size = self.game.size();
        let start = Position::with_handicap(size, stones).ok_or_else(|| {
            Error::new(line, format!("a handicap of {stones} has no fixed points on {size}"))
        })?;
        // A half turn takes the third stone to the top left, where these servers have it.
        let board = start.board.turned(Symmetry::ALL[3]);
        board.stones().try_for_each(|(point, color)| self.place(line, point, color))
    }

    /// Puts a stone on the board before the first move.
    pub fn place(&mut self, line: usize, point: Point, color: Color) -> Result<(), Error> {
        let placed = self.game.set_stone(NodeIndex::ROOT, point, Some(color));
        placed.map_err(|error| Error::new(line, error))
    }

    /// The point in a column and a row, which count from 0 at the top left, if it is on the board.
    pub fn point(&self, x: i32, y: i32) -> Option<Point> {
        Point::new(x.try_into().ok()?, y.try_into().ok()?).filter(|&point| self.game.size().contains(point))
    }

    /// Adds a stone to the main line. `point` is `None` if what is `written` is not on the board.
    pub fn play_stone(
        &mut self,
        line: usize,
        color: Color,
        point: Option<Point>,
        written: impl Display,
    ) -> Result<(), Error> {
        let played = match point {
            Some(point) => Move::new(color, point),
            None => {
                let repaired = self.repairs.pass_instead(line, color, written, self.game.size(), true);
                repaired.map_err(|fault| Error::new(fault.at, fault.cause))?
            }
        };
        self.play(line, played)
    }

    /// Adds a move to the main line.
    pub fn play(&mut self, line: usize, played: Move) -> Result<(), Error> {
        self.last = self.add_move(line, self.last, played)?;
        Ok(())
    }

    pub fn add_move(&mut self, line: usize, parent: NodeIndex, played: Move) -> Result<NodeIndex, Error> {
        let node = self.game.add_move(parent, played).map_err(|error| Error::new(line, error))?;
        self.lines.push((node, line));
        Ok(node)
    }

    /// The node that a review reaches with a move. It is new unless the record has it already.
    pub fn follow(&mut self, line: usize, from: NodeIndex, played: Move) -> Result<NodeIndex, Error> {
        let is_handicap = |(point, color)| (Some(point), color) == (played.point, Some(played.color));
        if from == NodeIndex::ROOT && self.game.root().setup().any(is_handicap) {
            return Ok(from);
        }
        let next = self
            .game
            .node(from)
            .and_then(|node| node.children().find(|child| child.played() == Some(played)));
        match next.map(GameNode::index) {
            Some(next) => Ok(next),
            None => self.add_move(line, from, played),
        }
    }

    /// Gives a node a comment after any that it has, unless it is blank.
    pub fn comment(&mut self, node: NodeIndex, text: &str) {
        if !text.trim().is_empty() {
            self.game.add_property(node, "C", text.trim()).expect("the node is the game's");
        }
    }

    /// Who plays next on the main line.
    pub fn to_play(&self) -> Color {
        self.to_play_at(self.last)
    }

    pub fn to_play_at(&self, node: NodeIndex) -> Color {
        match self.game.node(node).and_then(|node| node.played()) {
            Some(played) => played.color.opponent(),
            None => Color::white_if(self.game.root().has_setup()),
        }
    }

    /// Notes that the record stops at this line, before the game's end.
    pub fn cut_off(&mut self, line: usize) {
        self.repairs.note(line, WarningKind::CutOff, "the file is cut off before the game's end");
    }

    pub fn skip(&mut self, line: usize, text: &str) {
        let cause = format!("skipped \"{}\", whose meaning is not known", Shown(text));
        self.repairs.note(line, WarningKind::Skipped, cause);
    }

    pub fn finish(self) -> Record {
        let extent = if self.repairs.has(WarningKind::CutOff) { Extent::CutOff } else { Extent::Whole };
        let warnings = self.repairs.into_warnings(|line| line);
        Record { game: self.game, index: 0, warnings, extent, lines: self.lines }
    }
}

/// The error for some text on a line that is not what the format has there.
pub(super) fn unreadable(line: usize, text: &str, expected: &str) -> Error {
    Error::new(line, format!("\"{}\" is not {expected}", Shown(text)))
}
