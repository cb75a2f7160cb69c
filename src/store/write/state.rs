//! What a writer has under way: the segment being built, and the segments of the next commit.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use super::Options;
use super::combine::combine_segments;
use super::memtable::Memtable;
use crate::engine::{Folder, Need, NewSegment, next_to_combine};
use crate::store::build::{Builder, Prepared, Settings};
use crate::store::records::{AddedComment, Fingerprint, MAX_ROWS, sections};
use crate::store::segment::Segment;
use crate::store::{Error, GameId, NodeId, Origin, Result, Store};

/// The most bytes of added comments in a combined segment. A new one is finished at half of this.
const MAX_ADDED: usize = 1 << 31;
/// The most bytes of setup and properties in one game.
const MAX_TREE: usize = 1 << 30;

/// What threads use without waiting for the state.
///
/// Locks are taken in this order: the state, the memtable's shards, the view.
#[derive(Debug)]
pub(super) struct Shared {
    pub memtable: Memtable,
    /// Every finished segment, committed or not.
    pub view: RwLock<Store>,
}

#[derive(Debug)]
pub(crate) struct State {
    pub settings: Settings,
    /// The same as the shared view.
    pub view: Store,
    pub(super) shared: Arc<Shared>,
    pub(super) builder: Option<Builder>,
    /// The fingerprints of the builder's games.
    pub(super) fingerprints: BTreeSet<(Fingerprint, u64, GameId)>,
    /// By fingerprint, the first game that is still there or that there is none, where many are gone.
    pub(super) far_duplicates: HashMap<(Fingerprint, u64), Option<GameId>>,
    /// Last, since it holds the lock.
    folder: Folder,
}

