//! The one writer of a store.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::{Error, GameId, GameIds, Layout, Options, Result, State, Store};
use crate::engine::StagedStore;
use crate::filter::Filter;
use crate::games::{Origin, Prepared};
use crate::go::Game;
use crate::values::Keeper;

/// Changes a store. There is one at a time, and any number of threads can share it.
///
/// Nothing is seen by readers or survives a crash until [`Writer::commit`]. Dropping a writer discards what
/// it has not committed. After an [`Error::Storage`] or a panic in its work it refuses all further work; the store still holds its
/// last commit, or the one that was under way in full.
///
/// ```
/// use okonomi::{Game, NodeIndex, Options, Size, Store, Writer};
/// # let folder = tempfile::tempdir()?;
///
/// let mut game = Game::new(Size::STANDARD);
/// game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
/// let writer = Writer::open(&folder, Options::new())?;
/// let id = writer.add(&game)?;
/// assert_eq!(Store::open(&folder)?.info().games, 0);
/// writer.commit()?;
/// assert_eq!(Store::open(&folder)?.game(id)?, game);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer {
    pub(crate) values: Arc<Keeper>,
    state: Mutex<State>,
    failed: AtomicBool,
}

// After a panic in its work, a writer refuses all further work.
impl UnwindSafe for Writer {}
impl RefUnwindSafe for Writer {}

impl Writer {
    /// Opens the store in a folder, and creates it if the folder is missing or empty.
    ///
    /// A folder with other things in it is refused untouched. While another writer has the store, in any
    /// process, this fails at once with [`StorageErrorKind::Locked`](crate::store::StorageErrorKind::Locked). A store that
    /// lacks a segment is refused too, and none of its files is deleted.
    pub fn open(path: impl AsRef<Path>, options: Options) -> Result<Self> {
        State::open(path.as_ref(), &options).map(Self::of)
    }

    /// A writer for a new store, which has no manifest before its first commit. It has `layout`, as far as the
    /// options do not say otherwise.
    pub(crate) fn staged(staged: &StagedStore, layout: Layout, options: &Options) -> Result<Self> {
        let folder = staged.folder(&layout.encode());
        State::new(folder, options).map(Self::of)
    }

    fn of(state: State) -> Self {
        Self { values: Arc::clone(&state.values), state: Mutex::new(state), failed: AtomicBool::new(false) }
    }

    /// Adds a game, even if the store has one like it, and links it to none.
    pub fn add(&self, game: &Game) -> Result<GameId> {
        let prepared = Prepared::new(game);
        self.change(|state| Ok(state.add(&prepared, Origin::new())?.0))
    }

