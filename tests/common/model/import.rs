//! What an import does to the model.

use std::collections::{BTreeMap, BTreeSet};

use okonomi::Skip;

use super::contents::{Changes, Contents, File, Provenance};

impl Contents {
    /// The notes and edits of the games that are replaced are left to [`Contents::follow_heirs`].
    pub fn import(
        &mut self,
        files: &[File],
        source: Option<&'static str>,
        skip: Skip,
        replace: bool,
    ) -> Changes {
        let before = self.clone();
        // The stored games of a name, each with its place.
        let stored = |name: &str| -> BTreeMap<usize, u32> {
            let is_its = |from: &Provenance| replace && (from.file, from.source) == (Some(name), source);
            before
                .live()
                .filter(|(_, game)| is_its(&game.from))
                .map(|(id, game)| (id, game.from.index))
                .collect()
        };
        let namesakes = |name: &str| {
            let stored = stored(name);
            let game = |id: usize| &before.games[id].original.game;
            let is_new_in = |place: u32, id: usize| {
                !stored.range(..id).any(|(&earlier, &at)| at == place && game(earlier) == game(id))
            };
            let versions =
                |place: u32| stored.iter().filter(|&(&id, &at)| at == place && is_new_in(at, id)).count();
            stored.values().map(|&place| versions(place)).max().unwrap_or(0)
        };
        let is_whole = |file: &File| !file.games.is_empty() && file.games.iter().all(Option::is_some);

        let mut changes = Changes::default();
        let mut unchanged = BTreeSet::new();
        let mut duplicates = Vec::new();
        for (number, file) in files.iter().enumerate() {
            let old = stored(file.name);
            let mut changed = Vec::new();
            let mut end = old.values().max().map_or(0, |last| last + 1);
            for (place, record) in (0..).zip(&file.games) {
                let Some(record) = record else { continue };
                end = end.max(place + 1);
                match self.twin(record, Skip::Identical, |id| old.get(&id) == Some(&place)) {
                    Some(id) => {
                        unchanged.insert(id);
                        changes.duplicates += 1;
                    }
                    None => changed.push((place, record)),
                }
            }
            let is_first = !files[..number].iter().any(|other| other.name == file.name && is_whole(other));
            let mut going: BTreeSet<usize> = BTreeSet::new();
            if is_whole(file) && is_first && namesakes(file.name) == 1 {
                going.extend(old.keys().filter(|id| !unchanged.contains(*id)));
            }
            for (mut index, record) in changed {
                if !is_whole(file) && self.twin(record, Skip::Identical, |id| old.contains_key(&id)).is_some()
                {
                    changes.duplicates += 1;
                    continue;
                }
                if !is_whole(file) && old.values().any(|&place| place == index) {
                    index = end;
                    end += 1;
                }
                let from = Provenance { file: Some(file.name), index, source };
                match self.twin(record, skip, |_| true).filter(|id| !going.remove(id)) {
                    Some(of) => duplicates.push((record, from, of)),
                    None => drop(self.add(record, from, &mut changes)),
                }
            }
        }

        let mut outdated = BTreeSet::new();
        for name in files.iter().map(|file| file.name) {
            let read: Vec<_> = files.iter().filter(|file| file.name == name).collect();
            if read.iter().all(|file| is_whole(file)) && read.len() >= namesakes(name) {
                outdated.extend(stored(name).into_keys().filter(|id| !unchanged.contains(id)));
            }
        }
        for &id in &outdated {
            self.games[id].removed = true;
            changes.replaced += 1;
        }
        for (record, from, of) in duplicates {
            if outdated.contains(&of) && self.twin(record, skip, |_| true).is_none() {
                self.add(record, from, &mut changes);
            } else {
                changes.duplicates += 1;
            }
        }
        changes
    }
}
