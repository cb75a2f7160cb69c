//! An opening tree, as SGF.

use serde::{Deserialize, Serialize};

use super::forms::{flag, number};
use super::{Anchor, Filters, Given, Names, PositionRequest, area, names};
use crate::go::Color;
use crate::sgf;
use crate::store::{Cancel, Result, Store};
use crate::study::TreeQuery;

/// The request of [`tree`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Tree", about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct TreeRequest {
    /// The position to start from.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub position: PositionRequest,
    /// Follow only the play in this rectangle, in any corner or side that it fits: A19:K10
    #[cfg_attr(feature = "cli", arg(long, value_name = "CORNER:CORNER"))]
    pub rect: Option<String>,
    /// The columns and rows, from 0, in which the rectangle's top-left point may lie
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM", requires = "rect"))]
    pub anchor: Option<Anchor>,
    /// Who plays next [default: whoever's turn it is]
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub to_play: Option<Color>,
    /// Also match with the colours exchanged
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(with = "flag")]
    pub swap_colors: bool,
    /// The most moves in a line [default: 20]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub depth: Option<u32>,
    /// Only moves that at least this many games have [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub min_games: Option<u64>,
    /// The most moves from one node [default: all]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub branches: Option<usize>,
    /// The most nodes; the least played are left out [default: 10000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[serde(deserialize_with = "number")]
    pub max_nodes: Option<usize>,
    /// The games to look in.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub filters: Filters,
}

/// The reply of [`tree`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeReply {
    /// The tree's nodes, its root included.
    pub nodes: usize,
    /// False if moves were left out to keep to the most nodes.
    pub complete: bool,
    /// The tree.
    pub sgf: String,
    /// Whom the names in the filters mean.
    #[serde(flatten)]
    pub names: Names,
}

/// Gives the lines that were played from a position, or in a rectangle of it: see [`Store::tree`].
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::TreeRequest::default();
/// request.depth = Some(1);
/// let reply = api::tree(&Store::open(&folder)?, &request)?;
/// assert_eq!(reply.nodes, 2);
/// assert!(reply.sgf.contains(";B[pd]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tree(store: &Store, request: &TreeRequest) -> Result<TreeReply> {
    tree_until(store, request, &Cancel::new())
}

/// As [`tree`], unless another thread cancels it first.
pub fn tree_until(store: &Store, request: &TreeRequest, cancel: &Cancel) -> Result<TreeReply> {
    let mut position = request.position.resolve(store, &request.filters.to_filter())?;
    position.to_play = request.to_play.unwrap_or(position.to_play);
    let area = request.rect.as_deref().map(|rect| area(rect, position.board.size())).transpose()?;
    let query = TreeQuery::new()
        .filter(request.filters.to_filter())
        .swap_colors(request.swap_colors)
        .cancelled_by(cancel)
        .given(area, TreeQuery::area)
        .given(request.anchor, |query, Anchor([left, right, top, bottom])| {
            query.anchor(left..=right, top..=bottom)
        })
        .given(request.depth, TreeQuery::depth)
        .given(request.min_games, TreeQuery::min_games)
        .given(request.branches, TreeQuery::branches)
        .given(request.max_nodes, TreeQuery::max_nodes);
    let tree = store.tree(&position, &query)?;
    let nodes = tree.game.node_count();
    Ok(TreeReply {
        nodes,
        complete: tree.is_complete,
        sgf: sgf::to_string(&tree.game),
        names: names(store, &request.filters)?,
    })
}
