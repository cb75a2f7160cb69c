//! A game's whole tree, for a client that steps through it. docs/http.md describes the reply.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use serde_json::{Value, json};

use super::study::Source;
use super::{Cost, Drawing, Fields, GameLine, Page, Pager, Request};
use crate::comments::{Comment, CommentKind};
use crate::go::{Color, Game, GameNode, Mark, Move, Point, is_defined, is_game_information};
use crate::store::{Error, ErrorKind, GameId, NodeId, Result, Store};
use crate::study::{Figure, mistakes};

/// The most other records of a game that are listed.
const MAX_COPIES: usize = 100;

#[derive(Serialize)]
struct NodeLine<'a> {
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<&'a str, &'a [String]>,
}

impl Request {
    pub(super) fn record(source: Source, fields: &mut Fields) -> Result<Self> {
        let page = fields.page()?;
        let drawing = Drawing::read(fields)?;
        let drawn: Option<usize> = drawing.option(fields, "at")?;
        Ok(Self::new(Cost::Brief, move |store| {
            let (game, warnings) = source.first(store)?;
            let mut reply = record(store, &game, source.game, page)?;
            if !warnings.is_empty() {
                reply["warnings"] = json!(warnings);
            }
            drawing.add_to(reply, |_| {
                let node = game.nodes().nth(drawn.unwrap_or(0));
                let node = node
                    .ok_or_else(|| Error::invalid(ErrorKind::OutOfRange, "at: the game has no such node"))?;
                Ok(vec![Figure::of_moves(node, u32::MAX)])
            })
        }))
    }
}

/// A game that was sent has no id.
fn record(store: &Store, game: &Game, id: Option<GameId>, page: Page) -> Result<Value> {
    let root = id.map(|id| store.entry(id)).transpose()?.map(|entry| entry.root);
    let mut added = id.map(|id| added_comments(store, id)).transpose()?.unwrap_or_default();
    let places: HashMap<_, _> = game.nodes().enumerate().map(|(place, node)| (node.index(), place)).collect();
    let mut pager = Pager::new(page.whole_by_default());
    let nodes = pager.take(game.nodes().enumerate().map(Ok), |(place, node)| {
        Ok(NodeLine {
            parent: node.parent().map(|parent| places[&parent.index()]),
            setup: node.setup().collect(),
            played: node.played(),
            marks: node.marks(),
            text: node.comment(),
            added: added.remove(&root.map(|root| NodeId(root.0 + place as u64))).unwrap_or_default(),
            properties: other_properties(node),
        })
    })?;
    let mut reply = json!({
        "size": [game.size().columns(), game.size().rows()],
        "root": root,
        "information": information(game),
        "to_play": game.root().to_play(),
        "nodes": nodes,
        "other_records": id.map(|id| other_records(store, id)).transpose()?.unwrap_or_default(),
    });
    let steps = store.judged_steps(game)?;
    if steps.iter().any(|step| step.is_judged()) {
        let verdicts = Vec::from_iter(steps.iter().map(|step| &step.verdict));
        reply["analysis"] = json!({ "verdicts": verdicts, "mistakes": mistakes(&steps) });
    }
    pager.next_offset.into_iter().for_each(|offset| reply["next_offset"] = json!(offset));
    Ok(reply)
}

/// Those of SGF's own that the reply has in no other form.
fn other_properties(node: GameNode<'_>) -> BTreeMap<&str, &[String]> {
    const TOLD: [&str; 11] = ["AR", "C", "CR", "LB", "LN", "MA", "SL", "SQ", "TB", "TR", "TW"];
    let properties = node.properties().iter().map(|property| (property.name(), property.values()));
    properties
        .filter(|(name, _)| is_defined(name) && !is_game_information(name) && !TOLD.contains(name))
        .collect()
}

/// The lead comes first.
fn other_records(store: &Store, id: GameId) -> Result<Vec<GameLine>> {
    let lead = store.entry(id)?.copy_of.unwrap_or(id);
    let others = [lead].into_iter().chain(store.entry(lead)?.copies).filter(|&other| other != id);
    others.take(MAX_COPIES).map(|other| Ok(GameLine::new(store.entry(other)?, None))).collect()
}

fn added_comments(store: &Store, game: GameId) -> Result<HashMap<Option<NodeId>, Vec<Comment>>> {
    let mut by_node: HashMap<_, Vec<_>> = HashMap::new();
    for comment in store.comments_along(game, .., CommentKind::Text)? {
        let comment = comment?;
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
