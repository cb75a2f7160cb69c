//! The queries that take or give a whole record: an opening tree, a review, and a game to step through.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Cost, Fields, Given, Names, Page, Pager, PositionRequest, Request, area, names};
use crate::comments::{Comment, CommentKind};
use crate::formats::Records;
use crate::go::{Color, Game, GameNode, Mark, Move, Point, Position, is_game_information};
use crate::sgf::{self, Encoding};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};
use crate::study::{OpeningTree, Review, ReviewQuery, TreeQuery};

/// How long a server lets a tree grow. A connection that has reached its age still has time to send it.
const SERVED_SECONDS: u32 = 20;

impl Request {
    pub(super) fn of_records(name: &str, fields: &mut Fields) -> Result<Self> {
        if name == "tree" {
            return Self::tree(fields);
        }
        let source = Source { file: fields.file.take(), ..fields.take()? };
        if name == "record" {
            let page = fields.page()?;
            return Ok(Self::new(Cost::Brief, move |store| record(store, &source, page)));
        }
        let query = ReviewQuery::new().filter(fields.filter()?);
        let annotate = fields.flag("annotate")?;
        Ok(Self::new(Cost::Search, move |store| {
            let (game, warnings) = source.read(store)?;
            Ok(ReviewReply { warnings, ..review(store, &game, &query, annotate)? })
        }))
    }

    fn tree(fields: &mut Fields) -> Result<Self> {
        let position: PositionRequest = fields.take()?;
        let rect: Option<String> = fields.value("rect")?;
        let mut query = fields.take::<TreeQuery>()?.filter(fields.filter()?);
        if fields.is_bounded {
            query.max_seconds = Some(query.max_seconds.unwrap_or(SERVED_SECONDS).min(SERVED_SECONDS));
        }
        if fields.is_bounded && query.max_nodes > TreeQuery::USUAL_NODES {
            let cause =
                format!("max_nodes: {} is over the limit of {}", query.max_nodes, TreeQuery::USUAL_NODES);
            return Err(Error::invalid(ErrorKind::OverLimit, cause));
        }
        Ok(Self::new(Cost::Search, move |store| {
            tree(store, &position.resolve(store, &query.filter)?, rect.as_deref(), query.clone())
        }))
    }
}

/// A game of the store, or the first in a record of any format that can be imported.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Source {
    game: Option<GameId>,
    sgf: Option<String>,
    #[serde(skip)]
    file: Option<Vec<u8>>,
    /// That of the file, whatever it declares.
    encoding: Option<String>,
}

impl Source {
    /// The game, and what was wrong with its record.
    fn read(&self, store: &Store) -> Result<(Game, Vec<String>)> {
        let (bytes, encoding) = match (&self.sgf, &self.file, self.game) {
            (Some(text), None, None) => (text.as_bytes(), Some("utf-8")),
            (None, Some(bytes), None) => (&bytes[..], self.encoding.as_deref()),
            (None, None, Some(id)) => return Ok((store.game(id)?, Vec::new())),
            _ => return Err(Error::invalid(ErrorKind::Conflict, "give either a record or game")),
        };
        let wrong =
            |cause: &dyn Display| Error::invalid(ErrorKind::Invalid, format_args!("the record: {cause}"));
        let encoding = encoding.map(str::parse::<Encoding>).transpose().map_err(|error| wrong(&error))?;
        let mut records = Records::new("", bytes, encoding).map_err(|error| wrong(&error))?;
        let record = records.next().ok_or_else(|| wrong(&"it has no game"))?;
        let record = record.map_err(|error| wrong(&format_args!("line {}: {error}", error.line())))?;
        Ok((record.game, record.warnings.iter().map(|it| format!("line {}: {it}", it.line())).collect()))
    }
}

/// The reply of [`tree`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeReply {
    /// The tree's nodes, its root included.
    pub nodes: usize,
    /// False if moves were left out to keep to the most nodes, or to the time.
    pub complete: bool,
    /// Whether it was the time.
    pub timed_out: bool,
    /// The tree.
    pub sgf: String,
    /// Whom the names in the filter mean.
    #[serde(flatten)]
    pub names: Names,
}

/// [`Store::tree`] as SGF, for the whole board or a rectangle such as `A19:K10`.
pub fn tree(store: &Store, position: &Position, rect: Option<&str>, query: TreeQuery) -> Result<TreeReply> {
    let query = query.given(rect.map(|rect| area(rect, position.board.size())).transpose()?, TreeQuery::area);
    let OpeningTree { game, is_complete, is_timed_out: timed_out } = store.tree(position, &query)?;
    let names = names(store, &query.filter)?;
    Ok(TreeReply {
        nodes: game.node_count(),
        complete: is_complete,
        timed_out,
        sgf: sgf::to_string(&game),
        names,
    })
}

/// The reply of [`review`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewReply {
    /// Where the game left known play.
    #[serde(flatten)]
    pub review: Review,
    /// Its board's columns and rows.
    pub size: [u8; 2],
    /// If it was asked for, the game with the review [written into it](Review::annotate).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sgf: Option<String>,
    /// What was wrong with a record that came with the request.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whom the names in the filter mean.
    #[serde(flatten)]
    pub names: Names,
}

/// [`Store::review`], and with `annotate` the reviewed game as SGF.
pub fn review(store: &Store, game: &Game, query: &ReviewQuery, annotate: bool) -> Result<ReviewReply> {
    let review = store.review(game, query)?;
    Ok(ReviewReply {
        size: [game.size().columns(), game.size().rows()],
        sgf: annotate.then(|| sgf::to_string(&review.annotate(game))),
        names: names(store, &query.filter)?,
        warnings: Vec::new(),
        review,
    })
}

/// A node of a record, which docs/http.md describes.
#[derive(Serialize)]
struct NodeLine {
    parent: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    setup: Vec<(Point, Option<Color>)>,
    played: Option<Move>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<Mark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    added: Vec<Comment>,
}

/// Every node of a game with its move, marks and comments.
fn record(store: &Store, source: &Source, page: Page) -> Result<Value> {
    let (game, _) = source.read(store)?;
    let root = source.game.map(|id| store.entry(id)).transpose()?.map(|entry| entry.root);
    let mut added = source.game.map(|id| added_comments(store, id)).transpose()?.unwrap_or_default();
    let places: HashMap<_, _> = game.nodes().enumerate().map(|(place, node)| (node.index(), place)).collect();
    let line = |(place, node): (usize, GameNode<'_>)| {
        let id = root.map(|root| NodeId(root.0 + place as u64));
        Ok(NodeLine {
            parent: node.parent().map(|parent| places[&parent.index()]),
            setup: node.setup().collect(),
            played: node.played(),
            marks: node.marks(),
            text: node.comment(),
            added: added.remove(&id).unwrap_or_default(),
        })
    };
    let mut pager = Pager::new(page.whole_by_default());
    let mut reply = json!({
        "size": [game.size().columns(), game.size().rows()],
        "root": root,
        "information": information(&game),
        "to_play": game.root().to_play(),
        "nodes": pager.take(game.nodes().enumerate().map(Ok), line)?,
    });
    pager.next_offset.into_iter().for_each(|offset| reply["next_offset"] = json!(offset));
    Ok(reply)
}

fn added_comments(store: &Store, game: GameId) -> Result<HashMap<Option<NodeId>, Vec<Comment>>> {
    let mut by_node: HashMap<_, Vec<_>> = HashMap::new();
    for comment in store.comments_along(game, .., CommentKind::Text)? {
        let comment: Comment = comment?;
        if comment.id.is_some() {
            by_node.entry(comment.node).or_default().push(comment);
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
