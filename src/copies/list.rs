//! Listing the records of played games.

use std::collections::HashMap;

use super::{Change, Plan, Witness, dispute_the_winner};
use crate::comments::Comment;
use crate::engine::available_threads;
use crate::filter::Filter;
use crate::go::Mark;
use crate::store::{GameId, Result, Store};

/// The records of one played game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Copies {
    /// The one under whose id the game is listed and counted.
    pub lead: GameId,
    /// The others, in order of id.
    pub copies: Vec<GameId>,
}

/// What [`Writer::dedupe`](crate::Writer::dedupe) has done, or would do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DedupeReport {
    /// The played games that gain records, in order of lead.
    pub groups: Vec<Copies>,
    /// The records that counted as games, and are now copies.
    pub linked: u64,
    /// The games, linked now or earlier, whose records name different winners. An edit of `RE` settles that.
    pub disputed: Vec<Copies>,
}

impl Store {
    /// The played games that have several records, among those that a filter keeps. Each has its lead first.
    pub fn duplicates(&self, filter: &Filter) -> Result<Vec<Vec<GameId>>> {
        let mut groups = Vec::new();
        for game in self.kept_games(&filter.clone().records(false)) {
            groups.extend(Some(self.records_of(game?.id())?).filter(|records| records.len() > 1));
        }
        Ok(groups)
    }

    /// What [`Writer::dedupe`](crate::Writer::dedupe) would do. This changes nothing.
    pub fn copies(&self, filter: &Filter) -> Result<DedupeReport> {
        self.dedupe_report(&self.unlinked_copies(filter, available_threads())?, filter)
    }

    /// The links that the rule calls for among the games that a filter keeps.
    pub(super) fn unlinked_copies(&self, filter: &Filter, threads: usize) -> Result<Vec<Change>> {
        let games = self.kept_games(&filter.clone().records(false)).map(|game| Ok(game?.id()));
        let games = games.collect::<Result<Vec<_>>>()?;
        let mut plan = Plan::new(self);
        let is_kept = |lead: GameId| games.binary_search(&lead).is_ok();
        let records = games.iter().map(|&id| self.live_game(id));
        plan.follow_rule(records, is_kept, |_| false, threads)?;
        plan.changes()
    }

    pub(super) fn dedupe_report(&self, changes: &[Change], filter: &Filter) -> Result<DedupeReport> {
        let mut report = DedupeReport::default();
        let mut changed = Vec::new();
        let mut list = |records: Vec<Witness<'_>>| {
            let mut ids = records.iter().map(|witness| witness.record.id());
            let game = ids.next().map(|lead| Copies { lead, copies: ids.collect() });
            report.disputed.extend(game.clone().filter(|_| dispute_the_winner(&records)));
            game
        };
        for change in changes {
            report.groups.extend(list(self.ranked(change.records.iter().copied())?));
            report.linked += change.linked;
            changed.extend(&change.records);
        }
        changed.sort_unstable();
        for records in self.duplicates(filter)? {
            if changed.binary_search(&records[0]).is_err() {
                list(self.witnesses(records)?);
            }
        }
        report.groups.sort_by_key(|game| game.lead);
        report.disputed.sort_by_key(|game| game.lead);
        Ok(report)
    }
}

/// Tells the comments that one record of a game repeats from another.
pub(crate) struct Repeats<'a> {
    store: &'a Store,
    ignores_links: bool,
    /// With the record that said each first.
    said: HashMap<Saying, GameId>,
}

/// A game's lead, a move number, and a text with its marks.
type Saying = (GameId, u32, String, Vec<Mark>);

impl<'a> Repeats<'a> {
    pub fn new(store: &'a Store, filter: &Filter) -> Self {
        Self { store, ignores_links: filter.records, said: HashMap::new() }
    }

    /// A comment from a record, unless another record of its game has said the same at that move.
    pub fn first(&mut self, comment: Comment, move_number: u32) -> Result<Option<Comment>> {
        if let Some((record, text)) = comment.game.zip(comment.body.text()).filter(|_| !self.ignores_links)
            && let Some(part) = self.store.part_of(record)?
        {
            let saying = (part.game.lead(), move_number, text.to_owned(), comment.marks.clone());
            if *self.said.entry(saying).or_insert(record) != record {
                return Ok(None);
            }
        }
        Ok(Some(comment))
    }
}
