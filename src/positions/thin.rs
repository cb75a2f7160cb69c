//! The thin index, which has an entry for each stretch of nodes, and hands crowded keys to the index of exact keys.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::{Bucket, ContainerWriter, Entry, IndexWriter, KeyBits, Result, Sorter};
use crate::games::{Difference, Replay, Step, StoredGame};
use crate::go::{Board, Size, ThinKey, Weights, with_vectors};
use crate::store::{Segment, Settings, for_each_game, sections};

/// The most stretches that the thin index keeps under one key. The nodes of a *crowded* key, which has more, go
/// into the index of exact keys. So no search looks at more boards than this in vain.
pub(crate) const MAX_STRETCHES: usize = 4;

/// Neighbouring nodes of a game that have the same thin key, each with one stone more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub key: u64,
    /// Its first node, and how many stones that has.
    pub first: u32,
    pub stones: u32,
}

impl Stretch {
    /// The most stones on a board. Adding it keeps a payload from being negative.
    pub const MAX_STONES: u32 = 625;

    /// The same for each of its nodes: the node, and the points that the largest board would have left.
    #[inline]
    pub fn payload(self) -> u32 {
        self.first + Self::MAX_STONES.saturating_sub(self.stones)
    }

    /// The one node of the stretch with this payload that could have this many stones. It may lie outside the
    /// stretch, or the segment.
    #[inline(always)]
    pub fn node(payload: u64, stones: u32) -> u64 {
        payload.wrapping_add(stones.into()).wrapping_sub(Self::MAX_STONES.into())
    }
}

/// Follows a replay.
#[derive(Debug)]
pub(crate) struct Stretches {
    weights: &'static Weights,
    /// The game's root in its segment.
    root: u32,
    thin: ThinKey,
    current: Option<Stretch>,
}

impl Stretches {
    #[inline(always)]
    pub fn new(size: Size, root: u32) -> Self {
        Self { weights: Weights::of(size), root, thin: ThinKey::of(&Board::new(size)), current: None }
    }

    /// Takes each step with its board, and gives the stretch that starts there, if one does.
    #[inline(always)]
    pub fn follow(&mut self, step: Step, board: &Board) -> Option<Stretch> {
        match step.change {
            Difference::Nothing => {}
            Difference::OneMore(point, color) => {
                if !self.thin.add_stone(self.weights, point, color, board) && self.current.is_some() {
                    return None;
                }
            }
            Difference::Other => self.thin = ThinKey::of(board),
        }
        let new = Stretch { key: self.thin.key(), first: self.root + step.node, stones: self.thin.stones() };
        if self.current.is_some_and(|old| old.key == new.key && old.payload() == new.payload()) {
            return None;
        }
        self.current = Some(new);
        self.current
    }
}

/// A sorter keeps 40 bits of a key, and the thin index needs at most 30. The rest carry the number of stones.
const KEY_BITS: KeyBits = KeyBits::new(30);
const STONES_SHIFT: u32 = 24;
const STONES: u64 = 1023 << STONES_SHIFT;

#[derive(Debug)]
pub(super) struct ThinWriter {
    /// Each stretch, with its first node as the payload.
    sorter: Sorter,
    key_bits: KeyBits,
    threads: usize,
}