    /// Adds a game with its file or its source. Gives its id, its root's, and the way from its nodes' indexes to their ids.
    ///
    /// ```
    /// use okonomi::{Game, NodeIndex, Options, Size, Writer};
    /// use okonomi::games::Origin;
    /// # let scratch = tempfile::tempdir()?;
    /// # let folder = scratch.path();
    ///
    /// let mut game = Game::new(Size::STANDARD);
    /// let first = game.add_move(NodeIndex::ROOT, "B[pd]".parse()?)?;
    /// let variation = game.add_move(NodeIndex::ROOT, "B[qd]".parse()?)?;
    /// game.add_move(first, "W[dp]".parse()?)?;
    ///
    /// let writer = Writer::open(folder, Options::new())?;
    /// let ids = writer.add_with_ids(&game, Origin::new())?;
    /// // The variation was added third, but the store puts it after the whole main line.
    /// let node = ids.node(variation).expect("it is a node of this game");
    /// assert_eq!(node.0, ids.root.0 + 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_with_ids(&self, game: &Game, origin: Origin<'_>) -> Result<GameIds> {
        let prepared = Prepared::new(game);
        let (id, root) = self.change(|state| state.add(&prepared, origin))?;
        Ok(GameIds::new(game, id, root))
    }

    /// Removes a game, with all its records and the comments on their nodes, from every answer. Other ids stay as they are.
    ///
    /// Those records stay out of later imports and merges, unless an import is told to restore them. Of the records
    /// that came from no file, a store remembers as many as it has, and at least 1,000.
    ///
    /// Its bytes stay on disk until its segment is combined with others, or [`Writer::compact`] rewrites it.
    /// A commit that adds games also drops the removed ones, once the games that have gone and those that have come
    /// since each come to a twelfth of the store.
    ///
    /// ```
    /// use okonomi::{Error, GameId, Options, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.remove(GameId(0))?;
    /// writer.commit()?;
    /// let store = Store::open(&folder)?;
    /// assert!(matches!(store.game(GameId(0)), Err(Error::Removed(_))));
    /// assert!(store.game(GameId(1)).is_ok());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove(&self, game: GameId) -> Result<()> {
        self.change(|state| {
            state.catch_up_with_id(game)?;
            state.require_not_removing(game)?;
            state.view.live_game(game)?;
            let mut records = state.view.records_of(game)?;
            records.retain(|&record| state.require_not_removing(record).is_ok());
            state.remove_for_good(&records)
        })
    }

    /// Removes every game that a filter keeps, and gives the ids of their records.
    ///
    /// A condition on the file or the source takes only the records that meet it. A game that has others stays, and
    /// one of those leads it and takes on their comments and edits.
    pub fn remove_matching(&self, filter: &Filter) -> Result<Vec<GameId>> {
        self.change(|state| {
            state.finish_segment()?;
            let games =
                state.view.kept_records(filter).map(|game| Ok(game?.id())).collect::<Result<Vec<_>>>()?;
            state.remove_for_good(&games)?;
            Ok(games)
        })
    }

    /// The store as a commit would leave it now, without making anything durable or visible to other readers.
    ///
    /// Like any [`Store`], the snapshot never changes, and it outlives the writer. It costs what a commit does but
    /// for the waits on the disk, so take one for a batch of games and not for each move.
    ///
    /// ```
    /// use okonomi::{Game, Options, Size, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.add(&Game::new(Size::STANDARD))?;
    /// assert_eq!(writer.snapshot()?.info().games, 1);
    /// assert_eq!(Store::open(&folder)?.info().games, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> Result<Store> {
        self.change(State::snapshot)
    }

    /// Makes all changes so far durable and visible, at once.
    pub fn commit(&self) -> Result<()> {
        self.change(State::commit)
    }

    /// Commits, with the store rewritten into as few segments as can be: in the writer's layout, without
    /// removed games, deleted text, and deleted or older values. Ids and answers stay as they are.
    ///
    /// ```
    /// use okonomi::{Options, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// Writer::open(&folder, Options::new().small())?.compact()?;
    /// assert_eq!(Store::open(&folder)?.info().stride.get(), 64);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compact(&self) -> Result<()> {
        self.change(State::compact)
    }

    /// Whether it has work that is not committed, and that dropping it would discard.
    pub fn has_changes(&self) -> Result<bool> {
        self.change(|state| state.has_changes())
    }

    /// The descriptor that holds the store's lock. A forked process shares it, and must close it, or else the store stays
    /// locked for as long as that process lives. It must then neither use nor drop the writer.
    #[cfg(unix)]
    pub fn lock_descriptor(&self) -> Result<Option<std::os::fd::RawFd>> {
        self.change(|state| Ok(state.folder.lock()?.lock_file().map(std::os::fd::AsRawFd::as_raw_fd)))
    }

    /// Works on the state. A fault in storage, a cancel or a panic may leave it half changed, so each ends its use.
    pub(crate) fn change<T>(&self, work: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = self.state.lock().map_err(|_| Error::WriterFailed)?;
        self.require_sound()?;
        let result = work(&mut state);
        if let Err(Error::Storage(_) | Error::WriterFailed | Error::Cancelled) = result {
            self.fail();
        }
        result
    }

    /// Ends the writer's use, after work that was left half done.
    pub(crate) fn fail(&self) {
        self.failed.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn require_sound(&self) -> Result<()> {
        if self.failed.load(Relaxed) || self.state.is_poisoned() { Err(Error::WriterFailed) } else { Ok(()) }
    }
}
