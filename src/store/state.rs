//! What a writer has under way: the segment being built, and the segments of the next commit.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use super::{
    Builder, Error, GameId, Layout, NodeId, Options, Result, Rewrite, Segment, Settings, Store, sections,
};
use crate::copies::PlayedGame;
use crate::edits::EditLog;
use crate::engine::{Folder, Need, NewSegment, SegmentRef, next_to_combine};
use crate::files::FileRecord;
use crate::games::{Duplicates, MAX_TREE, Origin, Prepared, Search};
use crate::players::Aliases;
use crate::values::{Keeper, Stack};

/// The most bytes of added comments in a combined segment. A new one is finished at half of this.
const MAX_ADDED: usize = 1 << 31;
/// A commit drops the removed games once they, and the games that have come after them, each have one node for this
/// many live ones. So a store that keeps a window of games keeps its size, and a small commit does not rewrite a large store.
const LIVE_PER_REMOVED: u64 = 12;
/// Fewer removed nodes than this are not worth a rewrite.
const FEW_REMOVED: u64 = 4096;

#[derive(Debug)]
pub(crate) struct State {
    pub settings: Settings,
    /// Every finished segment of games, committed or not.
    pub view: Store,
    pub(super) values: Arc<Keeper>,
    pub(crate) builder: Option<Builder>,
    pub(crate) duplicates: Duplicates,
    /// The record that was last commented on, with its print.
    pub(crate) last_print: Option<(GameId, u64)>,
    /// The aliases, those under way included, from their first change.
    pub(crate) aliases: Option<Aliases>,
    /// The linked games whose records the builder edits or removes, by lead.
    pub unsettled: BTreeMap<GameId, Arc<PlayedGame>>,
    /// The id of the first game since the last commit.
    first_uncommitted: GameId,
    /// Whether the disk has had no room to combine segments since the last commit.
    lacks_room: bool,
    /// Last, since it holds the lock.
    pub(super) folder: SharedFolder,
}

