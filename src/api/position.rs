//! Naming a position, and replaying it for a client that does not know the rules.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::analysis::Situation;
use crate::filter::Filter;
use crate::go::{Area, Board, Color, GameNode, Move, Point, Points, Position, RuleSet, Size};
use crate::store::{Error, ErrorKind, NodeId, Result, Store};

/// A position: at most one of a node, a board and a size to start from, and moves that are played on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PositionRequest {
    /// A node of the store. Whoever its `PL` names is next, or else the player whose turn it is in its game.
    pub node: Option<NodeId>,
    /// Any board, as a diagram.
    pub board: Option<Position>,
    /// The size of an empty board, which is 19x19 by default.
    pub size: Option<Size>,
    /// Moves as [`play_moves`] takes them.
    pub moves: Option<String>,
}

impl PositionRequest {
    /// Whether it has more than a size.
    pub(super) fn is_given(&self) -> bool {
        self.node.is_some() || self.board.is_some() || self.moves.is_some()
    }

    /// The position that it names, for a question about the games that a filter keeps.
    pub fn resolve(&self, store: &Store, filter: &Filter) -> Result<Position> {
        play_for(filter, self.start(store)?, self.moves.as_deref().unwrap_or_default())
    }

    /// The moves that lead to it: those of its node, and then its own.
    pub fn line(&self, store: &Store, filter: &Filter) -> Result<Vec<Move>> {
        let mut line = Vec::new();
        let mut next = self.node;
        while let Some(id) = next {
            let node = store.node(id)?;
            line.extend(node.played);
            next = node.parent;
        }
        line.reverse();
        line.extend(moves_for(filter, self.start(store)?, self.moves.as_deref().unwrap_or_default())?);
        Ok(line)
    }

    fn start(&self, store: &Store) -> Result<Position> {
        Ok(match (self.node, self.board, self.size) {
            (Some(node), None, None) => {
                Position { board: store.board(node)?, to_play: to_play(store, node)? }
            }
            (None, Some(position), None) => position,
            (None, None, size) => Position::new(size.unwrap_or_default()),
            _ => return Err(Error::invalid(ErrorKind::Conflict, "give only one of node, board and size")),
        })
    }
}

/// As [`play_moves`], but an empty board first gets the handicap stones that a filter asks for. It stays empty if
/// the moves place stones of their own: if the first is Black's, or on one of those points.
pub fn play_for(filter: &Filter, position: Position, moves: &str) -> Result<Position> {
    play_moves(start_for(filter, position, moves), moves)
}

/// As [`play_for`], but it gives the moves and not the position.
pub fn moves_for(filter: &Filter, position: Position, moves: &str) -> Result<Vec<Move>> {
    read_moves(start_for(filter, position, moves), moves)
}

fn start_for(filter: &Filter, position: Position, moves: &str) -> Position {
    let Some(start) = filter.start_for(&position.board) else { return position };
    let mut first = None;
    let played = follow_moves(start, moves, |played| first = first.or(Some(played.color)));
    if first.map_or(played.is_ok(), |first| first == Color::White) { start } else { position }
}

/// As [`play_for`], with the prisoners and the handicap. A komi that is not given is the usual one.
pub fn situation_for(
    filter: &Filter,
    position: Position,
    moves: &str,
    komi: Option<Points>,
    rules: Option<RuleSet>,
) -> Result<Situation> {
    let start = start_for(filter, position, moves);
    let handicap = if start == position { 0 } else { start.board.stone_count() as u8 };
    let usual = match rules {
        _ if handicap > 0 => 50,
        None | Some(RuleSet::Japanese | RuleSet::Korean) => 650,
        Some(_) => 750,
    };
    let situation = Situation {
        handicap,
        ..Situation::new(start, komi.unwrap_or(Points::from_hundredths(usual)), rules)
    };
    Ok(read_moves(start, moves)?.into_iter().fold(situation, Situation::after))
}

/// The area that a request's `rect` names.
pub fn area(rect: &str, size: Size) -> Result<Area> {
    Area::parse(rect, size)
        .map_err(|error| Error::invalid(ErrorKind::WrongRectangle, format!("the rectangle: {error}")))
}

fn to_play(store: &Store, id: NodeId) -> Result<Color> {
    let node = store.node(id)?;
    if let Some(played) = node.played
        && node.properties.iter().all(|property| property.name() != "PL")
    {
        return Ok(played.color.opponent());
    }
    let game = store.game(node.game)?;
    let offset = id.0 - store.entry(node.game)?.root.0;
    Ok(game.nodes().nth(offset as usize).map_or(Color::Black, GameNode::to_play))
}

/// The position after moves such as `Q16 D4`, `1. Q16 2. D4`, `B Q16, B:D4` or `;B[pd];W[]`. The error says which
/// move is wrong.
pub fn play_moves(position: Position, moves: &str) -> Result<Position> {
    follow_moves(position, moves, |_| {})
}

/// As [`play_moves`], but it gives the moves and not the position.
pub fn read_moves(position: Position, moves: &str) -> Result<Vec<Move>> {
    let mut read = Vec::new();
    follow_moves(position, moves, |played| read.push(played))?;
    Ok(read)
}

fn follow_moves(mut position: Position, moves: &str, mut visit: impl FnMut(Move)) -> Result<Position> {
    let size = position.board.size();
    let words = moves.split(|c: char| c.is_whitespace() || ",;:，、".contains(c));
    let mut words = words.map(without_number).filter(|word| !word.is_empty());
    for number in 1_usize.. {
        let wrong =
            |cause: &dyn Display| Error::invalid(ErrorKind::WrongMove, format!("move {number}: {cause}"));
        let Some(word) = words.next() else { break };
        let played = match word.parse::<Color>() {
            Ok(color) => {
                let point = words.next().ok_or_else(|| wrong(&format_args!("{word} has no point")))?;
                Move::parse(color, point, size)
            }
            Err(_) if word.contains('[') => word.parse(),
            Err(_) => Move::parse(position.to_play, word, size),
        };
        let played = played.map_err(|error| wrong(&error))?;
        position = position.after_either(played).map_err(|error| wrong(&error))?;
        visit(played);
    }
    Ok(position)
}

/// A word without the number of its move: `1.`, `1)` or `1.Q16`. A number alone may be a mistyped point.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < word.len() && rest.starts_with(['.', ')']) {
        rest.trim_start_matches(['.', ')'])
    } else {
        word
    }
}

/// The points of each colour's stones, row by row.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct Stones {
    pub black_stones: Vec<Point>,
    pub white_stones: Vec<Point>,
}

impl From<&Board> for Stones {
    fn from(board: &Board) -> Self {
        let of =
            |wanted| board.stones().filter(|&(_, color)| color == wanted).map(|(point, _)| point).collect();
        Self { black_stones: of(Color::Black), white_stones: of(Color::White) }
    }
}

/// The stones of a position and whose turn it is, and for a node without moves its children.
pub(super) fn position(store: &Store, request: &PositionRequest) -> Result<Value> {
    let Position { board, to_play } = request.resolve(store, &Filter::new())?;
    let mut children = Vec::new();
    if let Some(id) = request.node
        && request.moves.as_deref().is_none_or(str::is_empty)
    {
        for node in store.node(id)?.children {
            children.push(json!({ "node": node, "played": store.played(node)? }));
        }
    }
    let Stones { black_stones, white_stones } = Stones::from(&board);
    Ok(json!({
        "size": [board.size().columns(), board.size().rows()],
        "black_stones": black_stones,
        "white_stones": white_stones,
        "ko": board.ko(),
        "to_play": to_play,
        "children": children,
    }))
}
