//! Deciding which games go, once every file has been read: until then, another may turn out to have them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{ChangedFile, FileRecord, Held, ImportEvent, Kind, Reach, Sink, Tie};
use crate::copies::{Line, Lines};
use crate::games::Origin;
use crate::identity::{Arrivals, Exit};
use crate::store::{GameId, Result, Store, stamp_after};

impl Sink<'_> {
    /// Forgets the known files below `roots` that were not met, and takes their games for missing.
    pub fn miss_deleted_files(&mut self, roots: &[PathBuf]) -> Result<()> {
        for file in (0..self.seen.len()).filter(|&file| !self.seen[file]) {
            let folder = self.known.folder(file);
            let path = self.known.path(file).unwrap_or_else(|| PathBuf::from(&*folder.now));
            let Some(root) = roots.iter().find(|root| path.starts_with(root)) else { continue };
            if is_out_of_sight(&path, root, &self.closed) {
                continue;
            }
            self.state.add_file(folder.stored, &FileRecord::gone(self.known.record(file).key))?;
            let held = |id| Held::new(self.known.store.live_game(id)?, Tie::Own);
            let missing = self.known.games_of(file).map(held).collect::<Result<_>>()?;
            self.changes.push(ChangedFile { missing, present: Vec::new(), may_leave: true });
        }
        Ok(())
    }

    /// Takes out the games that have new versions or have left their files, unless another file has them.
    pub fn see_off(&mut self, arrivals: &mut Arrivals) -> Result<BTreeMap<GameId, Exit>> {
        self.state.finish_builder()?;
        let store = self.state.view.clone();
        let mut versions = BTreeMap::new();
        let mut going = BTreeSet::new();
        let mut rewritten = BTreeSet::new();
        for mut change in std::mem::take(&mut self.changes) {
            // A file may be read twice, and two streams may have one name.
            change.missing.retain(|held| held.tie == Tie::Borrowed || !self.kept.contains(&held.id));
            let its_versions = versions_in(&store, &change)?;
            for held in change.missing.iter().filter(|held| held.tie != Tie::Borrowed) {
                if its_versions.contains_key(&held.id) || (change.may_leave && held.tie == Tie::Own) {
                    going.insert(held.id);
                }
                if self.rules.reach == Reach::Files || change.present.iter().any(|present| present.is_new) {
                    rewritten.insert(held.id);
                }
            }
            versions.extend(its_versions);
        }
        self.leave_to_other_files(&store, &mut going)?;
        versions.retain(|_, new| !going.contains(new));
        for (&old, &new) in &versions {
            let origin = store.live_game(new)?.origin()?;
            if new >= self.first_new && origin.source.is_none() {
                self.state
                    .relabel(new, Origin { source: store.live_game(old)?.origin()?.source, ..origin })?;
            }
            if !going.contains(&old) {
                // Another file still has the old version, so the game has both. The new one leads.
                let print = store.live_game(new)?.print()?;
                let last = store.fates()?.arrival(store.live_game(old)?.print()?);
                self.state.note_arrival(&store, print, stamp_after(last))?;
                arrivals.games.push((vec![old, new], Vec::new()));
            }
        }
        let exit = |&id: &GameId| (id, versions.get(&id).map_or(Exit::Left, |&new| Exit::Replaced(new)));
        let exits = going.iter().map(exit).collect();
        self.state.finish_builder()?;
        self.state.depart(&exits)?;
        for id in going {
            let entry = self.known.store.entry(id)?;
            let is_replaced = versions.contains_key(&id) || rewritten.contains(&id);
            *if is_replaced { &mut self.report.replaced } else { &mut self.report.removed } += 1;
            (self.observer)(if is_replaced {
                ImportEvent::Replaced(&entry)
            } else {
                ImportEvent::Removed(&entry)
            });
        }
        Ok(exits)
    }

    /// Lets each game that would go stay as that of a file that has borrowed it.
    fn leave_to_other_files(&mut self, store: &Store, going: &mut BTreeSet<GameId>) -> Result<()> {
        for (id, (file, place)) in std::mem::take(&mut self.in_streams) {
            if going.remove(&id) {
                self.state.relabel(id, file.origin(place, store.live_game(id)?.origin()?.source))?;
            }
        }
        if going.is_empty() {
            return Ok(());
        }
        let by_print = going.iter().map(|&id| Ok((store.live_game(id)?.print()?, id)));
        let mut by_print = by_print.collect::<Result<HashMap<_, _>>>()?;
        let mut borrowers = BTreeMap::new();
        for record in store.file_records(store.segments()) {
            let (folder, record) = record?;
            borrowers.remove(&(folder, record.key));
            if record.borrowed.iter().any(|borrowed| by_print.contains_key(&borrowed.print)) {
                borrowers.insert((folder, record.key), record);
            }
        }
        for ((folder, _), mut record) in borrowers {
            let own_games = record.own_games;
            for borrowed in std::mem::take(&mut record.borrowed) {
                let Some(id) = by_print.remove(&borrowed.print) else {
                    record.borrowed.push(borrowed);
                    continue;
                };
                let source = store.live_game(id)?.origin()?.source;
                let origin =
                    Origin { folder: Some(folder), file: Some(&record.path), index: borrowed.place, source };
                self.state.relabel(id, origin)?;
                going.remove(&id);
                record.own_games = record.own_games.saturating_add(1);
            }
            if record.own_games > own_games {
                self.state.add_file(folder, &record)?;
            }
        }
        Ok(())
    }
}

