//! What a store knows of the comments of another.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use crate::store::records::{AddedComment, Place, Version};
use crate::store::{CommentId, GameId, Result, Store};

/// What a store's indexes find comments by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Game(GameId),
    /// The key of a board.
    Position(u64),
}

/// A version of a comment on a node, or on some position.
type Placed = (Place, Version);

/// Reads the comments on each game or position once, however many new ones are held against them.
pub(super) struct KnownComments<'a> {
    store: &'a Store,
    read: HashSet<Subject>,
    /// Every version that a comment has had.
    seen: HashSet<Placed>,
    /// The comments that are at each version now.
    holders: HashMap<Placed, Vec<CommentId>>,
    /// By a hash of their content.
    contents: HashMap<u64, Vec<CommentId>>,
    /// The comments that have been given a later version since.
    outdated: HashSet<CommentId>,
    hasher: RandomState,
}

impl<'a> KnownComments<'a> {
    pub fn new(store: &'a Store) -> Self {
        let (read, seen, holders, contents, outdated, hasher) = Default::default();
        Self { store, read, seen, holders, contents, outdated, hasher }
    }

    /// Whether some comment in its place is at its version, or has been.
    pub fn has_seen(&mut self, added: &AddedComment<'_>) -> Result<bool> {
        self.read_subject_of(added)?;
        Ok(self.seen.contains(&(added.place, added.history().newest())))
    }

    /// How many comments in its place are at this version.
    pub fn holders(&mut self, added: &AddedComment<'_>, version: Version) -> Result<usize> {
        self.read_subject_of(added)?;
        Ok(self.holders.get(&(added.place, version)).map_or(0, Vec::len))
    }

    /// Takes one of those, to be brought up to this comment's version.
    pub fn outdate(&mut self, added: &AddedComment<'_>, version: Version) -> Option<CommentId> {
        let id = self.holders.get_mut(&(added.place, version))?.pop()?;
        self.outdated.insert(id);
        self.seen.insert((added.place, added.history().newest()));
        Some(id)
    }

    /// Whether some comment says the same in the same place.
    pub fn has_content(&mut self, added: &AddedComment<'_>) -> Result<bool> {
        self.read_subject_of(added)?;
        let alike = self.contents.get(&self.hasher.hash_one(added.content())).into_iter().flatten();
        match alike.copied().find(|id| !self.outdated.contains(id)) {
            Some(id) => Ok(self.store.live_comment(id)?.content() == added.content()),
            None => Ok(false),
        }
    }

    fn read_subject_of(&mut self, added: &AddedComment<'_>) -> Result<()> {
        let subject = match added.place {
            Some((game, _)) => Subject::Game(game),
            None => Subject::Position(added.board.key()),
        };
        if self.read.contains(&subject) {
            return Ok(());
        }
        let store = self.store;
        match subject {
            Subject::Game(game) => {
                store.all_added_to(game)?.iter().for_each(|known| self.note(subject, known))
            }
            Subject::Position(key) => {
                for placed in store.added_with_key(key) {
                    let (_, known) = placed?;
                    // Others that the key nominates need not be read again either.
                    self.read.insert(subject);
                    if known.place.is_none() && known.board.key() == key {
                        self.note(subject, &known);
                    }
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, subject: Subject, known: &AddedComment<'_>) {
        // A subject without comments costs nothing to look at again, and so takes no memory.
        self.read.insert(subject);
        let history = known.history();
        self.seen.extend(history.versions().iter().map(|&version| (known.place, version)));
        if !known.is_deleted() {
            self.holders.entry((known.place, history.newest())).or_default().push(known.id);
            self.contents.entry(self.hasher.hash_one(known.content())).or_default().push(known.id);
        }
    }
}
