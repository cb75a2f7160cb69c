//! The lines that were played from a position, as one game with variations.

use std::ops::RangeInclusive;

use super::grower::grow;
use crate::go::{Area, Game, Position};
use crate::store::{Cancel, Error, ErrorKind, Filter, Result, Store};

/// Which lines [`Store::tree`] follows, and how far.
///
/// By default it follows every move on the whole board for 20 moves, and keeps the 10,000 most played nodes.
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeQuery {
    pub(super) filter: Filter,
    pub(super) area: Option<Area>,
    pub(super) anchor: Option<[RangeInclusive<u8>; 2]>,
    pub(super) swap_colors: bool,
    pub(super) depth: u32,
    pub(super) min_games: u64,
    pub(super) branches: usize,
    pub(super) max_nodes: usize,
    pub(super) cancel: Cancel,
}

impl Default for TreeQuery {
    fn default() -> Self {
        Self {
            filter: Filter::new(),
            area: None,
            anchor: None,
            swap_colors: false,
            depth: 20,
            min_games: 1,
            branches: usize::MAX,
            max_nodes: Self::USUAL_NODES,
            cancel: Cancel::new(),
        }
    }
}

impl TreeQuery {
    /// The most nodes by default.
    pub const USUAL_NODES: usize = 10_000;
    /// The most nodes that can be asked for.
    pub const MAX_NODES: usize = 200_000;
    /// The most moves in a line that can be asked for.
    pub const MAX_DEPTH: u32 = 1000;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Only the play in this area, whatever the rest of the board has. Each node then takes a search.
    pub fn area(self, area: Area) -> Self {
        Self { area: Some(area), ..self }
    }

    /// Where the area may lie, as in [`PatternQuery::anchor`](crate::PatternQuery::anchor). Without this, an area on a
    /// side also matches in the corners.
    pub fn anchor(self, columns: RangeInclusive<u8>, rows: RangeInclusive<u8>) -> Self {
        Self { anchor: Some([columns, rows]), ..self }
    }

    /// Whether positions also match with their colours exchanged.
    pub fn swap_colors(self, also: bool) -> Self {
        Self { swap_colors: also, ..self }
    }

    /// The most moves in a line, passes included.
    pub fn depth(self, moves: u32) -> Self {
        Self { depth: moves, ..self }
    }

    /// Only the moves that at least this many games have.
    pub fn min_games(self, games: u64) -> Self {
        Self { min_games: games.max(1), ..self }
    }

    /// The most moves from one node.
    pub fn branches(self, moves: usize) -> Self {
        Self { branches: moves, ..self }
    }

    /// The most nodes, the root included. The moves that were played least are left out.
    pub fn max_nodes(self, nodes: usize) -> Self {
        Self { max_nodes: nodes, ..self }
    }

    /// Lets another thread stop the work.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }
}

/// What [`Store::tree`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpeningTree {
    /// The lines, with the most played move first at each node. The root has the position as setup stones.
    pub game: Game,
    /// False if moves were left out to keep to the most nodes.
    pub is_complete: bool,
}

impl Store {
    /// The lines that were played from a position.
    ///
    /// Each node's comment has the games and wins that [`Store::lookup`] gives for its board, or [`Store::search`] for
    /// the area, their first and last year, and the newest of them. A position that a more played line reaches too is
    /// noted as a transposition, and not followed again. On the whole board, only the moves of the player whose turn it
    /// is are followed, unless no game has one. In an area, a pass stands for a move elsewhere.
    ///
    /// ```
    /// use okonomi::{Game, NodeIndex, Options, Position, Size, Store, TreeQuery, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let mut game = Game::new(Size::STANDARD);
    /// game.add_move(NodeIndex::ROOT, "B[dp]".parse()?)?;
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.add(&game)?;
    /// writer.commit()?;
    ///
    /// let tree = Store::open(&folder)?.tree(&Position::default(), &TreeQuery::new().depth(6))?;
    /// let first = tree.game.root().children().next().unwrap();
    /// assert_eq!(first.played().unwrap().name(Size::STANDARD), "Q16");
    /// assert!(first.comment().unwrap().starts_with("1 game"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tree(&self, position: &Position, query: &TreeQuery) -> Result<OpeningTree> {
        for (what, asked, most) in [
            ("nodes", query.max_nodes, TreeQuery::MAX_NODES),
            ("moves deep", query.depth as usize, TreeQuery::MAX_DEPTH as usize),
        ] {
            if asked > most {
                let cause = format!("a tree of {asked} {what} is over the limit of {most}");
                return Err(Error::invalid(ErrorKind::OverLimit, cause));
            }
        }
        if query.anchor.is_some() && query.area.is_none() {
            return Err(Error::invalid(ErrorKind::Conflict, "an anchor is only for a rectangle"));
        }
        grow(self, &query.filter.start_for(&position.board).unwrap_or(*position), query)
    }
}
