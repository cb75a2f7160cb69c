//! What a lookup asks, besides the board.

use crate::comments::CommentKind;
use crate::filter::Filter;
use crate::games::Sort;
use crate::go::Color;

/// How [`Store::lookup`](crate::Store::lookup) matches a board, and what it reports.
///
/// By default a node matches if it has the same size and stones under any symmetry, whatever its ko mark.
///
/// ```
/// use okonomi::{Board, Filter, GameId, Query, Store};
/// use okonomi::games::Sort;
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let query = Query::new().filter(Filter::new().player("ada")).sort(Sort::Newest);
/// let store = Store::open(&folder)?;
/// let newest = store.lookup(&Board::default(), &query)?.hits().next().unwrap()?;
/// assert_eq!(newest.game, GameId(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Query {
    pub(super) filter: Filter,
    pub(super) as_drawn: bool,
    pub(super) match_ko: bool,
    pub(super) to_play: Option<Color>,
    /// Whether a node matches only if it is the turn of `to_play`.
    pub(super) match_turn: bool,
    pub(super) comments: CommentKind,
    pub(super) swap_colors: bool,
    pub(super) sort: Sort,
    pub(super) by_year: bool,
}

impl Query {
    /// Every match in every game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps. It takes the place of any earlier filter.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Whether turned and mirrored boards match. If not, equal points are also separate next moves.
    pub fn symmetry(self, allowed: bool) -> Self {
        Self { as_drawn: !allowed, ..self }
    }

    /// Whether the ko marks must agree too.
    pub fn match_ko(self, required: bool) -> Self {
        Self { match_ko: required, ..self }
    }

    /// Whether the board also matches with its colours exchanged. Moves and wins are then reported in the board's
    /// own colours.
    pub fn swap_colors(self, also: bool) -> Self {
        Self { swap_colors: also, ..self }
    }

    /// The order of the hits' games. Within a game, hits are in order of node.
    pub fn sort(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }

    /// Whether the summary also counts the games of each year.
    pub fn by_year(self, by_year: bool) -> Self {
        Self { by_year, ..self }
    }

    /// Lists only the next moves of this colour. The other counts stay as they are.
    pub fn to_play(self, color: Color) -> Self {
        Self { to_play: Some(color), ..self }
    }

    /// Lists only the comments of this kind.
    pub fn comments(self, kind: CommentKind) -> Self {
        Self { comments: kind, ..self }
    }
}
