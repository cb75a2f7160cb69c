//! Opening a store, and finding the segment for an id.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{
    Amendments, CommentId, Error, GameId, Layout, LinkCounts, NodeId, PositionIndex, Result, Segment, Stride,
};
use crate::comments::Spoken;
use crate::engine::{
    Fields, Manifest, Need, OsVfs, SegmentRef, StorageError, Vfs, open_segment, open_snapshot,
};
use crate::filter::NameMemory;
use crate::identity::Fates;
use crate::lookup::Recounts;
use crate::players::Aliases;
use crate::values::{ValueCounts, ValueLayers};

/// One commit of a store, for reading.
///
/// A snapshot never changes, takes no lock and needs no write access. Cloning it is cheap, and any number of
/// threads can share it. [`Store::refresh`] gives the latest commit.
///
/// The store's files are mapped into memory, so nothing but a [`Writer`](crate::Writer) may change them while
/// it is open.
///
/// ```
/// use okonomi::{GameId, Store};
/// # let folder = tempfile::tempdir()?;
/// # okonomi::internals::write_two_games(folder.path())?;
///
/// let store = Store::open(&folder)?;
/// assert_eq!(store.info().games, 2);
/// assert_eq!(store.entry(GameId(0))?.info.black.as_deref(), Some("Ada"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Store(pub(crate) Arc<Snapshot>);

#[derive(Debug)]
pub(crate) struct Snapshot {
    /// The segments of games, oldest first.
    pub segments: Vec<Arc<Segment>>,
    /// How many of those there are up to the last that has nodes.
    pub searched: usize,
    pub values: ValueLayers,
    /// Whether some games are gone that still have rows.
    pub has_removed: bool,
    /// For each segment, what later ones have done to its games.
    pub amendments: OnceLock<Vec<Amendments>>,
    pub recounts: Recounts,
    /// For each segment the first id of its added comments, and last the next id.
    pub comment_starts: Vec<CommentId>,
    pub value_counts: OnceLock<ValueCounts>,
    pub aliases: OnceLock<Aliases>,
    pub names: NameMemory,
    pub spoken: OnceLock<Spoken>,
    pub fates: OnceLock<Fates>,
    /// For new segments.
    pub layout: Layout,
    pub manifest: Manifest,
    pub vfs: Arc<dyn Vfs>,
    pub folder: PathBuf,
}

/// The size of a store.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct StoreInfo {
    /// Played games, removed ones aside.
    pub games: u64,
    /// Their records. A game has several if it has [copies](crate::games::GameEntry::copies).
    pub records: u64,
    /// The nodes of those records.
    pub nodes: u64,
    /// The id that the next game will get.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub next_game: GameId,
    /// The id that the next game's root will get.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub next_node: NodeId,
    /// Segment files.
    pub segments: usize,
    /// The bytes in the segments and the manifest.
    pub bytes: u64,
    /// The stride for new segments. Older ones keep theirs until they are rewritten.
    pub stride: Stride,
    /// How new segments find positions.
    pub index: PositionIndex,
    /// Whether new segments get a pattern index.
    pub pattern_index: bool,
    /// The version of the file format that the last commit was written in.
    pub format_version: u16,
    /// The number of commits that have changed the store.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub commits: u64,
}

