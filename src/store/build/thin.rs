//! Writing the thin index, and handing the nodes of crowded keys to the index of exact keys.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::replay::Replay;
use super::stretches::Stretches;
use super::{Settings, for_each_game};
use crate::engine::{Bucket, ContainerWriter, Entry, IndexWriter, KeyBits, Result, Sorter};
use crate::go::with_vectors;
use crate::store::records::{MAX_STRETCHES, Stretch, sections};
use crate::store::segment::{Segment, StoredGame};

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
