//! The options that choose games.

use okonomi::{Date, Filter, GameId, Points, Rank, Size, Winner};
use serde::{Deserialize, Serialize};

use super::text::{Text, flag};

/// As fields of a query string or of JSON, the names have `_` for `-`.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Filters", about = None, long_about = None)]
#[serde(default)]
pub struct FilterArgs {
    /// Part of either player's name, in any case
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Part of Black's name, in any case
    #[arg(long, value_name = "NAME")]
    pub black: Option<String>,
    /// Part of White's name, in any case
    #[arg(long, value_name = "NAME")]
    pub white: Option<String>,
    /// Part of the event's name, in any case
    #[arg(long, value_name = "NAME")]
    pub event: Option<String>,
    /// Played in or after this year, month or day: 1980, 1980-07, 1980-07-21
    #[arg(long, value_name = "DATE")]
    pub since: Option<Text<Date>>,
    /// Played in or before this year, month or day
    #[arg(long, value_name = "DATE")]
    pub until: Option<Text<Date>>,
    /// Who won
    #[arg(long, value_name = "B|W|draw")]
    pub winner: Option<Text<Winner>>,
    /// Both players have at least this rank: 5k, 3d, 9p
    #[arg(long, value_name = "RANK")]
    pub min_rank: Option<Text<Rank>>,
    /// This many handicap stones; 0 is an even game
    #[arg(long, value_name = "N")]
    pub handicap: Option<Text<u8>>,
    /// This komi
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    pub komi: Option<Text<Points>>,
    /// Exactly this source, as `games --json` gives it
    #[arg(long, value_name = "NAME")]
    pub source: Option<String>,
    /// Exactly this file, as `games` gives it
    #[arg(long, value_name = "NAME")]
    pub file: Option<String>,
    /// Leave out variations
    #[arg(long)]
    #[serde(deserialize_with = "flag")]
    pub main_line: bool,
}

impl FilterArgs {
    pub fn filter(&self) -> Filter {
        Filter::new()
            .main_line(self.main_line)
            .given(self.player.as_deref(), Filter::player)
            .given(self.black.as_deref(), Filter::black)
            .given(self.white.as_deref(), Filter::white)
            .given(self.event.as_deref(), Filter::event)
            .given(self.source.as_deref(), Filter::source)
            .given(self.file.as_deref(), Filter::file)
            .given(self.since, |filter, date| filter.since(date.0))
            .given(self.until, |filter, date| filter.until(date.0))
            .given(self.winner, |filter, winner| filter.winner(winner.0))
            .given(self.min_rank, |filter, rank| filter.min_rank(rank.0))
            .given(self.handicap, |filter, stones| filter.handicap(stones.0))
            .given(self.komi, |filter, komi| filter.komi(komi.0))
    }
}

/// The filters with `--size` and `--game`, for commands that ask about no position.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Filters", about = None, long_about = None)]
#[serde(default)]
pub struct SizedFilterArgs {
    #[command(flatten)]
    #[serde(flatten)]
    pub filters: FilterArgs,
    /// Played on this board: 19, 9, 9x5
    #[arg(long, value_name = "N")]
    pub size: Option<Text<Size>>,
    /// This one game
    #[arg(long, value_name = "ID")]
    pub game: Option<Text<GameId>>,
}

impl SizedFilterArgs {
    pub fn filter(&self) -> Filter {
        self.filters
            .filter()
            .given(self.size, |filter, size| filter.size(size.0))
            .given(self.game, |filter, id| filter.game(id.0))
    }
}

/// Lets a builder take an option that may not have been given.
pub trait Given: Sized {
    fn given<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<T> Given for T {}
