//! Reading a node by its id.

use std::borrow::Cow;

use super::{Details, MoveNumbers};
use crate::go::{Board, Color, Move, Point, Policy, Property, Size};
use crate::store::{GameId, NodeId, Result, Store};

/// A stored node, and its place in its game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// Its id.
    pub id: NodeId,
    /// Its game.
    pub game: GameId,
    /// The number of moves from the root, its own included.
    pub move_number: u32,
    /// Whether it is on the main line.
    pub main_line: bool,
    /// Its move.
    pub played: Option<Move>,
    /// The points that it sets before its move; `None` clears a point.
    pub setup: Vec<(Point, Option<Color>)>,
    /// Its other properties, by name.
    pub properties: Vec<Property>,
    /// The node before it.
    pub parent: Option<NodeId>,
    /// The nodes after it, the one that continues its line first.
    pub children: Vec<NodeId>,
    /// Its parent's other children.
    pub siblings: Vec<NodeId>,
}

impl Store {
    /// The board of a node, in O(1).
    ///
    /// ```
    /// use okonomi::{Color, NodeId, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let board = Store::open(&folder)?.board(NodeId(2))?;
    /// assert_eq!(board.stone("dp".parse()?), Some(Color::White));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn board(&self, id: NodeId) -> Result<Board> {
        match self.shortcut(id) {
            Some(record) => Ok(Board::from_standard_record(record)),
            None => self.any_board(id),
        }
    }

    #[inline(never)]
    fn any_board(&self, id: NodeId) -> Result<Board> {
        let (segment, node) = self.locate(id)?;
        segment.learn_shortcut(node);
        let mut board = Board::default();
        segment.read_board(node, &mut board)?;
        Ok(board)
    }

    #[inline(always)]
    fn shortcut(&self, id: NodeId) -> Option<&[u8; Size::STANDARD.packed_len()]> {
        let number = self.segment_of_node(id)?;
        let segment = &self.segments()[number];
        let node = segment.node_number(id).ok()?;
        if self.0.has_removed && !self.0.amendments.get()?[number].surely_spares(node) {
            return None;
        }
        segment.shortcut(node)
    }

    /// The packed board of a node, as [`Board::packed`] gives it, in O(1). It is borrowed from the mapped
    /// file if the node has its own record, which at stride 1 every node does.
    #[inline]
    pub fn packed(&self, id: NodeId) -> Result<Cow<'_, [u8]>> {
        if let Some(record) = self.shortcut(id) {
            return Ok(Cow::Borrowed(record));
        }
        let (segment, node) = self.locate(id)?;
        segment.learn_shortcut(node);
        Ok(match segment.packed(node)? {
            Some(record) => Cow::Borrowed(record),
            None => Cow::Owned(segment.board(node)?.packed().to_vec()),
        })
    }

    #[cfg(feature = "serde")]
    pub(crate) fn move_number(&self, id: NodeId) -> Result<u32> {
        let (segment, node) = self.locate(id)?;
        Ok(MoveNumbers::default().of(segment.game_of(node)?, node)?)
    }

    /// A node's move, in O(1).
    pub fn played(&self, id: NodeId) -> Result<Option<Move>> {
        let (segment, node) = self.locate(id)?;
        Ok(segment.move_record(node)?.played(segment.game_of(node)?.size()?))
    }

    /// The [data](crate::Game::set_data) that a node had when its game was added, in O(1). It is borrowed from the
    /// mapped file, and is empty for a node without any.
    ///
    /// ```
    /// use okonomi::{Game, NodeIndex, Options, Size, Writer};
    /// use okonomi::games::Origin;
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let mut game = Game::new(Size::STANDARD);
    /// let first = game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
    /// game.set_data(first, b"47%")?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let node = writer.add_with_ids(&game, Origin::new())?.node(first).unwrap();
    /// assert_eq!(writer.snapshot()?.data(node)?, b"47%");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn data(&self, id: NodeId) -> Result<&[u8]> {
        let (segment, node) = self.locate(id)?;
        Ok(segment.data(node)?[1])
    }

    /// The [policy](crate::Game::set_policy) that a node had when its game was added, in O(1).
    pub fn policy(&self, id: NodeId) -> Result<Option<Vec<f32>>> {
        let (segment, node) = self.locate(id)?;
        let Some((policy, _)) = Policy::decode(segment.data(node)?[0]) else { return Ok(None) };
        let game = segment.game_of(node)?;
        Ok(Some(policy.to_vec(game.size()?).ok_or_else(|| game.damaged("a policy does not fit its board"))?))
    }

    /// A node's move, properties and neighbours.
    ///
    /// ```
    /// use okonomi::{GameId, NodeId, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let node = Store::open(&folder)?.node(NodeId(4))?;
    /// assert_eq!((node.game, node.move_number), (GameId(1), 1));
    /// assert_eq!(node.children, [NodeId(5)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn node(&self, id: NodeId) -> Result<Node> {
        let (segment, node) = self.locate(id)?;
        let game = self.live_game(segment.game_of(node)?.id())?;
        let children = |node: u32| -> Result<Vec<NodeId>> {
            let children = game.first_child(node)?.into_iter().chain(game.later_children(node)?);
            Ok(children.map(|child| segment.node_id(child)).collect())
        };
        let parent = game.parent(node)?;
        let Details { setup, properties } = game.details(node)?;
        let mut siblings = parent.map_or(Ok(Vec::new()), children)?;
        siblings.retain(|&sibling| sibling != id);
        Ok(Node {
            id,
            game: game.id(),
            move_number: MoveNumbers::default().of(game, node)?,
            main_line: game.row.main_line().contains(&node),
            played: segment.move_record(node)?.played(game.size()?),
            setup,
            properties,
            parent: parent.map(|parent| segment.node_id(parent)),
            children: children(node)?,
            siblings,
        })
    }
}
