//! Giving each distinct board one id, without a map of all boards.
//!
//! The id of a board is that of the first exported node which has it exactly: the same size, orientation and
//! ko mark. The store's own indexes find that node. A board that only added comments have takes the id of the
//! node that stands in for the first of them.

use std::collections::HashMap;

use crate::copies::Part;
use crate::filter::{Filter, NodeFilter, Scope};
use crate::games::{GameCursor, StoredGame};
use crate::go::{Board, Symmetry, Target};
use crate::positions::Probe;
use crate::store::{NodeId, Result, Store};

/// A search that passes over this many nodes or comments is remembered.
const LONG_SEARCH: usize = 8;
/// The most boards that are remembered: about 20 MiB.
const REMEMBERED: usize = 100_000;

pub(super) struct States<'a> {
    store: &'a Store,
    filter: &'a Filter,
    nodes: NodeFilter<'a>,
    remembered: HashMap<Board, i64>,
}

impl<'a> States<'a> {
    pub fn new(store: &'a Store, filter: &'a Filter) -> Self {
        Self { store, filter, nodes: NodeFilter::new(filter, Scope::Games), remembered: HashMap::new() }
    }

    /// Whether a node of a record is exported.
    pub fn exports(&mut self, game: StoredGame<'a>, node: NodeId) -> Result<bool> {
        if !self.nodes.keeps_node_of(self.store, game, node)? {
            return Ok(false);
        }
        match self.as_copy(game)? {
            Some(part) => {
                self.is_wanted_of_copy(self.store.live_game(game.id())?, part, game.node_number(node)?)
            }
            None => Ok(true),
        }
    }

    /// A record's part, if it is exported as a copy.
    pub fn as_copy(&self, game: StoredGame<'_>) -> Result<Option<&'a Part>> {
        Ok(self.store.part_of(game.id())?.filter(|part| part.is_copy() && !self.filter.records))
    }

    /// Of a copy, only the nodes that its game would lack are exported, those that they follow, and those with comments.
    pub fn is_wanted_of_copy(&self, copy: StoredGame<'_>, part: &Part, node: u32) -> Result<bool> {
        let adds = !part.is_covered() && !self.filter.main_line && part.adds_at(copy, node)?;
        Ok(adds || copy.has_comment(node)?)
    }

    /// Starts to bring into the cache what a search for a board will read first.
    pub fn prefetch(&self, target: &Target<'_>) -> Result<()> {
        for segment in self.store.segments() {
            segment.seek_position(&mut Probe::new(*target))?;
        }
        Ok(())
    }

    /// The id of the board of an exported node.
    pub fn of_node(&mut self, target: &Target<'_>, node: NodeId) -> Result<i64> {
        for segment in self.store.segments() {
            let Some(first) = segment.nominees(&mut Probe::new(*target))?.next() else {
                continue;
            };
            // Nine nodes in ten are the first with their key.
            if segment.node_id(first?) == node {
                return Ok(node.0 as i64);
            }
            break;
        }
        self.search(target, node.0 as i64)
    }

    /// The id of the board of a row of `Node` with the id `own`, which has the board if no other does.
    pub fn search(&mut self, target: &Target<'_>, own: i64) -> Result<i64> {
        if let Some(&id) = self.remembered.get(target.board) {
            return Ok(id);
        }
        let mut passed = 0;
        let id = match self.first_node(target, &mut passed)? {
            Some(id) => id,
            None => self.first_added(target, &mut passed)?.unwrap_or(own),
        };
        if passed >= LONG_SEARCH {
            if self.remembered.len() == REMEMBERED {
                self.remembered.clear();
            }
            self.remembered.insert(*target.board, id);
        }
        Ok(id)
    }

    fn first_node(&mut self, target: &Target<'_>, passed: &mut usize) -> Result<Option<i64>> {
        let own_symmetries: Vec<Symmetry> = target.symmetries_from(target.board).collect();
        for segment in self.store.segments() {
            let occurrences = segment.occurrences(target)?;
            let mut games = GameCursor::new(segment);
            for number in 0..occurrences.len() {
                let (found, id) =
                    occurrences.get(segment, number).map(|found| (found, segment.node_id(found.node)))?;
                if own_symmetries.contains(&found.symmetry)
                    && self.exports(games.game_of(found.node)?, id)?
                    && segment.board(found.node)? == *target.board
                {
                    return Ok(Some(id.0 as i64));
                }
                *passed += 1;
            }
        }
        Ok(None)
    }

    fn first_added(&self, target: &Target<'_>, passed: &mut usize) -> Result<Option<i64>> {
        for placed in self.store.added_with_key(target.key()) {
            let ((segment, offset), added) = placed?;
            if added.board == *target.board && self.store.keeps_added(self.filter, &added)? {
                return Ok(Some(self.stand_in(segment, offset)));
            }
            *passed += 1;
        }
        Ok(None)
    }

    /// The id for a row of `Node` that holds nothing but the comment at this offset of a segment. It is negative,
    /// so no real node has it.
    pub fn stand_in(&self, segment: usize, offset: usize) -> i64 {
        let before: i64 =
            self.store.segments()[..segment].iter().map(|segment| segment.added_len() as i64).sum();
        -1 - before - offset as i64
    }
}
