//! Holding the fates of another store's records against this one's.

use std::collections::{BTreeMap, HashMap};

use super::{Arrivals, Exit, Fate, FateKind};
use crate::store::segment_filter::Scope;
use crate::store::{Filter, GameId, MergeReport, NodeFilter, Origin, Result, State, Store};

impl Store {
    /// The prints that a merge must not bring here, each with how it went. A record that has gone bars itself, unless
    /// it has come back there since. If its whole game has gone, it also bars the version that the source had of it by
    /// then, and if that was on purpose, the copies.
    pub(crate) fn barred_from(&self, source: &Store) -> Result<HashMap<u64, Exit>> {
        let theirs = source.fates()?;
        let mut barred = HashMap::new();
        for (&print, fate) in self.fates()?.0.iter().filter(|(_, fate)| fate.kind.is_gone()) {
            let end = self.fates()?.get(self.last_version(print)?.0);
            let is_removed = end.is_some_and(|end| end.kind == FateKind::Removed);
            let exit = if is_removed { Exit::Removed } else { Exit::Left };
            let is_restored = theirs.get(print).is_some_and(|it| it.kind == FateKind::Restored);
            if fate.stamp > theirs.arrival(print) || (fate.kind == FateKind::Removed && !is_restored) {
                barred.insert(print, exit);
            } else {
                continue;
            }
            let (last, Some(record)) = source.last_version(print)? else { continue };
            if fate.heir.is_none() && self.home_of(print)?.is_none() {
                for id in source.records_of(record)? {
                    let other = source.live_game(id)?.print()?;
                    if (other == last || is_removed) && fate.stamp > theirs.arrival(other) {
                        barred.entry(other).or_insert(exit);
                    }
                }
            }
        }
        Ok(barred)
    }

    /// The records that a filter keeps, and that a merge would not take to another store since they have gone from there.
    pub(crate) fn gone_from(&self, source: &Store, filter: &Filter) -> Result<BTreeMap<GameId, Exit>> {
        let mut filter = NodeFilter::new(filter, Scope::Records);
        let mut exits = BTreeMap::new();
        for (print, exit) in source.barred_from(self)? {
            // One that has a new version there has not gone.
            if source.last_version(print)?.1.is_none() {
                for id in self.all_with_print(print) {
                    let id = id?;
                    exits.extend(filter.keeps(self, self.place_in(id, 0)?)?.then_some((id, exit)));
                }
            }
        }
        Ok(exits)
    }
}

impl State {
    /// Takes on what the source knows of versions, now that its records are here. Gives the records that this outdates.
    pub fn take_fates(
        &mut self,
        source: &Store,
        arrivals: &mut Arrivals,
        report: &mut MergeReport,
    ) -> Result<BTreeMap<GameId, Exit>> {
        self.finish_builder()?;
        let store = self.view.clone();
        let mut exits = BTreeMap::new();
        for (&print, theirs) in &source.fates()?.0 {
            let ours = store.fates()?.get(print);
            let is_news = ours.is_none_or(|ours| theirs.stamp > ours.stamp);
            let (last, record_there) = source.last_version(print)?;
            let (newest, Some(newest_id)) = store.last_version(last)? else { continue };
            if record_there.is_none() {
                // The edits of a record that has left are in its estate.
                if let Some(log) = theirs.estate.as_ref().and_then(|estate| estate.log.as_ref()) {
                    let corrected = store.fates()?.arrival(newest);
                    report.edited_games +=
                        u64::from(self.take_edits(newest_id, log, corrected, &mut report.conflicts)?);
                }
            }
            if newest == print {
                if !theirs.kind.is_gone() && is_news {
                    let estate = ours.and_then(|ours| ours.estate.clone());
                    self.add_fate(print, &Fate { estate, ..Fate::new(theirs.kind, theirs.stamp) })?;
                }
                continue;
            }
            match store.last_version(print)? {
                _ if last == print => {}
                (own, Some(old)) if own == print && is_news => {
                    exits.insert(old, Exit::Outdated(newest_id, theirs.stamp));
                    self.take_place(&store, newest_id, old)?;
                }
                // Each store has made a version of its own, and the game keeps both.
                (_, Some(rival)) => arrivals.games.push((vec![rival, newest_id], Vec::new())),
                (_, None) if is_news => {
                    let estate = ours.and_then(|ours| ours.estate.clone());
                    let fate =
                        Fate { heir: Some(newest), estate, ..Fate::new(FateKind::Outdated, theirs.stamp) };
                    self.add_fate(print, &fate)?;
                }
                (_, None) => {}
            }
        }
        // No record goes for the sake of one that goes too.
        let going: Vec<_> = exits.keys().copied().collect();
        exits.retain(|_, exit| !matches!(exit, Exit::Outdated(heir, _) if going.binary_search(heir).is_ok()));
        Ok(exits)
    }

    /// Lets a version from another store stand for the file here that has the old one.
    fn take_place(&mut self, store: &Store, new: GameId, old: GameId) -> Result<()> {
        let [origin, old_origin] = [store.live_game(new)?.origin()?, store.live_game(old)?.origin()?];
        if origin.folder.is_none() && old_origin.folder.is_some() {
            self.relabel(new, Origin { source: origin.source, ..old_origin })?;
        }
        Ok(())
    }
}
