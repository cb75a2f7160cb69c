//! Showing a game at one of its nodes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::forms::number;
use super::{CommentLine, GameLine, Page, Pager, Stones};
use crate::comments::{Comment, CommentKind};
use crate::go::{Board, Move, Point};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};

/// The request of [`show`]: a game and perhaps a move, or a node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct ShowRequest {
    /// A game, as `games` lists it
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    #[serde(deserialize_with = "number")]
    pub game: Option<GameId>,
    /// The move of --game; 0 is the board before the first [default: the end]
    #[cfg_attr(feature = "cli", arg(long = "move", value_name = "N", conflicts_with = "node"))]
    #[serde(rename = "move", deserialize_with = "number")]
    pub move_number: Option<usize>,
    /// A node, as `lookup` lists it
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    #[serde(deserialize_with = "number")]
    pub node: Option<NodeId>,
    /// The part of each list of comments to give.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(flatten)]
    pub page: Page,
}

/// The reply of [`show`]. The fields that say nothing of themselves are those of a [`Node`](crate::games::Node).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct ShowReply {
    /// The game, with the stones of this board.
    #[serde(flatten)]
    pub game: GameLine,
    /// The game's [information](Store::information) as written, by property. Several values are joined by commas.
    pub information: BTreeMap<String, String>,
    /// The ko mark.
    pub ko: Option<Point>,
    /// The board, packed.
    #[serde(with = "hex")]
    pub packed: Vec<u8>,
    /// The texts along the main line.
    pub comments: Vec<String>,
    /// `None` for the board before a move that the root holds.
    pub node: Option<NodeId>,
    #[serde(rename = "move")]
    pub move_number: u32,
    pub played: Option<Move>,
    pub main_line: bool,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// The comments on this node.
    pub node_comments: Vec<CommentLine>,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The board. It is no part of the JSON.
    #[serde(skip)]
    pub board: Board,
}

/// Gives one board of a game, with its comments and its neighbours.
///
/// ```
/// use okonomi::{Store, api};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let mut request = api::ShowRequest::default();
/// request.game = Some("0".parse()?);
/// request.move_number = Some(1);
/// let reply = api::show(&Store::open(&folder)?, &request)?;
/// assert_eq!(reply.played, Some("B[pd]".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn show(store: &Store, request: &ShowRequest) -> Result<ShowReply> {
    let page = request.page.whole_by_default();
    match (request.game, request.move_number, request.node) {
        (Some(game), None, None) => show_node(store, store.entry(game)?.end, page),
        (Some(game), Some(number), None) => show_move(store, game, number, page),
        (None, None, Some(node)) => show_node(store, node, page),
        _ => Err(Error::invalid(ErrorKind::Conflict, "give either game and perhaps move, or node")),
    }
}

fn show_node(store: &Store, id: NodeId, page: Page) -> Result<ShowReply> {
    let node = store.node(id)?;
    let board = store.board(id)?;
    let entry = store.entry(node.game)?;
    let on_main_line = store.comments_along(node.game, ..=entry.end, CommentKind::Text)?;
    let on_node = store.comments_along(node.game, id..=id, CommentKind::All)?;
    let text = |comment: Comment| Ok(comment.body.text().unwrap_or_default().to_owned());
    let information = store.information(node.game)?.into_iter();
    let information = information.map(|property| (property.name().to_owned(), property.values().join(", ")));
    let mut pager = Pager::new(page);
    Ok(ShowReply {
        game: GameLine::new(entry, Some(&board)),
        information: information.collect(),
        ko: board.ko(),
        packed: board.packed().to_vec(),
        comments: pager.take(on_main_line, text)?,
        node: Some(id),
        move_number: node.move_number,
        played: node.played,
        main_line: node.main_line,
        parent: node.parent,
        children: node.children,
        node_comments: pager.take(on_node, |comment| Ok(comment.into()))?,
        next_offset: pager.next_offset,
        board,
    })
}

fn show_move(store: &Store, id: GameId, number: usize, page: Page) -> Result<ShowReply> {
    let entry = store.entry(id)?;
    let game = store.game(id)?;
    if let Some(node) = game.node_at_move(number) {
        return show_node(store, entry.node_id(node.index()), page);
    }
    let Some(board) = game.board_at_move(number) else {
        let cause = format!("game {id} has no move {number}: its main line ends at move {}", entry.moves);
        return Err(Error::invalid(ErrorKind::OutOfRange, cause));
    };
    // The root holds the first move, so no node has the board before it.
    let root = show_node(store, entry.root, page)?;
    Ok(ShowReply {
        game: GameLine { stones: Some(Stones::from(&board)), ..root.game },
        ko: None,
        packed: board.packed().to_vec(),
        node: None,
        move_number: 0,
        played: None,
        children: vec![entry.root],
        node_comments: Vec::new(),
        board,
        ..root
    })
}