impl Store {
    /// Opens the last commit of the store in a folder. The cost does not grow with the number of games, only
    /// with the runs of them that have been removed and compacted away.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Arc::new(OsVfs), path.as_ref(), &[])
    }

    /// Opens a store on another file system.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn open_on(vfs: Arc<dyn Vfs>, path: impl AsRef<Path>) -> Result<Self> {
        Self::load(vfs, path.as_ref(), &[])
    }

    /// A few hundred bytes that name this commit, with which another process can [open](Store::open_at) the same one.
    /// The [snapshot](crate::Writer::snapshot) of a writer is no commit, and has none.
    pub fn commit_token(&self) -> Option<&[u8]> {
        Some(&self.0.manifest.file[..]).filter(|file| !file.is_empty())
    }

    /// Opens the commit that has this [token](Store::commit_token), even if it is no longer the last.
    ///
    /// A token holds on to nothing. Once a writer has combined the commit's segments, this is an [`Error::CommitGone`].
    ///
    /// ```
    /// use okonomi::Store;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let store = Store::open(&folder)?;
    /// let token = store.commit_token().expect("it was opened from disk");
    /// assert_eq!(Store::open_at(&folder, token)?.info(), store.info());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_at(path: impl AsRef<Path>, token: &[u8]) -> Result<Self> {
        let folder = path.as_ref();
        let wanted = Manifest::parse(token, "the token of a commit".into(), Need::ToRead)?;
        Self::listed_in(Arc::new(OsVfs), folder, &wanted).or_else(|fault| {
            let is_the_last = Manifest::read(&OsVfs, folder, Need::ToRead)? == wanted;
            Err(if is_the_last { fault } else { Error::CommitGone(folder.to_owned()) })
        })
    }

    /// The files of this commit's segments, each with its bytes, which stay readable after a writer has deleted it.
    pub fn segment_files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.all_segments().map(|segment| (segment.file.path(), segment.file.unchecked_bytes()))
    }

    /// As [`Store::open_at`], but from other paths to its [segments' files](Store::segment_files), or to copies of them.
    /// A process that is handed open files in this way can read a commit that the store no longer has.
    pub fn open_from(path: impl AsRef<Path>, token: &[u8], files: &[PathBuf]) -> Result<Self> {
        let manifest = Manifest::parse(token, "the token of a commit".into(), Need::ToRead)?;
        let open = |(place, &listed): (usize, &SegmentRef)| {
            let file = files.get(place).cloned().unwrap_or_else(|| listed.name.path(path.as_ref()));
            Segment::open(open_segment(&OsVfs, file, Some(listed))?, Some(listed)).map(Arc::new)
        };
        let segments = manifest.segments.iter().enumerate().map(open).collect::<Result<_, _>>()?;
        Self::assemble(Arc::new(OsVfs), path.as_ref().to_owned(), manifest, segments)
    }

    /// The latest commit of the same store. Segments that both have are shared, so this is cheap.
    ///
    /// ```
    /// use okonomi::{Game, Options, Size, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let old = Store::open(&folder)?;
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.add(&Game::new(Size::STANDARD))?;
    /// writer.commit()?;
    /// assert_eq!(old.info().games, 2);
    /// assert_eq!(old.refresh()?.info().games, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn refresh(&self) -> Result<Self> {
        let latest =
            Self::load(Arc::clone(&self.0.vfs), &self.0.folder, &Vec::from_iter(self.all_segments()))?;
        Ok(if latest.0.manifest == self.0.manifest { self.clone() } else { latest })
    }

    /// Loads the whole store into memory for bulk work, and checks its checksums, so that no later read waits for
    /// either. On Linux it also asks for huge pages, which a store has when it is written and loses when it is read
    /// back from disk. Without this call a read touches only the pages that it needs.
    ///
    /// It takes about as long as reading the files, and is of no use if they do not fit in memory.
    pub fn warm(&self) -> Result<()> {
        for segment in self.all_segments() {
            segment.file.warm()?;
            segment.learn_all_shortcuts();
        }
        Ok(())
    }

    /// The latest commit, with every file opened anew.
    pub(crate) fn reopen(&self) -> Result<Self> {
        Self::load(Arc::clone(&self.0.vfs), &self.0.folder, &[])
    }

    /// Counts and sizes.
    pub fn info(&self) -> StoreInfo {
        let sum = |count: fn(&Segment) -> u64| {
            self.all_segments().fold(0, |sum: u64, segment| sum.saturating_add(count(segment)))
        };
        let (next_game, next_node) = next_ids(self.segments());
        let rows = sum(|segment| u64::from(segment.meta.games - segment.meta.dropped_games));
        let records = rows.saturating_sub(sum(|segment| segment.removal_count() as u64));
        let nodes = sum(|segment| u64::from(segment.meta.nodes - segment.meta.dropped_nodes));
        StoreInfo {
            games: records.saturating_sub(self.link_counts().copies),
            records,
            nodes: nodes.saturating_sub(sum(|segment| segment.meta.removed_nodes)),
            next_game,
            next_node,
            segments: self.all_segments().count(),
            bytes: self.0.manifest.file.len() as u64 + sum(|segment| segment.file.file_len()),
            stride: self.0.layout.stride,
            index: self.0.layout.index,
            pattern_index: self.0.layout.pattern_index,
            format_version: self.0.manifest.version(),
            commits: self.0.manifest.generation,
        }
    }

    /// Opens the last commit, taking the segments that are `known` as they are.
    pub(crate) fn load(vfs: Arc<dyn Vfs>, folder: &Path, known: &[&Arc<Segment>]) -> Result<Self> {
        let load = |listed: SegmentRef| match known.iter().find(|segment| segment.listed == Some(listed)) {
            Some(segment) => Ok(Arc::clone(segment)),
            None => open_listed(&*vfs, folder, listed),
        };
        let (manifest, segments) = open_snapshot(&*vfs, folder, load)?;
        Self::assemble(vfs, folder.to_owned(), manifest, segments)
    }

    /// Opens what a manifest lists, with no second try if a writer has moved on.
    pub(crate) fn listed_in(vfs: Arc<dyn Vfs>, folder: &Path, manifest: &Manifest) -> Result<Self> {
        let segments = manifest.segments.iter().map(|&listed| open_listed(&*vfs, folder, listed));
        let segments = segments.collect::<Result<_, _>>()?;
        Self::assemble(vfs, folder.to_owned(), manifest.clone(), segments)
    }

    pub(crate) fn link_counts(&self) -> LinkCounts {
        self.segments().last().map_or(LinkCounts::NONE, |last| last.meta.link_counts())
    }

    /// The same store with other segments, which need not have been committed.
    pub(crate) fn with_segments(&self, segments: Vec<Arc<Segment>>) -> Result<Self> {
        self.with_manifest(self.0.manifest.clone(), segments)
    }

    /// The same store as a commit of this manifest would leave it, given the segments that it lists.
    pub(crate) fn with_manifest(&self, manifest: Manifest, segments: Vec<Arc<Segment>>) -> Result<Self> {
        Self::assemble(Arc::clone(&self.0.vfs), self.0.folder.clone(), manifest, segments)
    }

    fn assemble(
        vfs: Arc<dyn Vfs>,
        folder: PathBuf,
        manifest: Manifest,
        mut segments: Vec<Arc<Segment>>,
    ) -> Result<Self> {
        let Some(layout) = Layout::decode(&mut Fields(&manifest.settings)) else {
            return Err(StorageError::damaged(&Manifest::path(&folder), 0, "it has no stride").into());
        };
        let of_games = segments.iter().take_while(|segment| !segment.is_of_values()).count();
        let of_values = segments.split_off(of_games);
        if let Some(segment) = of_values.iter().find(|segment| !segment.is_of_values()) {
            return Err(segment.damaged("it has games, but follows a segment of values").into());
        }
        let with_values = segments.iter().filter(|segment| !segment.values.is_empty());
        let values = ValueLayers(with_values.cloned().chain(of_values).collect());
        let mut comment_starts = vec![CommentId(0)];
        for (number, segment) in segments.iter().enumerate() {
            let first = comment_starts[number];
            let counted = CommentId(first.0 + segment.added_by_key.len() as u64);
            let comments = segment.meta.comments.map_or(first..counted, |ids| ids.first..ids.end);
            if (segment.meta.first_game, segment.meta.first_node) != next_ids(&segments[..number])
                || comments.start != first
            {
                return Err(segment.damaged("its ids do not follow those of the segment before").into());
            }
            comment_starts.push(comments.end);
        }
        let has_removed =
            segments.iter().any(|segment| segment.meta.dropped_games > 0 || segment.removal_count() > 0);
        Ok(Self(Arc::new(Snapshot {
            searched: segments.iter().rposition(|segment| segment.meta.nodes > 0).map_or(0, |last| last + 1),
            segments,
            values,
            has_removed,
            amendments: OnceLock::new(),
            recounts: Recounts::default(),
            comment_starts,
            value_counts: OnceLock::new(),
            aliases: OnceLock::new(),
            names: NameMemory::default(),
            spoken: OnceLock::new(),
            fates: OnceLock::new(),
            layout,
            manifest,
            vfs,
            folder,
        })))
    }

    /// The segments of games, which also have all that is said of games and positions.
    #[inline(always)]
    pub(crate) fn segments(&self) -> &[Arc<Segment>] {
        &self.0.segments
    }

    pub(crate) fn value_layers(&self) -> &ValueLayers {
        &self.0.values
    }

    /// The segments of games and then those of values, as the manifest lists them.
    pub(crate) fn all_segments(&self) -> impl Iterator<Item = &Arc<Segment>> {
        self.segments().iter().chain(self.0.values.segments_of_values())
    }

    /// The segment of a node whose game is still there, and the node's number in it.
    #[inline(always)]
    pub(crate) fn locate(&self, id: NodeId) -> Result<(&Segment, u32)> {
        let Some(number) = self.segment_of_node(id) else { return Err(Error::UnknownNode(id)) };
        let segment = &self.segments()[number];
        let node = segment.node_number(id).map_err(Error::Removed)?;
        if self.0.has_removed
            && let Some(game) = self.removed_game_of(number, node)?
        {
            return Err(Error::Removed(game));
        }
        Ok((segment, node))
    }

    /// The number of the segment that has a node, removed or not.
    #[inline(always)]
    pub(crate) fn segment_of_node(&self, id: NodeId) -> Option<usize> {
        self.segments().iter().position(|segment| id < segment.meta.end_node())
    }

    /// The number of the segment that has a game.
    pub(crate) fn segment_of(&self, id: GameId) -> Result<usize> {
        let number = self.segments().partition_point(|segment| segment.meta.end_game() <= id);
        if number < self.segments().len() { Ok(number) } else { Err(Error::UnknownGame(id)) }
    }
}

fn open_listed(vfs: &dyn Vfs, folder: &Path, listed: SegmentRef) -> Result<Arc<Segment>, StorageError> {
    let file = open_segment(vfs, listed.name.path(folder), Some(listed))?;
    Segment::open(file, Some(listed)).map(Arc::new)
}

/// The ids that follow those of these segments.
fn next_ids(segments: &[Arc<Segment>]) -> (GameId, NodeId) {
    segments.last().map_or((GameId(0), NodeId(0)), |last| (last.meta.end_game(), last.meta.end_node()))
}

/// What a cell holds, which is made on first use. After a failure the next use tries again.
#[inline]
pub(crate) fn cached<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
