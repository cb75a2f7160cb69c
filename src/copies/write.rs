//! Linking records, and keeping each game's row and facts right as its records change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{
    Change, DedupeReport, LinkRow, Plan, Witness, are_apart, best_facts, have_other_players, members,
};
use crate::engine::random_id;
use crate::filter::{Condition, Filter, IdRanges};
use crate::games::GameEntry;
use crate::identity::Arrivals;
use crate::store::{Error, ErrorKind, GameId, Result, State, Store, Writer};

impl Writer {
    /// Links the records of each played game, among the games that a filter keeps. Nothing is removed or rewritten.
    ///
    /// An import and a merge link what they add, so this is for games that came through [`Writer::add`], with
    /// [`Skip::None`](crate::games::Skip::None), or from an older release. [`Store::copies`] says what it would do.
    ///
    /// Identical records are of one game. Others are compared at the last move of the shorter one, which must have
    /// 20 moves and no [data](crate::Game::set_data). Passes and handicap stones are not counted.
    ///
    /// - If both name the same two players and date, and no other winner, their boards may differ in a point for
    ///   every four moves, and in 20 at most.
    /// - Otherwise the boards must be the same there and halfway, under any symmetry. The shorter record then needs
    ///   50 moves for each doubt: other players, another date, another winner, and another length.
    ///
    /// ```
    /// use okonomi::{Color, Filter, Game, Move, NodeIndex, Options, Size, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let mut game = Game::new(Size::STANDARD);
    /// let mut node = NodeIndex::ROOT;
    /// for (point, color) in Size::STANDARD.points().take(30).zip([Color::Black, Color::White].into_iter().cycle()) {
    ///     node = game.add_move(node, Move::new(color, point))?;
    /// }
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let bare = writer.add(&game)?;
    /// game.add_property(NodeIndex::ROOT, "PB", "Ada")?;
    /// let named = writer.add(&game)?;
    ///
    /// assert_eq!(writer.dedupe(&Filter::new())?.linked, 1);
    /// let store = writer.snapshot()?;
    /// assert_eq!((store.info().games, store.info().records), (1, 2));
    /// assert_eq!(store.entry(bare)?.copy_of, Some(named));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dedupe(&self, filter: &Filter) -> Result<DedupeReport> {
        self.change(|state| {
            state.finish_segment()?;
            let before = state.view.clone();
            let changes = before.unlinked_copies(filter, state.settings.threads)?;
            let report = before.dedupe_report(&changes, filter)?;
            if filter.keeps_all_games() {
                state.set_unlinked_end(GameId(0))?;
            }
            state.write_changes(changes)?;
            Ok(report)
        })
    }

    /// Says that the games of these records are one, whatever the rule or an earlier [split](Writer::split) says.
    /// Gives the lead.
    pub fn join(&self, records: &[GameId]) -> Result<GameId> {
        self.change(|state| {
            state.finish_segment()?;
            let before = state.view.clone();
            let [first, _, ..] = *records else {
                return Err(Error::invalid(ErrorKind::Invalid, "a join needs two records or more"));
            };
            for &id in records {
                if before.live_game(id)?.size()? != before.live_game(first)?.size()? {
                    let cause = format!("games {first} and {id} have boards of different sizes");
                    return Err(Error::invalid(ErrorKind::Invalid, cause));
                }
            }
            let mut plan = Plan::new(&before);
            plan.join(records)?;
            state.link(plan)?;
            state.view.lead_of(first)
        })
    }

    /// Says that a record is a game of its own. From then on only a [join](Writer::join) links it to the game that it
    /// leaves, or to one that the rule now takes it for. Gives the leads of those games.
    pub fn split(&self, record: GameId) -> Result<Vec<GameId>> {
        self.change(|state| {
            state.finish_segment()?;
            let before = state.view.clone();
            let own_lead = before.lead_of(record)?;
            let old_splits = before.splits_of(record)?;
            let mut leads = before.games_like(before.live_game(record)?, usize::MAX)?;
            leads.push(own_lead);
            leads.sort_unstable();
            leads.dedup();

            let mut alone = Change { records: vec![record], splits: old_splits.to_vec(), linked: 0 };
            let mut changes = Vec::new();
            let mut left = Vec::new();
            for lead in leads {
                let mut records = before.records_of(lead)?;
                records.retain(|&id| id != record);
                let mut splits = before.splits_of(lead)?.to_vec();
                let is_apart = are_apart(&splits, old_splits);
                if let Some(&other) = records.first().filter(|_| !is_apart) {
                    let split = random_id();
                    splits.push(split);
                    alone.splits.push(split ^ 1);
                    changes.push(Change { records, splits, linked: 0 });
                    left.push(other);
                }
            }
            if !changes.is_empty() {
                changes.push(alone);
            }
            state.write_changes(changes)?;
            left.into_iter().map(|id| state.view.lead_of(id)).collect()
        })
    }
}

impl State {
    /// Links the new records, and those that an older release left, to the games that they are of. Gives how many of
    /// the new ones do not add a game.
    pub fn link_new(&mut self, arrivals: &Arrivals) -> Result<u64> {
        self.finish_builder()?;
        let store = self.view.clone();
        let mut plan = Plan::new(&store);
        for (records, splits) in &arrivals.games {
            let mut homes = Vec::new();
            for &id in records {
                homes.extend(store.current_game(id)?.map(|_| id));
            }
            plan.bind(&homes, splits)?;
        }
        let Some(first) = arrivals.first else { return self.link(plan).map(|()| 0) };
        let old_end = store.link_counts().unlinked_end;
        let unlinked = IdRanges::union([GameId(0)..old_end, first..GameId(u64::MAX)]);
        let unlinked = Filter::new().records(true).with(Condition::Ids(unlinked));
        let is_settled = |id: GameId| (old_end..first).contains(&id);
        let threads = self.settings.threads;
        plan.follow_rule(store.kept_games(&unlinked), |_| true, is_settled, threads)?;
        let changes = plan.changes()?;
        let copies_in = |change: &Change| {
            let new = change.records.iter().filter(|&&id| id >= first).count();
            new.min(change.records.len() - 1) as u64
        };
        let copies = changes.iter().map(copies_in).sum();
        self.set_unlinked_end(GameId(0))?;
        self.write_changes(changes)?;
        Ok(copies)
    }

