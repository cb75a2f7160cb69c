//! Taking on the comments of another store, or of an export, so that none comes twice.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::state::State;
use super::{Conflict, Disputed, MergeReport};
use crate::store::records::{AddedComment, Version};
use crate::store::{CommentId, Result, Store};

impl State {
    /// Takes comments with the places that they would have here. `offers` must give the same ones each time.
    ///
    /// A comment is one that the store has if they share a version, wherever either now is, or else if they say the
    /// same in the same place. The history that prevails then says what it is to be.
    pub fn take_comments<'a, I: Iterator<Item = Result<AddedComment<'a>>>>(
        &mut self,
        offers: impl Fn() -> I,
        report: &mut MergeReport,
    ) -> Result<()> {
        self.finish_builder()?;
        let store = self.view.clone();
        let mut known = KnownComments::new(&store);
        let mut is_paired = Vec::new();
        for theirs in offers() {
            let theirs = theirs?;
            let ours = known.take_by_version(&theirs)?;
            is_paired.push(ours.is_some());
            ours.map_or(Ok(()), |ours| self.reconcile(ours, theirs, report))?;
        }
        for (theirs, _) in offers().zip(is_paired).filter(|&(_, is_paired)| !is_paired) {
            let theirs = theirs?;
            if let Some(ours) = known.take_by_content(&theirs)? {
                self.reconcile(ours, theirs, report)?;
            } else {
                // What is left of a deleted comment comes too, so that an older copy cannot bring it back.
                self.add_comment(theirs)?;
                report.comments += u64::from(!theirs.is_deleted());
            }
        }
        Ok(())
    }

    fn reconcile(
        &mut self,
        ours: AddedComment<'_>,
        theirs: AddedComment<'_>,
        report: &mut MergeReport,
    ) -> Result<()> {
        let [our_history, their_history] = [ours.history(), theirs.history()];
        let prevails = their_history.prevails_over(&our_history);
        if their_history.rivals(&our_history) {
            let [kept, lost] = if prevails { [&theirs, &ours] } else { [&ours, &theirs] }.map(said);
            report.conflicts.extend(Conflict::between(Disputed::Comment { comment: ours.id }, kept, lost));
        }
        let history = our_history.joined(&their_history);
        let mut new = ours;
        if prevails {
            let AddedComment { tag, source, body, .. } = theirs;
            new = AddedComment { tag, source, body, versions: history.versions(), ..new };
            report.deleted_comments += u64::from(new.is_deleted() && !ours.is_deleted());
            report.edited_comments += u64::from(!new.is_deleted() && new.content() != ours.content());
        }
        if ours.place.is_none() && theirs.place.is_some() {
            new = AddedComment { place: theirs.place, owner: theirs.owner, board: theirs.board, ..new };
        }
        if new == ours { Ok(()) } else { self.revise_comment(&new) }
    }
}

fn said(added: &AddedComment<'_>) -> Option<String> {
    match added.tag {
        _ if added.is_deleted() => None,
        "" => Some(String::from_utf8_lossy(added.body).into_owned()),
        tag => Some(format!("{tag}: {}", added.body.escape_ascii())),
    }
}

/// A store's comments, each of which can be taken once. Those on a position are read when it first comes up.
struct KnownComments<'a> {
    store: &'a Store,
    read: HashSet<u64>,
    by_version: HashMap<Version, Vec<CommentId>>,
    /// By a hash of their content.
    by_content: HashMap<u64, Vec<CommentId>>,
    taken: HashSet<CommentId>,
    hasher: RandomState,
}

impl<'a> KnownComments<'a> {
    fn new(store: &'a Store) -> Self {
        let (read, by_version, by_content, taken, hasher) = Default::default();
        Self { store, read, by_version, by_content, taken, hasher }
    }

    /// Equal comments can share a version, so of several it takes one in the same place, and at the same version.
    fn take_by_version(&mut self, added: &AddedComment<'_>) -> Result<Option<AddedComment<'a>>> {
        self.read_position(added.board.key())?;
        let history = added.history();
        let mut found = Vec::new();
        for id in history.versions().iter().filter_map(|version| self.by_version.get(version)).flatten() {
            if !self.taken.contains(id) {
                found.push(self.store.added(*id)?);
            }
        }
        found.retain(|known| known.board.symmetry_to(&added.board).is_some());
        let likeness = |known: &AddedComment<'_>| {
            (known.place == added.place, known.history().newest() == history.newest())
        };
        let best = found.into_iter().rev().max_by_key(likeness);
        self.taken.extend(best.map(|known| known.id));
        Ok(best)
    }

    fn take_by_content(&mut self, added: &AddedComment<'_>) -> Result<Option<AddedComment<'a>>> {
        let alike = self.by_content.entry(self.hasher.hash_one(added.content())).or_default();
        let Some(id) = std::iter::from_fn(|| alike.pop()).find(|&id| self.taken.insert(id)) else {
            return Ok(None);
        };
        Ok(Some(self.store.added(id)?).filter(|known| known.content() == added.content()))
    }

    fn read_position(&mut self, key: u64) -> Result<()> {
        if self.read.contains(&key) {
            return Ok(());
        }
        for placed in self.store.added_with_key(key) {
            let (_, known) = placed?;
            // A position without comments costs nothing to look at again, and so takes no memory.
            self.read.insert(key);
            if known.board.key() != key || !self.store.has_its_game(&known)? {
                continue;
            }
            for &version in known.history().versions() {
                self.by_version.entry(version).or_default().push(known.id);
            }
            if !known.is_deleted() {
                self.by_content.entry(self.hasher.hash_one(known.content())).or_default().push(known.id);
            }
        }
        Ok(())
    }
}
