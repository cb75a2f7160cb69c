//! What a search asks, besides the pattern.

use std::ops::RangeInclusive;

use crate::filter::Filter;
use crate::games::Sort;
use crate::go::{Color, Size};
use crate::store::Cancel;

/// Where and how [`Store::search`](crate::Store::search) looks for a pattern.
///
/// By default it searches every 19x19 game, under all symmetries, wherever the pattern's borders allow.
///
/// ```
/// use okonomi::{Filter, PatternQuery, Store};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// // Each player of the second game has a stone by move 2.
/// let query = PatternQuery::new().filter(Filter::new().since("2021".parse()?)).swap_colors(true).max_move(2);
/// assert_eq!(Store::open(&folder)?.search(&"X".parse()?, &query)?.summary()?.hits, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct PatternQuery {
    pub(super) filter: Filter,
    pub(super) size: Option<Size>,
    pub(super) anchor: Option<[RangeInclusive<u8>; 2]>,
    pub(super) swap_colors: bool,
    pub(super) next: Option<Color>,
    pub(super) max_move: Option<u32>,
    pub(super) sort: Sort,
    pub(super) by_year: bool,
    pub(super) threads: usize,
    pub(super) cancel: Option<Cancel>,
    pub(super) portable: bool,
}

impl PatternQuery {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The size of the boards that are searched.
    pub(super) fn board(&self) -> Size {
        self.size.unwrap_or_default()
    }

    /// In the games on boards of this size, whatever [the pattern's](crate::Pattern::board_size) is.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The columns and rows, from 0, in which the pattern's top-left point may lie before it is turned.
    pub fn anchor(self, columns: RangeInclusive<u8>, rows: RangeInclusive<u8>) -> Self {
        Self { anchor: Some([columns, rows]), ..self }
    }

    /// Whether the pattern also matches with its colours exchanged. Moves and wins are then reported in the
    /// pattern's own colours.
    pub fn swap_colors(self, also: bool) -> Self {
        Self { swap_colors: also, ..self }
    }

    /// Only the hits whose continuation has this colour.
    pub fn next(self, color: Color) -> Self {
        Self { next: Some(color), ..self }
    }

    /// Only the hits at or before this move. Their continuations may come later.
    pub fn max_move(self, number: u32) -> Self {
        Self { max_move: Some(number), ..self }
    }

    /// The order of the hits' games. Within a game, hits are in order of node.
    pub fn sort(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }

    /// Whether the summary also counts the games of each year.
    pub fn by_year(self, by_year: bool) -> Self {
        Self { by_year, ..self }
    }

    /// How many threads count. 0, the default, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Lets another thread stop the search.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Uses no vector instructions, whatever the processor has.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn portable(self) -> Self {
        Self { portable: true, ..self }
    }
}
