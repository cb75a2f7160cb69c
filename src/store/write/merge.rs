//! Adding the contents of another store.

use std::collections::HashMap;

use super::known_comments::KnownComments;
use super::state::State;
use super::{Skip, Writer};
use crate::store::build::{Prepared, for_each_prepared};
use crate::store::segment::StoredGame;
use crate::store::{Filter, GameId, NodeId, Result, Store};

/// What [`Writer::merge`] added, and how ids moved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MergeReport {
    /// Games added.
    pub games: u64,
    /// Their nodes.
    pub nodes: u64,
    /// Games left out because the store has them.
    pub duplicates: u64,
    /// Comments added, other than those in the games' records.
    pub comments: u64,
    /// Explored positions added or replaced.
    #[cfg_attr(feature = "serde", serde(rename = "explored_positions"))]
    pub values: u64,
    /// The games added, in order. If none was left out, this is one shift.
    pub moved: Vec<MovedIds>,
}

/// Neighbouring games of the source store, whose ids all moved by the same amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MovedIds {
    /// The first game's id in the source.
    pub from_game: GameId,
    /// Its id now.
    pub to_game: GameId,
    /// How many games.
    pub games: u64,
    /// The first node's id in the source.
    pub from_node: NodeId,
    /// Its id now.
    pub to_node: NodeId,
    /// How many nodes.
    pub nodes: u64,
}

impl MergeReport {
    /// The new id of a game of the source, if it was added.
    pub fn game(&self, old: GameId) -> Option<GameId> {
        let run = self.moved[..self.moved.partition_point(|run| run.from_game <= old)].last()?;
        Some(old.0 - run.from_game.0)
            .filter(|&offset| offset < run.games)
            .map(|offset| GameId(run.to_game.0 + offset))
    }

    /// The new id of a node of the source, if it was added.
    pub fn node(&self, old: NodeId) -> Option<NodeId> {
        let run = self.moved[..self.moved.partition_point(|run| run.from_node <= old)].last()?;
        Some(old.0 - run.from_node.0)
            .filter(|&offset| offset < run.nodes)
            .map(|offset| NodeId(run.to_node.0 + offset))
    }

    /// Records one more game.
    pub(crate) fn push(&mut self, from: (GameId, NodeId), to: (GameId, NodeId), nodes: u64) {
        self.games += 1;
        self.nodes += nodes;
        match self.moved.last_mut() {
            Some(run)
                if (run.from_game.0 + run.games, run.from_node.0 + run.nodes) == (from.0.0, from.1.0) =>
            {
                run.games += 1;
                run.nodes += nodes;
            }
            _ => {
                let (from_game, from_node) = from;
                let (to_game, to_node) = to;
                self.moved.push(MovedIds { from_game, to_game, games: 1, from_node, to_node, nodes });
            }
        }
    }
}

impl Writer {
    /// Adds the games of another store that a filter keeps, with their comments. This store's ids stay.
    ///
    /// Comments on positions and explored positions belong to no game, and come only if the filter has no
    /// condition on games, though such a comment also meets a condition on its own source. The source's value
    /// wins. Unless `skip` is [`Skip::None`], comments that this store
    /// has are left out, and those added to a duplicate go to the identical game here.
    pub fn merge(&self, source: &Store, filter: &Filter, skip: Skip) -> Result<MergeReport> {
        let mut report = self.change(|state| state.merge(source, filter, skip))?;
        if filter.keeps_all_games() {
            for entry in source.values() {
                let (position, value) = entry.inspect_err(|_| self.fail())?;
                self.put(&position, value)?;
                report.values += 1;
            }
        }
        Ok(report)
    }
}

impl State {
    fn merge(&mut self, source: &Store, filter: &Filter, skip: Skip) -> Result<MergeReport> {
        let mut report = MergeReport::default();
        // For each game that has added comments, the game here that stands for it.
        let mut homes = HashMap::new();
        let threads = self.settings.threads;
        let add = |game: StoredGame<'_>, prepared: Result<Option<Prepared>>| {
            let Some(prepared) = prepared? else { return Ok(()) };
            let has_added = !source.added_to(game.id())?.is_empty();
            // Added comments need the very same nodes to go to.
            let skip = if has_added && skip == Skip::SameMoves { Skip::Identical } else { skip };
            let root = game.segment.node_id(game.root());
            let home = match self.duplicate_of(&prepared, skip)? {
                Some(twin) => {
                    report.duplicates += 1;
                    twin
                }
                None => {
                    let added = self.add(&prepared, game.origin()?)?;
                    report.push((game.id(), root), added, prepared.node_count().into());
                    added.0
                }
            };
            if has_added {
                homes.insert(game.id(), (home, root));
            }
            Ok(())
        };
        for_each_prepared(source.kept_games(filter), |_| true, filter.main_line, threads, add)?;

        self.finish_segment()?;
        let before = self.view.clone();
        let mut known = KnownComments::new(&before);
        // A game's added comments come with it, whatever their own source.
        let on_games = Filter::new().main_line(filter.main_line);
        for added in source.kept_added(&on_games) {
            let mut added = added?;
            match added.place {
                None if source.keeps_added(filter, &added)? => {}
                None => continue,
                Some((game, node)) => {
                    let Some(&(home, old_root)) = homes.get(&game) else { continue };
                    let stored = before.any_game(home)?;
                    let offset = node.0.wrapping_sub(old_root.0).min(stored.row.nodes().len() as u64 - 1);
                    added.place = Some((home, stored.segment.node_id(stored.root() + offset as u32)));
                }
            }
            if skip == Skip::None || !known.contains(&added)? {
                self.add_comment(&added)?;
                report.comments += 1;
            }
        }
        Ok(report)
    }
}
