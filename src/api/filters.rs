//! The options that choose games. A new filter needs a field here, and a line in `to_filter`.

use serde::{Deserialize, Serialize};

use super::forms::{flag, number, ranges, repeatable};
use super::{GameRanges, PropertyPart};
use crate::{Date, Filter, GameId, Points, Rank, Size, Winner};

/// The filters that every query takes. A game must meet them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Filters", about = None, long_about = None))]
#[cfg_attr(feature = "cli", command(group = clap::ArgGroup::new("who").args(["player", "black", "white"]).multiple(true)))]
#[serde(default)]
#[non_exhaustive]
pub struct Filters {
    /// Part of either player's name, in any case
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub player: Option<String>,
    /// Part of Black's name, in any case
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub black: Option<String>,
    /// Part of White's name, in any case
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub white: Option<String>,
    /// Part of the name of the one whom --player, --black or --white played against
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", requires = "who"))]
    pub opponent: Option<String>,
    /// Players' names must match whole, apart from case, accents, spaces, hyphens and apostrophes
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub exact: bool,
    /// Part of the event's name, in any case
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub event: Option<String>,
    /// Played in or after this year, month or day: 1980, 1980-07, 1980-07-21
    #[cfg_attr(feature = "cli", arg(long, value_name = "DATE"))]
    pub since: Option<Date>,
    /// Played in or before this year, month or day
    #[cfg_attr(feature = "cli", arg(long, value_name = "DATE"))]
    pub until: Option<Date>,
    /// Who won
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W|draw"))]
    pub winner: Option<Winner>,
    /// Both players have at least this rank: 5k, 3d, 9p
    #[cfg_attr(feature = "cli", arg(long, value_name = "RANK"))]
    pub min_rank: Option<Rank>,
    /// This many handicap stones; 0 is an even game
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub handicap: Option<u8>,
    /// This komi
    #[cfg_attr(feature = "cli", arg(long, value_name = "POINTS", allow_negative_numbers = true))]
    #[serde(deserialize_with = "number")]
    pub komi: Option<Points>,
    /// Exactly this source, as `games --json` gives it
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub source: Option<String>,
    /// Exactly this file, as `games` gives it
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub file: Option<String>,
    /// This SGF property has this part, in any case: RU=japanese; repeatable
    #[cfg_attr(feature = "cli", arg(long = "where", value_name = "PROPERTY=TEXT"))]
    #[serde(rename = "where", with = "repeatable")]
    pub properties: Vec<PropertyPart>,
    /// These game ids: 3,7,100-199,500-
    #[cfg_attr(feature = "cli", arg(long, value_name = "IDS"))]
    #[serde(deserialize_with = "ranges")]
    pub ids: Option<GameRanges>,
    /// Among the store's last N games
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub last: Option<u64>,
    /// Leave out variations
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub main_line: bool,
    /// Take each record for a game of its own, though it is a copy
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub records: bool,
}

impl Filters {
    /// The same conditions, for the store's own calls.
    pub fn to_filter(&self) -> Filter {
        self.properties
            .iter()
            .fold(Filter::new(), |filter, wanted| filter.property(&wanted.name, &wanted.part))
            .main_line(self.main_line)
            .records(self.records)
            .exact(self.exact)
            .given(self.opponent.as_deref(), Filter::opponent)
            .given(self.player.as_deref(), Filter::player)
            .given(self.black.as_deref(), Filter::black)
            .given(self.white.as_deref(), Filter::white)
            .given(self.event.as_deref(), Filter::event)
            .given(self.source.as_deref(), Filter::source)
            .given(self.file.as_deref(), Filter::file)
            .given(self.since, Filter::since)
            .given(self.until, Filter::until)
            .given(self.winner, Filter::winner)
            .given(self.min_rank, Filter::min_rank)
            .given(self.handicap, Filter::handicap)
            .given(self.komi, Filter::komi)
            .given(self.ids.clone().map(|ids| ids.ranges), Filter::game_ranges)
            .given(self.last, Filter::last)
    }
}

/// The filters with a size and an id, for queries that ask about no position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Filters", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct GameFilters {
    /// Those that every query takes.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub filters: Filters,
    /// Played on this board: 19, 9, 9x5
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub size: Option<Size>,
    /// This one game
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    #[serde(deserialize_with = "number")]
    pub game: Option<GameId>,
}

impl GameFilters {
    /// The same conditions, for the store's own calls.
    pub fn to_filter(&self) -> Filter {
        self.filters.to_filter().given(self.size, Filter::size).given(self.game, Filter::game)
    }
}

/// Lets a builder take an option that may not have been given.
pub trait Given: Sized {
    /// Calls `set` if there is a value.
    fn given<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> Given for T {}
