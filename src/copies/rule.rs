//! The one rule for whether two records are of the same played game.

use crate::games::{GameBytes, GameEntry, Prepared, Replay, StoredGame};
use crate::go::{Board, Color, Date, GameInfo, plain_name, without_rating};
use crate::store::Result;

/// Fewer moves than this are an opening or a problem, which any number of games can share.
pub(super) const MIN_MOVES: u32 = 20;
/// The shared moves that outweigh one doubt.
const MOVES_PER_DOUBT: u32 = 50;
/// The most points in which the boards of two records differ through the slips of those who typed them.
const MAX_SLIPS: u32 = 20;
/// What programs write for a player whom they do not know.
const NOBODY: [&str; 5] = ["black", "white", "unknown", "b", "w"];

/// A record as the rule sees it.
///
/// Records differ in their passes, and in whether handicap stones are set up or played. So the *moves* here are
/// those of the main line that place a stone, after any handicap.
pub(crate) struct Line<'a> {
    source: Source<'a>,
    pub bytes: GameBytes<'a>,
    main_nodes: usize,
    /// The stones that Black played before White's first, if they are several.
    handicap: usize,
    pub moves: u32,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Stored(StoredGame<'a>),
    Given(&'a Prepared),
}

impl<'a> Line<'a> {
    pub fn stored(record: StoredGame<'a>) -> Result<Self> {
        Ok(Self::new(Source::Stored(record), record.bytes()?, record.row.main_line().len()))
    }

    /// The line of a game that need not be in the store.
    pub fn given(game: &'a Prepared) -> Self {
        Self::new(Source::Given(game), game.bytes.clone(), game.main_nodes as usize)
    }

    fn new(source: Source<'a>, bytes: GameBytes<'a>, main_nodes: usize) -> Self {
        let mut line = Self { source, bytes, main_nodes, handicap: 0, moves: 0 };
        let black_first = line.stones().take_while(|&(_, color)| color == Color::Black).count();
        line.handicap = if black_first > 1 { black_first } else { 0 };
        line.moves = (line.stones().count() - line.handicap) as u32;
        line
    }

    /// The nodes of the main line that place a stone, counted from the root.
    fn stones(&self) -> impl Iterator<Item = (u32, Color)> {
        let nodes = (0..).zip(self.bytes.move_records().take(self.main_nodes));
        nodes.filter_map(|(node, record)| record.point(self.bytes.size).map(|_| (node, record.color())))
    }

    /// The board after one of its moves, from 1.
    pub fn board(&self, number: u32) -> Result<Board> {
        let node = self.stones().nth(self.handicap + number as usize - 1).map_or(0, |(node, _)| node);
        if let Source::Stored(record) = self.source {
            return Ok(record.segment.board(record.root() + node)?);
        }
        let mut replay = Replay::new(&self.bytes);
        while replay.advance().is_some_and(|step| step.node < node) {}
        Ok(*replay.board())
    }

    fn info(&self) -> Result<GameInfo> {
        match self.source {
            Source::Stored(record) => Ok(GameEntry::of(record)?.info),
            Source::Given(game) => Ok(game.info.clone()),
        }
    }

    /// A game that is given may come from the file of a record that has been edited since.
    pub fn is_identical(&self, other: &Line<'_>) -> Result<bool> {
        Ok(match (self.source, other.source) {
            (Source::Given(_), Source::Stored(record)) => record.is_or_was(&self.bytes)?,
            _ => self.bytes == other.bytes,
        })
    }

    /// Whether another record is of the same played game. [`Writer::dedupe`](crate::Writer::dedupe) states the rule.
    pub fn is_same_play(&self, other: &Line<'_>) -> Result<bool> {
        if self.is_identical(other)? {
            return Ok(true);
        }
        let shared = self.moves.min(other.moves);
        // An engine may well play the same moves twice, and only its data tells the games apart.
        let has_data = !self.bytes.data.is_empty() || !other.bytes.data.is_empty();
        if shared < MIN_MOVES || has_data || self.bytes.size != other.bytes.size {
            return Ok(false);
        }
        let Evidence { contradictions, vouches } = Evidence::of(&self.info()?, &other.info()?);
        let doubts = contradictions + u32::from(self.moves != other.moves && !vouches);
        if shared < doubts * MOVES_PER_DOUBT {
            return Ok(false);
        }
        if vouches {
            return Ok(distance(&self.board(shared)?, &other.board(shared)?) <= MAX_SLIPS.min(shared / 4));
        }
        let meets_at = |number: u32| -> Result<bool> {
            Ok(self.board(number)?.symmetry_to(&other.board(number)?).is_some())
        };
        if !meets_at(shared)? {
            return Ok(false);
        }
        // Different games can come to one end, on a small board or in a study of move orders.
        for number in (shared / 3..=shared / 2).rev().take(MIN_MOVES as usize) {
            if meets_at(number)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A hash of its main line, which is the same however that is turned.
    #[cfg(any(feature = "sgf", feature = "serde"))]
    pub fn hash(&self) -> u64 {
        match self.source {
            Source::Stored(record) => record.row.line_hash(),
            Source::Given(game) => game.line_hash,
        }
    }

    /// Whether a record that its file now has is its next version. To be in one file is evidence too, so the same
    /// main line will do, and so will the first half of it if that is long, if the game has gone on, or if the facts
    /// agree. If the record `goes_anyway`, a mistake costs nothing and the first half always does.
    #[cfg(feature = "sgf")]
    pub fn is_followed_by(&self, new: &Line<'_>, goes_anyway: bool) -> Result<bool> {
        if self.hash() == new.hash() || self.is_same_play(new)? {
            return Ok(true);
        }
        let half = self.moves.div_ceil(2);
        let shorter = self.moves.min(new.moves);
        let Evidence { contradictions, vouches } = Evidence::of(&self.info()?, &new.info()?);
        let needed =
            if goes_anyway || vouches || half >= MIN_MOVES { half } else { shorter.min(MIN_MOVES).max(half) };
        let needed = needed.max(contradictions * MOVES_PER_DOUBT);
        Ok((1..=shorter).contains(&needed) && self.board(needed)?.symmetry_to(&new.board(needed)?).is_some())
    }
}

/// What the facts of two records say about their being of one game.
struct Evidence {
    /// In how many of players, date and winner they contradict each other.
    contradictions: u32,
    /// Whether both name two players and a date, and nothing contradicts.
    vouches: bool,
}

impl Evidence {
    fn of(a: &GameInfo, b: &GameInfo) -> Self {
        let sides = [(&a.black, &b.black), (&a.white, &b.white)];
        let players_differ = sides.iter().any(|(a, b)| known(a).zip(known(b)).is_some_and(are_unlike));
        let dates_differ = a.date.zip(b.date).is_some_and(|(a, b)| !is_within(a, b) && !is_within(b, a));
        let winners_differ = a.outcome.zip(b.outcome).is_some_and(|(a, b)| a.winner != b.winner);
        let contradictions = u32::from(players_differ) + u32::from(dates_differ) + u32::from(winners_differ);
        // A program that plays itself does so many times a day.
        let is_named = |info: &GameInfo| {
            info.date.is_some() && known(&info.black).zip(known(&info.white)).is_some_and(|(a, b)| a != b)
        };
        Self { contradictions, vouches: contradictions == 0 && is_named(a) && is_named(b) }
    }
}

/// Whether a player's name only holds the place of one.
pub(super) fn is_nobody(name: &str) -> bool {
    !name.contains(char::is_alphanumeric) || NOBODY.iter().any(|nobody| name.eq_ignore_ascii_case(nobody))
}

pub(super) fn known(name: &Option<String>) -> Option<&str> {
    name.as_deref().filter(|name| !is_nobody(name))
}

/// Whether a date is another, or a part of it.
pub(super) fn is_within(part: Date, whole: Date) -> bool {
    part.year() == whole.year()
        && whole.month().is_none_or(|month| part.month() == Some(month))
        && whole.day().is_none_or(|day| part.day() == Some(day))
}

/// Whether two names are in one script, and have no words that start alike.
fn are_unlike((a, b): (&str, &str)) -> bool {
    let starts = |name: &str| -> Vec<String> {
        let words =
            without_rating(name).split(|letter: char| letter.is_whitespace() || ",._".contains(letter));
        let starts = words.map(|word| plain_name(word).chars().take(3).collect::<String>());
        starts.filter(|start| !start.is_empty()).collect()
    };
    let is_latin = |name: &str| name.contains(|letter: char| letter.is_ascii_alphabetic());
    if a == b || is_latin(a) != is_latin(b) {
        return false;
    }
    let theirs = starts(b);
    !starts(a).iter().any(|start| theirs.contains(start))
}

/// The fewest points in which two boards of one size differ, under any symmetry.
fn distance(a: &Board, b: &Board) -> u32 {
    if a.symmetry_to(b).is_some() {
        return 0;
    }
    let size = a.size();
    let differing =
        |turned: Board| size.points().filter(|&point| turned.cell(point) != b.cell(point)).count();
    size.symmetries().iter().map(|&symmetry| differing(a.turned(symmetry)) as u32).min().unwrap_or(u32::MAX)
}
