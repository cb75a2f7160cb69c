//! A game as a line of a list, and at one of its nodes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Page, Pager, Stones};
use crate::comments::{Comment, CommentKind};
use crate::games::GameEntry;
use crate::go::{Board, Date, Move, Outcome, Point, Points, Rank, Winner};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};

/// A [`GameEntry`] and its [information](crate::go::GameInfo), whose fields these are, and perhaps one board's stones.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct GameLine {
    pub id: GameId,
    pub file: Option<String>,
    pub index: u32,
    pub size: [u8; 2],
    pub black: Option<String>,
    pub white: Option<String>,
    pub black_rank: Option<Rank>,
    pub white_rank: Option<Rank>,
    pub event: Option<String>,
    pub komi: Option<f64>,
    pub handicap: Option<u8>,
    pub winner: Option<Winner>,
    pub result: Option<Outcome>,
    pub date: Option<Date>,
    pub source: Option<String>,
    pub moves: u32,
    pub nodes: u32,
    pub root: NodeId,
    pub copies: Vec<GameId>,
    pub copy_of: Option<GameId>,
    #[serde(flatten)]
    pub stones: Option<Stones>,
}

impl GameLine {
    /// The line of a game, with the stones of a board if there is one.
    pub fn new(entry: GameEntry, board: Option<&Board>) -> Self {
        let info = entry.info;
        Self {
            id: entry.id,
            file: entry.file,
            index: entry.index,
            size: [entry.size.columns(), entry.size.rows()],
            black: info.black,
            white: info.white,
            black_rank: info.black_rank,
            white_rank: info.white_rank,
            event: info.event,
            komi: info.komi.map(Points::to_f64),
            handicap: info.handicap,
            winner: info.outcome.map(|outcome| outcome.winner),
            result: info.outcome,
            date: info.date,
            source: entry.source,
            moves: entry.moves,
            nodes: entry.nodes,
            root: entry.root,
            copies: entry.copies,
            copy_of: entry.copy_of,
            stones: board.map(Stones::from),
        }
    }
}

/// What to [`show`]: a game and perhaps a move, or a node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct PlaceRequest {
    /// A game, as `games` lists it
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub game: Option<GameId>,
    /// The move of --game; 0 is the board before the first [default: the end]
    #[cfg_attr(feature = "cli", arg(long = "move", value_name = "N", conflicts_with = "node"))]
    #[serde(rename = "move")]
    pub move_number: Option<usize>,
    /// A node, as `lookup` lists it
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub node: Option<NodeId>,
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
    pub node_comments: Vec<Comment>,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The board. It is no part of the JSON.
    #[serde(skip)]
    pub board: Board,
}

/// Gives one board of a game, with its comments and its neighbours.
pub fn show(store: &Store, request: &PlaceRequest, page: Page) -> Result<ShowReply> {
    let page = page.whole_by_default();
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
        node_comments: pager.take(on_node, Ok)?,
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