/// The new version of each missing game that has one: the game that is now in its place, or else another that is new.
fn versions_in(store: &Store, change: &ChangedFile) -> Result<BTreeMap<GameId, GameId>> {
    let line = |id: GameId| Line::stored(store.live_game(id)?);
    let goes_anyway = |held: &Held| change.may_leave && held.tie == Tie::Own;
    let mut versions = BTreeMap::new();
    for held in &change.missing {
        if let Ok(at) = change.present.binary_search_by_key(&held.place, |present| present.place)
            && let new = change.present[at].id
            && new != held.id
            && line(held.id)?.is_followed_by(&line(new)?, goes_anyway(held))?
        {
            versions.insert(held.id, new);
        }
    }
    let mut taken: BTreeSet<_> = versions.values().copied().collect();
    let newcomers = change.present.iter().filter(|present| present.is_new && !taken.contains(&present.id));
    let newcomers: Vec<_> = newcomers.map(|present| present.id).collect();
    let mut lines = Lines::default();
    newcomers.iter().try_for_each(|&id| lines.push(line(id)?))?;
    for held in change.missing.iter().filter(|_| !newcomers.is_empty()) {
        let old = line(held.id)?;
        let is_free = |at: usize| newcomers[at] != held.id && !taken.contains(&newcomers[at]);
        if !versions.contains_key(&held.id)
            && let Some(at) = lines.find(&old, is_free, |new| old.is_followed_by(new, goes_anyway(held)))?
        {
            versions.insert(held.id, newcomers[at]);
            taken.insert(newcomers[at]);
        }
    }
    Ok(versions)
}

/// Whether a file that was not met may still be there: it is `closed`, or lies in a folder or an archive that is, or
/// it is not named as something that is read, or it lies behind a link to a disk that is away.
fn is_out_of_sight(path: &Path, root: &Path, closed: &BTreeSet<PathBuf>) -> bool {
    let is_archive =
        |path: &Path| matches!(Kind::of_name(&path.to_string_lossy()), Some(Kind::Tar | Kind::Zip));
    path.ancestors().take_while(|above| above.starts_with(root)).any(|above| {
        closed.contains(above)
            || (above.is_symlink() && !above.exists())
            || (above != root && above.is_file() && !is_archive(above))
    })
}
