//! A query string, taken apart into the command line's own options.

use std::fmt::Display;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use okonomi::{Board, Color, NodeId, Position, Size, Store};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::reply::Refusal;
use crate::json::{MAX_LIMIT, MAX_OFFSET};
use crate::shared::position::position_after;

/// The parameters that nothing has taken yet.
#[derive(Debug)]
pub struct Params(Map<String, Value>);

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let mut params = Map::new();
        for (name, value) in form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()) {
            if params.insert(name.to_string(), value.into()).is_some() {
                return Err(Refusal::bad(format!("the parameter {name:?} is given twice")));
            }
        }
        Ok(Self(params))
    }
}

impl Params {
    pub fn take<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>, Refusal> {
        let parsed = self.0.remove(name).and_then(|value| value.as_str().map(str::parse));
        parsed.transpose().map_err(|error| Refusal::bad(format!("{name}: {error}")))
    }

    /// Takes the parameters that name a position.
    pub fn place(&mut self) -> Result<Place, Refusal> {
        let start = match (self.take("node")?, self.take("board")?, self.take("size")?) {
            (Some(node), None, None) => Start::Node(node),
            (None, Some(board), None) => Start::Board(board),
            (None, None, size) => Start::Board(Board::new(size.unwrap_or(Size::STANDARD))),
            _ => return Err(Refusal::bad("give only one of node, board and size")),
        };
        Ok(Place { start, moves: self.take("moves")?.unwrap_or_default() })
    }

    /// Reads all that is left as the fields of `T`.
    pub fn options<T: Default + Serialize + DeserializeOwned>(mut self) -> Result<T, Refusal> {
        if self.0.is_empty() {
            return Ok(T::default());
        }
        // Serde cannot refuse unknown fields of a flattened struct, nor does it name a wrong one.
        let fields = serde_json::to_value(T::default()).map_err(Refusal::internal)?;
        let (known, unknown): (Map<_, _>, _) =
            std::mem::take(&mut self.0).into_iter().partition(|(name, _)| fields.get(name).is_some());
        Self(unknown).finish()?;
        for (name, value) in &known {
            T::deserialize(json!({ name: value }))
                .map_err(|error| Refusal::bad(format!("{name}: {error}")))?;
        }
        T::deserialize(Value::Object(known)).map_err(Refusal::bad)
    }

    /// Refuses whatever is left.
    pub fn finish(self) -> Result<(), Refusal> {
        self.0.keys().next().map_or(Ok(()), |name| Err(Refusal::bad(format!("unknown parameter {name:?}"))))
    }
}

pub fn check_page(offset: usize, limit: usize) -> Result<(), Refusal> {
    match [("offset", offset, MAX_OFFSET), ("limit", limit, MAX_LIMIT)]
        .iter()
        .find(|(_, asked, max)| asked > max)
    {
        Some((name, asked, max)) => Err(Refusal::bad(format!("{name}: {asked} is over the limit of {max}"))),
        None => Ok(()),
    }
}

/// A board, and moves that are played on it.
#[derive(Debug)]
pub struct Place {
    start: Start,
    moves: String,
}

#[derive(Debug)]
enum Start {
    Node(NodeId),
    Board(Board),
}

impl Place {
    /// The stored node, unless moves lead away from it.
    pub fn node(&self) -> Option<NodeId> {
        match self.start {
            Start::Node(node) if self.moves.is_empty() => Some(node),
            _ => None,
        }
    }

    pub fn position(&self, store: &Store) -> Result<Position, Refusal> {
        let start = match self.start {
            Start::Board(board) => Position { board, to_play: Color::Black },
            Start::Node(node) => Position { board: store.board(node)?, to_play: to_play(store, node)? },
        };
        position_after(start, &self.moves).map_err(Refusal::bad)
    }
}

/// The opponent of who moved; where nobody did, who moves next in the game.
fn to_play(store: &Store, id: NodeId) -> okonomi::Result<Color> {
    let node = store.node(id)?;
    Ok(match (node.played, node.children.first()) {
        (Some(played), _) => played.color.opponent(),
        (None, Some(&child)) => store.node(child)?.played.map_or(Color::Black, |next| next.color),
        (None, None) => Color::Black,
    })
}
