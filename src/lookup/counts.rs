//! The hits and the counts that a lookup and a search both give.

use std::cmp::Reverse;

use super::NextMove;
use crate::games::StoredGame;
use crate::go::{Move, Point, Symmetry};
use crate::store::{GameId, NodeId};

/// A node at which a board or a pattern matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hit {
    /// The record that has it: the lead of its game, or a copy if the lead lacks the position.
    pub game: GameId,
    /// The node.
    pub node: NodeId,
    /// The number of moves from the root, its own included.
    #[cfg_attr(feature = "serde", serde(rename = "move"))]
    pub move_number: u32,
    /// Turns the node's board into the one that was asked for, or so that the pattern lies on it as drawn.
    pub symmetry: Symmetry,
    /// Whether it matches with its colours exchanged.
    #[cfg_attr(feature = "serde", serde(default))]
    pub swapped: bool,
    /// For a pattern, where it lies.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub place: Option<Rectangle>,
}

/// Where a pattern lies on a node's board as that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rectangle {
    /// Its top left.
    pub top_left: Point,
    /// Its bottom right.
    pub bottom_right: Point,
    /// The next move inside it, however much later, as it was played in the game.
    pub continuation: Option<Move>,
}

/// The counts for a position, or with [continuations](crate::search::Continuation) for a pattern. With exchanged colours,
/// moves and wins are in the colours that were asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[non_exhaustive]
pub struct Summary<Next = NextMove> {
    /// Games with a hit.
    pub games: u64,
    /// Hits.
    #[cfg_attr(feature = "serde", serde(alias = "occurrences"))]
    pub hits: u64,
    /// Who won the games that have a hit on the main line. The first such hit says who is Black.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub results: Results,
    /// What was played next, most played first.
    #[cfg_attr(feature = "serde", serde(alias = "continuations"))]
    pub moves: Vec<Next>,
    /// If the query counts by year, every year in which the filter keeps a game of this size, oldest first.
    pub years: Option<Vec<Year>>,
}

/// How often each side has won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Results {
    /// Black's wins.
    pub black_wins: u64,
    /// White's wins.
    pub white_wins: u64,
    /// If the filter names a [player](crate::Filter::player), how many of the wins were that player's. A game in
    /// which both names fit counts as neither a win nor a loss.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub player_wins: Option<u64>,
    /// How many were that player's opponents'.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub player_losses: Option<u64>,
}

impl Results {
    pub(crate) fn new(black_wins: u64, white_wins: u64, player: Option<PlayerResults>) -> Self {
        let (player_wins, player_losses) = player.map(|player| (player.wins, player.losses)).unzip();
        Self { black_wins, white_wins, player_wins, player_losses }
    }

    pub(crate) fn add(&mut self, other: Self) {
        let sum = |ours: Option<u64>, theirs: Option<u64>| {
            ours.into_iter().chain(theirs).reduce(u64::saturating_add)
        };
        self.black_wins = self.black_wins.saturating_add(other.black_wins);
        self.white_wins = self.white_wins.saturating_add(other.white_wins);
        self.player_wins = sum(self.player_wins, other.player_wins);
        self.player_losses = sum(self.player_losses, other.player_losses);
    }
}

/// The games of one year that have a position, a pattern or a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Year {
    /// The year.
    pub year: u16,
    /// Its games that have it.
    pub games: u64,
    /// All its games on a board of that size that the filter keeps.
    pub of: u64,
    /// For each of the summary's moves in turn, its games that went on with that one.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub moves: Vec<u64>,
}

/// A count for each year.
#[derive(Clone, Debug, Default)]
pub(crate) struct YearCounts {
    first: u16,
    /// For every year from the first that was counted to the last.
    games: Vec<u64>,
}

impl YearCounts {
    /// Counts a game, if it has a year.
    #[inline]
    pub fn count(&mut self, year: Option<u16>) {
        let Some(year) = year else { return };
        match self.games.get_mut(usize::from(year).wrapping_sub(self.first.into())) {
            Some(games) => *games += 1,
            None => *self.reach(year) += 1,
        }
    }

    pub fn add(&mut self, other: &Self) {
        other.counted().for_each(|(year, games)| *self.reach(year) += games);
    }

    /// Every year of `all`, with these counts and those of each move.
    pub fn breakdown(&self, moves: &[&Self], all: &Self) -> Vec<Year> {
        let of_moves = |year: u16| moves.iter().map(|played| played.get(year)).collect();
        all.counted()
            .map(|(year, of)| Year { year, games: self.get(year), of, moves: of_moves(year) })
            .collect()
    }

    /// The first year and the last.
    pub fn span(&self) -> Option<[u16; 2]> {
        Some([self.counted().next()?.0, self.counted().last()?.0])
    }

    fn counted(&self) -> impl Iterator<Item = (u16, u64)> {
        (self.first..).zip(self.games.iter().copied()).filter(|&(_, games)| games > 0)
    }

    fn get(&self, year: u16) -> u64 {
        self.games.get(usize::from(year).wrapping_sub(self.first.into())).copied().unwrap_or(0)
    }

    #[cold]
    fn reach(&mut self, year: u16) -> &mut u64 {
        if self.games.is_empty() {
            self.first = year;
        } else if year < self.first {
            self.games.splice(..0, std::iter::repeat_n(0, usize::from(self.first - year)));
            self.first = year;
        }
        let at = usize::from(year - self.first);
        self.games.resize(self.games.len().max(at + 1), 0);
        &mut self.games[at]
    }
}

/// When some games were played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dates {
    pub years: YearCounts,
    /// The date code and the id of the game that [`Sort::Newest`](crate::games::Sort::Newest) puts first.
    newest: Option<(u32, Reverse<GameId>)>,
}

impl Dates {
    #[inline]
    pub fn count(&mut self, game: &StoredGame<'_>) {
        self.years.count(game.row.year());
        let date = game.row.date_code();
        if self.newest.is_none_or(|(newest, _)| date >= newest) {
            self.newest = self.newest.max(Some((date, Reverse(game.id()))));
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.years.add(&other.years);
        self.newest = self.newest.max(other.newest);
    }

    pub fn newest(&self) -> Option<GameId> {
        self.newest.map(|(_, Reverse(id))| id)
    }
}

/// The results of a filter's player.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayerResults {
    pub wins: u64,
    pub losses: u64,
}

impl PlayerResults {
    /// Counts a game that the player won or lost, or did neither.
    #[inline]
    pub fn count(&mut self, won: Option<bool>) {
        self.wins += u64::from(won == Some(true));
        self.losses += u64::from(won == Some(false));
    }

    pub fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.losses += other.losses;
    }
}
