//! Adding, editing and deleting comments.

use super::Writer;
use super::state::State;
use crate::go::Board;
use crate::store::records::{AddedComment, History, Owner};
use crate::store::{CommentBody, CommentId, CommentPlace, Error, GameId, NodeId, Result, Store};

impl Writer {
    /// Adds a comment, and gives its id. The source, of up to 4,096 bytes, says who is credited; it may be empty.
    ///
    /// ```
    /// use okonomi::{Board, CommentPlace, Options, Store, Writer};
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

    /// Adds a comment to a node, as [`Writer::add_comment`] does.
    pub fn comment_on_node(&self, node: NodeId, body: impl Into<CommentBody>, source: &str) -> Result<()> {
        self.add_comment(CommentPlace::Node(node), body, source).map(drop)
    }

    /// Adds a comment to a position, whether or not any game has it, as [`Writer::add_comment`] does.
    pub fn comment_on_board(&self, board: &Board, body: impl Into<CommentBody>, source: &str) -> Result<()> {
        self.add_comment(CommentPlace::Board(board), body, source).map(drop)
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
        self.catch_up_with_comment(added.id)?;
        Ok(self.builder()?.comments.add(added)?)
    }

    fn add_version(&mut self, old: &AddedComment<'_>, new: AddedComment<'_>) -> Result<()> {
        let history = old.history().continued();
        self.revise_comment(&AddedComment { versions: history.versions(), ..new })
    }

    /// The view, once it has the last word on a comment.
    pub(super) fn view_with_comment(&mut self, id: CommentId) -> Result<Store> {
        self.catch_up_with_comment(id)?;
        if let Some((game, _)) = self.view.live_comment(id)?.place {
            self.require_not_removing(game).map_err(|_| Error::UnknownComment(id))?;
        }
        Ok(self.view.clone())
    }

    fn catch_up_with_comment(&mut self, id: CommentId) -> Result<()> {
        if self.builder.as_ref().is_some_and(|builder| builder.comments.has(id)) {
            self.finish_segment()?;
        }
        Ok(())
    }
}
