//! The options that choose games. A new filter needs a field here, and a line in `to_filter`.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::GameRanges;
use super::forms::{flag, number, ranges, repeatable};
use crate::filter::Filter;
use crate::go::{Date, Points, Rank, Size, Winner};
use crate::store::GameId;

/// The filters that every query takes. A game must meet them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Filters", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Filters {
    /// Either player: a whole name, or else words of one
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub player: Option<String>,
    /// The player who had Black
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub black: Option<String>,
    /// The player who had White
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub white: Option<String>,
    /// The one whom --player, --black or --white played against; by itself, either player
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub opponent: Option<String>,
    /// Players' names must match whole, even if nobody has that whole name
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub exact: bool,
    /// Words of the event's name, in a row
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
    /// This many handicap stones; 0 is an even game. From 2 on, moves start from those stones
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
    /// The names of players, each once.
    pub(super) fn players(&self) -> BTreeSet<&str> {
        [&self.player, &self.black, &self.white, &self.opponent]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect()
    }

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

/// An SGF property and a part of its value. It reads and prints as `RU=japanese`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PropertyPart {
    /// The property.
    pub name: String,
    /// If it is empty, the game need only have the property.
    pub part: String,
}

impl FromStr for PropertyPart {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, part) =
            text.split_once('=').ok_or("expected a property, = and a text, such as RU=japanese")?;
        Ok(Self { name: name.to_owned(), part: part.to_owned() })
    }
}

impl fmt::Display for PropertyPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.part)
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
