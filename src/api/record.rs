//! A game's whole tree, for a client that steps through it.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::forms::number;
use super::{CommentLine, MarkLine, Page, Pager, first_game};
use crate::comments::{Comment, CommentKind};
use crate::go::{Color, Game, GameNode, Move, Point, is_game_information};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};

/// The request of [`record`]: a game of the store, or a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RecordRequest {
    /// A game of the store.
    #[serde(deserialize_with = "number")]
    pub game: Option<GameId>,
    /// Instead, a file in any format that can be imported, whose first game is read. It is no part of the JSON.
    #[serde(skip)]
    pub file_bytes: Option<Vec<u8>>,
    /// The encoding of that file, whatever it declares.
    pub encoding: Option<String>,
    /// The part of the nodes to give, which by default is all of them.
    #[serde(flatten)]
    pub page: Page,
}

/// The reply of [`record`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecordReply {
    /// The board's columns and rows.
    pub size: [u8; 2],
    /// The id of the first node, if the game is in the store. The others follow it in the order of `nodes`.
    pub root: Option<NodeId>,
    /// What the record says about the whole game, as written, by property. Several values are joined by commas.
    pub information: BTreeMap<String, String>,
    /// Who plays after the first node.
    pub to_play: Color,
    /// A page of the nodes, in the order of [`Game::nodes`].
    pub nodes: Vec<NodeLine>,
    /// Where to go on from, if the list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

/// A node of a record. Its JSON leaves out empty lists.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NodeLine {
    /// The place of its parent among all the nodes, from 0.
    pub parent: Option<usize>,
    /// The points that it sets before its move. `None` clears a point.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub setup: Vec<(Point, Option<Color>)>,
    /// Its move.
    pub played: Option<Move>,
    /// What it draws on the board, whether or not it has words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<MarkLine>,
    /// Its comment in the record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The text comments that were added to it in the store.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<CommentLine>,
}

/// Gives every node of a game with its move, marks and comments. A file is only read, and never stored.
///
/// ```
/// use okonomi::{Options, Writer, api};
/// # let folder = tempfile::tempdir()?;
/// # let store = Writer::open(&folder, Options::new())?.snapshot()?;
///
/// let mut request = api::RecordRequest::default();
/// request.file_bytes = Some(b"(;SZ[9];B[ee](;W[cc])(;W[gg]C[Or here.]))".to_vec());
/// let nodes = api::record(&store, &request)?.nodes;
/// assert_eq!(nodes[3].parent, Some(1));
/// assert_eq!(nodes[3].text.as_deref(), Some("Or here."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn record(store: &Store, request: &RecordRequest) -> Result<RecordReply> {
    let game = match (request.game, &request.file_bytes) {
        (Some(id), None) => store.game(id)?,
        (None, Some(bytes)) => first_game(bytes, request.encoding.as_deref())?,
        _ => return Err(Error::invalid(ErrorKind::Conflict, "give either a record or game")),
    };
    let root = request.game.map(|id| store.entry(id)).transpose()?.map(|entry| entry.root);
    let mut added = request.game.map(|id| added_comments(store, id)).transpose()?.unwrap_or_default();
    let places: HashMap<_, _> = game.nodes().enumerate().map(|(place, node)| (node.index(), place)).collect();
    let line = |(place, node): (usize, GameNode<'_>)| {
        let id = root.map(|root| NodeId(root.0 + place as u64));
        Ok(NodeLine {
            parent: node.parent().map(|parent| places[&parent.index()]),
            setup: node.setup().collect(),
            played: node.played(),
            marks: node.marks().into_iter().map(Into::into).collect(),
            text: node.comment(),
            added: added.remove(&id).unwrap_or_default(),
        })
    };
    let mut pager = Pager::new(request.page.whole_by_default());
    Ok(RecordReply {
        size: [game.size().columns(), game.size().rows()],
        root,
        information: information(&game),
        to_play: game.root().to_play(),
        nodes: pager.take(game.nodes().enumerate().map(Ok), line)?,
        next_offset: pager.next_offset,
    })
}

fn added_comments(store: &Store, game: GameId) -> Result<HashMap<Option<NodeId>, Vec<CommentLine>>> {
    let mut by_node: HashMap<_, Vec<_>> = HashMap::new();
    for comment in store.comments_along(game, .., CommentKind::Text)? {
        let comment: Comment = comment?;
        if comment.id.is_some() {
            by_node.entry(comment.node).or_default().push(comment.into());
        }
    }
    Ok(by_node)
}

/// If the main line has a property twice, the first counts.
fn information(game: &Game) -> BTreeMap<String, String> {
    let mut information = BTreeMap::new();
    for property in game.main_line_properties().filter(|property| is_game_information(property.name())) {
        information.entry(property.name().to_owned()).or_insert_with(|| property.values().join(", "));
    }
    information
}
