//! The answers of `games` and `show`.

use okonomi::{
    Board, Color, Comment, CommentKind, Date, Error, GameEntry, GameId, NodeId, Outcome, Point, Points, Rank,
    Result, Store, Winner,
};
use serde::Serialize;

use super::{CommentLine, Pager, Spot};
use crate::shared::text::{Hex, Text};

#[derive(Debug, Serialize)]
pub struct GameLine {
    pub id: u64,
    pub file: Option<String>,
    pub index: u32,
    pub size: [u8; 2],
    pub black: Option<String>,
    pub white: Option<String>,
    pub black_rank: Option<Text<Rank>>,
    pub white_rank: Option<Text<Rank>>,
    pub event: Option<String>,
    pub komi: Option<f64>,
    pub handicap: Option<u8>,
    pub winner: Option<Text<Winner>>,
    pub result: Option<Text<Outcome>>,
    pub date: Option<Text<Date>>,
    pub source: Option<String>,
    pub moves: u32,
    pub nodes: u32,
    pub root: u64,
    #[serde(flatten)]
    pub stones: Option<Stones>,
}

#[derive(Debug, Serialize)]
pub struct Stones {
    black_stones: Vec<Text<Point>>,
    white_stones: Vec<Text<Point>>,
}

impl Stones {
    pub fn of(board: &Board) -> Self {
        let of = |wanted: Color| {
            board.stones().filter(|&(_, color)| color == wanted).map(|(point, _)| Text(point)).collect()
        };
        Self { black_stones: of(Color::Black), white_stones: of(Color::White) }
    }
}

impl GameLine {
    /// The line, with the stones of a board if there is one.
    pub fn new(entry: GameEntry, board: Option<&Board>) -> Self {
        let info = entry.info;
        Self {
            id: entry.id.0,
            file: entry.file,
            index: entry.index,
            size: [entry.size.columns(), entry.size.rows()],
            black: info.black,
            white: info.white,
            black_rank: info.black_rank.map(Text),
            white_rank: info.white_rank.map(Text),
            event: info.event,
            komi: info.komi.map(Points::to_f64),
            handicap: info.handicap,
            winner: info.outcome.map(|outcome| Text(outcome.winner)),
            result: info.outcome.map(Text),
            date: info.date.map(Text),
            source: entry.source,
            moves: entry.moves,
            nodes: entry.nodes,
            root: entry.root.0,
            stones: board.map(Stones::of),
        }
    }
}

/// Games that are the same game.
#[derive(Debug, Serialize)]
pub struct DuplicateGroup {
    pub games: Vec<GameLine>,
}

impl DuplicateGroup {
    pub fn of(store: &Store, ids: &[GameId]) -> Result<Self> {
        let games = ids.iter().map(|&id| Ok(GameLine::new(store.entry(id)?, None)));
        Ok(Self { games: games.collect::<Result<_>>()? })
    }
}

/// A game at one of its nodes.
#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub game: GameLine,
    pub ko: Option<Text<Point>>,
    pub packed: Text<Hex>,
    /// The texts along the main line.
    pub comments: Vec<String>,
    /// `None` for the board before a move that the root holds.
    pub node: Option<u64>,
    #[serde(rename = "move")]
    pub move_number: u32,
    pub played: Option<Played>,
    pub main_line: bool,
    pub parent: Option<u64>,
    pub children: Vec<u64>,
    pub node_comments: Vec<CommentLine>,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    #[serde(skip)]
    pub board: Board,
}

#[derive(Debug, Serialize)]
pub struct Played {
    pub color: Text<Color>,
    pub point: Text<Spot>,
}

impl Shown {
    pub fn node(store: &Store, id: NodeId, mut pager: Pager) -> Result<Self> {
        let node = store.node(id)?;
        let board = store.board(id)?;
        let entry = store.entry(node.game)?;
        let text = |comment: Comment| Ok(comment.body.text().unwrap_or_default().to_owned());
        let comments = pager.page(store.comments_in(node.game, ..=entry.end, CommentKind::Text)?, text)?;
        let node_comments = store.comments_in(node.game, id..=id, CommentKind::All)?;
        let node_comments = pager.page(node_comments, |comment| Ok(comment.into()))?;
        Ok(Self {
            comments,
            game: GameLine::new(entry, Some(&board)),
            ko: board.ko().map(Text),
            packed: Text(Hex(board.packed().to_vec())),
            node: Some(id.0),
            move_number: node.move_number,
            played: node.played.map(|at| Played { color: Text(at.color), point: Text(Spot(at.point)) }),
            main_line: node.main_line,
            parent: node.parent.map(|parent| parent.0),
            children: node.children.iter().map(|child| child.0).collect(),
            node_comments,
            next_offset: pager.next_offset,
            board,
        })
    }

    /// The main line at a move, or at its end.
    pub fn game(store: &Store, id: GameId, move_number: Option<usize>, pager: Pager) -> Result<Self> {
        let entry = store.entry(id)?;
        let Some(number) = move_number else { return Self::node(store, entry.end, pager) };
        let game = store.game(id)?;
        if let Some(node) = game.node_at_move(number) {
            return Self::node(store, entry.node_id(node.index()), pager);
        }
        let board = game.board_at_move(number).ok_or_else(|| {
            Error::Invalid(format!(
                "game {id} has no move {number}: its main line ends at move {}",
                entry.moves
            ))
        })?;
        let root = Self::node(store, entry.root, pager)?;
        Ok(Self {
            children: vec![entry.root.0],
            game: GameLine::new(entry, Some(&board)),
            ko: None,
            packed: Text(Hex(board.packed().to_vec())),
            node: None,
            move_number: 0,
            played: None,
            node_comments: Vec::new(),
            board,
            ..root
        })
    }
}
