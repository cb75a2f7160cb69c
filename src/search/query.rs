//! What a search asks, besides the pattern.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::filter::Filter;
use crate::games::Sort;
use crate::go::{Color, Move, Point, Size};
use crate::store::{Cancel, Error, ErrorKind, Result};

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
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Matching", about = None, long_about = None))]
#[non_exhaustive]
#[must_use]
pub struct PatternQuery {
    /// The columns and rows, from 0, in which the diagram's top-left point may lie
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM"))]
    pub anchor: Option<Anchor>,
    /// Also match with the colours exchanged; results are in the diagram's colours
    #[cfg_attr(feature = "cli", arg(long))]
    pub swap_colors: bool,
    /// Only hits where this colour is the next to play inside the pattern
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub next: Option<Color>,
    /// Only hits at or before this move; the continuation may come later
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_move: Option<u32>,
    /// Count the games of each year, as a share of all that year's games
    #[cfg_attr(feature = "cli", arg(long))]
    pub by_year: bool,
    /// List the orders of moves by which games reached the pattern
    #[cfg_attr(feature = "cli", arg(long))]
    pub orders: bool,
    /// The order of the hits
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_name = "id|newest|oldest|strongest"))]
    pub sort: Sort,
    /// The games to look in.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub filter: Filter,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) size: Option<Size>,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(super) order: Option<Vec<Move>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) origin: Option<Point>,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(super) threads: usize,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(super) cancel: Option<Cancel>,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(super) portable: bool,
}

impl PatternQuery {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps, and any earlier one.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: self.filter.and(filter), ..self }
    }

    /// The size of the boards that are searched.
    pub(crate) fn board(&self) -> Size {
        self.size.unwrap_or_default()
    }

    /// In the games on boards of this size, whatever [the pattern's](crate::Pattern::board_size) is.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// The columns and rows, from 0, in which the pattern's top-left point may lie before it is turned.
    pub fn anchor(self, columns: RangeInclusive<u8>, rows: RangeInclusive<u8>) -> Self {
        Self { anchor: Some(Anchor { columns, rows }), ..self }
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

    /// Only the hits at which exactly these moves had been played in the pattern's rectangle, in this order. Passes and
    /// moves outside the rectangle do not count, here or in the games.
    pub fn in_order(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { order: Some(moves.into_iter().collect()), ..self }
    }

    /// Where the pattern's top left lies among the points of [`PatternQuery::in_order`] and of an
    /// [`Order`](super::Order). By default those are counted from the pattern's own top left.
    pub fn origin(self, top_left: Point) -> Self {
        Self { origin: Some(top_left), ..self }
    }

    /// The moves of its order that lie in a pattern of this size, counted from that pattern's top left.
    pub(super) fn order_within(&self, drawn: Size) -> Result<Option<Vec<(Point, Color)>>> {
        let origin = self.origin.unwrap_or(Point::at(0, 0));
        let far = Point::new(origin.x() + drawn.columns() - 1, origin.y() + drawn.rows() - 1);
        if !far.is_some_and(|far| self.board().contains(far)) {
            let cause = "at this origin the pattern leaves the board";
            return Err(Error::invalid(ErrorKind::WrongRectangle, cause));
        }
        let inside = |played: &Move| {
            let point = played.point?;
            let offset = Point::new(point.x().checked_sub(origin.x())?, point.y().checked_sub(origin.y())?)?;
            drawn.contains(offset).then_some((offset, played.color))
        };
        Ok(self.order.as_ref().map(|moves| moves.iter().filter_map(inside).collect()))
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

    /// Lets another thread stop the search, on whichever thread its answer is asked for.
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

/// The columns and rows in which a pattern's top-left point may lie. Reads and prints as `left,right,top,bottom`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub(crate) columns: RangeInclusive<u8>,
    pub(crate) rows: RangeInclusive<u8>,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u8>> =
            text.split(',').map(|number| number.trim().parse::<u8>().ok()).collect();
        match numbers.as_deref() {
            Some(&[left, right, top, bottom]) if left <= right && top <= bottom => {
                Ok(Self { columns: left..=right, rows: top..=bottom })
            }
            Some([_, _, _, _]) => Err("LEFT must not be greater than RIGHT, nor TOP than BOTTOM"),
            _ => Err("expected four numbers, such as 0,2,0,0"),
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { columns, rows } = self;
        write!(f, "{},{},{},{}", columns.start(), columns.end(), rows.start(), rows.end())
    }
}