impl ThinWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            sorter: Sorter::new(&settings.file_maker, settings.memory / 4, KeyBits::FULL),
            key_bits: settings.key_bits.min(KEY_BITS),
            threads: settings.threads,
        }
    }

    pub fn add(&mut self, stretches: &[Stretch]) -> Result<()> {
        stretches.iter().try_for_each(|stretch| {
            let stones = u64::from(stretch.stones) << STONES_SHIFT & STONES;
            self.sorter.push(self.key_bits.cut(stretch.key) | stones, stretch.first)
        })
    }

    /// Writes the index, and gives `exact` the nodes of the segment that it leaves out.
    pub fn finish(self, out: &mut ContainerWriter, segment: &Segment, exact: &mut Sorter) -> Result<()> {
        let payload_end = u64::from(segment.meta.nodes + Stretch::MAX_STONES);
        let mut index = IndexWriter::lean(self.sorter.len(), payload_end, self.key_bits);
        let key_mask = index.key_mask();
        let crowded = NodeSet::new(segment.meta.nodes);
        let choose = |bucket: Bucket| Ok(uncrowded(&bucket, key_mask, &crowded));
        self.sorter.for_each_bucket(key_mask | STONES, self.threads, choose, |kept| {
            kept.into_iter().for_each(|(key, payload)| index.push(key, payload.into()));
            index.flush(|bytes| out.write(bytes))
        })?;
        index.finish(out, sections::THIN)?;
        let keys_of = |game| exact_keys(game, &crowded);
        for_each_game(segment.games(), self.threads, keys_of, |_, keys| {
            keys?.into_iter().try_for_each(|(key, node)| exact.push(key, node))
        })
    }
}

/// The keys and payloads of a bucket that go into the index, in order. The first nodes of the other stretches go
/// into `crowded`.
fn uncrowded(bucket: &Bucket, key_mask: u64, crowded: &NodeSet) -> Vec<(u64, u32)> {
    let stretch = |&entry: &Entry| Stretch {
        key: bucket.key(entry) & key_mask,
        first: Bucket::payload(entry),
        stones: ((bucket.key(entry) & STONES) >> STONES_SHIFT) as u32,
    };
    let mut kept = Vec::new();
    for same_key in bucket.entries().chunk_by(|a, b| stretch(a).key == stretch(b).key) {
        let stretches = same_key.iter().map(stretch);
        if same_key.len() <= MAX_STRETCHES {
            let start = kept.len();
            kept.extend(stretches.clone().map(|stretch| (stretch.key, stretch.payload())));
            kept[start..].sort_unstable();
            // An index cannot have the same entry twice.
            if kept[start..].is_sorted_by(|a, b| a < b) {
                continue;
            }
            kept.truncate(start);
        }
        stretches.for_each(|stretch| crowded.insert(stretch.first));
    }
    kept
}

/// The exact key and the number of each node of a game that lies in a crowded stretch.
fn exact_keys(game: StoredGame<'_>, crowded: &NodeSet) -> Result<Vec<(u64, u32)>> {
    let mut keys = Vec::new();
    let Some(last) = crowded.last_in(game.row.nodes()) else { return Ok(keys) };
    let bytes = game.bytes_without_data()?;
    with_vectors(
        #[inline(always)]
        || {
            let mut stretches = Stretches::new(bytes.size, game.root());
            let mut replay = Replay::new(&bytes);
            let mut is_crowded = false;
            while let Some(step) = replay.advance() {
                match stretches.follow(step, replay.board()) {
                    Some(stretch) if stretch.first > last => break,
                    Some(stretch) => is_crowded = crowded.contains(stretch.first),
                    None => {}
                }
                if is_crowded {
                    keys.push((replay.board().key(), game.root() + step.node));
                }
            }
        },
    );
    Ok(keys)
}

/// A bit for each node of a segment, which any thread can set.
struct NodeSet(Vec<AtomicU64>);

impl NodeSet {
    fn new(nodes: u32) -> Self {
        Self((0..nodes.div_ceil(64)).map(|_| AtomicU64::new(0)).collect())
    }

    fn insert(&self, node: u32) {
        self.0[node as usize / 64].fetch_or(1 << (node % 64), Relaxed);
    }

    #[inline]
    fn contains(&self, node: u32) -> bool {
        self.0[node as usize / 64].load(Relaxed) >> (node % 64) & 1 != 0
    }

    fn last_in(&self, mut nodes: Range<u32>) -> Option<u32> {
        nodes.rfind(|&node| self.contains(node))
    }
}
