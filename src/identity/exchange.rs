//! Holding the fates of another store's records against this one's.

use std::collections::{BTreeMap, HashMap};

use super::{Arrivals, Exit, Fate, FateKind};
use crate::filter::{Filter, NodeFilter, Scope};
use crate::games::Origin;
use crate::store::{GameId, MergeReport, Result, State, Store};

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
                let mut prints = vec![last];
                for id in source.records_of(record)?.into_iter().filter(|_| is_removed) {
                    prints.push(source.live_game(id)?.print()?);
                }
                if prints.iter().all(|&other| fate.stamp > theirs.arrival(other)) {
                    barred.extend(prints.into_iter().map(|other| (other, exit)));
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
            if record_there.is_none() {
                self.take_estate(&store, source, print, report)?;
            }
            let (newest, Some(newest_id)) = store.last_version(last)? else { continue };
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

    /// For a record that has left the source. Its edits are in its estate. Its comments have come, so this store
    /// must know the game that they wait for, even if it never had that.
    fn take_estate(
        &mut self,
        store: &Store,
        source: &Store,
        print: u64,
        report: &mut MergeReport,
    ) -> Result<()> {
        let Some(end) = source.fates()?.get(source.last_version(print)?.0) else { return Ok(()) };
        let Some(estate) = &end.estate else { return Ok(()) };
        let home = match store.home_of(print)? {
            None => store.home_by_outline(end)?,
            home => home,
        };
        if let Some((home, log)) = home.zip(estate.log.as_ref()) {
            report.edited_games +=
                u64::from(self.take_edits(home.id, log, home.corrected, &mut report.conflicts)?);
        }
        let (last, record) = store.last_version(print)?;
        let mut fate = store.fates()?.get(last).cloned().unwrap_or(Fate::new(FateKind::Here, 0));
        let ours = fate.estate.get_or_insert_default();
        if record.is_none()
            && fate.kind != FateKind::Removed
            && ours.outline.is_none()
            && estate.outline.is_some()
        {
            ours.outline.clone_from(&estate.outline);
            ours.splits.clone_from(&estate.splits);
            self.add_fate(last, &Fate { is_fleeting: false, ..fate })?;
        }
        Ok(())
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