impl State {
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let fresh = options.layout_or(Layout::default()).encode();
        let mut folder = Folder::open(Arc::clone(&options.vfs), path, options.create.then_some(&fresh))?;
        let committed = Self::writable(&folder, options)?;
        let mut faults = committed.all_segments().flat_map(|segment| segment.file.damaged_blocks());
        folder.sweep(|| faults.next().map_or(Ok(()), Err))?;
        Self::with(folder, &committed, options)
    }

    /// For a locked folder that needs no sweeping.
    pub fn new(folder: Folder, options: &Options) -> Result<Self> {
        let committed = Self::writable(&folder, options)?;
        Self::with(folder, &committed, options)
    }

    /// Opens every segment that a locked folder's manifest lists.
    fn writable(folder: &Folder, options: &Options) -> Result<Store> {
        let committed = Store::listed_in(Arc::clone(&options.vfs), folder.path(), folder.manifest())?;
        for segment in committed.all_segments() {
            segment.file.require_known(sections::ALL, Need::ToWrite)?;
        }
        Ok(committed)
    }

    fn with(folder: Folder, committed: &Store, options: &Options) -> Result<Self> {
        let view = committed.with_segments(committed.segments().to_vec())?;
        let settings = Settings {
            file_maker: Arc::clone(folder.file_maker()),
            layout: options.layout_or(view.0.layout),
            memory: options.memory,
            threads: options.affordable_threads(),
            key_bits: options.key_bits,
            max_nodes: options.max_nodes,
        };
        let folder = SharedFolder(Arc::new(Mutex::new(folder)));
        let layers = committed.value_layers().clone();
        let values = Arc::new(Keeper::new(layers, &settings, folder.clone(), options.threads != 1));
        Ok(Self {
            settings,
            first_uncommitted: view.info().next_game,
            lacks_room: false,
            view,
            values,
            builder: None,
            duplicates: Duplicates::new(options.key_bits),
            last_print: None,
            aliases: None,
            unsettled: BTreeMap::new(),
            folder,
        })
    }

    /// Adds a game, and gives its id and its root's.
    pub fn add(&mut self, game: &Prepared, origin: Origin<'_>) -> Result<(GameId, NodeId)> {
        self.add_with_log(game, origin, None)
    }

    /// Adds a game from another store, where it may have been edited.
    pub fn add_with_log(
        &mut self,
        game: &Prepared,
        origin: Origin<'_>,
        log: Option<&EditLog>,
    ) -> Result<(GameId, NodeId)> {
        Error::limit("the game's text and setup", game.bytes.tree.len(), MAX_TREE)?;
        Error::limit("the data of the game's nodes", game.bytes.data.bytes.len(), MAX_TREE)?;
        let nodes = self.builder.as_ref().map_or(0, |builder| builder.meta.nodes);
        // The fingerprints are gone before the sorting starts, so both can have the same share of the budget.
        if nodes + game.node_count() > self.settings.max_nodes
            || !self.duplicates.fingerprints.has_room(self.settings.memory / 4)
        {
            self.finish_segment()?;
        }
        self.make_room()?;
        let builder = self.builder()?;
        let root = builder.meta.end_node();
        let number = builder.meta.games;
        let id = builder.add_game(game, origin, log)?;
        self.duplicates.add(game, id, number, log.map(|log| log.original));
        Ok((id, root))
    }

    /// The first game that is identical to this one, by now or before its edits.
    pub fn like_of(&mut self, game: &Prepared, search: Search) -> Result<Option<GameId>> {
        self.duplicates.first(&self.view, self.builder.as_mut(), search, game)
    }

    /// Finishes the segment if it is full of comments and edits.
    pub(crate) fn make_room(&mut self) -> Result<()> {
        if self.is_full() { self.finish_segment() } else { Ok(()) }
    }

    pub fn is_full(&self) -> bool {
        let Some(builder) = &self.builder else { return false };
        // An edit waits in about 60 bytes, and edits and revisions get an eighth of the budget.
        let waiting = 60 * builder.edit_count() + 16 * builder.comments.revisions();
        builder.added_len() > MAX_ADDED / 2 || waiting > (self.settings.memory / 8).max(1 << 12)
    }

    pub fn add_file(&mut self, folder: &str, record: &FileRecord) -> Result<()> {
        Ok(self.builder()?.add_file(folder, record)?)
    }

    /// The id that the next game will get.
    pub fn next_game(&self) -> GameId {
        self.builder.as_ref().map_or_else(|| self.view.info().next_game, |builder| builder.meta.end_game())
    }

    /// Removes one record, which has no fate unless it [departs](State::depart). If its game has others, they stay.
    pub fn remove(&mut self, id: GameId) -> Result<()> {
        self.catch_up_with_id(id)?;
        self.require_not_removing(id)?;
        let store = self.view.clone();
        let nodes = store.live_game(id)?.row.nodes().len();
        self.unsettle(id)?;
        let builder = self.builder()?;
        builder.add_removal(id, nodes);
        if store.part_of(id)?.is_some_and(|part| part.game.row.ids().rev().any(|id| !builder.removes(id))) {
            builder.links.copies = builder.links.copies.saturating_sub(1);
        }
        Ok(())
    }

    /// Lets the view have all that is under way, if the builder has something that is needed.
    pub fn catch_up_if(&mut self, is_needed: impl FnOnce(&Builder) -> bool) -> Result<()> {
        if self.builder.as_ref().is_some_and(is_needed) { self.finish_segment() } else { Ok(()) }
    }

    /// Lets the view have a record that is still under way.
    pub(super) fn catch_up_with_id(&mut self, id: GameId) -> Result<()> {
        if id >= self.view.info().next_game { self.finish_segment() } else { Ok(()) }
    }

    /// Refuses a game whose removal is too new for the view to know.
    pub fn require_not_removing(&self, id: GameId) -> Result<()> {
        match &self.builder {
            Some(builder) if builder.removes(id) => Err(Error::Removed(id)),
            _ => Ok(()),
        }
    }

    /// Finishes a segment of all that is under way but values, so that the view has it, and combines segments as needed.
    pub fn finish_segment(&mut self) -> Result<()> {
        self.finish_builder()?;
        while !self.lacks_room {
            let segments = self.view.segments();
            let sizes: Vec<u64> = segments.iter().map(|segment| segment.file.file_len()).collect();
            let Some(range) = next_to_combine(&sizes, |range| self.fit_in_one(&segments[range])) else {
                break;
            };
            self.rewrite_if_room(range.start)?;
        }
        Ok(())
    }

    pub fn commit(&mut self) -> Result<()> {
        self.finish_builder()?;
        match self.first_to_reclaim()? {
            Some(number) => self.rewrite_if_room(number)?,
            None => self.finish_segment()?,
        }
        self.publish(Stack::combine)
    }

    /// Rewrites the segments into as few as the caps allow, in the current layout, with all amendments folded in.
    pub fn compact(&mut self) -> Result<()> {
        self.finish_builder()?;
        self.take_over_values(0)?;
        self.rewrite_from(0)?;
        self.publish(Stack::compact)
    }

    pub fn snapshot(&mut self) -> Result<Store> {
        self.finish_segment()?;
        self.values.settled(Stack::combine, |layers| {
            let segments = [self.view.segments(), layers.segments_of_values()].concat();
            let manifest = self.folder.lock()?.draft(listed(&segments), &self.settings.layout.encode());
            self.view.with_manifest(manifest, segments)
        })
    }

    pub fn has_changes(&self) -> Result<bool> {
        let Some(layers) = self.values.all_layers() else { return Ok(true) };
        let segments = listed(&[self.view.segments(), layers.segments_of_values()].concat());
        Ok(self.builder.is_some() || segments != self.folder.lock()?.manifest().segments)
    }

    fn publish(&mut self, tidy_values: fn(&Stack) -> Result<()>) -> Result<()> {
        self.first_uncommitted = self.view.info().next_game;
        self.lacks_room = false;
        self.values.settled(tidy_values, |layers| {
            let segments = [self.view.segments(), layers.segments_of_values()].concat();
            Ok(self.folder.lock()?.commit(listed(&segments), &self.settings.layout.encode())?)
        })
    }

    /// The first segment with a removed game, if it is time to drop those.
    fn first_to_reclaim(&self) -> Result<Option<usize>> {
        let info = self.view.info();
        let segments = self.view.segments();
        let removed = segments.iter().map(|segment| u128::from(segment.meta.removed_nodes)).sum::<u128>();
        let share = info.nodes / LIVE_PER_REMOVED;
        if removed >= share.max(FEW_REMOVED).into() && info.next_game > self.first_uncommitted {
            for number in 0..segments.len() {
                if self.view.amended(number)?.amendments.removed > 0 {
                    let added: u64 =
                        segments[number + 1..].iter().map(|later| u64::from(later.meta.nodes)).sum();
                    return Ok((added >= share).then_some(number));
                }
            }
        }
        Ok(None)
    }

    pub fn builder(&mut self) -> Result<&mut Builder> {
        match self.builder {
            Some(ref mut builder) => Ok(builder),
            None => {
                let info = self.view.info();
                let first_ids = (info.next_game, info.next_node, self.view.next_comment());
                Ok(self.builder.insert(Builder::new(first_ids, self.view.link_counts(), &self.settings)?))
            }
        }
    }

    /// Lets the view have all that is under way but values, with every linked game as its records now call for.
    pub fn finish_builder(&mut self) -> Result<()> {
        self.seal_builder()?;
        self.settle()?;
        self.seal_builder()
    }

    pub fn seal_builder(&mut self) -> Result<()> {
        let Some(builder) = self.builder.take() else { return Ok(()) };
        self.duplicates.fingerprints.clear();
        let segments = [self.view.segments(), &[self.folder.add(builder.finish()?)?]].concat();
        self.view = self.view.with_segments(segments)?;
        Ok(())
    }

    /// To combine segments only saves space and time, so it must not stop a commit for which the disk has room.
    fn rewrite_if_room(&mut self, from: usize) -> Result<()> {
        let no_room = [io::ErrorKind::StorageFull, io::ErrorKind::QuotaExceeded, io::ErrorKind::FileTooLarge];
        self.take_over_values(from)?;
        match self.rewrite_from(from) {
            Err(Error::Storage(fault)) if no_room.into_iter().any(|kind| fault.is_io(kind)) => {
                self.lacks_room = true;
                Ok(())
            }
            other => other,
        }
    }

    /// Rewrites the segments from one on into as few as the caps allow. A failure leaves them as they were.
    fn rewrite_from(&mut self, from: usize) -> Result<()> {
        let before = self.view.clone();
        let mut after = before.segments()[..from].to_vec();
        let written =
            self.write_combined(from, &mut after).and_then(|()| before.with_segments(after.clone()));
        let outcome = written.map(|view| self.view = view);
        let is_kept =
            |segment: &&Arc<Segment>| self.view.segments().iter().any(|kept| Arc::ptr_eq(kept, segment));
        let unused = before.segments().iter().chain(&after).filter(|segment| !is_kept(segment));
        self.folder.discard(&unused.cloned().collect::<Vec<_>>())?;
        outcome
    }

    fn write_combined(&self, from: usize, written: &mut Vec<Arc<Segment>>) -> Result<()> {
        let rewrite = Rewrite::new(&self.view, from)?;
        let mut start = from;
        while let rest @ [first, ..] = &self.view.segments()[start..] {
            let len = (2..=rest.len()).take_while(|&len| self.fit_in_one(&rest[..len])).last().unwrap_or(1);
            if len == 1 && rewrite.leaves_alone(start, self.settings.layout)? {
                written.push(Arc::clone(first));
            } else {
                written.push(self.folder.add(rewrite.combine(start..start + len, &self.settings)?)?);
            }
            start += len;
        }
        Ok(())
    }

    fn fit_in_one(&self, segments: &[Arc<Segment>]) -> bool {
        let sum =
            |count: fn(&Segment) -> usize| segments.iter().map(|segment| count(segment) as u64).sum::<u64>();
        sum(|segment| segment.meta.nodes as usize) <= self.settings.max_nodes.into()
            && sum(|segment| segment.added_len() + segment.logs.len()) <= MAX_ADDED as u64
    }
}

/// The folder stays locked against other writers until the last clone is dropped.
#[derive(Clone, Debug)]
pub(crate) struct SharedFolder(Arc<Mutex<Folder>>);

impl SharedFolder {
    pub fn lock(&self) -> Result<MutexGuard<'_, Folder>> {
        self.0.lock().map_err(|_| Error::WriterFailed)
    }

    /// Finishes and opens a segment for the next commit.
    pub fn add(&self, new: NewSegment) -> Result<Arc<Segment>> {
        let (listed, file) = self.lock()?.add(new)?;
        Ok(Arc::new(Segment::open(file, Some(listed))?))
    }

    /// Deletes those of these replaced segments that no commit lists.
    pub fn discard(&self, segments: &[Arc<Segment>]) -> Result<()> {
        self.lock()?.discard(&listed(segments));
        Ok(())
    }
}

/// What a manifest says of a writer's segments.
pub(super) fn listed(segments: &[Arc<Segment>]) -> Vec<SegmentRef> {
    segments.iter().filter_map(|segment| segment.listed).collect()
}
