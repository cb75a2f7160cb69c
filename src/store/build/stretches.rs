//! Cutting a game into the stretches of nodes that share an entry of the thin index.

use super::replay::{Change, Step};
use crate::go::{Board, Size, ThinKey, Weights};
use crate::store::records::Stretch;

/// Follows a replay.
#[derive(Debug)]
pub(crate) struct Stretches {
    weights: &'static Weights,
    /// The game's root in its segment.
    root: u32,
    thin: ThinKey,
    current: Option<Stretch>,
}

impl Stretches {
    #[inline(always)]
    pub fn new(size: Size, root: u32) -> Self {
        Self { weights: Weights::of(size), root, thin: ThinKey::of(&Board::new(size)), current: None }
    }

    /// Takes each step with its board, and gives the stretch that starts there, if one does.
    #[inline(always)]
    pub fn follow(&mut self, step: Step, board: &Board) -> Option<Stretch> {
        match step.change {
            Change::Nothing => {}
            Change::OneMore(point, color) => {
                if !self.thin.add_stone(self.weights, point, color, board) && self.current.is_some() {
                    return None;
                }
            }
            Change::Other => self.thin = ThinKey::of(board),
        }
        let new = Stretch { key: self.thin.key(), first: self.root + step.node, stones: self.thin.stones() };
        if self.current.is_some_and(|old| old.key == new.key && old.payload() == new.payload()) {
            return None;
        }
        self.current = Some(new);
        self.current
    }
}
