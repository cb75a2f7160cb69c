//! Choosing the games to export.

use serde::{Deserialize, Serialize};

use super::forms::{flag, ids, number};
use super::{Anchor, Filters, Given, LookupRequest, PositionRequest, SearchRequest};
use crate::filter::Filter;
use crate::go::{Color, Pattern};
use crate::store::{Cancel, Error, ErrorKind, GameId, Result, Store};

/// The games that have a position or a pattern, or all games, as far as they meet the filters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Matching", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct ExportRequest {
    /// A position that they have. With nothing but a `size`, the board that they are played on.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub position: PositionRequest,
    /// Instead, a pattern that they have.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub pattern: Option<Pattern>,
    /// Only this rectangle of the position must match, as in `search`: A19:G13
    #[cfg_attr(feature = "cli", arg(long, value_name = "CORNER:CORNER"))]
    pub rect: Option<String>,
    /// Also match with the colours exchanged
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub swap_colors: bool,
    /// For a whole position, as in `lookup`: match this orientation alone
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub no_symmetry: bool,
    /// For a whole position: ko marks must agree too
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub match_ko: bool,
    /// For a pattern, as in `search`: where its top-left point may lie
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM"))]
    pub anchor: Option<Anchor>,
    /// For a pattern: this colour is the next to play inside it
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub next: Option<Color>,
    /// For a pattern: it appears at or before this move
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub max_move: Option<u32>,
    /// The other conditions.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub filters: Filters,
    /// Only this game; repeat it, or put commas between ids
    #[cfg_attr(feature = "cli", arg(long = "game", value_name = "ID", value_delimiter = ','))]
    #[serde(rename = "game", deserialize_with = "ids")]
    pub games: Vec<GameId>,
}

impl ExportRequest {
    /// A filter that keeps just those games, for an export or any other call.
    pub fn to_filter(&self, store: &Store) -> Result<Filter> {
        self.to_filter_until(store, &Cancel::new())
    }

    /// As [`ExportRequest::to_filter`], unless another thread cancels its search first.
    pub fn to_filter_until(&self, store: &Store, cancel: &Cancel) -> Result<Filter> {
        let PositionRequest { node, board, moves, size } = &self.position;
        let is_search = self.pattern.is_some() || self.rect.is_some();
        let is_lookup = !is_search && (node.is_some() || board.is_some() || moves.is_some());
        for (is_given, is_allowed, cause) in [
            (
                self.swap_colors,
                is_search || is_lookup,
                "exchanging colours is only for a position or a pattern",
            ),
            (
                self.no_symmetry || self.match_ko,
                is_lookup,
                "an orientation or a ko is only for a whole position",
            ),
            (
                self.anchor.is_some() || self.next.is_some() || self.max_move.is_some(),
                is_search,
                "an anchor, a next player or a last move is only for a pattern or a rectangle",
            ),
        ] {
            if is_given && !is_allowed {
                return Err(Error::invalid(ErrorKind::Conflict, cause));
            }
        }
        self.games.iter().try_for_each(|&id| store.entry(id).map(drop))?;
        let listed = (!self.games.is_empty()).then(|| self.games.iter().copied());
        let filter = self.filters.to_filter().given(listed, Filter::games);
        if is_search {
            Ok(filter.games(self.search().prepare(store, cancel)?.0.games()?))
        } else if is_lookup {
            let board = self.position.resolve(store, &filter)?.board;
            Ok(filter.games(store.lookup(&board, &self.lookup().query()?)?.games()?))
        } else {
            Ok(filter.given(*size, Filter::size))
        }
    }

    fn search(&self) -> SearchRequest {
        SearchRequest {
            pattern: self.pattern.clone(),
            rect: self.rect.clone(),
            position: self.position.clone(),
            anchor: self.anchor,
            swap_colors: self.swap_colors,
            next: self.next,
            max_move: self.max_move,
            filters: self.filters.clone(),
            ..SearchRequest::default()
        }
    }

    fn lookup(&self) -> LookupRequest {
        LookupRequest {
            no_symmetry: self.no_symmetry,
            match_ko: self.match_ko,
            swap_colors: self.swap_colors,
            filters: self.filters.clone(),
            ..LookupRequest::default()
        }
    }
}
