//! Deciding which games become one, before anything is written.

use std::collections::HashMap;

use super::{Line, are_apart};
use crate::games::StoredGame;
use crate::store::{GameId, Result, Store, for_each_game};

/// A record is compared with the leads of at most this many games that it is like. Of many copies, each then
/// finds the same first few.
const MAX_ALIKE: usize = 8;

/// Games of one snapshot, on their way to being linked.
pub(super) struct Plan<'a> {
    store: &'a Store,
    /// For the lead of each game that has been met, its place in `drafts`.
    places: HashMap<GameId, usize>,
    /// One that has gone into another is left without games.
    drafts: Vec<Draft>,
}

/// A played game as it is to be.
#[derive(Default)]
struct Draft {
    /// The leads of the games that it is made of.
    games: Vec<GameId>,
    splits: Vec<u64>,
    /// Which of those stands for it before the rule. So a record that is like two different games does not make
    /// them one.
    best: Option<GameId>,
    /// Whether it has a record that has been kept as a game of its own so far.
    is_settled: bool,
}

impl Draft {
    fn add_splits(&mut self, splits: &[u64]) {
        self.splits.extend(splits);
        self.splits.sort_unstable();
        self.splits.dedup();
    }
}

impl<'a> Plan<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, places: HashMap::new(), drafts: Vec::new() }
    }

    /// Makes the games of some records one whatever the rule says, but for those that have been split apart.
    /// The game also gets these splits.
    pub fn bind(&mut self, records: &[GameId], splits: &[u64]) -> Result<()> {
        self.unite_all(records, splits, |a, b| !are_apart(&a.splits, &b.splits))
    }

    /// Makes them one even if they have been split apart.
    pub(super) fn join(&mut self, records: &[GameId]) -> Result<()> {
        self.unite_all(records, &[], |_, _| true)
    }

    fn unite_all(
        &mut self,
        records: &[GameId],
        splits: &[u64],
        may: fn(&Draft, &Draft) -> bool,
    ) -> Result<()> {
        let Some(&first) = records.first() else { return Ok(()) };
        let size = self.store.live_game(first)?.size()?;
        let place = self.place(first)?;
        self.drafts[place].add_splits(splits);
        for &id in records {
            let ours = self.place(first)?;
            let theirs = self.place(id)?;
            let has_the_size = self.store.live_game(id)?.size()? == size;
            if ours != theirs && has_the_size && may(&self.drafts[ours], &self.drafts[theirs]) {
                self.unite(ours, theirs)?;
            }
        }
        Ok(())
    }

    /// Puts each of some records that is no copy to the rule. `may_take` is asked about the lead of each game that it
    /// is like. Two games that both have a record that `is_settled` stay two.
    pub fn follow_rule(
        &mut self,
        records: impl Iterator<Item = Result<StoredGame<'a>>>,
        may_take: impl Fn(GameId) -> bool,
        is_settled: impl Fn(GameId) -> bool,
        threads: usize,
    ) -> Result<()> {
        let store = self.store;
        for draft in &mut self.drafts {
            for &lead in &draft.games {
                draft.is_settled |= store.records_of(lead)?.into_iter().any(&is_settled);
            }
        }
        let alike = |record: StoredGame<'_>| match store.part_of(record.id())? {
            Some(part) if part.is_copy() => Ok(Vec::new()),
            _ => store.games_like(record, MAX_ALIKE),
        };
        for_each_game(records, threads, alike, |record, alike| {
            for lead in alike?.into_iter().filter(|&lead| may_take(lead)) {
                let pair = [record.id(), lead];
                for id in pair {
                    if !self.places.contains_key(&id) {
                        let place = self.place(id)?;
                        self.drafts[place].is_settled = store.records_of(id)?.into_iter().any(&is_settled);
                    }
                }
                let [ours, theirs] = pair.map(|id| self.places[&id]);
                if ours != theirs && self.are_one(&self.drafts[ours], &self.drafts[theirs], pair)? {
                    self.unite(ours, theirs)?;
                }
            }
            Ok(())
        })
    }

    /// Whether two drafts are one game, given that the rule has taken a pair of their records for one.
    fn are_one(&self, a: &Draft, b: &Draft, pair: [GameId; 2]) -> Result<bool> {
        if (a.is_settled && b.is_settled) || are_apart(&a.splits, &b.splits) {
            return Ok(false);
        }
        match a.best.zip(b.best) {
            Some((a, b)) if [a, b] != pair => {
                Line::stored(self.store.live_game(a)?)?.is_same_play(&Line::stored(self.store.live_game(b)?)?)
            }
            _ => Ok(true),
        }
    }

    /// The place of the draft of a record's game.
    fn place(&mut self, record: GameId) -> Result<usize> {
        let lead = self.store.lead_of(record)?;
        if let Some(&place) = self.places.get(&lead) {
            return Ok(place);
        }
        let splits = self.store.splits_of(lead)?.to_vec();
        self.places.insert(lead, self.drafts.len());
        self.drafts.push(Draft { games: vec![lead], splits, best: Some(lead), is_settled: false });
        Ok(self.drafts.len() - 1)
    }

    fn unite(&mut self, a: usize, b: usize) -> Result<()> {
        let mut places = [a, b];
        places.sort_by_key(|&place| self.drafts[place].games.len());
        let [smaller, larger] = places;
        let taken = std::mem::take(&mut self.drafts[smaller]);
        self.places.extend(taken.games.iter().map(|&lead| (lead, larger)));
        let draft = &mut self.drafts[larger];
        draft.best = Some(self.store.ranked(draft.best.into_iter().chain(taken.best))?[0].record.id());
        draft.games.extend(taken.games);
        draft.add_splits(&taken.splits);
        draft.is_settled |= taken.is_settled;
        Ok(())
    }

    /// The games that differ from what the store has.
    pub(super) fn changes(self) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for draft in self.drafts {
            let Some(&first) = draft.games.first() else { continue };
            if draft.games.len() > 1 || draft.splits.len() > self.store.splits_of(first)?.len() {
                let mut records = Vec::new();
                for &lead in &draft.games {
                    records.extend(self.store.records_of(lead)?);
                }
                let linked = draft.games.len() as u64 - 1;
                changes.push(Change { records, splits: draft.splits, linked });
            }
        }
        Ok(changes)
    }
}

/// A played game whose row is to be written.
pub(super) struct Change {
    /// In any order.
    pub records: Vec<GameId>,
    pub splits: Vec<u64>,
    /// How many fewer games the store has for it.
    pub linked: u64,
}
