//! What an import does to the model.

use std::collections::{BTreeMap, BTreeSet};

use okonomi::{Query, Skip, Store};

use super::contents::{Changes, Contents, File, Note, Provenance};

impl Contents {
    /// Also gives the notes of the games that were replaced, for [`Contents::follow_notes`].
    pub fn import(
        &mut self,
        files: &[File],
        source: Option<&'static str>,
        skip: Skip,
        replace: bool,
    ) -> (Changes, Vec<Note>) {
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
            let game = |id: usize| &before.games[id].record.game;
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
        let mut orphans = Vec::new();
        for &id in &outdated {
            self.games[id].removed = true;
            changes.replaced += 1;
            orphans.extend(
                self.notes.iter().filter(|note| note.place.is_some_and(|(game, _)| game == id)).cloned(),
            );
        }
        for (record, from, of) in duplicates {
            if outdated.contains(&of) && self.twin(record, skip, |_| true).is_none() {
                self.add(record, from, &mut changes);
            } else {
                changes.duplicates += 1;
            }
        }
        (changes, orphans)
    }

    /// Adds the notes of replaced games where the store has put them. Which new game is an old one's heir is the
    /// store's to judge, but each note must be there, and on the stones that it was written for.
    pub fn follow_notes(&mut self, orphans: Vec<Note>, store: &Store) {
        for orphan in orphans {
            let is_live = |note: &&Note| note.place.is_none_or(|(game, _)| !self.games[game].removed);
            let has_the_stones = |note: &&Note| {
                (note.board.size, &note.board.cells) == (orphan.board.size, &orphan.board.cells)
            };
            let earlier = self.notes.iter().filter(is_live).filter(has_the_stones).count();
            let matches = store.lookup(&orphan.board.to_board(), &Query::new().symmetry(false)).unwrap();
            let comment = matches.comments().nth(earlier).expect("a comment is lost").unwrap();
            assert_eq!(
                (&comment.body, comment.source.as_deref().unwrap_or("")),
                (&orphan.body, orphan.source)
            );
            let place = comment.node.map(|node| self.locate(node.0 as usize).unwrap());
            let (old_game, _) = orphan.place.unwrap();
            let is_still_stored =
                self.twin(&self.games[old_game].record, Skip::Identical, |_| true).is_some();
            assert!(place.is_some() || !is_still_stored, "a comment has left a game that only moved");
            let board =
                place.map_or(&orphan.board, |(game, node)| &self.games[game].record.nodes[node].board);
            self.notes.push(Note { place, board: board.clone(), ..orphan });
        }
    }
}
