//! What an edit does to a game of the model.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use okonomi::{Game, NodeIndex};

use super::contents::{Contents, Entry, Record};

/// The versions that a note or a property has been through, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History(pub Vec<u64>);

impl History {
    /// Adds a version that nothing else has.
    pub fn continued(mut self) -> Self {
        static VERSIONS: AtomicU64 = AtomicU64::new(0);
        self.0.push(VERSIONS.fetch_add(1, Ordering::Relaxed));
        self
    }

    pub fn has_seen(&self, other: &Self) -> bool {
        other.0.last().is_some_and(|newest| self.0.contains(newest))
    }
}

/// Random games have their information at the root, so no other node changes.
fn set(game: &mut Game, name: &str, values: &[String]) {
    game.remove_property(NodeIndex::ROOT, name);
    values.iter().for_each(|value| game.add_property(NodeIndex::ROOT, name, value).unwrap());
}

impl Contents {
    /// Sets a property of a record, or unsets it, and says whether that was a change. A fact of a linked game also
    /// changes where it was edited before.
    pub fn edit(&mut self, id: usize, name: &'static str, value: Option<&str>) -> bool {
        let records = self.records_of(id);
        let is_shared = records.len() > 1 && !["C", "XY"].contains(&name);
        let mut has_changed = false;
        for other in records {
            let was_edited = self.games[other].edits.contains_key(name);
            if other == id || (is_shared && was_edited) {
                has_changed |= self.games[other].edit(name, value, is_shared && !was_edited);
            }
        }
        has_changed
    }
}

impl Entry {
    fn edit(&mut self, name: &'static str, value: Option<&str>, always: bool) -> bool {
        let mut game = self.record.game.clone();
        set(&mut game, name, value.map(str::to_owned).as_slice());
        if game == self.record.game && !always {
            return false;
        }
        self.earlier.push(std::mem::replace(&mut self.record, Record::new(game)));
        let history = self.edits.remove(name).unwrap_or_default();
        self.edits.insert(name, history.continued());
        true
    }

    /// Takes a property, with its history, from a game that has edited it.
    pub fn take_edit(&mut self, name: &'static str, from: &Self) {
        let mut game = self.record.game.clone();
        set(&mut game, name, from.record.game.root().values(name));
        self.earlier.push(std::mem::replace(&mut self.record, Record::new(game)));
        let theirs = &from.edits[name].0;
        let ours = &mut self.edits.entry(name).or_default().0;
        ours.retain(|version| !theirs.contains(version));
        ours.extend(theirs);
    }

    pub fn is_or_was(&self, other: &Rc<Record>) -> bool {
        self.record.game == other.game || self.shares_original(&Self::of(other))
    }

    /// Whether both were one game, and differ in nothing but what either has edited.
    pub fn shares_original(&self, other: &Self) -> bool {
        let untouched = |entry: &Self| {
            let mut game = entry.record.game.clone();
            self.edits.keys().chain(other.edits.keys()).for_each(|name| set(&mut game, name, &[]));
            game
        };
        self.original.game == other.original.game && untouched(self) == untouched(other)
    }
}
