//! Counting games by year, and from one player's side.

use std::cmp::Reverse;

use crate::games::StoredGame;
use crate::store::GameId;

/// The games of one year that have a position, a pattern or a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Year {
    /// The year.
    pub year: u16,
    /// Its games that have it.
    pub games: u64,
    /// All its games on a board of that size that the filter keeps.
    pub of: u64,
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

    /// The years that were counted, each as a share of `all`.
    pub fn played_years(&self, all: &Self) -> Vec<Year> {
        self.counted().map(|(year, games)| Year { year, games, of: all.get(year) }).collect()
    }

    /// The same for every year of `all`.
    pub fn every_year(&self, all: &Self) -> Vec<Year> {
        all.counted().map(|(year, of)| Year { year, games: self.get(year), of }).collect()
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
