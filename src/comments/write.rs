//! Adding, editing and deleting comments, and taking on those of another store so that none comes twice.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::{AddedComment, CommentBody, CommentPlace, Owner};
use crate::store::{
    CommentId, Conflict, Disputed, Error, GameId, History, MergeReport, Result, State, Store, Version, Writer,
};

impl Writer {
    /// Adds a comment, and gives its id. The source, of up to 4,096 bytes, says who is credited; it may be empty.
    ///
    /// ```
    /// use okonomi::{Board, Options, Store, Writer};
    /// use okonomi::comments::CommentPlace;
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let id = writer.add_comment(CommentPlace::Board(&Board::default()), "Conrers first.", "me")?;
    /// writer.edit_comment(id, "Corners first.", None)?;
    /// writer.commit()?;
    /// assert_eq!(Store::open(&folder)?.comment(id)?.body.text(), Some("Corners first."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_comment(
        &self,
        place: CommentPlace<'_>,
        body: impl Into<CommentBody>,
        source: &str,
    ) -> Result<CommentId> {
        let body = body.into();
        self.change(|state| {
            let (place, owner, board) = match place {
                CommentPlace::Board(board) => (None, None, *board),
                CommentPlace::Node(node) => {
                    if node >= state.view.info().next_node {
                        state.finish_segment()?;
                    }
                    let (segment, number) = state.view.locate(node)?;
                    let game = segment.game_of(number)?.id();
                    state.require_not_removing(game)?;
                    let record = state.view.live_game(game)?;
                    let offset = number - record.root();
                    let board = segment.board(number)?;
                    (Some((game, node)), Some(Owner { print: state.print_of(game)?, offset }), board)
                }
            };
            let (tag, body) = body.checked(Some(source))?;
            let history = History::default().continued();
            let versions = history.versions();
            state.add_comment(AddedComment {
                id: CommentId(0),
                versions,
                place,
                owner,
                board,
                tag,
                source,
                body,
            })
        })
    }

    /// Gives an added comment a new body, and a new source if there is one. Its id and its place stay.
    ///
    /// The old text stays on disk until [`Writer::compact`].
    pub fn edit_comment(
        &self,
        id: CommentId,
        body: impl Into<CommentBody>,
        source: Option<&str>,
    ) -> Result<()> {
        let body = body.into();
        let (tag, body) = body.checked(source)?;
        self.change(|state| {
            let store = state.view_with_comment(id)?;
            let old = store.live_comment(id)?;
            let new = AddedComment { tag, body, source: source.unwrap_or(old.source), ..old };
            if new == old { Ok(()) } else { state.add_version(&old, new) }
        })
    }

    /// Deletes an added comment. Its text stays on disk until [`Writer::compact`].
    pub fn delete_comment(&self, id: CommentId) -> Result<()> {
        self.change(|state| {
            let store = state.view_with_comment(id)?;
            let old = store.live_comment(id)?;
            state.add_version(&old, old.emptied())
        })
    }
}

impl State {
    /// Adds a comment under the next id, whatever id it has.
    pub fn add_comment(&mut self, added: AddedComment<'_>) -> Result<CommentId> {
        self.make_room()?;
        let comments = &mut self.builder()?.comments;
        let id = comments.end;
        comments.add(&AddedComment { id, ..added })?;
        Ok(id)
    }

    /// A program may add a comment to every node of a large game, and must not have all of it read each time.
    fn print_of(&mut self, id: GameId) -> Result<u64> {
        let print = match self.last_print {
            Some((last, print)) if last == id => print,
            _ => self.view.live_game(id)?.print()?,
        };
        self.last_print = Some((id, print));
        Ok(print)
    }

    /// Adds a row that takes the place of the comment with its id.
    pub fn revise_comment(&mut self, added: &AddedComment<'_>) -> Result<()> {
        self.make_room()?;
        self.catch_up_if(|builder| builder.comments.has(added.id))?;
        Ok(self.builder()?.comments.add(added)?)
    }

    fn add_version(&mut self, old: &AddedComment<'_>, new: AddedComment<'_>) -> Result<()> {
        let history = old.history().continued();
        self.revise_comment(&AddedComment { versions: history.versions(), ..new })
    }

    /// The view, once it has the last word on a comment.
    pub(super) fn view_with_comment(&mut self, id: CommentId) -> Result<Store> {
        self.catch_up_if(|builder| builder.comments.has(id))?;
        if let Some((game, _)) = self.view.live_comment(id)?.place {
            self.require_not_removing(game).map_err(|_| Error::UnknownComment(id))?;
        }
        Ok(self.view.clone())
    }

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