    /// Takes apart the games here that another store has split. Each of `theirs` is the records here of one of that
    /// store's games, with its splits.
    pub fn take_splits(&mut self, theirs: &[(Vec<GameId>, Vec<u64>)]) -> Result<()> {
        self.finish_builder()?;
        let store = self.view.clone();
        let mut sides: BTreeMap<GameId, BTreeMap<&[u64], Vec<GameId>>> = BTreeMap::new();
        for (records, splits) in theirs.iter().filter(|(_, splits)| !splits.is_empty()) {
            for &id in records {
                sides.entry(store.lead_of(id)?).or_default().entry(splits).or_default().push(id);
            }
        }
        let mut changes = Vec::new();
        for (lead, sides) in sides {
            let known = store.splits_of(lead)?;
            // A split that has been overruled here stays so. Of any other, a side must not keep the other side's half.
            let with_known = |splits: &[u64]| {
                let kept = known
                    .iter()
                    .filter(|&&split| known.contains(&(split ^ 1)) || !splits.contains(&(split ^ 1)));
                Vec::from_iter(BTreeSet::from_iter(kept.chain(splits).copied()))
            };
            let mut rest = Change { records: store.records_of(lead)?, splits: Vec::new(), linked: 0 };
            let mut sides: Vec<_> =
                sides.into_iter().map(|(splits, records)| (with_known(splits), records)).collect();
            let count = changes.len();
            while let Some((splits, its_records)) = sides.pop() {
                let (records, others): (Vec<_>, Vec<_>) =
                    rest.records.iter().partition(|id| its_records.contains(id));
                if sides.iter().any(|(other, _)| are_apart(&splits, other))
                    && !records.is_empty()
                    && !others.is_empty()
                {
                    changes.push(Change { records, splits, linked: 0 });
                    rest.records = others;
                } else {
                    rest.splits = splits;
                }
            }
            changes.extend((changes.len() > count).then_some(rest));
        }
        self.write_changes(changes)
    }

    /// Carries out a plan that was made for the view as it is.
    pub(super) fn link(&mut self, plan: Plan<'_>) -> Result<()> {
        self.write_changes(plan.changes()?)
    }

    pub(super) fn set_unlinked_end(&mut self, end: GameId) -> Result<()> {
        if self.view.link_counts().unlinked_end != end {
            self.builder()?.links.unlinked_end = end;
        }
        Ok(())
    }

    /// Writes the rows of games of the view, and lets the view have them.
    fn write_changes(&mut self, changes: Vec<Change>) -> Result<()> {
        let store = self.view.clone();
        for change in changes {
            self.write_game(&store, change)?;
        }
        self.finish_builder()
    }

    fn write_game(&mut self, store: &Store, Change { records, mut splits, .. }: Change) -> Result<()> {
        let mut were_copies = 0;
        for &id in &records {
            were_copies += u64::from(store.lead_of(id)? != id);
        }
        let ranked = store.ranked(records)?;
        let members = members(&Vec::from_iter(ranked.iter().map(|witness| witness.record)))?;
        splits.sort_unstable();
        let has_other_players = have_other_players(&ranked[1..], &best_facts(&ranked));
        let builder = self.builder()?;
        builder.links.copies = (builder.links.copies + members.len() as u64 - 1).saturating_sub(were_copies);
        builder.link_rows.write(&LinkRow { splits, has_other_players, members }.encode())?;
        self.write_facts(&ranked)
    }

    /// Gives the lead's row the facts of the game, and each copy's row its own. So a filter or a count reads the
    /// facts of a linked game as it does any other's.
    fn write_facts(&mut self, records: &[Witness<'_>]) -> Result<()> {
        let facts = best_facts(records);
        for (rank, Witness { record, info, .. }) in records.iter().enumerate() {
            let info = if rank == 0 { &facts } else { info };
            if GameEntry::of(*record)?.info != *info {
                self.builder()?.restate(*record, info, record.origin()?)?;
            }
        }
        // To combine segments now would pull them from under the records that are still to be written.
        if self.is_full() { self.seal_builder() } else { Ok(()) }
    }

    /// Notes that a record is being edited or removed, so that its game is looked at again.
    pub(crate) fn unsettle(&mut self, id: GameId) -> Result<()> {
        if let Some(part) = self.view.part_of(id)? {
            self.unsettled.insert(part.game.lead(), Arc::clone(&part.game));
        }
        Ok(())
    }

    /// Puts right the games whose records the last segment has edited or removed. An edit leaves the lead as it is.
    pub(crate) fn settle(&mut self) -> Result<()> {
        let store = self.view.clone();
        for game in std::mem::take(&mut self.unsettled).into_values() {
            let mut records = Vec::new();
            for id in game.row.ids() {
                records.extend(store.current_game(id)?.map(|_| id));
            }
            if records.len() == game.row.members.len() {
                self.write_facts(&store.witnesses(records)?)?;
            } else if !records.is_empty() {
                self.write_game(&store, Change { records, splits: game.row.splits.clone(), linked: 0 })?;
            }
        }
        Ok(())
    }
}
