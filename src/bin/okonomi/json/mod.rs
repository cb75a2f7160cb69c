//! The answers of the Go commands, as they go out in JSON. Making them prints nothing.

mod comment;
mod fault;
mod game;
mod info;
mod lookup;
mod page;
mod search;

pub use comment::{Body, CommentLine};
pub use fault::Fault;
pub use game::{DuplicateGroup, GameLine, Shown};
#[cfg(feature = "server")]
pub use game::{Played, Stones};
pub use info::Info;
#[cfg(feature = "server")]
pub use lookup::MoveLine;
pub use lookup::{Lookup, LookupOptions, MatchLine, ValueLine};
pub use page::{PageSize, Pager};
pub use search::{ContinuationLine, Search, SearchOptions, pattern_in};

use std::fmt;
use std::str::FromStr;

use okonomi::{ParseError, Point};

/// The length of a page, unless another is asked for.
pub const DEFAULT_LIMIT: usize = 20;
/// The longest page that a server gives, and the furthest that it starts.
#[cfg(feature = "server")]
pub const MAX_LIMIT: usize = 1000;
#[cfg(feature = "server")]
pub const MAX_OFFSET: usize = 1_000_000;

/// Where a move is played: an SGF point, or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot(pub Option<Point>);

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(point) => point.fmt(f),
            None => f.write_str("pass"),
        }
    }
}

impl FromStr for Spot {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        (text != "pass").then(|| text.parse()).transpose().map(Self)
    }
}
