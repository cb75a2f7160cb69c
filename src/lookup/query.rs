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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Matching", about = None, long_about = None))]
#[non_exhaustive]
#[must_use]
pub struct Query {
    /// Match this orientation alone
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_symmetry: bool,
    /// Ko marks must agree too
    #[cfg_attr(feature = "cli", arg(long))]
    pub match_ko: bool,
    /// Also match with the colours exchanged; results are in the position's colours
    #[cfg_attr(feature = "cli", arg(long))]
    pub swap_colors: bool,
    /// Count the games of each year, as a share of all that year's games
    #[cfg_attr(feature = "cli", arg(long))]
    pub by_year: bool,
    /// The order of the matches
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_name = "id|newest|oldest|strongest"))]
    pub sort: Sort,
    /// List only this colour's next moves and value
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub to_play: Option<Color>,
    /// List only text comments
    #[cfg_attr(feature = "cli", arg(long))]
    pub text_only: bool,
    /// List only the data comments with this tag
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "text_only"))]
    pub tag: Option<String>,
    /// The games to look in.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub filter: Filter,
    /// Whether a node matches only if it is the turn of `to_play`.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(super) match_turn: bool,
}

impl Query {
    /// Every match in every game.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps, and any earlier one.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: self.filter.and(filter), ..self }
    }

    /// Whether turned and mirrored boards match. If not, equal points are also separate next moves.
    pub fn symmetry(self, allowed: bool) -> Self {
        Self { no_symmetry: !allowed, ..self }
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

    /// Matches a board only as a position with this player to move, as [`Store::lookup_position`](crate::Store::lookup_position) does.
    pub fn turn(self, color: Color) -> Self {
        Self { match_turn: true, ..self.match_ko(true).to_play(color) }
    }

    /// Lists only the comments of this kind.
    pub fn comments(self, kind: CommentKind) -> Self {
        let text_only = kind == CommentKind::Text;
        Self { text_only, tag: if let CommentKind::Data(tag) = kind { Some(tag) } else { None }, ..self }
    }

    /// Whether it lists comments with this tag, which is empty for text.
    pub(super) fn takes(&self, tag: &str) -> bool {
        if tag.is_empty() {
            self.tag.is_none()
        } else {
            !self.text_only && self.tag.as_ref().is_none_or(|own| own == tag)
        }
    }
}
