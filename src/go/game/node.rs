//! Reading one node of a game.

use std::fmt;

use super::{Extras, Game, NodeIndex, Slot};
use crate::go::{Board, Color, Move, Point, Property, Size};

/// A node of a [`Game`].
#[derive(Clone, Copy)]
pub struct GameNode<'a> {
    pub(super) game: &'a Game,
    pub(super) index: u32,
}

impl<'a> GameNode<'a> {
    /// Its name within the game.
    pub fn index(self) -> NodeIndex {
        NodeIndex(self.index)
    }

    /// Its move, if it has one.
    #[inline]
    pub fn played(self) -> Option<Move> {
        self.slot().played
    }

    /// The points that it sets before its move, row by row; `None` clears a point.
    #[inline]
    pub fn setup(self) -> impl Iterator<Item = (Point, Option<Color>)> + 'a {
        self.extras().into_iter().flat_map(|extras| extras.setup.iter().copied())
    }

    /// Its other properties, by name.
    #[inline]
    pub fn properties(self) -> &'a [Property] {
        self.extras().map_or(&[], |extras| &extras.properties)
    }

    /// The values of one property; none if the node does not have it.
    pub fn values(self, name: &str) -> &'a [String] {
        self.properties().iter().find(|property| property.name() == name).map_or(&[], Property::values)
    }

    /// The text of its comment, `C`. Several values are joined by line breaks; a blank one is no comment.
    pub fn comment(self) -> Option<String> {
        comment_of(self.properties())
    }

    /// The bytes that [`Game::set_data`] gave it; none if it has not.
    #[inline]
    pub fn data(self) -> &'a [u8] {
        self.game.data.get(self.index as usize).map_or(&[], |data| data)
    }

    /// The node before it.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.game.linked(self.slot().parent)
    }

    /// The nodes after it, the one that continues its line first.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), |child| child.next_sibling())
    }

    /// The board after its setup stones and its move, replayed from the root.
    pub fn board(self) -> Board {
        let path: Vec<Self> = self.ancestry().collect();
        let mut board = Board::new(self.game.size);
        for node in path.into_iter().rev() {
            node.apply_setup(&mut board);
            if let Some(played) = node.played() {
                board.execute(played, |_, _| {});
            }
        }
        board
    }

    pub(crate) fn size(self) -> Size {
        self.game.size
    }

    #[inline]
    pub(crate) fn first_child(self) -> Option<Self> {
        self.game.linked(self.slot().first_child)
    }

    #[inline]
    pub(crate) fn next_sibling(self) -> Option<Self> {
        self.game.linked(self.slot().next_sibling)
    }

    #[inline]
    pub(crate) fn has_setup(self) -> bool {
        self.extras().is_some_and(|extras| !extras.setup.is_empty())
    }

    pub(crate) fn apply_setup(self, board: &mut Board) {
        if self.has_setup() {
            board.clear_ko();
            self.setup().for_each(|(point, stone)| board.set_cell(point, stone.map_or(0, Color::cell)));
        }
    }

    /// This node, its parent, and so on to the root.
    pub(crate) fn ancestry(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    #[inline]
    pub(super) fn slot(self) -> &'a Slot {
        &self.game.slots[self.index as usize]
    }

    #[inline]
    pub(super) fn extras(self) -> Option<&'a Extras> {
        self.game.extras.get(self.slot().extras as usize)
    }
}

impl fmt::Debug for GameNode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index)?;
        self.parent().map_or(Ok(()), |parent| write!(f, " after #{}", parent.index))?;
        self.played().map_or(Ok(()), |played| write!(f, " {played}"))?;
        self.setup().try_for_each(|(point, stone)| write!(f, " {point}={stone:?}"))?;
        self.properties()
            .iter()
            .try_for_each(|property| write!(f, " {}{:?}", property.name(), property.values()))?;
        if self.data().is_empty() { Ok(()) } else { write!(f, " and {} bytes", self.data().len()) }
    }
}

/// The comment among a node's properties.
pub(crate) fn comment_of(properties: &[Property]) -> Option<String> {
    let values = properties.iter().find(|property| property.name() == "C")?.values();
    values.iter().any(|value| !is_blank(value)).then(|| values.join("\n"))
}

/// Whether a value of `C` is too empty to make a comment.
pub(crate) fn is_blank(value: &str) -> bool {
    value.trim().is_empty()
}