impl State {
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let fresh = [options.stride.unwrap_or_default().get()];
        let folder = Folder::open(Arc::clone(&options.vfs), path, options.create.then_some(&fresh))?;
        let mut state = Self::new(folder, options)?;
        let segments = state.view.segments();
        let check_listed = || match segments.iter().find_map(|segment| segment.file.damaged_blocks().next()) {
            Some(fault) => Err(fault),
            None => Ok(()),
        };
        state.folder.sweep(check_listed)?;
        Ok(state)
    }

    /// Opens every segment that a locked folder's manifest lists.
    pub fn new(folder: Folder, options: &Options) -> Result<Self> {
        let view = Store::listed_in(Arc::clone(&options.vfs), folder.path(), folder.manifest())?;
        for segment in view.segments() {
            segment.file.require_known(sections::ALL, Need::ToWrite)?;
        }
        let settings = Settings {
            file_maker: Arc::clone(folder.file_maker()),
            stride: options.stride.unwrap_or(view.info().stride),
            memory: options.memory,
            threads: options.affordable_threads(),
            key_bits: options.key_bits,
            max_nodes: options.max_nodes,
        };
        let memtable = Memtable::new(options.memory / 3, options.key_bits);
        let shared = Arc::new(Shared { memtable, view: RwLock::new(view.clone()) });
        Ok(Self {
            settings,
            view,
            shared,
            builder: None,
            fingerprints: BTreeSet::new(),
            far_duplicates: HashMap::new(),
            folder,
        })
    }

    /// Adds a game, and gives its id and its root's.
    pub fn add(&mut self, game: &Prepared, origin: Origin<'_>) -> Result<(GameId, NodeId)> {
        Error::limit("the game's text and setup", game.bytes.tree.len(), MAX_TREE)?;
        let nodes = self.builder.as_ref().map_or(0, |builder| builder.meta.nodes);
        // An entry of the set takes about 48 bytes, and the set gets an eighth of the budget.
        if nodes + game.node_count() > self.settings.max_nodes
            || self.fingerprints.len() > self.settings.memory / 384
        {
            self.finish_segment()?;
        }
        let builder = self.builder()?;
        let root = builder.meta.end_node();
        let id = builder.add_game(game, origin)?;
        for kind in [Fingerprint::Identical, Fingerprint::SameMoves] {
            let Some(hash) = game.fingerprint(kind) else { continue };
            self.fingerprints.insert((kind, self.settings.key_bits.cut(hash), id));
            if let Some(first) = self.far_duplicates.get_mut(&(kind, hash)) {
                first.get_or_insert(id);
            }
        }
        Ok((id, root))
    }

    pub fn add_comment(&mut self, added: &AddedComment<'_>) -> Result<()> {
        if self.builder()?.added_len() > MAX_ADDED / 2 {
            self.finish_segment()?;
        }
        Ok(self.builder()?.add_comment(added)?)
    }

    pub fn remove(&mut self, id: GameId) -> Result<()> {
        if id >= self.view.info().next_game {
            self.finish_segment()?;
        }
        self.require_not_removing(id)?;
        let nodes = self.view.live_game(id)?.row.nodes().len();
        self.builder()?.add_removal(id, nodes);
        Ok(())
    }

    /// Refuses a game whose removal is too new for the view to know.
    pub fn require_not_removing(&self, id: GameId) -> Result<()> {
        match &self.builder {
            Some(builder) if builder.removes(id) => Err(Error::Removed(id)),
            _ => Ok(()),
        }
    }

    /// Finishes a segment of all that is under way, so that the view has it, and combines segments as needed.
    pub fn finish_segment(&mut self) -> Result<()> {
        self.finish_builder()?;
        loop {
            let segments = self.view.segments();
            let sizes: Vec<u64> = segments.iter().map(|segment| segment.file.file_len()).collect();
            let Some(range) = next_to_combine(&sizes, |range| self.fit_in_one(&segments[range])) else {
                return Ok(());
            };
            // A game that is older than the range stays where it is, and so must its removal.
            let dropped =
                removals(&segments[range.clone()])?.split_off(&segments[range.start].meta.first_game);
            self.combine(range, &dropped)?;
        }
    }

    pub fn commit(&mut self) -> Result<()> {
        self.finish_segment()?;
        Ok(self.folder.commit(&[self.settings.stride.get()])?)
    }

    /// Rewrites the segments into as few as the caps allow, at the current stride, without removed games.
    pub fn compact(&mut self) -> Result<()> {
        self.finish_builder()?;
        let dropped = removals(self.view.segments())?;
        let mut start = 0;
        while let rest @ [first, ..] = &self.view.segments()[start..] {
            let len = (2..=rest.len()).take_while(|&len| self.fit_in_one(&rest[..len])).last().unwrap_or(1);
            let loses_games = dropped.range(first.meta.first_game..first.meta.end_game()).next().is_some();
            let other_stride = first.meta.stride != self.settings.stride && first.meta.nodes > 0;
            if len > 1 || loses_games || other_stride || first.removal_count() > 0 {
                self.combine(start..start + len, &dropped)?;
            }
            start += 1;
        }
        Ok(self.folder.commit(&[self.settings.stride.get()])?)
    }

    fn builder(&mut self) -> Result<&mut Builder> {
        match self.builder {
            Some(ref mut builder) => Ok(builder),
            None => self.take_builder().map(|builder| self.builder.insert(builder)),
        }
    }

    fn take_builder(&mut self) -> Result<Builder> {
        if let Some(builder) = self.builder.take() {
            return Ok(builder);
        }
        let info = self.view.info();
        Ok(Builder::new(self.folder.new_segment()?, info.next_game, info.next_node, &self.settings))
    }

    fn finish_builder(&mut self) -> Result<()> {
        let shared = Arc::clone(&self.shared);
        // Held until the view has the values, so that no thread can miss one in between.
        let mut values = shared.memtable.lock_all();
        if self.builder.is_some() || !values.is_empty() {
            let new = self.take_builder()?.finish(values.supply())?;
            let end = self.view.segments().len();
            self.splice(end..end, new)?;
            self.fingerprints.clear();
            values.clear();
        }
        Ok(())
    }

    fn combine(&mut self, range: Range<usize>, dropped: &BTreeSet<GameId>) -> Result<()> {
        let segments = &self.view.segments()[range.clone()];
        let first = segments[0].meta;
        let builder =
            Builder::new(self.folder.new_segment()?, first.first_game, first.first_node, &self.settings);
        let new = combine_segments(builder, &self.view, segments, dropped, self.settings.threads)?;
        self.splice(range, new)
    }

    fn splice(&mut self, replaced: Range<usize>, new: NewSegment) -> Result<()> {
        let (listed, file) = self.folder.splice(replaced.clone(), new)?;
        let mut segments = self.view.segments().to_vec();
        segments.splice(replaced, [Arc::new(Segment::open(file, Some(listed))?)]);
        self.view = self.view.with_segments(segments)?;
        let mut shared = self.shared.view.write().unwrap_or_else(PoisonError::into_inner);
        // Unmapping the old segments takes time, and need not keep other threads waiting.
        let _old = std::mem::replace(&mut *shared, self.view.clone());
        drop(shared);
        Ok(())
    }

    fn fit_in_one(&self, segments: &[Arc<Segment>]) -> bool {
        let sum =
            |count: fn(&Segment) -> usize| segments.iter().map(|segment| count(segment) as u64).sum::<u64>();
        sum(|segment| segment.meta.nodes as usize) <= self.settings.max_nodes.into()
            && sum(|segment| segment.values_by_key.len()) <= MAX_ROWS.into()
            && sum(Segment::added_len) <= MAX_ADDED as u64
    }
}

fn removals(segments: &[Arc<Segment>]) -> Result<BTreeSet<GameId>> {
    let mut removed = BTreeSet::new();
    for segment in segments {
        removed.extend(segment.removals()?);
    }
    Ok(removed)
}
